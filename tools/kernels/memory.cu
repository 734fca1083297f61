#include "harness.h"

KERNEL(saxpy) {
  if (io.id < n * 5) io.put(fmaf(2.5f, io.tame(0), io.tame(1)));
}

KERNEL(access_widths) {
  u32 i = io.id, j = io.u(0) % THREADS;
  io.put(((const u8 *)io.in)[j], ((const s8 *)io.in)[j + 1], ((const u16 *)io.in)[j], ((const s16 *)io.in)[j + 3], ((const u64 *)io.in)[j], __ldg(io.in + j));
  uint4 four = ((const uint4 *)io.in)[j];
  ((uint4 *)(io.out + 8 * THREADS))[i] = uint4{four.w, four.x, 0, four.z};
  ((uint2 *)(io.out + 12 * THREADS))[i] = uint2{four.y, n};
  ((u8 *)(io.out + 14 * THREADS))[i] = four.x;
  ((volatile u16 *)(io.out + 15 * THREADS))[i] = four.y;
}

KERNEL(shared_widths) {
  __shared__ uint4 cells[BLOCK];
  cells[threadIdx.x] = ((const uint4 *)io.in)[io.id];
  ((u8 *)cells)[threadIdx.x * 16 + 1] = n;
  ((u16 *)cells)[threadIdx.x * 8 + 5] = io.id;
  __syncthreads();
  u32 j = io.u(9) % BLOCK;
  uint4 four = cells[j];
  io.put(four.x, four.y, four.z, four.w, ((s8 *)cells)[j * 3], ((u8 *)cells)[j * 5], ((s16 *)cells)[j], ((u16 *)cells)[j * 7], ((u64 *)cells)[j], cells[n].y);
}

KERNEL(dynamic_shared) {
  __shared__ u8 fixed[BLOCK + 1];
  DYNAMIC_SHARED(cells);
  fixed[threadIdx.x] = io.u(1), cells[threadIdx.x * 10] = io.u(0);
  __syncthreads();
  io.put(cells[(BLOCK - 1 - threadIdx.x) * 10], fixed[threadIdx.x ^ 1]);
}

KERNEL(local_sort) {
  s32 items[16];
  u8 counts[8] = {};
  for (int i = 0; i < 16; i++) {
    int j = i;
    for (; j > 0 && items[j - 1] > io.s(i); j--) items[j] = items[j - 1];
    items[j] = io.s(i), counts[io.u(i) & 7]++;
  }
  for (int i = 0; i < 16; i++) io.put(items[i], counts[i / 2]);
}

#ifdef __CUDACC__
extern "C" __global__ void __launch_bounds__(1024, SINCE(75) ? 1 : 2) spills(const u32 *, u32 *, u32);
#endif
KERNEL(spills) {
  u32 state[80];
#pragma unroll
  for (int i = 0; i < 80; i++) state[i] = io.u(i % 32) + i;
  for (u32 round = 0; round < n / 8; round++) {
#pragma unroll
    for (int i = 0; i < 80; i++) state[i] += state[(i + 41) % 80] ^ round;
  }
#pragma unroll
  for (int i = 0; i < 80; i++) io.put(state[i]);
}

__constant__ u32 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
__constant__ double weights[3] = {0.1, -2.5, 1e10};
__constant__ s8 steps[4] = {-1, 2, -3, 4};
__device__ s16 table[6] = {-5, 4, -3, 2, -1, 300};
__device__ s16 *tableTail = table + 3;
__device__ u32 scratch[THREADS];
KERNEL(variables) {
  const u32 squares[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81};
  ((volatile u32 *)scratch)[io.id] += io.u(0);
  io.put(primes[io.u(0) & 7], primes[3] * n, primes[n & 7], weights[io.u(1) % 3] * weights[1], steps[io.u(2) & 3], table[io.u(3) % 6], tableTail[io.u(4) % 3]);
  io.put(scratch[io.id], squares[io.u(5) % 10], "a string"[io.u(6) & 7]);
}

