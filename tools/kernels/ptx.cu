// PTX instructions that C++ does not reach, each beside what the PTX manual says it computes.
#include "harness.h"

// %0 is the result, and %1 to %3 are a, b and c.
#ifdef __CUDACC__
#define PTX(text, expected) { u32 r; asm volatile("{" text ";}" : "=r"(r) : "r"(a), "r"(b), "r"(c)); io.put(r); }
#else
#define PTX(text, expected) io.put((u32)(expected));
static u32 extract(u32 x, u32 at, u32 count, bool withSign) {
  u32 r = 0, sign = withSign && count ? x >> min(at + count - 1, 31u) & 1 : 0;
  for (u32 i = 0; i < 32; i++) r |= (i < count && at + i < 32 ? x >> (at + i) & 1 : sign) << i;
  return r;
}
static u32 maskOf(u32 at, u32 count) { return at > 31 ? 0 : ((1ull << min(count, 32u)) - 1) << at; }
static u32 flush(u32 x) { return x & 0x7f800000 ? x : x & 0x80000000; }
static u32 canonical(float x) { return x != x ? 0x7fffffff : __float_as_uint(x); }
static u32 permute(u32 a, u32 b, u32 c) {
  u32 r = __byte_perm(a, b, c);
  for (int i = 0; i < 4; i++)
    if (c >> 4 * i & 8) r = (r & ~(0xffu << 8 * i)) | (r >> 8 * i & 0x80 ? 0xffu << 8 * i : 0);
  return r;
}
#define BY_MODE(w, x, y, z) __byte_perm(a, b, (c & 3) == 0 ? w : (c & 3) == 1 ? x : (c & 3) == 2 ? y : z)
#define F(x) __uint_as_float(x)
#endif

KERNEL(ptx_carries) {
  u32 a = io.u(0), b = io.u(1), c = io.u(2);
  PTX("add.cc.u32 %0, %1, %2; addc.cc.u32 %0, %3, %2; addc.u32 %0, 0, 0", ((((u64)a + b) >> 32) + c + b) >> 32)
  PTX(".reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %2; subc.u32 %0, %1, 0", a - ((u64)c < (u64)b + (a < b)))
  PTX(".reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, %3", ((u64)a * b + c + ((u64)c << 32)) >> 32)
  PTX(".reg .u32 t; mad.hi.cc.u32 t, %1, %2, %3; madc.lo.u32 %0, %3, %2, %1", c * b + a + (((u64)__umulhi(a, b) + c) >> 32))
  PTX(".reg .u32 t; add.cc.u32 t, %1, %3; madc.hi.cc.u32 t, %1, %2, %3; addc.u32 %0, t, 0", (((u64)__umulhi(a, b) + c + (a + c < a)) * 0x100000001) >> 32)
  PTX(".reg .u32 t; add.cc.u32 t, %1, %3; madc.lo.cc.u32 t, %1, %2, %3; addc.u32 %0, t, 0", (((u64)(a * b) + c + (a + c < a)) * 0x100000001) >> 32)
  PTX("mad.hi.s32 %0, %1, %2, %3", __mulhi(a, b) + c)
  PTX("mad.hi.sat.s32 %0, %1, %2, %3", saturate<s32>((s64)__mulhi(a, b) + (s32)c))
  PTX("add.sat.s32 %0, %1, %2", saturate<s32>((s64)(s32)a + (s32)b))
  PTX("sub.sat.s32 %0, %1, %2", saturate<s32>((s64)(s32)a - (s32)b))
  PTX("mul24.hi.u32 %0, %1, %2", (u64)(a & 0xffffff) * (b & 0xffffff) >> 16)
}

