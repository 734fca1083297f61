/** Gives each distinct tuple of integers a number, from 1 up. Tuples are compared whole, so no two ever share one. */
export class TupleTable {
  /** The tuples, end to end. Tuple n lies from `#ends[n - 1]` up to `#ends[n]`. */
  readonly #items: number[] = [];
  readonly #ends: number[] = [0];
  readonly #hashes: number[] = [0];
  #buckets = new Int32Array(16);

  numberOf(tuple: readonly number[]): number {
    let hash = tuple.length;
    for (let at = 0; at < tuple.length; at++) {
      hash = Math.imul(hash ^ tuple[at], 0x2c1b3c6d);
      hash ^= hash >>> 15;
    }
    hash &= 0x3fffffff;
    const mask = this.#buckets.length - 1;
    let bucket = hash & mask;
    for (let found = this.#buckets[bucket]; found !== 0; found = this.#buckets[bucket]) {
      if (this.#hashes[found] === hash && this.#holds(found, tuple)) return found;
      bucket = (bucket + 1) & mask;
    }
    for (let at = 0; at < tuple.length; at++) this.#items.push(tuple[at]);
    this.#hashes.push(hash);
    const added = this.#ends.push(this.#items.length) - 1;
    this.#buckets[bucket] = added;
    if (added * 2 > mask) this.#grow();
    return added;
  }

  get size(): number {
    return this.#ends.length - 1;
  }

  /** Forgets all but the first `size` tuples. */
  truncate(size: number): void {
    const mask = this.#buckets.length - 1;
    // The latest go first, so that no search for an earlier one meets a gap.
    for (let tuple = this.size; tuple > size; tuple--) {
      let bucket = this.#hashes[tuple] & mask;
      while (this.#buckets[bucket] !== tuple) bucket = (bucket + 1) & mask;
      this.#buckets[bucket] = 0;
    }
    this.#items.length = this.#ends[size];
    this.#ends.length = size + 1;
    this.#hashes.length = size + 1;
  }

  lengthOf(tuple: number): number {
    return this.#ends[tuple] - this.#ends[tuple - 1];
  }

  itemOf(tuple: number, position: number): number {
    return this.#items[this.#ends[tuple - 1] + position];
  }

  #holds(found: number, tuple: readonly number[]): boolean {
    const start = this.#ends[found - 1];
    if (this.#ends[found] - start !== tuple.length) return false;
    for (let at = 0; at < tuple.length; at++) if (this.#items[start + at] !== tuple[at]) return false;
    return true;
  }

  #grow(): void {
    const buckets = new Int32Array(this.#buckets.length * 4);
    const mask = buckets.length - 1;
    for (let tuple = 1; tuple < this.#hashes.length; tuple++) {
      let bucket = this.#hashes[tuple] & mask;
      while (buckets[bucket] !== 0) bucket = (bucket + 1) & mask;
      buckets[bucket] = tuple;
    }
    this.#buckets = buckets;
  }
}
