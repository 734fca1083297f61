// The judges' own account of how words lie in code. It shares nothing with the plugins.

/** An instruction with its control bits: 128 bits, or 64 bits below a 21-bit control slot. */
export type Word = bigint;

export interface Layout {
  readonly perGroup: number;
  readonly groupBytes: number;
  /** How many bits precede the control code. */
  readonly controlShift: bigint;
  readonly nop: Word;
  addressOf(index: number): number;
  /** Pads the last group with NOPs. */
  pack(words: readonly Word[]): Buffer;
  unpack(code: Uint8Array): Word[];
}

/** Stall 1 with yield and no scoreboards, which nvdisasm accepts on any opcode. */
export const SAFE_CONTROL = 0x7e1n;
export const NO_YIELD = 0x10n;
export const REUSE_SHIFT = 17n;
const LOW_64 = 2n ** 64n - 1n;

function view(code: Uint8Array): Buffer {
  return Buffer.from(code.buffer, code.byteOffset, code.length);
}

const WIDE: Layout = {
  perGroup: 1,
  groupBytes: 16,
  controlShift: 105n,
  nop: 0x7918n | (SAFE_CONTROL << 105n),
  addressOf: (index) => index * 16,
  pack(words) {
    const code = Buffer.alloc(words.length * 16);
    for (const [index, word] of words.entries()) {
      code.writeBigUInt64LE(word & LOW_64, index * 16);
      code.writeBigUInt64LE(word >> 64n, index * 16 + 8);
    }
    return code;
  },
  unpack(code) {
    const bytes = view(code);
    return Array.from(
      { length: code.length / 16 },
      (_, index) => bytes.readBigUInt64LE(index * 16) | (bytes.readBigUInt64LE(index * 16 + 8) << 64n),
    );
  },
};

const BUNDLED: Layout = {
  perGroup: 3,
  groupBytes: 32,
  controlShift: 64n,
  nop: 0x50b0000000070f00n | (SAFE_CONTROL << 64n),
  addressOf: (index) => 8 * (index + Math.floor(index / 3) + 1),
  pack(words) {
    const code = Buffer.alloc(Math.ceil(words.length / 3) * 32);
    for (let first = 0; first < words.length; first += 3) {
      let control = 0n;
      for (let slot = 0; slot < 3; slot++) {
        const word = words[first + slot] ?? this.nop;
        code.writeBigUInt64LE(word & LOW_64, this.addressOf(first + slot));
        control |= (word >> 64n) << BigInt(21 * slot);
      }
      code.writeBigUInt64LE(control, this.addressOf(first) - 8);
    }
    return code;
  },
  unpack(code) {
    const bytes = view(code);
    return Array.from({ length: (code.length / 32) * 3 }, (_, index) => {
      const control = bytes.readBigUInt64LE(Math.floor(index / 3) * 32) >> BigInt(21 * (index % 3));
      return bytes.readBigUInt64LE(this.addressOf(index)) | (BigInt.asUintN(21, control) << 64n);
    });
  },
};

export function smNumber(target: string): number {
  return Number.parseInt(target.slice("sm_".length), 10);
}

export function layoutOf(target: string): Layout {
  return smNumber(target) < 70 ? BUNDLED : WIDE;
}

/** The `[B…]` field for a word: the control bits that NVIDIA's text lacks. */
export function controlField(layout: Layout, word: Word): string {
  const bits = Number(BigInt.asUintN(17, word >> layout.controlShift));
  const waits = [0, 1, 2, 3, 4, 5].map((slot) => ((bits >> (11 + slot)) & 1 ? slot : "-")).join("");
  const [write, read] = [5, 8].map((shift) => "0123456-"[(bits >> shift) & 7]);
  return `[B${waits}:R${read}:W${write}:${bits & 16 ? "-" : "Y"}:S${String(bits & 15).padStart(2, "0")}]`;
}

export function reuseFlags(layout: Layout, word: Word): Word {
  return word & (0xfn << (layout.controlShift + REUSE_SHIFT));
}

/** Without the reuse flags that NVIDIA's text omits beside a yield. */
export function visibleBits(layout: Layout, word: Word): Word {
  const hidden = layout === WIDE && ((word >> layout.controlShift) & NO_YIELD) === 0n;
  return hidden ? word ^ reuseFlags(layout, word) : word;
}

export function hex(word: Word): string {
  return `0x${word.toString(16)}`;
}
