import { lowestBit } from "@warpsmith/codec/table";
import type { BitSet } from "@warpsmith/program";

/** The interference graph, as a bit matrix: for each location, those that it cannot share a register with. */
export class Interference {
  readonly #locations: number;
  readonly #wordsPerRow: number;
  readonly #matrix: Int32Array;
  /** Room for the answer of `rivalsOf`. */
  readonly #rivals: Int32Array;

  constructor(locations: number) {
    this.#locations = locations;
    this.#wordsPerRow = Math.ceil(locations / 32);
    this.#matrix = new Int32Array(locations * this.#wordsPerRow);
    this.#rivals = new Int32Array(locations);
  }

  /** To this location's row only. */
  add(location: number, rival: number): void {
    this.#matrix[location * this.#wordsPerRow + (rival >> 5)] |= 1 << rival;
  }

  /** Adds those that are in both sets, to this location's row only. */
  addCommon(location: number, one: BitSet, other: BitSet): void {
    one.markIn(this.#matrix, location * this.#wordsPerRow, other);
  }

  /** Makes each location a rival of its rivals. */
  mirror(): void {
    for (let location = 0; location < this.#locations; location++)
      for (const rival of this.rivalsOf(location)) this.add(rival, location);
  }

  /** In rising order. It may be among them itself. The array is reused by the next call. */
  rivalsOf(location: number): Int32Array {
    const start = location * this.#wordsPerRow;
    let count = 0;
    for (let at = 0; at < this.#wordsPerRow; at++) {
      for (let rest = this.#matrix[start + at]; rest !== 0; rest &= rest - 1)
        this.#rivals[count++] = at * 32 + lowestBit(rest);
    }
    return this.#rivals.subarray(0, count);
  }
}
