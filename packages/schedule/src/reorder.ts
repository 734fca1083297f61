/*
 * Reorders instructions within a block to hide latencies, by list scheduling.
 *
 * Of the instructions whose dependences are met, the one that can issue soonest goes next, which also takes the
 * pipes in turn. Ties go by priority, such as the longest path to the block's end. So `LDS a; FADD b, a, a; LDS c`
 * becomes `LDS a; LDS c; FADD b, a, a`. Several sets of priorities are tried, some with random noise, and the order
 * with the least estimated time wins.
 */
import type { Machine } from "@warpsmith/program";
import { type DependenceEdge, dependencesOf, type Unfinished, unfinishedAtWaits } from "./dependences.ts";
import { mayPair, ownCycles } from "./distance.ts";
import type { InstructionGraph, Node } from "./instruction-graph.ts";
import { rememberedOrder } from "./known-orders.ts";
import { slotReads } from "./reuse.ts";
import { fixedSequence } from "./sequence.ts";

/** How many instructions on each side of a block stay in place, but count for their latencies. */
const CONTEXT = 8;
/** Priorities with random noise are tried until about this many candidates have been looked at. */
const EFFORT = 200_000;
const MOST_TRIES = 64;
/** Only so many ready instructions are compared, which keeps long blocks linear. */
const WIDEST_CHOICE = 128;
/** A longer stretch is cut, since its dependences may grow with the square of its length. */
const LONGEST_STRETCH = 4096;

/** Taken off the priority of an instruction that could be the second of a dual issue, to save it for one. */
const SPARE_PENALTY = 1000;
const SLOTS = 4;
const UNKNOWN_START = 1 << 30;
/** An instruction that fetches this many registers, with none to reuse, risks a bank conflict. */
const CROWDED = 3;
const CROWDING_COST = 1 / 4;

interface Outcome {
  readonly order: number[];
  /** With the waits that scoreboards are expected to add. */
  readonly time: number;
  readonly stalls: number;
}

/** List scheduling of one stretch of a basic block. All that it reads of a node must be in known-orders.ts too. */
class ListScheduler {
  readonly #machine: Machine;
  readonly #nodes: readonly Node[];
  readonly #edges: readonly DependenceEdge[][];
  readonly #own: Int32Array;
  /** By instruction, its pipe's place in the list of when each is free. Those with no pace share one that always is. */
  readonly #pipe: Int32Array;
  readonly #predecessors: Int32Array;
  /** By instruction, each source slot with the register that it reads. */
  readonly #sources: readonly number[][];

