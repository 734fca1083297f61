// CUDA's arithmetic intrinsics as its manuals define them, in plain C++.
#pragma once
#include <cfenv>
#include <cmath>
#include <limits>

template <class To, class From> static To bitsAs(From value) { To to; memcpy(&to, &value, sizeof to); return to; }
static float __uint_as_float(u32 x) { return bitsAs<float>(x); }
static u32 __float_as_uint(float x) { return bitsAs<u32>(x); }
static double __longlong_as_double(s64 x) { return bitsAs<double>(x); }
static s64 __double_as_longlong(double x) { return bitsAs<s64>(x); }
template <class T> static T __ldg(const T *at) { return *at; }
template <class T> static T min(T a, T b) { return a < b ? a : b; }
template <class T> static T max(T a, T b) { return a < b ? b : a; }

static u32 __umulhi(u32 a, u32 b) { return (u64)a * b >> 32; }
static s32 __mulhi(s32 a, s32 b) { return (s64)a * b >> 32; }
static u64 __umul64hi(u64 a, u64 b) { return (unsigned __int128)a * b >> 64; }
static s64 __mul64hi(s64 a, s64 b) { return (__int128)a * b >> 64; }
static u32 __umul24(u32 a, u32 b) { return (a & 0xffffff) * (b & 0xffffff); }
static s32 __mul24(s32 a, s32 b) { return (a << 8 >> 8) * (b << 8 >> 8); }
static int __popc(u32 x) { return __builtin_popcount(x); }
static int __popcll(u64 x) { return __builtin_popcountll(x); }
static int __clz(u32 x) { return x ? __builtin_clz(x) : 32; }
static int __clzll(u64 x) { return x ? __builtin_clzll(x) : 64; }
static int __ffs(u32 x) { return __builtin_ffs(x); }
static int __ffsll(u64 x) { return __builtin_ffsll(x); }
static u64 __brevll(u64 x) { u64 r = 0; for (int i = 0; i < 64; i++) r |= (x >> i & 1) << (63 - i); return r; }
static u32 __brev(u32 x) { return __brevll(x) >> 32; }
static s32 __hadd(s32 a, s32 b) { return ((s64)a + b) >> 1; }
static u32 __urhadd(u32 a, u32 b) { return ((u64)a + b + 1) >> 1; }
static u32 __sad(s32 a, s32 b, u32 c) { return llabs((s64)a - b) + c; }
static u32 __usad(u32 a, u32 b, u32 c) { return llabs((s64)a - b) + c; }
static u32 __funnelshift_l(u32 lo, u32 hi, u32 n) { return ((u64)hi << 32 | lo) << (n & 31) >> 32; }
static u32 __funnelshift_lc(u32 lo, u32 hi, u32 n) { return ((u64)hi << 32 | lo) << min(n, 32u) >> 32; }
static u32 __funnelshift_r(u32 lo, u32 hi, u32 n) { return ((u64)hi << 32 | lo) >> (n & 31); }
static u32 __funnelshift_rc(u32 lo, u32 hi, u32 n) { return ((u64)hi << 32 | lo) >> min(n, 32u); }
static u32 __byte_perm(u32 a, u32 b, u32 s) {
  u32 r = 0;
  for (int i = 0; i < 4; i++) r |= (u32)(u8)(((u64)b << 32 | a) >> (s >> 4 * i & 7) * 8) << 8 * i;
  return r;
}

template <class T, class V> static T saturate(V x) {
  typedef std::numeric_limits<T> Limits;
  return x <= (V)Limits::min() ? Limits::min() : x >= (V)Limits::max() ? Limits::max() : (T)x;
}
// `T` is one element of the packed operands, which the expression sees as a, b and c.
#define PACKED(name, T, expression)                                            \
  static u32 name(u32 x, u32 y = 0, u32 z = 0) {                               \
    u64 r = 0, mask = (1ull << sizeof(T) * 8) - 1;                             \
    for (int at = 0; at < 32; at += sizeof(T) * 8) {                           \
      s64 a = (T)(x >> at), b = (T)(y >> at), c = (T)(z >> at);                \
      r |= ((expression) & mask) << at;                                        \
    }                                                                          \
    return r;                                                                  \
  }
