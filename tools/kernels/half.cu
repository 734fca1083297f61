#include "harness.h"

// The host works in doubles, where a sum or product of these narrow formats is exact, and rounds once.
#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define ON(device, host) (device)
typedef __half2 Pair;
typedef __nv_bfloat162 BrainPair;
#else
#define ON(device, host) (host)
typedef _Float16 __half;
struct Pair { __half x, y; };
struct BrainPair { u16 x, y; };
EVERY_MODE(__float2half, __half, float, a)
static float widen(u16 brain) { return __uint_as_float(brain << 16); }
static u16 narrow(float x) { u32 b = __float_as_uint(x); return x != x ? 0x7fff : (b + 0x7fff + (b >> 16 & 1)) >> 16; }
#endif

template <class T> FN T as(u32 bits) { T value; memcpy(&value, &bits, sizeof value); return value; }
FN u32 bits(__half h) { u16 b; memcpy(&b, &h, 2); return (b & 0x7fff) > 0x7c00 ? 0x7fff : b; }
FN u32 bits(Pair p) { return bits(p.x) | bits(p.y) << 16; }
FN u32 bits(BrainPair p) { u32 b; memcpy(&b, &p, 4); return b; }
#define EACH(T, expression) bits(Pair{[](T a, T b, T c) { return (__half)(expression); }(p.x, q.x, r.x), [](T a, T b, T c) { return (__half)(expression); }(p.y, q.y, r.y)})

KERNEL(half_conversions) {
  for (int k = 0; k < 3; k++) {
    float x = k == 0 ? io.f(0) : io.tame(0) * (k == 1 ? 3000 : 1e-5f);
    io.put(bits(__float2half_rn(x)), bits(__float2half_rz(x)), bits(__float2half_ru(x)), bits(__float2half_rd(x)));
    io.put(bits(ON(__floats2half2_rn(x, -x / 2), (Pair{(__half)x, (__half)(-x / 2)}))));
  }
  Pair p = as<Pair>(io.u(1));
  __half tame = (__half)io.tame(2);
  io.put((float)p.x, (float)p.y, bits(ON(__double2half(io.tameDouble(2)), (__half)io.tameDouble(2))), bits(ON(__int2half_rn(io.s(3) >> 14), (__half)(io.s(3) >> 14))));
  io.put(ON(__half2int_rz(tame), (s32)tame), ON(__half2int_rn(tame), (s32)rintf(tame)), bits(ON(hfloor(tame), (__half)floorf(tame))));
}

#if SINCE(53)
KERNEL(half_pairs) {
  for (int k = 0; k < 2; k++) {
    u32 mask = k ? ALL : 0xc7ffc7ff;
    Pair p = as<Pair>(io.u(0) & mask), q = as<Pair>(io.u(1) & mask), r = as<Pair>(io.u(2) & mask);
    io.put(ON(bits(__hadd2_rn(p, q)), EACH(double, a + b)), ON(bits(__hsub2_rn(p, q)), EACH(double, a - b)), ON(bits(__hmul2_rn(p, q)), EACH(double, a * b)));
    io.put(ON(bits(__hfma2(p, q, r)), EACH(long double, a * b + c)), ON(bits(__hfma2(__hneg2(p), __habs2(q), r)), EACH(long double, -a * fabsl(b) + c)));
    io.put(ON(bits(__hadd2_sat(p, q)), EACH(double, a + b > 0 ? min(a + b, 1.) : 0)), ON(bits(__hmul2_rn(p, __float2half2_rn(1.5f))), EACH(double, a * 1.5)));
    io.put(ON(bits(__hlt2(p, q)), EACH(double, a < b)), ON(bits(__hgeu2(p, q)), EACH(double, !(a < b))), ON(__hble2(p, q), p.x <= q.x && p.y <= q.y));
    io.put(ON(__hgt2_mask(p, q), (p.x > q.x ? 0xffff : 0) | (p.y > q.y ? 0xffff0000 : 0)));
    io.put(bits(ON(__hadd2_rn(p, __floats2half2_rn(1, -2.5f)), (Pair{(__half)((double)p.x + 1), (__half)((double)p.y - 2.5)}))));
  }
}

KERNEL(half_scalars) {
  Pair p = as<Pair>(io.u(0) & 0xcfffcfff), q = as<Pair>(io.u(1) & 0xcfffcfff);
  __half sum = ON(__hadd_rn(p.x, q.y), (double)p.x + q.y), product = ON(__hmul_rn(p.y, q.x), (double)p.y * q.x);
  io.put(bits(sum), bits(product), bits(ON(__hfma(p.y, q.y, p.x), (__half)((long double)p.y * q.y + p.x))), p.x < q.y, p.y == q.y, bits(Pair{product, sum}));
}

KERNEL(half_library_near) {
  __half x = (__half)(io.tame(0) / 16), p = (__half)(fabsf(io.tame(1)) + 0.5f);
  // Scaled down, since a half has few digits.
  __half results[] = {ON(hexp(x), (__half)expf(x)), ON(hsqrt(p), (__half)sqrtf(p)), ON(hlog(p), (__half)logf(p)), ON(__hdiv(x, p), (__half)((float)x / (float)p))};
  for (__half result : results) io.put((float)result / 1024);
}
#endif

#if SINCE(80)
KERNEL(half_extremes) {
  Pair p = as<Pair>(io.u(0) & 0xfbfffbff | 0x10001), q = as<Pair>(io.u(1) & 0xfbfffbff | 0x10001), r = as<Pair>(io.u(2) & 0xcfffcfff);
  io.put(ON(bits(__hmin2(p, q)), EACH(double, min(a, b))), ON(bits(__hmax2(__hmax2(p, q), r)), EACH(double, max(max(a, b), c))));
  io.put(ON(bits(__hfma2_relu(p, q, r)), EACH(long double, a * b + c > 0 ? a * b + c : 0)));
}

KERNEL(brain_floats) {
  BrainPair p = ON(__floats2bfloat162_rn(io.tame(0), io.tame(1)), (BrainPair{narrow(io.tame(0)), narrow(io.tame(1))}));
  BrainPair q = ON(__floats2bfloat162_rn(io.tame(2), io.tame(3)), (BrainPair{narrow(io.tame(2)), narrow(io.tame(3))}));
  io.put(bits(p), ON(__high2float(q), widen(q.y)), ON(__hgt(p.x, q.y), widen(p.x) > widen(q.y)));
  io.put(bits(ON(__hmul2_rn(p, q), (BrainPair{narrow(widen(p.x) * widen(q.x)), narrow(widen(p.y) * widen(q.y))}))));
  io.put(bits(ON(__hadd2_rn(p, q), (BrainPair{narrow(widen(p.x) + widen(q.x)), narrow(widen(p.y) + widen(q.y))}))));
}
#endif
