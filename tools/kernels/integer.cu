#include "harness.h"

KERNEL(add_subtract) {
  u32 a = io.u(0), b = io.u(1), c = io.u(2);
  io.put(a + b, a - b, -a - b + c, a + b + c + n, a * 8 + b, b - a * 16, (a >> 3) + b, ((s32)a >> 5) + c, n - a, a - 77777777);
  io.put((u32)(a + b < a) + c, c - (a < b), __hadd((s32)a, (s32)b), __urhadd(a, b), (a & 0xffff) + (b >> 16) + c);
}

KERNEL(wide_add) {
  u64 a = io.ul(0), b = io.ul(2), c = io.ul(4);
  io.put(a + b, a - b, -a, a + b + c, a - b - c, c - a + b, a + io.s(6), a - io.u(6), a * 8 + b, b - a * 4, a + ((s64)io.s(6) << 4));
  io.put(a + 0x123456789abcull, 5 - a, a + n, (a >> 40) + b, (a << 35) + c, io.sl(0) < 0 ? -a : a);
}

KERNEL(add_128) {
  unsigned __int128 a = (unsigned __int128)io.ul(0) << 64 | io.ul(2), b = (unsigned __int128)io.ul(4) << 64 | io.ul(6);
  unsigned __int128 results[] = {a + b, a - b, -a, a * b, a << (io.u(8) & 127), (unsigned __int128)((__int128)a >> (io.u(8) & 127))};
  for (auto result : results) io.put((u64)result, (u64)(result >> 64));
  io.put(a < b, (__int128)a >= (__int128)b, a == b);
}

KERNEL(multiply) {
  u32 a = io.u(0), b = io.u(1), c = io.u(2);
  io.put(a * b, a * b + c, c - a * b, a * 12345, a * 0x9e3779b9u + c, a * -3, a * n, __umulhi(a, b), __mulhi(a, b), __umulhi(a, b) + c);
  io.put(__mul24(a, b), __umul24(a, b), (s16)a * (s16)b, (u32)(u16)a * (b >> 16), (s8)a * (u8)b + c, __mulhi(a, -1234567) + (s32)c);
}

KERNEL(multiply_128) {
  u64 a = io.ul(0), b = io.ul(2), c = io.ul(4);
  io.put(a * b, __umul64hi(a, b), __mul64hi(a, b), a * b + c, c - a * b, a * 0xff51afd7ed558ccdull, a * n, __umul64hi(a, 0xccccccccccccccc1ull));
  io.put((u64)io.u(0) * io.u(1), (s64)io.s(0) * io.s(1), (s64)io.s(0) * io.s(1) + c, c - (u64)io.u(0) * io.u(2), (s64)io.s(0) * -1000 + c);
}

KERNEL(divide_32) {
  u32 a = io.u(0), b = io.u(1) >> (io.u(2) & 31);
  b += b == 0;
  s32 d = (s32)b == -1 ? 3 : b;
  io.put(a / b, a % b, (s32)a / d, (s32)a % d, a / 7, a % 1000, (s32)a / -9, (s32)a % 16, (s32)a / 4, a / n);
  io.put((u16)a / (u16)(b | 1), (s16)a % (s16)(b | 1), (u8)a / (u8)(b | 1), (s16)a / 10);
}

KERNEL(divide_64) {
  u64 a = io.ul(0) >> (io.u(5) & 32), b = io.ul(2) >> (io.u(4) & 63);
  b += b == 0;
  s64 d = (s64)b == -1 ? 3 : b * (io.id & 1 ? 1 : -3) | 2;
  if (d == -1) d = 5;
  io.put(a / b, a % b, (s64)a / d, (s64)a % d, a / 10, a % 1000000007, (s64)a / -12345, (s64)a % 8, a / n);
}

KERNEL(logic) {
  u32 a = io.u(0), b = io.u(1), c = io.u(2);
  io.put(a & b, a | ~b, a ^ b ^ c, (a & b) | (~a & c), (a & b) | (a & c) | (b & c), ~(a | 0xf0f0f), ~a, a & 0xffffff00, a ^ 0x87654321);
  io.put((a & b) != 0 ? c : n, (a & 16) && !(b & 0x100), (a < b) ^ (b < c) ^ (c & 1), io.ul(0) & ~io.ul(2), -(s32)(a > b));
}

KERNEL(shifts) {
  u32 a = io.u(0), b = io.u(1), k = io.u(2);
  u64 w = io.ul(3);
  io.put(a << (k & 31), a >> (k & 31), (s32)a >> (k & 31), w << (k & 63), w >> (k & 63), (s64)w >> (k & 63), w << 13, w >> 45, (s64)w >> 7, (s64)w >> 50);
  io.put(__funnelshift_l(a, b, k), __funnelshift_lc(a, b, k & 63), __funnelshift_r(a, b, k), __funnelshift_rc(a, b, k & 63));
  io.put(a << 7 | a >> 25, w << 17 | w >> 47, w << (k & 63) | w >> (-k & 63), (u16)a >> (k & 15), (s16)a >> 3, 1u << (k & 31), 1ull << (k & 63));
}

KERNEL(bit_counts) {
  u32 a = io.u(0) >> (io.u(3) & 31);
  u64 w = io.ul(1) >> (io.u(3) & 63);
  io.put(__popc(a), __popc(~a), __clz(a), __clz(~a), __ffs(a), __brev(a), __popcll(w), __clzll(w), __ffsll(w << 9), __brevll(w), 31 - __clz(a));
}

