#include "harness.h"

KERNEL(collatz) {
  u64 x = io.u(0) % 5000 + 1;
  u32 steps = 0;
  for (; x != 1; steps++) x = x & 1 ? 3 * x + 1 : x / 2;
  io.put(steps);
}

KERNEL(greatest_divisor) {
  u32 a = io.u(0), b = io.u(1);
  while (b) {
    u32 rest = a % b;
    a = b, b = rest;
  }
  io.put(a);
}

KERNEL(nested_loops) {
  u32 sum = 0, x = io.u(0);
  for (u32 i = 0; i < (io.u(1) & 15); i++) {
    if ((x >> i & 3) == 0) continue;
    for (u32 j = 0; j < n; j++) {
      x = x * 1664525 + 1013904223;
      if (x >> 28 == 0) break;
      if (x >> 24 == 0x77) goto done;
      if (x >> 23 == 0x1f1) return;
      if (x & 0x10000) sum += io.in[j];
      else sum ^= x / (j + 1);
    }
    sum += i;
  }
  sum = ~sum;
done:
  io.put(sum, x);
}

KERNEL(jump_table) {
  u32 x = io.u(0);
  for (int i = 1; i < 9; i++) {
    switch (io.u(i) % 13) {
      case 0: x += io.u(10); break;
      case 1: x *= io.u(11) | 1; break;
      case 2: x ^= x >> 7;
      case 3: x = x / (n + i); break;
      case 4: x = __brev(x); continue;
      case 5: x -= io.u(12) % n; break;
      case 6: x = __popc(x) + io.u(13); break;
      case 7: while (x & 3) x += x >> 30 | 1; break;
      case 8: x = __umulhi(x, io.u(14)); break;
      case 9: io.out[5 * THREADS + io.id] += x; break;
      case 10: x = x << 9 | io.u(15) >> 23; break;
      default: x = ~x;
    }
    x += i;
  }
  io.put(x);
}

KERNEL(uniform_jump_table) {
  u32 x = io.u(0);
  for (u32 i = 0; i < n; i++) {
    switch ((i + blockIdx.x) % 9) {
      case 0: x += io.u(1); break;
      case 1: x *= io.u(2) | 1; break;
      case 2: x ^= io.u(3) >> 7; break;
      case 3: x -= io.u(4) / n; break;
      case 4: x = __brev(x) + io.u(5); break;
      case 5: io.out[THREADS + io.id] += x; break;
      case 6: x = __umulhi(x, io.u(6)) + 1; break;
      case 7: x = x << 9 | io.u(7) >> 23; break;
    }
  }
  io.put(x);
}

CALLED u32 fibonacci(u32 k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }
CALLED u32 ackermann(u32 m, u32 k) { return m == 0 ? k + 1 : ackermann(m - 1, k == 0 ? 1 : ackermann(m, k - 1)); }
KERNEL(recursion) { io.put(fibonacci(io.u(0) % 11), ackermann(io.u(1) % 3, io.u(2) % 4)); }

CALLED u64 odd(u32 k, u64 x);
CALLED u64 even(u32 k, u64 x) { return k == 0 ? x : odd(k - 1, x * 3) ^ x; }
CALLED u64 odd(u32 k, u64 x) {
  u32 frame[6];
  for (int i = 0; i < 6; i++) frame[(i + k) % 6] = x >> i;
  return k == 0 ? ~x : even(k - 1, x + k) + frame[x % 6];
}
KERNEL(mutual_recursion) { io.put(even(io.u(0) % 9, io.ul(1))); }

struct Record { double weight; u32 key; u8 tags[5]; };
CALLED Record blend(Record a, const Record *b, float scale) {
  if (a.key & 1) return *b;
  a.weight += b->weight * scale, a.tags[a.key % 5] = b->key;
  return a;
}
KERNEL(calls_with_structs) {
  Record a = {io.tameDouble(0), io.u(2), {1, 2, 3, 4, 5}}, b = {io.tameDouble(3), io.u(5), {6, 7, 8, 9, 10}};
  Record c = io.id % 3 ? blend(a, &b, io.tame(6)) : blend(b, &a, 2);
  io.put(c.weight, c.key, c.tags[io.u(7) % 5]);
}

CALLED u32 twice(u32 x) { return x * 2; }
CALLED u32 digits(u32 x) { u32 count = 0; for (; x; x /= 10) count++; return count; }
CALLED u32 mirrored(u32 x) { return __brev(x); }
__device__ u32 (*operations[])(u32) = {twice, digits, mirrored};
KERNEL(function_pointers) {
  u32 (*chosen)(u32) = io.u(2) & 1 ? digits : twice;
  io.put(operations[io.u(0) % 3](io.u(1)), operations[n % 3](io.u(1)), chosen(io.u(3)));
}

struct Shape { __device__ virtual u32 area() const = 0; };
struct Square : Shape { u32 side; __device__ u32 area() const override { return side * side; } };
struct Strip : Shape { u32 length; __device__ u32 area() const override { return length * 3; } };
CALLED u32 measure(const Shape *shape) { return shape->area(); }
KERNEL(virtual_calls) {
  Square square;
  Strip strip;
  square.side = io.u(0), strip.length = io.u(1);
  io.put(measure(io.u(2) & 1 ? (Shape *)&square : &strip));
}

KERNEL(heap) {
  u32 count = io.u(0) % 7 + 1, sum = 0;
  volatile u32 *items = (u32 *)malloc(count * 4);
  for (u32 i = 0; i < count; i++) items[i] = io.u(i);
  for (u32 i = 0; i < count; i++) sum = sum * 3 + items[i];
  free((void *)items);
  io.put(sum);
}

KERNEL(printing) {
  if (io.id % BLOCK != 5) return;
  printf("%d %u %x %5d|%-5d|%05d %+d %c %s %%\n", io.s(0), io.u(1), io.u(2), 42, 42, -42, 7, 'w', "text");
  printf("%lld %llu %#llX %hd %hhu %.3d %#o [%8.3s]\n", io.sl(0), io.ul(2), io.ul(4), io.s(0), io.u(0), 5, 8, "abcdef");
  printf("%f %.2f %e %g %g %10.3E %.0f %.0f %G %a\n", io.tame(0), 0.125, io.tameDouble(1), 1e-5, 123456789., -1.5, 0.5, 2.5, 1e100, 0.1);
}