CALLED u32 bump(u32 *at) { return *at += 3; }
CALLED u32 peek(const u32 *at) { return *at; }
CALLED u32 bumpAtomically(u32 *at) { return atomicAdd(at, 5); }
KERNEL(generic_pointers) {
  __shared__ u32 cells[BLOCK];
  u32 own[2] = {io.u(0), io.u(1)}, *global = io.out + 9 * THREADS + io.id, choice = io.u(3) % 3;
  cells[threadIdx.x] = io.u(2);
  io.put(bump(choice == 0 ? own + (n & 1) : choice == 1 ? cells + threadIdx.x : global));
  io.put(bumpAtomically(choice ? cells + threadIdx.x : global), peek(primes + choice));
  io.put(own[1], cells[threadIdx.x]);
}

KERNEL(block_scan) {
  __shared__ u32 sums[BLOCK];
  u32 t = threadIdx.x;
  sums[t] = io.u(0);
  for (u32 step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    u32 before = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += before;
  }
  io.put(sums[t], gridDim.x, blockDim.y);
}

KERNEL(warp_scan) {
  u64 sum = io.ul(0);
  for (int step = 1; step < 32; step *= 2) {
    u64 before = __shfl_up_sync(ALL, sum, step);
    if (threadIdx.x % 32 >= step) sum += before;
  }
  io.put(sum);
}

KERNEL(shuffles) {
  u32 x = io.u(0);
  io.put(__shfl_sync(ALL, x, io.u(1) & 31), __shfl_sync(ALL, x, 3, 8), __shfl_down_sync(ALL, x, 5), __shfl_down_sync(ALL, x, n & 3, 16));
  io.put(__shfl_up_sync(ALL, x, 2, 4), __shfl_xor_sync(ALL, io.tame(2), 21), __shfl_xor_sync(ALL, x, 9, 8), __shfl_sync(ALL, n + blockIdx.x + x, 0));
}

KERNEL(votes) {
  u32 x = io.u(0), mask = __ballot_sync(ALL, x & 4);
  io.put(mask, __any_sync(ALL, x % 40 == 0), __all_sync(ALL, x % 40 != 1), __uni_sync(ALL, io.id > n));
  if (x & 4) io.put(__shfl_sync(mask, x, __ffs(mask) - 1), __ballot_sync(mask, x & 8));
}

CALLED u32 warpSum(u32 mask, u32 x) {
  u32 sum = 0;
  for (u32 rest = mask; rest; rest &= rest - 1) sum += __shfl_sync(mask, x, __ffs(rest) - 1);
  return sum;
}
KERNEL(collectives_after_divergence) {
  u32 x = io.u(0);
  for (u32 round = 0; __any_sync(ALL, x > 1000) && round < n; round++) {
    for (u32 i = 0; i < (x & 7); i++) x -= x >> 3;
    __syncwarp();
    x = x / 2 + (__shfl_xor_sync(ALL, x, 1) & 15);
  }
  u32 half = threadIdx.x & 16 ? 0xffff0000 : 0xffff;
  io.put(x, warpSum(half, x), warpSum(ALL, io.u(1)));
}

KERNEL(barrier_counts) {
  io.put(__syncthreads_count(io.u(0) & 1), __syncthreads_or(io.id == n), __syncthreads_and(io.id != n));
}

KERNEL(barrier_after_exit) {
  __shared__ u32 cells[BLOCK];
  if (threadIdx.x >= n) return;
  cells[threadIdx.x] = io.u(0);
  __syncthreads();
  io.put(cells[n - 1 - threadIdx.x]);
}

KERNEL(bitonic_sort) {
  __shared__ u32 keys[64];
  u32 t = threadIdx.x;
  if (t < 64) keys[t] = io.u(0);
  for (u32 size = 2; size <= 64; size *= 2) {
    for (u32 stride = size / 2; stride > 0; stride /= 2) {
      __syncthreads();
      u32 other = t ^ stride;
      if (t < 64 && other > t && (keys[t] > keys[other]) == !(t & size)) {
        u32 key = keys[t];
        keys[t] = keys[other], keys[other] = key;
      }
    }
  }
  __syncthreads();
  io.put(keys[t % 64]);
}

KERNEL(tiled_product) {
  __shared__ float a[8][12], b[12][8];
  u32 t = threadIdx.x;
  float sum = 0;
  for (int tile = 0; tile < 4; tile++) {
    a[t / 12][t % 12] = io.tame(tile), b[t / 8][t % 8] = io.tame(tile + 4);
    __syncthreads();
    for (int k = 0; k < 12; k++) sum = fmaf(a[t / 12][k], b[k][t % 8], sum);
    __syncthreads();
  }
  io.put(sum);
}

