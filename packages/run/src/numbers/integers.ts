export const TWO_TO_32 = 2 ** 32;

export { countBits, lowestBit } from "@warpsmith/codec/table";

export function reverseBits(word: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((word >>> bit) & 1);
  return reversed;
}

/** A mask of `count` low bits, or of all 32. */
export const lowBits = (count: number): number => (count >= 32 ? -1 : ~(-1 << count));

/** The high word of a product of two signed or unsigned words. */
export function productHigh(a: number, b: number): number {
  // Without its low word the product is a multiple of 2³², and a double errs by far less than that.
  return Math.floor((a * b - (Math.imul(a, b) >>> 0)) / TWO_TO_32 + 0.5);
}

export const clamp = (value: number, lowest: number, highest: number): number =>
  Math.min(Math.max(value, lowest), highest);

export interface IntegerType {
  readonly signed: boolean;
  readonly bits: number;
  readonly lowest: number;
  /** The type's largest value. For 64 bits it is the nearest double, which is one too high. */
  readonly highest: number;
}

/** From a name such as "S16" or "U8x4". */
export function integerType(name: string): IntegerType {
  const signed = name.startsWith("S");
  const bits = Number.parseInt(name.replace(/^[SU]/, ""), 10);
  const lowest = signed ? -(2 ** (bits - 1)) : 0;
  return { signed, bits, lowest, highest: lowest + 2 ** bits - 1 };
}

/** The element of at most 32 bits that starts at bit `at`. */
export function element(word: number, at: number, { signed, bits }: IntegerType): number {
  const top = word << (32 - bits - at);
  return signed ? top >> (32 - bits) : top >>> (32 - bits);
}