KERNEL(ptx_bits) {
  u32 a = io.u(0), b = io.u(1) % 40, c = io.u(2) % 40;
  PTX("bfe.u32 %0, %1, %2, %3", extract(a, b, c, false))
  PTX("bfe.s32 %0, %1, %2, %3", extract(a, b, c, true))
  PTX("bfi.b32 %0, %1, 0x12345678, %2, %3", (0x12345678 & ~maskOf(b, c)) | (a << (b & 31) & maskOf(b, c)))
  PTX("bfind.s32 %0, %1", 31 - __clz((s32)a < 0 ? ~a : a))
  PTX("bfind.shiftamt.u32 %0, %1", a ? __clz(a) : -1)
  PTX("shl.b32 %0, %1, %2", b > 31 ? 0 : a << b)
  PTX("shr.u32 %0, %1, %2", b > 31 ? 0 : a >> b)
  PTX("shr.s32 %0, %1, %2", (s32)a >> min(b, 31u))
  PTX(".reg .b64 w; .reg .u32 t; add.u32 t, %2, %3; mov.b64 w, {%1, %1}; shl.b64 w, w, t; mov.b64 {t, %0}, w", b + c > 63 ? 0 : a * 0x100000001 << (b + c) >> 32)
  PTX(".reg .b64 w; .reg .u32 t; add.u32 t, %2, %3; mov.b64 w, {%1, %1}; shr.s64 w, w, t; mov.b64 {%0, t}, w", (s64)(a * 0x100000001) >> min(b + c, 63u))
#if SINCE(70)
  PTX("bmsk.clamp.b32 %0, %2, %3", maskOf(b, c))
  PTX("bmsk.wrap.b32 %0, %2, %3", maskOf(b & 31, c & 31))
  PTX("szext.clamp.s32 %0, %1, %2", extract(a, 0, b, true))
  PTX("szext.wrap.u32 %0, %1, %2", extract(a, 0, b & 31, false))
#endif
  b = io.u(1), c = io.u(2);
  PTX("lop3.b32 %0, %1, %2, %3, 0x69", ~(a ^ b ^ c))
  PTX("slct.u32.s32 %0, %1, %2, %3", (s32)c >= 0 ? a : b)
  PTX("slct.u32.f32 %0, %1, %2, %3", F(c) >= 0 ? a : b)
  PTX("prmt.b32 %0, %1, %2, %3", permute(a, b, c))
  PTX("prmt.b32.f4e %0, %1, %2, %3", BY_MODE(0x3210, 0x4321, 0x5432, 0x6543))
  PTX("prmt.b32.b4e %0, %1, %2, %3", BY_MODE(0x5670, 0x6701, 0x7012, 0x0123))
  PTX("prmt.b32.rc8 %0, %1, %2, %3", BY_MODE(0x0000, 0x1111, 0x2222, 0x3333))
  PTX("prmt.b32.ecl %0, %1, %2, %3", BY_MODE(0x3210, 0x3211, 0x3222, 0x3333))
  PTX("prmt.b32.ecr %0, %1, %2, %3", BY_MODE(0x0000, 0x1110, 0x2210, 0x3210))
  PTX("prmt.b32.rc16 %0, %1, %2, %3", BY_MODE(0x1010, 0x3232, 0x1010, 0x3232))
}

KERNEL(ptx_saturation) {
  u32 a = io.s(0) >> (io.id & 31), b = io.s(1) >> (io.id & 31), c = __float_as_uint(io.tame(2) * 10);
  PTX("cvt.sat.u8.s32 %0, %1", saturate<u8>((s32)a))
  PTX("cvt.sat.s8.s32 %0, %1", saturate<s8>((s32)a))
  PTX("cvt.sat.s16.s32 %0, %1", saturate<s16>((s32)a))
  PTX("cvt.sat.u16.u32 %0, %1", saturate<u16>((s64)a))
  PTX("cvt.sat.s32.u32 %0, %1", saturate<s32>((s64)a))
  PTX("cvt.rni.sat.u8.f32 %0, %3", saturate<u8>(rintf(F(c))))
  PTX("cvt.rzi.sat.s8.f32 %0, %3", saturate<s8>(truncf(F(c))))
  PTX("cvt.rmi.s16.f32 %0, %3", saturate<s16>(floorf(F(c))))
#if SINCE(75)
  PTX("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3", c << 16 | saturate<u8>((s32)a) << 8 | saturate<u8>((s32)b))
  PTX("cvt.pack.sat.s4.s32.b32 %0, %1, %2, %3", c << 8 | (max(min((s32)a, 7), -8) & 15) << 4 | (max(min((s32)b, 7), -8) & 15))
  PTX("cvt.pack.sat.s16.s32 %0, %1, %2", saturate<s16>((s32)a) << 16 | (u16)saturate<s16>((s32)b))
#endif
}

KERNEL(ptx_video) {
  u32 a = io.u(0), b = io.u(1), c = io.u(2);
  PTX("vadd.u32.u32.u32 %0, %1.b1, %2.h1", (u8)(a >> 8) + (b >> 16))
  PTX("vsub.s32.s32.u32.sat %0, %1, %2.b3", saturate<s32>((s64)(s32)a - (b >> 24)))
  PTX("vadd.s32.s32.s32.add %0, %1.b2, %2.h0, %3", (s8)(a >> 16) + (s16)b + c)
  PTX("vabsdiff.u32.u32.u32 %0, %1.b0, %2.b2", abs((u8)a - (u8)(b >> 16)))
  PTX("vmin.s32.s32.s32.max %0, %1, %2.h1, %3", max(min((s32)a, (s32)b >> 16), (s32)c))
  PTX("vmax.u32.u32.u32.min %0, %1, %2, %3", min(max(a, b), c))
  PTX("vmad.u32.u32.u32 %0, %1.h0, %2.b1, %3", (u32)(u16)a * (u8)(b >> 8) + c)
  PTX("vshr.u32.u32.u32.wrap.add %0, %1, %2, %3", (a >> (b & 31)) + c)
  PTX("vshl.u32.u32.u32.clamp %0, %1.b1, %2.b0", (u8)b > 31 ? 0 : (a >> 8 & 255) << (u8)b)
  PTX("vset.s32.s32.lt %0, %1.b1, %2.h1", (s8)(a >> 8) < (s16)(b >> 16))
}

