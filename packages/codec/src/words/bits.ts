/** 32-bit words in an instruction's record. */
export const RECORD_WORDS = 4;

/** Users get unsigned records. The codec prefers signed ones, whose words V8 need not allocate on the heap. */
export type Words = Uint32Array | Int32Array;

export function signedWords(words: Uint32Array): Int32Array {
  return new Int32Array(words.buffer, words.byteOffset, words.length);
}

/** "0-2,7" is 0, 1, 2, 7. */
export function parseRanges(list: string): number[] {
  const numbers: number[] = [];
  if (list === "") return numbers;
  for (const range of list.split(",")) {
    const dash = range.indexOf("-");
    const first = Number.parseInt(range, 10);
    const last = dash < 0 ? first : Number(range.slice(dash + 1));
    for (let n = first; n <= last; n++) numbers.push(n);
  }
  return numbers;
}

export function formatRanges(numbers: readonly number[]): string {
  const ranges: string[] = [];
  for (let start = 0, end = 0; start < numbers.length; start = ++end) {
    while (numbers[end + 1] === numbers[end] + 1) end++;
    ranges.push(end > start ? `${numbers[start]}-${numbers[end]}` : `${numbers[start]}`);
  }
  return ranges.join(",");
}

export function bitAt(words: Words, base: number, bit: number): number {
  return (words[base + (bit >> 5)] >>> (bit & 31)) & 1;
}

export function flipBit(words: Words, bit: number): void {
  words[bit >> 5] ^= 1 << (bit & 31);
}

export function maskOf(bits: Iterable<number>): Int32Array {
  const mask = new Int32Array(RECORD_WORDS);
  for (const bit of bits) mask[bit >> 5] |= 1 << (bit & 31);
  return mask;
}

export function bitsOf(mask: Words): number[] {
  const bits: number[] = [];
  for (let word = 0; word < RECORD_WORDS; word++) {
    for (let rest = mask[word] | 0; rest !== 0; rest &= rest - 1) {
      bits.push(word * 32 + lowestBit(rest));
    }
  }
  return bits;
}

export function addMask(into: Words, mask: Words): void {
  for (let word = 0; word < RECORD_WORDS; word++) into[word] |= mask[word];
}

export function overlaps(a: Words, b: Words): boolean {
  return ((a[0] & b[0]) | (a[1] & b[1]) | (a[2] & b[2]) | (a[3] & b[3])) !== 0;
}

export function sameRecord(a: Words, aBase: number, b: Words, bBase: number): boolean {
  for (let word = 0; word < RECORD_WORDS; word++) if (a[aBase + word] ^ b[bBase + word]) return false;
  return true;
}

/** The number of the lowest bit that is set, or -1. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The listed bits as a number, the first one lowest. Not for hot paths. */
export function gather(words: Words, base: number, bits: readonly number[]): bigint {
  return bits.reduceRight((value, bit) => (value << 1n) | BigInt(bitAt(words, base, bit)), 0n);
}

/** The inverse of `gather`, into a new record. */
export function scatter(value: bigint, bits: readonly number[]): Int32Array {
  return maskOf(bits.filter((_, position) => (value >> BigInt(position)) & 1n));
}

/** The low and the high half of a 64-bit value, as `Field.write` takes them. */
export function halvesOf(value: bigint): [low: number, high: number] {
  return [Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n))];
}

/** 32 hexadecimal digits, highest first. */
export function recordToHex(words: Words, base = 0): string {
  let hex = "";
  for (let word = RECORD_WORDS - 1; word >= 0; word--) {
    hex += (words[base + word] >>> 0).toString(16).padStart(8, "0");
  }
  return hex;
}

export function recordFromHex(hex: string): Int32Array {
  const digits = hex.padStart(RECORD_WORDS * 8, "0");
  const words = new Int32Array(RECORD_WORDS);
  for (let word = 0; word < RECORD_WORDS; word++) {
    words[word] = Number.parseInt(digits.slice(24 - word * 8, 32 - word * 8), 16);
  }
  return words;
}
