import { countBits, lowestBit } from "@warpsmith/codec/table";

/** A set of numbers below a fixed size, such as registers. Sets that are combined must have the same size. */
export class BitSet {
  /** A plain array, since passes copy many sets, and a typed array of over 64 bytes is slow to allocate. */
  #words: number[];

  constructor(size: number) {
    this.#words = new Array<number>(Math.ceil(size / 32)).fill(0);
  }

  /** Holds `start` and the numbers after it that are below `end`. */
  static range(size: number, start = 0, end: number = size): BitSet {
    const set = new BitSet(size);
    for (let member = start; member < end; member++) set.add(member);
    return set;
  }

  has(member: number): boolean {
    return ((this.#words[member >> 5] >> member) & 1) === 1;
  }

  add(member: number): void {
    this.#words[member >> 5] |= 1 << member;
  }

  delete(member: number): void {
    this.#words[member >> 5] &= ~(1 << member);
  }

  /** Sets the bits of its members that are also in `within`, in a row of a bit matrix that starts at word `start`. */
  markIn(matrix: Int32Array, start: number, within: BitSet): void {
    for (let at = 0; at < this.#words.length; at++) matrix[start + at] |= this.#words[at] & within.#words[at];
  }

  /** This very set if `other` adds nothing, which makes it a dataflow join. Neither set is changed. */
  union(other: BitSet): BitSet {
    const added = other.#words;
    let result: BitSet | undefined;
    for (let at = 0; at < added.length; at++) {
      if ((added[at] & ~this.#words[at]) === 0) continue;
      result ??= this.copy();
      result.#words[at] |= added[at];
    }
    return result ?? this;
  }

  intersection(other: BitSet): BitSet {
    const result = this.copy();
    for (let at = 0; at < this.#words.length; at++) result.#words[at] &= other.#words[at];
    return result;
  }

  /** How many members it shares with `other`. */
  countAmong(other: BitSet): number {
    let count = 0;
    for (let at = 0; at < this.#words.length; at++) count += countBits(this.#words[at] & other.#words[at]);
    return count;
  }

  copy(): BitSet {
    const copy = new BitSet(0);
    copy.#words = this.#words.slice();
    return copy;
  }

  /** In rising order. */
  members(): number[] {
    const members: number[] = [];
    for (let at = 0; at < this.#words.length; at++) {
      for (let rest = this.#words[at]; rest !== 0; rest &= rest - 1) members.push(at * 32 + lowestBit(rest));
    }
    return members;
  }
}