KERNEL(ptx_flush_to_zero) {
  u32 a = io.u(0) & (io.id & 1 ? ALL : 0x81ffffff), b = io.u(1) & (io.id & 2 ? 0xbfffffff : 0x81ffffff), c = io.u(2) & 0x81ffffff;
  PTX("add.ftz.f32 %0, %1, %2", flush(canonical(F(flush(a)) + F(flush(b)))))
  PTX("mul.ftz.f32 %0, %1, %2", flush(canonical(F(flush(a)) * F(flush(b)))))
  PTX("fma.rn.ftz.f32 %0, %1, %2, %3", flush(canonical(fmaf(F(flush(a)), F(flush(b)), F(flush(c))))))
  PTX("set.gt.ftz.u32.f32 %0, %1, %3", -(F(flush(a)) > F(flush(c))))
  PTX("cvt.rpi.ftz.s32.f32 %0, %3", ceilf(F(flush(c))))
  PTX("cvt.rmi.ftz.f32.f32 %0, %3", canonical(floorf(F(flush(c)))))
  PTX("div.rn.ftz.f32 %0, %3, %2", flush(canonical(F(flush(c)) / F(flush(b)))))
}

KERNEL(ptx_special_registers) {
  __shared__ u32 cell;
  u32 a = 0, b = 0, c = 0, lane = threadIdx.x % 32;
  PTX("mov.u32 %0, %%laneid", lane)
  PTX("mov.u32 %0, %%warpid", threadIdx.x / 32)
  PTX("mov.u32 %0, %%lanemask_eq", 1u << lane)
  PTX("mov.u32 %0, %%lanemask_le", (2ull << lane) - 1)
  PTX("mov.u32 %0, %%lanemask_gt", ~((2ull << lane) - 1))
  PTX("mov.u32 %0, %%lanemask_ge", ALL << lane)
  PTX("mov.u32 %0, %%dynamic_smem_size", 4096)
  PTX("activemask.b32 %0", ALL)
  PTX(".reg .u32 t; .reg .pred p; mov.u32 t, %%clock; mov.u32 %0, %%clock; setp.gt.u32 p, %0, t; selp.u32 %0, 1, 0, p", 1)
  PTX(".reg .u64 s, t; .reg .pred p; mov.u64 s, %%clock64; mov.u64 t, %%clock64; setp.gt.u64 p, t, s; selp.u32 %0, 1, 0, p", 1)
  PTX(".reg .u32 t; .reg .pred p; mov.u32 t, %%smid; mov.u32 %0, %%nsmid; setp.lt.u32 p, t, %0; selp.u32 %0, 1, 0, p", 1)
#ifdef __CUDACC__
  const void *at = io.id % 3 == 0 ? (void *)&cell : io.id % 3 == 1 ? (void *)&lane : io.out;
  asm volatile("" : "+l"(at));
  io.put(__isShared(at), __isLocal(at), __isGlobal(at));
#else
  io.put(io.id % 3 == 0, io.id % 3 == 1, io.id % 3 == 2);
#endif
}

// The first warp fills what the second reads, while the third takes no part.
KERNEL(ptx_named_barriers) {
  __shared__ u32 cells[32];
  if (threadIdx.x >= 64) return;
  if (threadIdx.x < 32) cells[threadIdx.x] = io.u(0);
#ifdef __CUDACC__
  if (threadIdx.x < 32) asm volatile("bar.arrive 3, 64;" ::: "memory");
  else asm volatile("bar.sync %0, %1;" ::"r"(n - 34), "r"(n + 27) : "memory");
#else
  __syncthreads();
#endif
  if (threadIdx.x >= 32) io.put(cells[63 - threadIdx.x]);
}

#if SINCE(80)
KERNEL(ptx_asynchronous_copies) {
  __shared__ uint4 cells[BLOCK];
  const uint4 *from = (const uint4 *)io.in + io.id;
  u32 count = io.id % 5 * 4;
#ifdef __CUDACC__
  u32 to = __cvta_generic_to_shared(cells + threadIdx.x);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(to), "l"(from), "r"(count) : "memory");
#else
  cells[threadIdx.x] = {};
  memcpy(cells + threadIdx.x, from, count);
#endif
  __syncthreads();
  uint4 four = cells[threadIdx.x ^ 1];
  io.put(four.x, four.y, four.z, four.w);
}
#endif