#define PACKED_BOTH(n, S, U)                                                                              \
  PACKED(__vadd##n, U, a + b) PACKED(__vsub##n, U, a - b) PACKED(__vabs##n, S, llabs(a)) PACKED(__vneg##n, S, -a) \
  PACKED(__vaddss##n, S, saturate<S>(a + b)) PACKED(__vaddus##n, U, saturate<U>(a + b))                   \
  PACKED(__vsubss##n, S, saturate<S>(a - b)) PACKED(__vsubus##n, U, saturate<U>(a - b))                   \
  PACKED(__vmaxs##n, S, max(a, b)) PACKED(__vminu##n, U, min(a, b)) PACKED(__vavgu##n, U, (a + b + 1) >> 1) \
  PACKED(__vabsdiffu##n, U, llabs(a - b)) PACKED(__vabsdiffs##n, S, llabs(a - b))                         \
  PACKED(__vcmpeq##n, U, -(a == b)) PACKED(__vcmplts##n, S, -(a < b)) PACKED(__vsetgeu##n, U, a >= b)
PACKED_BOTH(2, s16, u16) PACKED_BOTH(4, s8, u8)
PACKED(__vimax3_s32, s32, max(max(a, b), c)) PACKED(__vimin3_u16x2, u16, min(min(a, b), c))
PACKED(__vimin_s32_relu, s32, max(min(a, b), 0ll)) PACKED(__vimax3_s16x2_relu, s16, max(max(a, b), max(c, 0ll)))
PACKED(__viaddmax_s32, s32, max((s64)(s32)(a + b), c)) PACKED(__viaddmin_u32, u32, min((s64)(u32)(a + b), c))
PACKED(__viaddmin_s16x2_relu, s16, max(min((s64)(s16)(a + b), c), 0ll))
static s32 __vibmax_s32(s32 a, s32 b, bool *first) { return *first = a >= b, max(a, b); }
static u32 __vibmin_u32(u32 a, u32 b, bool *first) { return *first = a <= b, min(a, b); }
static u32 __vibmin_s16x2(u32 a, u32 b, bool *high, bool *low) {
  *high = (s16)(a >> 16) <= (s16)(b >> 16), *low = (s16)a <= (s16)b;
  return ((*high ? a : b) & 0xffff0000) | ((*low ? a : b) & 0xffff);
}
static u32 __vsadu4(u32 a, u32 b) { u32 d = __vabsdiffu4(a, b); return (u8)d + (u8)(d >> 8) + (u8)(d >> 16) + (d >> 24); }
template <class A, class B> static u32 dot(u32 a, u32 b, u32 c) {
  for (unsigned i = 0; i < 4 / sizeof(A); i++) c += (A)(a >> i * 8 * sizeof(A)) * (B)(b >> i * 8);
  return c;
}
static s32 __dp4a(s32 a, s32 b, s32 c) { return dot<s8, s8>(a, b, c); }
static u32 __dp4a(u32 a, u32 b, u32 c) { return dot<u8, u8>(a, b, c); }
static s32 __dp2a_lo(s32 a, s32 b, s32 c) { return dot<s16, s8>(a, b, c); }
static u32 __dp2a_hi(u32 a, u32 b, u32 c) { return dot<u16, u8>(a, b >> 16, c); }

// Volatile keeps the operation between the two changes of the rounding mode.
#define ROUNDED(name, mode, R, T, expression)          \
  static R name(T x, T y = 0, T z = 0) {               \
    volatile T a = x, b = y, c = z;                    \
    fesetround(mode);                                  \
    volatile R result = expression;                    \
    fesetround(FE_TONEAREST);                          \
    return result;                                     \
  }
#define EVERY_MODE(name, R, T, expression)                                                            \
  ROUNDED(name##_rn, FE_TONEAREST, R, T, expression) ROUNDED(name##_rz, FE_TOWARDZERO, R, T, expression) \
  ROUNDED(name##_ru, FE_UPWARD, R, T, expression) ROUNDED(name##_rd, FE_DOWNWARD, R, T, expression)
#define ARITHMETIC(p, T) \
  EVERY_MODE(p##add, T, T, a + b) EVERY_MODE(p##mul, T, T, a * b) EVERY_MODE(p##div, T, T, a / b) \
  EVERY_MODE(p##rcp, T, T, 1 / a) EVERY_MODE(p##sqrt, T, T, std::sqrt(a))
ARITHMETIC(__f, float) ARITHMETIC(__d, double)
EVERY_MODE(__fmaf, float, float, fmaf(a, b, c)) EVERY_MODE(__fma, double, double, fma(a, b, c))
EVERY_MODE(__double2float, float, double, a)
EVERY_MODE(__int2float, float, s32, a) EVERY_MODE(__uint2float, float, u32, a)
EVERY_MODE(__ll2float, float, s64, a) EVERY_MODE(__ull2float, float, u64, a)
EVERY_MODE(__ll2double, double, s64, a) EVERY_MODE(__ull2double, double, u64, a)
// A NaN becomes 0 from float to 32 bits, and otherwise has only its top bit set.
#define TO_INTEGER(name, R, T) \
  EVERY_MODE(name, R, T, a != a ? (R)(sizeof(R) + sizeof(T) > 8) << (sizeof(R) * 8 - 1) : saturate<R>(std::nearbyint(a)))
TO_INTEGER(__float2int, s32, float) TO_INTEGER(__float2uint, u32, float)
TO_INTEGER(__float2ll, s64, float) TO_INTEGER(__float2ull, u64, float)
TO_INTEGER(__double2int, s32, double) TO_INTEGER(__double2uint, u32, double)
TO_INTEGER(__double2ll, s64, double) TO_INTEGER(__double2ull, u64, double)
static float __saturatef(float x) { return x > 0 ? min(x, 1.f) : 0; }
static float rsqrtf(float x) { return 1 / sqrt((double)x); }
static double rsqrt(double x) { return 1 / sqrt(x); }
static float __fdividef(float a, float b) { return a / b; }
#define __sinf sinf
#define __cosf cosf
#define __expf expf
#define __logf logf
#define __powf powf
