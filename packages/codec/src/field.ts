import type { Architecture, FieldEntry, FloatFormat, RegisterFile, RegisterFileInfo } from "@warpsmith/core";
import { maskOf, parseRanges, type Words } from "./bits.ts";
import type { PackedText } from "./byte-sink.ts";
import { FLOAT_LAYOUTS } from "./float.ts";
import { NUMBER_HOLE, REGISTER_FILES } from "./skeleton.ts";

const TWO_TO_32 = 2 ** 32;

/** A 64-bit value as two signed halves. One shared cell, so that reading allocates nothing. */
export const wide = { low: 0, high: 0 };

/** A run of bits that lies within one word of the record and one half of the value. */
const SEGMENT = { word: 0, from: 1, mask: 2, to: 3, size: 4 } as const;

function segmentsOf(bits: readonly number[], shift: number): Int32Array {
  const segments: number[] = [];
  for (let start = 0, end = 1; start < bits.length; start = end++) {
    while (bits[end] === bits[end - 1] + 1 && bits[end] % 32 !== 0 && (end + shift) % 32 !== 0) end++;
    segments.push(bits[start] >> 5, bits[start] & 31, -1 >>> (32 - (end - start)), start + shift);
  }
  return Int32Array.from(segments);
}

/** The checked accessor for one register or number. Nothing else moves values in and out of bits. */
export class Field {
  readonly entry: FieldEntry;
  readonly bits: readonly number[];
  readonly mask: Int32Array;
  /** What stands for this field in a skeleton. */
  readonly hole: number;
  readonly file: RegisterFile | undefined;
  readonly registers: RegisterFileInfo | undefined;
  /** The index of RZ or its like, else -1. */
  readonly constantIndex: number;
  readonly float: FloatFormat | undefined;
  readonly relative: boolean;
  readonly decimal: boolean;
  /** Whether a set top bit of the result means a negative number. */
  readonly signed: boolean;
  readonly shift: number;
  /** The printer's memory of register names by index, and of floats by their bits. */
  readonly names: PackedText[];
  readonly floatTexts: Map<number | string, PackedText> = new Map();
  private readonly segments: Int32Array;
  private readonly signBit: number;
  private readonly invert: number;
  private readonly add: number;
  /** A single run of under 32 bits, taken as it is. */
  private readonly plain: boolean;

  constructor(entry: FieldEntry, registers: Architecture["registers"]) {
    this.entry = entry;
    this.bits = parseRanges(entry.bits);
    this.mask = maskOf(this.bits);
    const fileIndex = REGISTER_FILES.indexOf(entry.type as RegisterFile);
    this.hole = fileIndex < 0 ? NUMBER_HOLE : fileIndex + 1;
    this.file = REGISTER_FILES[fileIndex];
    this.registers = this.file && registers[this.file];
    this.constantIndex = this.registers?.constant?.index ?? -1;
    this.float = entry.type in FLOAT_LAYOUTS ? (entry.type as FloatFormat) : undefined;
    this.names = new Array(this.file ? 256 : 0).fill(undefined);
    this.relative = entry.relative === true;
    this.decimal = entry.decimal === true;
    this.shift = entry.shift ?? 0;
    this.add = entry.add ?? 0;
    this.signed = entry.signed === true || this.add < 0;
    this.segments = segmentsOf(this.bits, this.shift);
    this.signBit = entry.signed ? this.shift + this.bits.length - 1 : -1;
    this.invert = (entry.invert ?? 0) << this.shift;
    this.plain =
      this.segments.length === SEGMENT.size &&
      this.bits.length < 32 &&
      !(this.signed || this.relative || this.shift || this.add || this.invert);
  }

  /** Returns the low half, and leaves the whole value in `wide`. */
  read(words: Words, base: number, address: number): number {
    const segments = this.segments;
    if (this.plain) {
      wide.high = 0;
      wide.low = (words[base + segments[SEGMENT.word]] >>> segments[SEGMENT.from]) & segments[SEGMENT.mask];
      return wide.low;
    }
    let low = this.invert;
    let high = 0;
    for (let at = 0; at < segments.length; at += SEGMENT.size) {
      const part = (words[base + segments[at]] >>> segments[at + SEGMENT.from]) & segments[at + SEGMENT.mask];
      const to = segments[at + SEGMENT.to];
      if (to < 32) low ^= part << to;
      else high |= part << (to - 32);
    }
    if (this.signBit >= 32) {
      high = (high << (63 - this.signBit)) >> (63 - this.signBit);
    } else if (this.signBit >= 0) {
      low = (low << (31 - this.signBit)) >> (31 - this.signBit);
      high = low >> 31;
    }
    const addend = this.relative ? this.add + address : this.add;
    if (addend !== 0) {
      const sum = (low >>> 0) + addend;
      high = (high + Math.floor(sum / TWO_TO_32)) | 0;
      low = sum | 0;
    }
    wide.low = low;
    wide.high = high;
    return low;
  }

  /** Where two registers are stored in the same bits, how far this one lies above the other. */
  offsetFrom(other: Field | undefined): number | undefined {
    const isTied = other?.file && other.file === this.file && other.entry.bits === this.entry.bits;
    return isTied && this.bits.length > 0 ? this.add - other.add : undefined;
  }

  /** Not for hot paths. */
  value(words: Words, base: number, address = 0): bigint {
    const low = this.read(words, base, address);
    const value = (BigInt(wide.high) << 32n) | BigInt(low >>> 0);
    return this.signed ? value : BigInt.asUintN(64, value);
  }

  /** Stores `high:low`. False if the field cannot hold it; its bits are then undefined. */
  write(words: Words, base: number, address: number, low: number, high: number): boolean {
    const segments = this.segments;
    const difference = (low >>> 0) - (this.relative ? this.add + address : this.add);
    const storedLow = difference ^ this.invert;
    const storedHigh = this.plain ? high : (high + Math.floor(difference / TWO_TO_32)) | 0;
    for (let at = 0; at < segments.length; at += SEGMENT.size) {
      const to = segments[at + SEGMENT.to];
      const from = segments[at + SEGMENT.from];
      const mask = segments[at + SEGMENT.mask];
      const part = (to < 32 ? storedLow >>> to : storedHigh >>> (to - 32)) & mask;
      const word = base + segments[at];
      words[word] = (words[word] & ~(mask << from)) | (part << from);
    }
    return this.read(words, base, address) === low && wide.high === high;
  }

  range(address: number): { lowest: bigint; highest: bigint; step: bigint } {
    const step = 1n << BigInt(this.shift);
    const span = step << BigInt(this.bits.length);
    const lowest = BigInt(this.add + (this.relative ? address : 0)) - (this.entry.signed ? span / 2n : 0n);
    return { lowest, highest: lowest + span - step, step };
  }
}