KERNEL(bit_fields) {
  u32 a = io.u(0), b = io.u(1), at = io.u(2) & 15, width = io.u(3) & 15;
  io.put(a >> 5 & 0x7ff, (s32)(a << 7) >> 20, a >> at & ((1 << width) - 1), (a & ~0xff0) | (b << 4 & 0xff0), (s32)(s8)a, (s32)(s16)a, (s32)(s8)(a >> 16));
  io.put(__byte_perm(a, b, 0x5140), __byte_perm(a, b, io.u(4)), __byte_perm(a, 0, 0x0123), a << 16 | (u16)b, (s64)(s16)a, ((1u << width) - 1) << at);
}

KERNEL(comparisons) {
  u32 a = io.u(0), b = io.id % 5 ? io.u(1) : a;
  u64 v = io.ul(2), w = io.id % 3 ? io.ul(4) : v ^ (io.id & 4);
  io.put(a < b, a >= b, (s32)a <= (s32)b, (s32)a > (s32)b, a == b, a != n, v < w, v <= w, v == w, v != w, (s64)v > (s64)w, (s64)v >= (s64)w);
  io.put(v > 1000, (s64)v < -5, v < w && a < b, v == 0 || a == b, (s32)a < 0 ? b : n, a == 0 ? v : w, (s16)a < (s16)b, (u8)a > (u8)b);
}

KERNEL(extremes) {
  s32 a = io.s(0), b = io.s(1), c = io.s(2);
  io.put(min(a, b), max(a, b), min((u32)a, (u32)b), max((u32)a, 1000u), max(min(a, 255), 0), min(min(a, b), c), max((s32)((u32)a + b), c), abs(a | 1));
  io.put(min(io.sl(0), io.sl(2)), max(io.ul(0), io.ul(2)), min(io.ul(0), 77777ull), max(io.sl(0), -9ll), __sad(a, b, c), __usad(a, b, c), max(min(a, 32767), -32768));
}

KERNEL(many_predicates) {
  u32 a = io.u(0), sum = 0;
  bool tests[12];
#pragma unroll
  for (int i = 0; i < 12; i++) tests[i] = io.u(i + 1) > a;
  for (u32 round = 0; round < n % 5 + 1; round++) {
#pragma unroll
    for (int i = 0; i < 12; i++) {
      if (tests[i]) sum = sum * 3 + io.u(round + i);
      if (a >> i & 1) sum ^= sum >> 3;
    }
  }
  io.put(sum);
}

#define PACKED_RESULTS(k)                                                                                        \
  u32 a = io.u(0), b = io.u(1);                                                                                  \
  io.put(__vadd##k(a, b), __vsub##k(a, b), __vabs##k(a), __vneg##k(a), __vaddss##k(a, b), __vaddus##k(a, b));    \
  io.put(__vsubss##k(a, b), __vsubus##k(a, b), __vmaxs##k(a, b), __vminu##k(a, b), __vavgu##k(a, b));            \
  io.put(__vabsdiffu##k(a, b), __vabsdiffs##k(a, b), __vcmpeq##k(a, b), __vcmplts##k(a, b), __vsetgeu##k(a, b));
KERNEL(packed_halfwords) { PACKED_RESULTS(2) }
KERNEL(packed_bytes) { PACKED_RESULTS(4) io.put(__vsadu4(a, b)); }

KERNEL(three_way_extremes) {
  u32 a = io.u(0), b = io.id % 7 ? io.u(1) : a, c = io.u(2);
  io.put(__vimax3_s32(a, b, c), __vimin3_u16x2(a, b, c), __vimin_s32_relu(a, b), __vimax3_s16x2_relu(a, b, c));
  io.put(__viaddmax_s32((s32)a >> 1, (s32)b >> 1, c), __viaddmin_u32(a, b, c), __viaddmin_s16x2_relu(a, b, c));
  bool p, q, r, s;
  io.put(__vibmax_s32(a, b, &p), __vibmin_u32(a, b, &q), __vibmin_s16x2(a, b, &r, &s));
  io.put(p, q, r, s);
}

#if SINCE(61)
KERNEL(dot_products) {
  io.put(__dp4a(io.s(0), io.s(1), io.s(2)), __dp4a(io.u(0), io.u(1), n), __dp2a_lo(io.s(0), io.s(1), io.s(2)), __dp2a_hi(io.u(0), io.u(1), io.u(2)));
}
#endif

KERNEL(uniform_values) {
  u32 a = n * 0x01234567 + blockIdx.x, b = n * n - blockIdx.x * 0x55555555;
  u64 w = (u64)a * b + n, sum = 0;
  for (u32 i = 0; i < n; i++) {
    a = (a << 5 ^ b >> (i & 7)) + __popc(b) + __clz(a) + __brev(i), b += a < b ? __byte_perm(a, b, 0x6231) : (s16)a;
    w = w * 5 + (w >> 33) - ((s64)(s32)a << 3) + (w > (u64)b << 30) + min(a, b) + __umulhi(a, b);
    sum += io.in[i] * w;
  }
  io.put(sum, a, b, (float)n * 1.5f + (float)blockIdx.x, n * 0.37f > blockIdx.x * 20.f ? a : b, (s32)(n * 7.7f), abs((s32)(b | 1)));
}

KERNEL(hashes) {
  u64 h = 0xcbf29ce484222325ull;
  u32 crc = ALL;
  for (int i = 0; i < 8; i++) {
    h = (h ^ (u8)io.u(i)) * 0x100000001b3ull, h ^= h >> 29;
    crc ^= io.u(i);
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
  }
  io.put(h, crc);
}
