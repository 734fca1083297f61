// CUDA's execution model in plain C++: a block's threads are coroutines, which yield while they wait.
#pragma once
#include <cstdlib>
#include <map>
#include <string>
#include <ucontext.h>
#include <vector>

#define __device__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __noinline__
#define __align__(n) __attribute__((aligned(n)))

#include "host-intrinsics.h"

struct Index { u32 x, y, z; };
struct __align__(8) uint2 { u32 x, y; };
struct __align__(16) uint4 { u32 x, y, z, w; };
static Index threadIdx, blockIdx, blockDim = {BLOCK, 1, 1}, gridDim = {THREADS / BLOCK, 1, 1};
static u32 dynamicShared[1024];

typedef void (*Kernel)(const u32 *, u32 *, u32);
static std::map<std::string, Kernel> kernels;
#define DYNAMIC_SHARED(name) u32 *name = dynamicShared
#define ENTRY(name)                                \
  static void name(const u32 *, u32 *, u32);       \
  static Kernel name##_entry = kernels[#name] = name; \
  static void name(const u32 *in, u32 *out, u32 n)

static ucontext_t scheduler, threads[BLOCK];
static bool finished[BLOCK];
static int running;
static void yield() { swapcontext(&threads[threadIdx.x], &scheduler); }

struct Meeting {
  int arrived = 0, round = 0;
  u64 brought[BLOCK], result[BLOCK];
};
static std::map<u64, Meeting> meetings;

// Waits for `count` threads, or for all that still run, and returns what each brought.
static const u64 *meet(u64 key, int count, int place, u64 value) {
  Meeting &meeting = meetings[key];
  if (meeting.arrived++ == 0) memset(meeting.brought, 0, sizeof meeting.brought);
  meeting.brought[place] = value;
  for (int round = meeting.round; round == meeting.round;) {
    if (meeting.arrived < (count ? count : running)) {
      yield();
      continue;
    }
    memcpy(meeting.result, meeting.brought, sizeof meeting.result);
    meeting.arrived = 0, meeting.round++;
  }
  return meeting.result;
}

static int __syncthreads_count(int test) {
  const u64 *all = meet(0, 0, threadIdx.x, test != 0);
  int count = 0;
  for (int i = 0; i < BLOCK; i++) count += all[i];
  return count;
}
static void __syncthreads() { __syncthreads_count(0); }
static int __syncthreads_or(int test) { return __syncthreads_count(test) != 0; }
static int __syncthreads_and(int test) { return __syncthreads_count(!test) == 0; }
static void __threadfence() {}
static void __threadfence_block() {}

#define LANE (int)(threadIdx.x % 32)
template <class T> static const u64 *meetWarp(u32 mask, T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return meet((u64)(threadIdx.x / 32) << 32 | mask, __popc(mask), LANE, bits);
}
template <class T> static T from(u32 mask, T value, int lane) {
  memcpy(&value, meetWarp(mask, value) + lane, sizeof value);
  return value;
}
template <class T> static T __shfl_sync(u32 m, T v, int lane, int w = 32) { return from(m, v, LANE / w * w + (lane & (w - 1))); }
template <class T> static T __shfl_up_sync(u32 m, T v, int by, int w = 32) { return from(m, v, LANE % w >= by ? LANE - by : LANE); }
template <class T> static T __shfl_down_sync(u32 m, T v, int by, int w = 32) { return from(m, v, LANE % w + by < w ? LANE + by : LANE); }
template <class T> static T __shfl_xor_sync(u32 m, T v, int by, int w = 32) { return from(m, v, (LANE ^ by) / w > LANE / w ? LANE : LANE ^ by); }
static void __syncwarp(u32 mask = ~0u) { meetWarp(mask, 0); }

template <class T> static u32 lanesWith(u32 mask, T mine, T wanted) {
  const u64 *all = meetWarp(mask, mine);
  u32 lanes = 0;
  for (int i = 0; i < 32; i++) lanes |= (u32)(memcmp(all + i, &wanted, sizeof wanted) == 0) << i;
  return lanes & mask;
}
static u32 __ballot_sync(u32 mask, int test) { return lanesWith(mask, test != 0, true); }
static int __any_sync(u32 mask, int test) { return __ballot_sync(mask, test) != 0; }
static int __all_sync(u32 mask, int test) { return __ballot_sync(mask, test) == mask; }
static int __uni_sync(u32 mask, int test) { return lanesWith(mask, test != 0, test != 0) == mask; }
template <class T> static u32 __match_any_sync(u32 mask, T value) { return lanesWith(mask, value, value); }
template <class T> static u32 __match_all_sync(u32 mask, T value, int *same) { return (*same = __match_any_sync(mask, value) == mask) ? mask : 0; }

#define REDUCE(name, combined)                                                     \
  template <class T> static T __reduce_##name##_sync(u32 mask, T value) {          \
    const u64 *all = meetWarp(mask, value);                                        \
    T a = value, b;                                                                \
    for (int i = 0; i < 32; i++)                                                   \
      if (mask >> i & 1 && i != LANE) b = all[i], a = combined;                    \
    return a;                                                                      \
  }
REDUCE(add, a + b) REDUCE(min, min(a, b)) REDUCE(max, max(a, b)) REDUCE(and, a & b) REDUCE(or, a | b) REDUCE(xor, a ^ b)

#define ATOMIC(name, updated) \
  template <class T, class V> static T atomic##name(T *at, V value) { T a = *at, b = value; *at = updated; return a; }
ATOMIC(Add, a + b) ATOMIC(Sub, a - b) ATOMIC(Min, min(a, b)) ATOMIC(Max, max(a, b)) ATOMIC(Exch, b)
ATOMIC(And, a & b) ATOMIC(Or, a | b) ATOMIC(Xor, a ^ b) ATOMIC(Inc, a >= b ? 0 : a + 1) ATOMIC(Dec, a == 0 || a > b ? b : a - 1)
template <class T> static T atomicCAS(T *at, T expected, T value) { return atomicExch(at, *at == expected ? value : *at); }

static Kernel current;
static u32 __align__(16) input[INPUT_ROWS * THREADS], output[OUTPUT_ROWS * THREADS];
static void threadMain() {
  current(input, output, 37);
  finished[threadIdx.x] = true, running--;
}

static void runBlock() {
  static char stacks[BLOCK][1 << 16];
  for (int i = 0; i < BLOCK; i++) {
    getcontext(&threads[i]);
    threads[i].uc_stack = {stacks[i], 0, sizeof stacks[i]};
    threads[i].uc_link = &scheduler;
    makecontext(&threads[i], threadMain, 0);
    finished[i] = false;
  }
  for (running = BLOCK; running > 0;)
    for (threadIdx.x = 0; threadIdx.x < BLOCK; threadIdx.x++)
      if (!finished[threadIdx.x]) swapcontext(&scheduler, &threads[threadIdx.x]);
}

// Reads the input from stdin. Writes NAME.out, and NAME.txt with what was printed, for every kernel.
int main() {
  if (fread(input, sizeof input, 1, stdin) != 1) return 1;
  for (auto &[name, kernel] : kernels) {
    current = kernel;
    memset(output, 0, sizeof output);
    if (!freopen((name + ".txt").c_str(), "w", stdout)) return 1;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) runBlock();
    FILE *file = fopen((name + ".out").c_str(), "wb");
    if (!file || fwrite(output, sizeof output, 1, file) != 1 || fclose(file)) return 1;
  }
}
