// What kernels take from CUDA's own headers, and the newer chips' narrow and paired floats.
#include "harness.h"
#ifdef __CUDACC__
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#endif

KERNEL(groups) {
  u32 x = io.u(0);
#ifdef __CUDACC__
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  for (int step = 4; step > 0; step /= 2) x += tile.shfl_xor(x, step);
  block.sync();
  io.put(x, tile.ballot(io.u(1) & 1), (u32)block.thread_rank());
#else
  for (int step = 4; step > 0; step /= 2) x += __shfl_xor_sync(ALL, x, step);
  io.put(x, __ballot_sync(ALL, io.u(1) & 1) >> (threadIdx.x & 24) & 255, threadIdx.x);
#endif
}

__constant__ u32 few[4] = {5, 6, 7, 8};
KERNEL(guarded_lookups) {
  __shared__ u32 cells[4];
  u32 own[4] = {n, n + 1, n * 2, n * 3}, i = io.u(0), j = io.u(1) & 7;
  cells[threadIdx.x & 3] = threadIdx.x & 3;
  __syncthreads();
  io.put(i < 4 ? few[i] : 0, j < 4 ? few[j] + cells[j] : n, i < 4 ? own[i] : 1, i < 4 ? cells[i] : 2, j > 0 ? few[(j - 1) / 2] : 3);
}

KERNEL(byte_copies) {
  u8 bytes[40];
  memset(bytes, n, sizeof bytes);
  memcpy(bytes + (io.u(0) & 7), (const u8 *)io.in + io.id, io.u(1) & 31);
  u32 length = 0;
  while (length < 40 && bytes[length] != 0xff) length++;
  u64 packed;
  memcpy(&packed, bytes + 3, 8);
  io.put(length, packed);
}

KERNEL(divide_128) {
  unsigned __int128 a = (unsigned __int128)io.ul(0) << 64 | io.ul(2), b = io.ul(4) | 1;
  io.put((u64)(a / b), (u64)(a / b >> 64), (u64)(a % b));
}

KERNEL(binary_search) {
  u32 low = 0, high = n * 100, key = io.u(0) % 9000000;
  while (low < high) {
    u32 middle = (low + high) / 2;
    if (middle * middle < key) low = middle + 1;
    else high = middle;
  }
  io.put(low);
}

#if SINCE(90)
#ifdef __CUDACC__
#define NARROW(text, value) { u16 r; asm(text " %0, %1, %2;" : "=h"(r) : "f"(a), "f"(b)); io.put((u32)r); }
#define WIDEN(text, value) { u32 r; asm(text " %0, %1;" : "=r"(r) : "h"((u16)word)); io.put(r); }
#else
#define NARROW(text, value) io.put((u32)(value));
#define WIDEN NARROW
static float eightBits(u8 code, int fraction) {
  int exponent = (code & 127) >> fraction, units = code & ((1 << fraction) - 1), bias = fraction == 3 ? 7 : 15;
  return (code & 128 ? -1 : 1) * ldexpf(units + (exponent ? 1 << fraction : 0), max(exponent, 1) - bias - fraction);
}
// Tries every finite code, and on a tie keeps the even one.
static u32 nearest(float x, int fraction) {
  int best = 0;
  for (int code = 1; code <= (fraction == 3 ? 0x7e : 0x7b); code++) {
    double gain = fabs(fabs((double)x) - eightBits(best, fraction)) - fabs(fabs((double)x) - eightBits(code, fraction));
    if (gain > 0 || (gain == 0 && code % 2 == 0)) best = code;
  }
  return best | (std::signbit(x) ? 128 : 0);
}
static u32 halfOf(u8 code, int fraction) { return bitsAs<u16>((_Float16)eightBits(code, fraction)); }
#endif
KERNEL(eight_bit_floats) {
  float a = io.tame(0) * 20, b = io.tame(1) / 1024;
  u32 word = io.u(2) & 0xfbfb;
  NARROW("cvt.rn.satfinite.e4m3x2.f32", nearest(a, 3) << 8 | nearest(b, 3))
  NARROW("cvt.rn.satfinite.e5m2x2.f32", nearest(a, 2) << 8 | nearest(b, 2))
  WIDEN("cvt.rn.f16x2.e4m3x2", halfOf(word >> 8, 3) << 16 | halfOf(word, 3))
  WIDEN("cvt.rn.f16x2.e5m2x2", halfOf(word >> 8, 2) << 16 | halfOf(word, 2))
  u32 rounded = __float_as_uint(a);
#ifdef __CUDACC__
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(a));
#else
  rounded = (rounded + 0xfff + (rounded >> 13 & 1)) & ~0x1fff;
#endif
  io.put(rounded);
}
#endif

#if SINCE(100)
KERNEL(paired_and_mixed_floats) {
  float a = io.tame(0), b = io.tame(1), c = io.tame(2), d = io.tame(3);
  u16 h = io.u(4) & 0xcfff, k = io.u(4) >> 16 & 0xcfff;
#ifdef __CUDACC__
  float2 results[] = {__ffma2_rn({a, b}, {c, d}, {d, c}), __ffma2_rz({-b, a}, {c, c}, {c, d}), __fadd2_rn({a, -b}, {1.5f, 1.5f}), __fmul2_rd({a, b}, {-c, -d})};
  for (float2 result : results) io.put(result.x, result.y);
  asm("add.rn.f32.f16 %0, %1, %0;" : "+f"(a) : "h"(h));
  asm("fma.rn.f32.bf16 %0, %1, %2, %0;" : "+f"(b) : "h"(h), "h"(k));
  io.put(a, b);
#else
  io.put(fmaf(a, c, d), fmaf(b, d, c), __fmaf_rz(-b, c, c), __fmaf_rz(a, c, d), a + 1.5f, -b + 1.5f, __fmul_rd(a, -c), __fmul_rd(b, -d));
  io.put((float)bitsAs<_Float16>(h) + a, fmaf(__uint_as_float(h << 16), __uint_as_float(k << 16), b));
#endif
}
#endif
