import { lowestBit } from "@warpsmith/codec/table";
import type { BitSet } from "@warpsmith/program";

/** The interference graph, as a bit matrix: for each location, those that it cannot share a register with. */
export class Interference {
  readonly #locations: number;
  readonly #wordsPerRow: number;
  readonly #matrix: Int32Array;

  constructor(locations: number) {
    this.#locations = locations;
    this.#wordsPerRow = Math.ceil(locations / 32);
    this.#matrix = new Int32Array(locations * this.#wordsPerRow);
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
    const rivals: number[] = [];
    for (let location = 0; location < this.#locations; location++) {
      const count = this.listRivals(location, rivals);
      for (let at = 0; at < count; at++) this.add(rivals[at], location);
    }
  }

  /** Writes them over the start of `list`, in rising order, and gives their number. It may be among them itself. */
  listRivals(location: number, list: number[]): number {
    const start = location * this.#wordsPerRow;
    let count = 0;
    for (let at = 0; at < this.#wordsPerRow; at++) {
      for (let rest = this.#matrix[start + at]; rest !== 0; rest &= rest - 1)
        list[count++] = at * 32 + lowestBit(rest);
    }
    return count;
  }
}
