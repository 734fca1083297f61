import fc from "fast-check";
import { expect, test } from "vitest";
import { formatPrintf } from "../dist/cpu/printf.js";
import { decode, encode, FORMATS, roundToF32, sumFor } from "../dist/numbers/floats.js";
import { fusedF32, fusedF64 } from "../dist/numbers/fused.js";
import { productHigh } from "../dist/numbers/integers.js";

const SEEDED = { seed: 9, numRuns: 1500 };
const SCALE = 1100n;
const modes = fc.constantFrom("RN", "RZ", "RM", "RP");

/** `value * 2 ** SCALE`, by doubling until it is whole. */
function exact(value) {
  let [whole, shift] = [value, SCALE];
  for (; !Number.isInteger(whole); shift--) whole *= 2;
  return BigInt(whole) << shift;
}

/** Checks `found` against its neighbours, with no rounding of our own. */
function expectRounded(Kind, Bits, found, [a, b, c], mode) {
  const wanted = exact(a) * exact(b) + (exact(c) << SCALE);
  const [bits] = new Bits(Kind.of(found).buffer);
  const one = typeof bits === "bigint" ? 1n : 1;
  const around = [bits - one, bits + one].map((near) => new Kind(Bits.of(near).buffer)[0]);
  fc.pre(found !== 0 && [found, ...around].every(Number.isFinite));
  const [below, above] = around.sort((x, y) => x - y).map((near) => (exact(near) << SCALE) - wanted);
  const error = (exact(found) << SCALE) - wanted;
  if (mode === "RN") {
    expect(error + below <= 0n && error + above >= 0n).toBe(true);
    if (error + below === 0n || error + above === 0n) expect(Number(bits & one)).toBe(0);
  } else if (mode === "RM" || (mode === "RZ" && found > 0)) expect(error <= 0n && above > 0n).toBe(true);
  else expect(error >= 0n && below < 0n).toBe(true);
}

/** Few bits make ties, and an addend near the product makes cancellation. */
function triples(round, digits, exponents) {
  const sparse = fc
    .tuple(
      fc.integer({ min: 0, max: digits }),
      fc.integer({ min: -3, max: 3 }),
      fc.integer({ min: -exponents, max: exponents }),
      fc.boolean(),
    )
    .map(([bit, nudge, exponent, negative]) =>
      round((negative ? -1 : 1) * (1 + 2 ** -bit + nudge * 2 ** -digits) * 2 ** exponent),
    );
  const number = fc.oneof(sparse, fc.double({ min: -9, max: 9, noNaN: true }).map(round));
  return fc
    .tuple(number, number, number, fc.boolean())
    .map(([a, b, c, cancels]) => [a, b, cancels && Number.isFinite(round(a * b)) ? round(-a * b) : c]);
}

test("a fused multiply-add of doubles is rounded once, in every mode", () => {
  const cases = fc.oneof(triples(Number, 52, 60), triples(Number, 52, 600));
  fc.assert(
    fc.property(cases, modes, (abc, mode) =>
      expectRounded(Float64Array, BigUint64Array, fusedF64(...abc, mode), abc, mode),
    ),
    SEEDED,
  );
});

test("a fused multiply-add of floats is rounded once, in every mode", () => {
  const fused = ([a, b, c], mode) =>
    mode === "RN" ? fusedF32(a, b, c) : roundToF32(sumFor(mode, a * b, c), mode);
  fc.assert(
    fc.property(triples(Math.fround, 23, 70), modes, (abc, mode) =>
      expectRounded(Float32Array, Uint32Array, fused(abc, mode), abc, mode),
    ),
    SEEDED,
  );
  // Through a double, this lands on a tie and goes the wrong way.
  expect(fusedF32(1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80)).toBe(1 + 2 ** -11 + 2 ** -23);
});

test("overflow and exact zeros follow the mode", () => {
  const huge = Number.MAX_VALUE;
  expect(["RN", "RZ", "RM", "RP"].map((mode) => fusedF64(-huge, 2, 1, mode))).toEqual([
    -1 / 0,
    -huge,
    -1 / 0,
    -huge,
  ]);
  expect([fusedF64(2, 3, -6, "RM"), fusedF64(2, 3, -6, "RP"), fusedF64(huge, huge, -1 / 0, "RN")]).toEqual([
    -0,
    0,
    -1 / 0,
  ]);
  expect([
    encode(65520, FORMATS.F16),
    encode(65520, FORMATS.F16, "RZ"),
    encode(2 ** -25, FORMATS.F16),
  ]).toEqual([0x7c00, 0x7bff, 0]);
});

test("every half comes back from its value", () => {
  const lost = [...Array(0x10000).keys()].filter(
    (bits) => encode(decode(bits, FORMATS.F16), FORMATS.F16) !== ((bits & 0x7fff) > 0x7c00 ? 0x7fff : bits),
  );
  expect(lost).toEqual([]);
  expect([0x3c00, 0xc100, 1].map((bits) => decode(bits, FORMATS.F16))).toEqual([1, -2.5, 2 ** -24]);
});

test("the high word of a product is exact", () => {
  const word = fc.oneof(
    fc.integer(),
    fc.integer().map((signed) => signed >>> 0),
  );
  fc.assert(
    fc.property(word, word, (a, b) => productHigh(a, b) === Number((BigInt(a) * BigInt(b)) >> 32n)),
    SEEDED,
  );
});

// The texts are glibc's.
test.each([
  ["%5d|%-5d|%05d|%+d|%.0d", [42n, 42n, -42n, 7n, 0n], "   42|42   |-0042|+7|"],
  ["%#x %#o %llX %hhd %c%%", [255n, 8n, -1n, 200n, 65n], "0xff 010 FFFFFFFFFFFFFFFF -56 A%"],
  [
    "%.0f %.0f %.2f %8.3f %f",
    [0.5, 2.5, 0.125, -1 / 3, 1e22],
    "0 2 0.12   -0.333 10000000000000000000000.000000",
  ],
  [
    "%e %.1E %g %g %g %#g %g",
    [0, 9.96, 1e-5, 123456789, 100, 1, 1e10],
    "0.000000e+00 1.0E+01 1e-05 1.23457e+08 100 1.00000 1e+10",
  ],
  ["%a %5f %F %*d %.2s", [0.1, 1 / 0, -1 / 0, 4n, 1n, 0n], "0x1.999999999999ap-4   inf -INF    1 te"],
])("printf formats %s", (format, values, text) => {
  const bits = values.map((value) =>
    typeof value === "bigint" ? value : new BigUint64Array(Float64Array.of(value).buffer)[0],
  );
  expect(
    formatPrintf(format, { next: (size) => BigInt.asUintN(8 * size, bits.shift()), stringAt: () => "text" }),
  ).toBe(text);
});
