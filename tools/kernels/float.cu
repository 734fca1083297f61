#include "harness.h"

#define MODES(name, ...) io.put(name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__))

KERNEL(float_arithmetic) {
  float a = io.f(0), b = io.f(1), x = io.tame(2), y = io.tame(3);
  io.put(a + b, a - b, a * b, -a * fabsf(b), fabsf(a) - fabsf(b), x + y, x * y * 0.5f, x * 4 * y, x * 1.1f + 3.3f, -x, copysignf(a, b), a - a);
  io.put(fmaf(a, b, io.f(2)), fmaf(x, y, -x * y), fmaf(-x, 0.3f, y), fmaf(x, y, 1e-12f), __saturatef(a), __saturatef(x * y), __saturatef(x + y));
}

KERNEL(float_rounding) {
  for (int k = 0; k < 2; k++) {
    float a = k ? io.f(0) : io.tame(0), b = k ? io.f(1) : io.tame(1), c = k ? io.f(2) : io.tame(2);
    MODES(__fadd, a, b), MODES(__fmul, a, b), MODES(__fmaf, a, b, c), MODES(__fadd, a, -a), MODES(__fmaf, a, b, -__fmul_rn(a, b));
  }
}

KERNEL(float_divide) {
#pragma unroll 1
  for (int k = 0; k < 16; k++) io.put(io.f(k) / io.f(k + 1), io.tame(k) / io.tame(k + 1), 1 / io.f(k), io.f(k) / 3, sqrtf(io.f(k)), sqrtf(fabsf(io.tame(k))));
}

KERNEL(float_divide_rounded) {
#pragma unroll 1
  for (int k = 0; k < 8; k++) MODES(__fdiv, io.f(k), io.f(k + 1)), MODES(__frcp, io.f(k)), MODES(__fsqrt, io.f(k));
}

KERNEL(double_arithmetic) {
  double a = io.d(0), b = io.d(2), x = io.tameDouble(4), y = io.tameDouble(6);
  io.put(a + b, a - b, a * b, -a * fabs(b), x + y, x * y, x * 1.1 + 3.3, x * 0.5, -x, copysign(a, b), fma(a, b, io.d(4)), fma(x, y, -x * y), fma(-x, 0.25, y));
}

KERNEL(double_rounding) {
  for (int k = 0; k < 2; k++) {
    double a = k ? io.d(0) : io.tameDouble(0), b = k ? io.d(2) : io.tameDouble(2), c = k ? io.d(4) : io.tameDouble(4);
    MODES(__dadd, a, b), MODES(__dmul, a, b), MODES(__fma, a, b, c), MODES(__dadd, a, -a), MODES(__fma, a, b, -__dmul_rn(a, b));
  }
}

KERNEL(double_divide) {
#pragma unroll 1
  for (int k = 0; k < 12; k++)
    io.put(io.d(k) / io.d(k + 2), io.tameDouble(k) / io.tameDouble(k + 2), 1 / io.d(k), io.d(k) / 3, sqrt(io.d(k)), sqrt(fabs(io.tameDouble(k))));
}

KERNEL(double_divide_rounded) {
#pragma unroll 1
  for (int k = 0; k < 6; k++) MODES(__ddiv, io.d(k), io.d(k + 2)), MODES(__drcp, io.d(k)), MODES(__dsqrt, io.d(k));
}

template <class T> FN void compare(Io &io, T a, T b) {
  io.put(a < b, a <= b, a == b, a != b, !(a > b), !(a >= b), a != a || b != b, a < b || a > b, a > 1 && b < 0, a < 0 ? a : b, (T)(a >= b));
}
KERNEL(float_comparisons) {
  float a = io.f(0), b = io.id % 5 ? io.f(1) : a;
  double x = io.d(2), y = io.id % 5 ? io.d(4) : x;
  compare(io, a, b), compare(io, x, y);
  // Adding zero quiets a NaN, and removes the sign of zero, on which the two libraries differ.
  a += 0.f, b += 0.f, x += 0., y += 0.;
  io.put(fminf(a, b), fmaxf(a, b), fmaxf(fmaxf(a, b), io.tame(5)), fminf(fabsf(a), 2.5f), fmin(x, y), fmax(x, y), fmax(fabs(x), 2.5));
}

KERNEL(to_integer) {
  for (int k = 0; k < 2; k++) {
    float a = k ? io.f(0) : io.tame(0);
    double x = k ? io.d(1) : io.tameDouble(1) * 1e5;
    MODES(__float2int, a), MODES(__float2uint, a), MODES(__float2ll, a), MODES(__float2ull, a);
    MODES(__double2int, x), MODES(__double2uint, x), MODES(__double2ll, x), MODES(__double2ull, x);
  }
  io.put((s16)io.tame(2), (u8)fabsf(io.tame(3)), (s8)io.tameDouble(4));
}

KERNEL(from_integer) {
  u32 a = io.u(0);
  u64 w = io.ul(1) >> (io.u(3) & 31);
  MODES(__int2float, a), MODES(__uint2float, a), MODES(__ll2float, -w), MODES(__ull2float, w), MODES(__ll2double, -w), MODES(__ull2double, w);
  io.put((double)a, (double)(s32)a, (float)(u8)(a >> 8), (float)(s8)(a >> 24), (float)(s16)(a >> 16), (float)(u16)a, (double)(s16)a, (float)-(s32)(a >> 1));
}

KERNEL(between_floats) {
  for (int k = 0; k < 2; k++) {
    float a = k ? io.f(0) : (s32)(io.tame(0) * 4) * 0.25f;
    double x = k ? io.d(1) : io.tameDouble(1);
    MODES(__double2float, x), MODES(__double2float, x * 1e-40);
    io.put((double)a, (double)-fabsf(a), floorf(a), ceilf(a), truncf(a), rintf(a), roundf(a), floor(x), ceil(x), trunc(x), rint(x), round(x));
  }
}

KERNEL(exact_library) {
  int exponent;
  io.put(fmodf(io.f(0), io.tame(1)), fmod(io.tameDouble(0) * 1e9, io.tameDouble(2)), ldexpf(io.tame(0), io.s(1) % 100), frexpf(io.tame(2), &exponent));
  io.put(exponent);
}

KERNEL(mandelbrot) {
  float cx = io.tame(0) / 20, cy = io.tame(1) / 30, x = 0, y = 0;
  u32 steps = 0;
  for (; steps < n * 3 && x * x + y * y < 4; steps++) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next;
  }
  io.put(steps, x, y);
}

KERNEL(float_library_near) {
  float x = io.tame(0), p = fabsf(io.tame(1)) + 0.01f;
  io.put(sinf(x), cosf(x * 1e7f), expf(x), logf(p), powf(p, x / 8), tanhf(x / 8), atan2f(x, p), erff(x / 16), cbrtf(x), rsqrtf(p), exp2f(x), acosf(x / 33));
}

KERNEL(fast_library_near) {
  float x = io.tame(0) / 10, p = fabsf(io.tame(1)) + 0.01f;
  io.put(__sinf(x), __cosf(x), __expf(x), __logf(p), __powf(p, x), __fdividef(x, p));
}

KERNEL(double_library_near) {
  double x = io.tameDouble(0), p = fabs(io.tameDouble(2)) + 0.01;
  double results[] = {sin(x), cos(x * 1e12), exp(x), log(p), pow(p, x / 8), atan(x), rsqrt(p), cbrt(x)};
  for (double result : results) io.put((float)result);
}
