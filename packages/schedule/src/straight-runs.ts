/*
 * Lets a search pass over what cannot concern it. In an unrolled loop an access may be in flight for thousands of
 * instructions, of which a few use its registers or wait for anything. Those are found here without a look at the rest.
 */
import type { InstructionClass } from "@warpsmith/program";
import type { LateAccess } from "./in-flight.ts";
import type { InstructionGraph, Node } from "./instruction-graph.ts";

/** Fewer instructions are visited faster than they are passed over. */
const SHORTEST_RUN = 5;

/** The first of these rising places that is above `place`, or `otherwise` if that is lower. */
function firstAfter(places: readonly number[] | undefined, place: number, otherwise: number): number {
  if (!places) return otherwise;
  // Not `partitionPoint`: this is asked so often that making its test took a tenth of the scheduler's memory.
  let low = 0;
  for (let high = places.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (places[middle] <= place) low = middle + 1;
    else high = middle;
  }
  return low < places.length ? Math.min(places[low], otherwise) : otherwise;
}

export class StraightRuns {
  readonly #graph: InstructionGraph;
  /** By location, the places that read it and that write it. */
  readonly #reads: (number[] | undefined)[];
  readonly #writes: (number[] | undefined)[];
  /** By a kind of instruction, the places that wait for it whatever their registers. */
  readonly #awaiting = new Map<InstructionClass, number[]>();
  /**
   * By place, the scoreboards that are waited for there, or may have been. All bits are set where a search must
   * always stop: where paths part or meet, and at the end.
   */
  readonly #stops: Int32Array;

  constructor(graph: InstructionGraph) {
    const { nodes, numbering } = graph;
    this.#graph = graph;
    this.#reads = new Array(numbering.limit).fill(undefined);
    this.#writes = new Array(numbering.limit).fill(undefined);
    this.#stops = new Int32Array(nodes.length + 1).fill(-1);
    nodes.forEach((node, place) => {
      for (const { location } of node.reads)
        if (!this.#reads[location]?.push(place)) this.#reads[location] = [place];
      for (const { location } of node.writes)
        if (!this.#writes[location]?.push(place)) this.#writes[location] = [place];
      const followsOn = place > 0 && node.previous.length === 1 && nodes[place - 1].onlyNext === node;
      if (followsOn && !node.waitsForUnnamed) this.#stops[place] = node.waits | node.namedScoreboards;
    });
  }

  #placesAwaiting(kind: InstructionClass): number[] {
    const { machine, nodes } = this.#graph;
    const places =
      this.#awaiting.get(kind) ?? nodes.filter((node) => machine.awaits(kind, node.kind)).map(({ id }) => id);
    this.#awaiting.set(kind, places);
    return places;
  }

  /** Call it for each wait that is added. */
  noteWaits({ id, waits }: Node): void {
    if (id < this.#stops.length) this.#stops[id] |= waits;
  }

  /** Call it for an instruction that has got an idle one before it. */
  noteAdded({ id }: Node): void {
    if (id < this.#stops.length) this.#stops[id] = -1;
  }

  /**
   * How many instructions, `most` at most, follow straight on `node` and neither need the access nor wait for any
   * of the `scoreboards`.
   */
  lengthAfter({ id }: Node, access: LateAccess, scoreboards: number, most: number): number {
    const stops = this.#stops;
    const mask = scoreboards | (1 << 31);
    if (id + SHORTEST_RUN >= stops.length) return 0;
    for (let step = 1; step <= SHORTEST_RUN; step++) if ((stops[id + step] & mask) !== 0) return 0;
    let end = id + 1 + most;
    // A search that has come round a loop must stop just after the access, where it started, or it would go round again.
    if (id <= access.node.id) end = Math.min(end, access.node.id + 1);
    if (access.awaited) end = firstAfter(this.#placesAwaiting(access.node.kind), id, end);
    for (const location of access.locations) {
      end = firstAfter(this.#writes[location], id, end);
      if (access.stage === "results") end = firstAfter(this.#reads[location], id, end);
    }
    let place = id + 1;
    while (place < end && (stops[place] & mask) === 0) place++;
    return place - id - 1;
  }
}