  constructor(machine: Machine, nodes: readonly Node[], edges: readonly DependenceEdge[][]) {
    this.#machine = machine;
    this.#nodes = nodes;
    this.#edges = edges;
    this.#own = new Int32Array(nodes.map((node) => ownCycles(machine, node)));
    this.#pipe = new Int32Array(nodes.map(({ kind }) => (kind.pace ? kind.pace.unit + 1 : 0)));
    this.#sources = nodes.map((node) =>
      slotReads(node).map((use) => use.location * SLOTS + node.kind.slots[use.operand]),
    );
    this.#predecessors = new Int32Array(nodes.length);
    for (const own of edges) for (const { to } of own) this.#predecessors[to]++;
  }

  /** The author's order stays unless another is faster. */
  best(): number[] {
    const count = this.#nodes.length;
    const heights = this.#heights();
    const inOrder = heights.map((_, at) => -at);
    let best = this.#run(inOrder, false);
    const consider = (priorities: Float64Array): void => {
      const outcome = this.#run(priorities, true);
      if ((outcome.time - best.time || outcome.stalls - best.stalls) < 0) best = outcome;
    };
    consider(inOrder);
    consider(heights);
    // An instruction that could be the second of a dual issue is wasted if it issues alone.
    const kinds = [...new Set(this.#nodes.map(({ kind }) => kind))];
    const seconds = kinds.filter((second) => kinds.some((first) => this.#machine.pairs(first, second)));
    if (seconds.length > 0)
      consider(
        heights.map((height, at) => height - (seconds.includes(this.#nodes[at].kind) ? SPARE_PENALTY : 0)),
      );
    const shake = fixedSequence();
    const tries = Math.min(MOST_TRIES, count * 2, EFFORT / (count * Math.min(count, WIDEST_CHOICE)));
    for (let attempt = 0; attempt < tries; attempt++)
      consider(heights.map((height) => height + shake() * (2 + (attempt % 4) * 6)));
    return best.order;
  }

  /** The longest path from each instruction to the end. */
  #heights(): Float64Array {
    const heights = new Float64Array(this.#own);
    for (let at = heights.length - 1; at >= 0; at--) {
      for (const { to, expected } of this.#edges[at])
        heights[at] = Math.max(heights[at], Math.max(expected, this.#own[at]) + heights[to]);
    }
    return heights;
  }

  /** How many registers an instruction fetches that the one before it has not. */
  #fetches(at: number, last: number): number {
    let count = 0;
    for (const source of this.#sources[at]) if (last < 0 || !this.#sources[last].includes(source)) count++;
    return count;
  }

  /** If `eager`, whatever can start first goes first, and priorities only break ties. */
  #run(priorities: Float64Array, eager: boolean): Outcome {
    const [machine, nodes, own, pipeOf] = [this.#machine, this.#nodes, this.#own, this.#pipe];
    const { dualIssue } = machine.codec.target.control;
    const waiting = this.#predecessors.slice();
    const readyAt = new Int32Array(nodes.length);
    const expectedAt = new Int32Array(nodes.length);
    const ready = new Int32Array(nodes.length);
    /** The ready instructions are those of `ready` from `first` up to `end`. */
    let first = 0;
    let end = 0;
    for (let at = 0; at < nodes.length; at++) if (waiting[at] === 0) ready[end++] = at;
    const order: number[] = [];
    /** By pipe, when it takes another instruction. */
    const pipes = new Float64Array(pipeOf.reduce((most, pipe) => Math.max(most, pipe), 0) + 1);
    let time = 0;
    let stalls = 0;
    let crowding = 0;
    let last = -1;
    let mayBeSecond = false;
    while (first < end) {
      const least = last < 0 ? 0 : own[last];
      let chosen = first;
      let gap = 0;
      let soonest = UNKNOWN_START;
      let priority = 0;
      const earliest = eager ? time + (mayBeSecond ? 0 : least) : 0;
      const limit = eager ? Math.min(end, first + WIDEST_CHOICE) : end;
      for (let position = first; position < limit; position++) {
        const at = ready[position];
        // Once one is found that starts as soon as any can, only a higher priority can beat it.
        if (soonest === earliest && priorities[at] <= priority) continue;
        const wait = Math.max(readyAt[at], pipes[pipeOf[at]]) - stalls;
        const pairs = mayBeSecond && wait <= 0 && mayPair(machine, nodes[last], nodes[at]);
        const ownGap = pairs ? 0 : Math.max(least, wait);
        const start = eager ? Math.max(time + ownGap, expectedAt[at]) : 0;
        if (start > soonest || (start === soonest && priorities[at] <= priority)) continue;
        chosen = position;
        gap = ownGap;
        soonest = start;
        priority = priorities[at];
      }
      const at = ready[chosen];
      if (chosen > first) ready.copyWithin(first + 1, first, chosen);
      first++;
      time = Math.max(time + gap, expectedAt[at]);
      stalls += gap;
      mayBeSecond = dualIssue && !(last >= 0 && gap === 0);
      if (this.#fetches(at, last) >= CROWDED) crowding += CROWDING_COST;
      const { pace } = nodes[at].kind;
      if (pace) pipes[pipeOf[at]] = stalls + pace.cycles;
      last = at;
      order.push(at);
      for (const { to, cycles, expected } of this.#edges[at]) {
        readyAt[to] = Math.max(readyAt[to], stalls + cycles);
        expectedAt[to] = Math.max(expectedAt[to], time + expected);
        if (--waiting[to] === 0) ready[end++] = to;
      }
    }
    return { order, time: time + own[last] + crowding, stalls: stalls + own[last] };
  }
}

function reorderStretch(
  graph: InstructionGraph,
  nodes: Node[],
  start: number,
  end: number,
  unfinished: Unfinished,
): void {
  const from = Math.max(0, start - CONTEXT);
  const window = nodes.slice(from, end + CONTEXT);
  const edges = dependencesOf(graph, window, (at) => from + at < start || from + at >= end, unfinished);
  const findBest = (): number[] => new ListScheduler(graph.machine, window, edges).best();
  rememberedOrder(graph.machine, window, edges, findBest).forEach((at, position) => {
    nodes[from + position] = window[at];
  });
}

/** Reorders each stretch of a schedule block that holds no label and no instruction that must stay. */
export function reorder(graph: InstructionGraph): void {
  const { blocks: regions = [], instructions } = graph.request;
  if (regions.length === 0) return;
  const regionOf = new Int32Array(instructions.length).fill(-1);
  regions.forEach(({ start, end }, region) => {
    regionOf.fill(region, start, end);
  });
  const unfinished = unfinishedAtWaits(graph);
  for (const { nodes, start: first } of graph.blocks) {
    const isFree = (at: number): boolean => regionOf[first + at] >= 0 && nodes[at].movable;
    const continues = (at: number): boolean =>
      at < nodes.length &&
      isFree(at) &&
      regionOf[first + at] === regionOf[first + at - 1] &&
      !instructions[first + at].labelled;
    for (let start = 0, end = 1; start < nodes.length; start = end++) {
      if (!isFree(start)) continue;
      while (end - start < LONGEST_STRETCH && continues(end)) end++;
      if (end - start > 1) reorderStretch(graph, nodes, start, end, unfinished);
    }
  }
  graph.link();
}
