import { results } from "../cpu/lane-loop.ts";
import type { Site } from "../cpu/site.ts";
import { countBits, lowBits, reverseBits } from "../numbers/integers.ts";

/** Any function of three words, bit by bit. The predicate says whether the result is not zero. */
export function lookUp(site: Site): void {
  site.has("LUT");
  const needsBoth = site.has("PAND");
  const nonZero = site.predicate();
  const [d, a, b, c] = site.operands(4);
  const table = site.operand().fixed ?? site.refuse("this form");
  const [m0, m1, m2, m3, m4, m5, m6, m7] = Array.from({ length: 8 }, (_, row) => -((table >> row) & 1));
  site.compute([d, nonZero], [a, b, c, site.predicate(false)], (a, b, c, p) => {
    const withoutA = (~b & ((~c & m0) | (c & m1))) | (b & ((~c & m2) | (c & m3)));
    const withA = (~b & ((~c & m4) | (c & m5))) | (b & ((~c & m6) | (c & m7)));
    const value = (~a & withoutA) | (a & withA);
    results[1] = value === 0 ? (needsBoth ? 0 : p) : needsBoth ? p : 1;
    return value;
  });
}

/** Shifts the pair `high:low`, and keeps one word. The type bounds the count, or with `.W` wraps it. */
export function funnelShift(site: Site): void {
  const left = (site.modifier("L", "R") ?? site.refuse("this direction")) === "L";
  const type = site.modifier("U32", "S32", "U64", "S64") ?? "U32";
  const [wraps, bits, signed] = [site.has("W"), Number(type.slice(1)), type.startsWith("S")];
  const kept = site.has("HI") ? 32 : 0;
  const [d, low, count, high] = site.operands(4);
  site.compute([d], [low, count.as("u32"), high], (low, count, high) => {
    const by = wraps ? count & (bits - 1) : Math.min(count, bits) | 0;
    // The result is the 32 bits from `from` of: zeros, low, high, fill.
    const from = left ? kept - by : kept + by;
    const fill = signed ? high >> 31 : 0;
    const index = from >> 5;
    const lower = index < 0 ? 0 : index === 0 ? low : index === 1 ? high : fill;
    const upper = index < -1 ? 0 : index === -1 ? low : index === 0 ? high : fill;
    return (lower >>> from) | ((upper << 1) << ~from);
  });
}

/** For each mode, the selectors that the low two bits of the operand stand for. */
const SELECTORS = {
  F4E: [0x3210, 0x4321, 0x5432, 0x6543],
  B4E: [0x5670, 0x6701, 0x7012, 0x0123],
  RC8: [0x0000, 0x1111, 0x2222, 0x3333],
  ECL: [0x3210, 0x3211, 0x3222, 0x3333],
  ECR: [0x0000, 0x1110, 0x2210, 0x3210],
  RC16: [0x1010, 0x3232, 0x1010, 0x3232],
} as const;

export function permuteBytes(site: Site): void {
  const mode = site.modifier("F4E", "B4E", "RC8", "ECL", "ECR", "RC16");
  const selectors = mode && SELECTORS[mode];
  site.compute([site.operand()], site.operands(3), (a, given, b) => {
    const selector = selectors ? selectors[given & 3] : given;
    let value = 0;
    for (let at = 0; at < 4; at++) {
      const choice = selector >> (4 * at);
      const top = (choice & 4 ? b : a) << (24 - 8 * (choice & 3));
      value |= ((choice & 8 ? top >> 31 : top) >>> 24) << (8 * at);
    }
    return value;
  });
}

export function populationCount(site: Site): void {
  site.compute([site.operand()], [site.operand()], (a) => countBits(a));
}

export function reverse(site: Site): void {
  site.compute([site.operand()], [site.operand()], (a) => reverseBits(a));
}

/** The highest bit that is set or, if signed, that differs from the sign. −1 if there is none. */
export function findLeadingOne(site: Site): void {
  const [signed, asShift] = [!site.has("U32"), site.has("SH")];
  const d = site.operand();
  site.unusedPredicate();
  site.compute([d], [site.operand()], (a) => {
    const zeros = Math.clz32(signed ? a ^ (a >> 31) : a);
    return asShift && zeros < 32 ? zeros : 31 - zeros;
  });
}

export function bitMask(site: Site): void {
  const wraps = site.has("W");
  const [d, first, count] = site.operands(3);
  site.compute([d], [first.as("u32"), count.as("u32")], (first, count) => {
    if (wraps) return lowBits(count & 31) << first;
    return first < 32 ? lowBits(count) << first : 0;
  });
}

/** Keeps a number of low bits, and extends them. */
export function extend(site: Site): void {
  const [wraps, signed] = [site.has("W"), !site.has("U32")];
  const [d, a, count] = site.operands(3);
  site.compute([d], [a, count.as("u32")], (a, count) => {
    const kept = wraps ? count & 31 : Math.min(count, 32);
    if (kept === 0) return 0;
    return signed ? (a << -kept) >> -kept : a & lowBits(kept);
  });
}
