/*
 * Tells without a search that nothing will ever have to wait for an access, as for the stores that end a kernel.
 *
 * Only backward branches reach earlier code, so each instruction has a lowest position that can run after it.
 * An access needs no wait if its registers are last used before that position.
 */
import type { LateAccess } from "./in-flight.ts";
import type { InstructionGraph } from "./instruction-graph.ts";

export class LastUses {
  /** By instruction, the lowest position that can run after it. */
  readonly #lowestAfter: Int32Array;
  /** By location, the place of its last read and of its last write. */
  readonly #reads: Int32Array;
  readonly #writes: Int32Array;
  /** The place of the last instruction that may have to wait for registers that it does not name. */
  #lastBarrier = -1;

  constructor({ blocks, size, locations }: InstructionGraph) {
    this.#lowestAfter = new Int32Array(size);
    this.#reads = new Int32Array(locations).fill(-1);
    this.#writes = new Int32Array(locations).fill(-1);
    // The lowest target of a branch in this block or a later one.
    const targets = blocks.map(({ successors }) =>
      successors.reduce((lowest, { to }) => Math.min(lowest, to), Infinity),
    );
    for (let id = blocks.length - 2; id >= 0; id--) targets[id] = Math.min(targets[id], targets[id + 1]);
    const lowestFrom: number[] = [];
    for (const [id, { nodes, start }] of blocks.entries()) {
      const loops = targets[id] <= id;
      lowestFrom[id] = targets[id] < id ? lowestFrom[targets[id]] : start;
      let place = start;
      for (const node of nodes) {
        this.#lowestAfter[node.id] = loops ? lowestFrom[id] : place + 1;
        for (const { location } of node.reads) this.#reads[location] = place;
        for (const { location } of node.writes) this.#writes[location] = place;
        if (node.waitsForUnnamed) this.#lastBarrier = place;
        place++;
      }
    }
  }

  mayBeNeeded({ node, stage, locations, awaited }: LateAccess): boolean {
    const lowest = this.#lowestAfter[node.id];
    if (awaited || this.#lastBarrier >= lowest) return true;
    for (const location of locations)
      if (this.#writes[location] >= lowest || (stage === "results" && this.#reads[location] >= lowest))
        return true;
    return false;
  }
}