KERNEL(histogram) {
  __shared__ u32 bins[BLOCK];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 8; i++) atomicAdd(&bins[io.u(i) % BLOCK], 1);
  __syncthreads();
  atomicAdd(&io.out[threadIdx.x], bins[threadIdx.x]);
  if (io.u(0) & 1) atomicAdd(&io.out[BLOCK], 1);
}

// No result depends on the order in which threads arrive.
FN void updateAll(Io &io, u32 *cells, u32 *own) {
  u32 x = io.u(0), k = io.u(1) & 1;
  u64 *wide = (u64 *)(cells + 32);
  atomicAdd(cells + k, x), atomicSub(cells + 2, x), atomicMax(cells + 4 + k, x), atomicMin((s32 *)cells + 6 + k, (s32)x), atomicMax((s32 *)cells + 3, (s32)x);
  atomicOr(cells + 8 + k, x & 0x1111), atomicXor(cells + 10, x), atomicInc(cells + 12 + k, 9), atomicDec(cells + 14, 9), atomicAdd((float *)cells + 16 + k, (float)(x & 255));
  atomicAdd(wide + k, io.ul(2)), atomicMax(wide + 2 + k, io.ul(2)), atomicMin((s64 *)wide + 4, io.sl(2)), atomicXor(wide + 5, io.ul(2));
  for (u32 seen = 0, expected = 1; seen != expected;) expected = seen, seen = atomicCAS(cells + 20, expected, expected + x % 5);
  for (u64 seen = 0, expected = 1; seen != expected;) expected = seen, seen = atomicCAS(wide + 6, expected, expected + io.ul(4));
#if SINCE(60)
  atomicAdd((double *)wide + 8 + k, (double)(x & 0xffff));
#endif
  io.put(atomicExch(own, x));
  io.put(atomicAnd(own, io.u(2)));
  io.put(atomicAdd(own, 7));
  io.put(atomicMin(own, io.u(3)));
}

KERNEL(global_atomics) { updateAll(io, io.out + 8 * THREADS, io.out + 9 * THREADS + io.id); }

KERNEL(shared_atomics) {
  __shared__ __align__(8) u32 cells[BLOCK], own[BLOCK];
  cells[threadIdx.x] = own[threadIdx.x] = 0;
  __syncthreads();
  updateAll(io, cells, own + threadIdx.x);
  __syncthreads();
  io.put(cells[threadIdx.x]);
}

KERNEL(compaction) {
  __shared__ u32 count, kept[BLOCK];
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  if (io.u(0) & 2) kept[atomicAdd(&count, 1)] = io.u(1);
  __threadfence_block();
  __syncthreads();
  u32 sum = 0;
  for (u32 i = 0; i < count; i++) sum += kept[i];
  __threadfence();
  io.put(count, sum);
}

#if SINCE(70)
KERNEL(matches) {
  int same;
  io.put(__match_any_sync(ALL, io.u(0) & 3), __match_any_sync(ALL, io.ul(0) & 0x100000001), __match_all_sync(ALL, io.id / 40, &same));
  io.put(same);
}

KERNEL(shuffles_across_branches) {
  u32 x = io.u(0);
  if (x & 1) io.put(__shfl_xor_sync(ALL, x / n, 1));
  else io.put(__shfl_xor_sync(ALL, x * x, 1) + 1, n);
}

// Threads of one warp contend for a lock, which needs independent scheduling.
KERNEL(spin_lock) {
  while (atomicCAS(io.out, 0u, 1u) != 0) {}
  __threadfence();
  ((volatile u32 *)io.out)[1] += io.u(0);
  __threadfence();
  atomicExch(io.out, 0);
}
#endif

#if SINCE(80)
KERNEL(warp_reductions) {
  u32 x = io.u(0);
  io.put(__reduce_add_sync(ALL, x), __reduce_min_sync(ALL, (s32)x), __reduce_max_sync(ALL, x), __reduce_and_sync(ALL, x | 0xff), __reduce_or_sync(ALL, x & io.id));
  io.put(__reduce_xor_sync(threadIdx.x & 1 ? 0xaaaaaaaa : 0x55555555, x));
}
#endif
