// Every kernel here is compiled twice, by nvcc and for the host, and both must write the same words.
// A launch is 2 blocks of 96 threads. A kernel whose name ends in _near writes floats that need only be close.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint32_t u32;
typedef int32_t s32;
typedef unsigned long long u64;
typedef long long s64;

#define BLOCK 96
#define THREADS 192
#define INPUT_ROWS 32
#define OUTPUT_ROWS 160

#ifdef __CUDACC__
#define ENTRY(name) extern "C" __global__ void name(const u32 *in, u32 *out, u32 n)
#define DYNAMIC_SHARED(name) extern __shared__ u32 name[]
#else
#include "host.h"
#endif

#define FN static __device__ __forceinline__
#define CALLED static __device__ __noinline__
#define ALL 0xffffffffu

// A thread's column of the input and of the output.
struct Io {
  const u32 *in;
  u32 *out;
  u32 id;
  int row;

  __device__ u32 u(int k) const { return in[k * THREADS + id]; }
  __device__ s32 s(int k) const { return u(k); }
  __device__ u64 ul(int k) const { return (u64)u(k + 1) << 32 | u(k); }
  __device__ s64 sl(int k) const { return ul(k); }
  __device__ float f(int k) const { return __uint_as_float(u(k)); }
  __device__ double d(int k) const { return __longlong_as_double(ul(k)); }
  // From -32 to 32, so that results neither overflow nor vanish.
  __device__ float tame(int k) const { return (s32)(u(k) * 2654435761u + id * 40503u) * 0x1p-26f; }
  __device__ double tameDouble(int k) const { return (s64)((ul(k) + id) * 0x9e3779b97f4a7c15ull) * 0x1p-58; }

  __device__ void put(u32 value) { out[row++ * THREADS + id] = value; }
  __device__ void put(s32 value) { put((u32)value); }
  __device__ void put(u64 value) { put((u32)value), put((u32)(value >> 32)); }
  __device__ void put(s64 value) { put((u64)value); }
  // The two machines make different NaNs.
  __device__ void put(float value) { put(value != value ? ALL : __float_as_uint(value)); }
  __device__ void put(double value) { put(value != value ? -1ll : __double_as_longlong(value)); }
  template <class A, class B, class... Rest> __device__ void put(A a, B b, Rest... rest) { put(a), put(b, rest...); }
};

// `n` is 37, which the compiler does not know.
#define KERNEL(name)                                         \
  FN void name##_body(Io io, u32 n);                         \
  ENTRY(name) {                                              \
    Io io = {in, out, blockIdx.x * BLOCK + threadIdx.x, 0};  \
    name##_body(io, n);                                      \
  }                                                          \
  FN void name##_body(Io io, u32 n)

// A kernel or a statement that older chips lack tests SINCE(sm). The host is built for each such level.
#ifdef __CUDA_ARCH__
#define SINCE(sm) (__CUDA_ARCH__ >= sm * 10)
#elif defined(HOST_SM)
#define SINCE(sm) (HOST_SM >= sm)
#else
#define SINCE(sm) 0
#endif
