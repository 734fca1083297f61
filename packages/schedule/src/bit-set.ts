/** A set of small numbers. */
export class BitSet {
  readonly #words: Int32Array;

  constructor(size: number) {
    this.#words = new Int32Array(Math.ceil(size / 32));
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

  /** Returns whether that added anything. */
  addAll(other: BitSet): boolean {
    const [own, added] = [this.#words, other.#words];
    let grew = 0;
    for (let at = 0; at < own.length; at++) {
      grew |= added[at] & ~own[at];
      own[at] |= added[at];
    }
    return grew !== 0;
  }

  copy(): BitSet {
    const copy = new BitSet(this.#words.length * 32);
    copy.#words.set(this.#words);
    return copy;
  }

  members(): number[] {
    const members: number[] = [];
    this.#words.forEach((word, at) => {
      for (let rest = word; rest !== 0; rest &= rest - 1)
        members.push(at * 32 + 31 - Math.clz32(rest & -rest));
    });
    return members;
  }
}
