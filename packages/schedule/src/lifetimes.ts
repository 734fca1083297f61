/*
 * Which variables cannot share a register: the interference graph.
 *
 * A location interferes with all that are live where it is written. `Liveness` tells which are, once it is shown the
 * instructions in their new order and with the variables as virtual registers. A variable does not count before its
 * first write, although `@P0 MOV a, b; STS [c], a` makes `a` live all the way from the kernel's start.
 */
import type { RegisterUses } from "@warpsmith/core";
import { BitSet, Liveness, solveForward, UseList } from "@warpsmith/program";
import { followWrittenWaits } from "./in-flight.ts";
import { type InstructionGraph, NONE, type Node, type NodeBlock } from "./instruction-graph.ts";
import { Interference } from "./interference.ts";

type EdgeTest = (from: number, to: number) => boolean;

/** The edges that are taken to carry no variable's first value: with `trustLoops`, the loops' back edges. */
function cutEdges({ program, request }: InstructionGraph): EdgeTest {
  if (!request.trustLoops) return () => false;
  const rank = new Map(program.graph.order.map((id, at) => [id, at]));
  return (from, to) => (rank.get(to) ?? Infinity) <= (rank.get(from) ?? -1);
}

/**
 * Instructions move only within their blocks, so the program's flow graph still holds for them. `undefinedAt` has,
 * by place, locations that count as written there.
 */
function livenessOf(
  { program, nodes, request, locations }: InstructionGraph,
  undefinedAt: ReadonlyMap<number, readonly number[]>,
): Liveness {
  const { count, graph } = program;
  const usesOf = (side: "reads" | "writes"): RegisterUses => {
    const uses = new UseList(count, 3);
    for (let place = 0; place < count; place++) {
      const node = nodes[place];
      const own = place >= nodes.length ? [] : side === "reads" ? node.reads : node.writes;
      for (const { location, operand, part } of own) uses.add(location, operand, part);
      if (side === "writes" && undefinedAt.size > 0)
        for (const location of undefinedAt.get(place) ?? [])
          uses.add(location, node.kind.facts.operands.length - 1, 0);
      uses.endInstruction(place);
    }
    return uses.finish();
  };
  const code = {
    codec: program.codec,
    count,
    graph,
    facts: program.facts.map((facts, place) => nodes[place]?.kind.facts ?? facts),
    // With `trustPools`, a guarded write ends a live range as any other does.
    guard: program.guard.map((_, place) => (request.trustPools ? NONE : (nodes[place]?.guard ?? NONE))),
    guardNegated: program.guardNegated.map((_, place) => Number(nodes[place]?.negated)),
    reads: usesOf("reads"),
    writes: usesOf("writes"),
  };
  return new Liveness(code, { registers: locations, unknownTargets: "anywhere" });
}

/** By block, the locations that may have a value at its start. A numbered register may come with one. */
function setAtBlocks(
  { blocks, locations, numbering, request }: InstructionGraph,
  isCut: EdgeTest,
): Map<number, BitSet> {
  const numbered = BitSet.range(locations, 0, request.startsUnset ? 0 : numbering.limit);
  return solveForward(
    {
      blocks: blocks.map(({ successors }, from) => ({
        successors: successors.filter(({ to }) => !isCut(from, to)),
      })),
    },
    {
      start: () => numbered,
      transfer: (before, id) => {
        const set = before.copy();
        for (const { writes } of blocks[id].nodes) for (const { location } of writes) set.add(location);
        return set;
      },
      join: (known, arriving) => known.union(arriving),
    },
  );
}

/**
 * A load or store holds its registers until it is waited for. Where the author's control codes leave no room for another
 * wait, nothing that is written before the author's own wait may take them.
 */
function holdUntilWrittenWaits(graph: InstructionGraph, interference: Interference): void {
  const isWanted = ({ openWaits, writes }: Node): boolean => openWaits === 0 && writes.length > 0;
  followWrittenWaits(graph, isWanted, ({ locations, node: producer, stage }, node) => {
    const isFixed =
      (stage === "results" ? producer.written.writeScoreboard : producer.written.readScoreboard) === null;
    if (node.openWaits !== 0 && !isFixed) return;
    for (const { location } of node.writes) for (const other of locations) interference.add(location, other);
  });
}

export class Lifetimes {
  readonly #graph: InstructionGraph;
  readonly #liveness: Liveness;
  readonly #setBefore: ReadonlyMap<number, BitSet>;

  constructor(graph: InstructionGraph) {
    this.#graph = graph;
    const isCut = cutEdges(graph);
    this.#setBefore = setAtBlocks(graph, isCut);
    const headers = new Set(
      graph.blocks.flatMap(({ successors }, from) =>
        successors.flatMap(({ to }) => (isCut(from, to) ? to : [])),
      ),
    );
    const all = Array.from({ length: graph.locations }, (_, location) => location);
    const unsetAt = (id: number): number[] =>
      all.filter((location) => !this.#setBefore.get(id)?.has(location));
    this.#liveness = livenessOf(
      graph,
      new Map([...headers].map((id) => [graph.blocks[id].start, unsetAt(id)])),
    );
  }

  /** The blocks that may run. The padding may make one more. */
  get #blocks(): NodeBlock[] {
    return this.#graph.blocks.slice(0, this.#graph.program.graph.blocks.length);
  }

  #setAtStart(block: number): BitSet {
    return this.#setBefore.get(block)?.copy() ?? new BitSet(this.#graph.locations);
  }

  /**
   * Visits each instruction with the locations that are live after it, and those that may have been written by then.
   * Only one that is in both holds a needed value. The sets are reused.
   */
  forEach(visit: (node: Node, live: BitSet, set: BitSet) => void): void {
    this.#blocks.forEach(({ nodes, start }, id) => {
      const set = this.#setAtStart(id);
      const firstWrites: { readonly at: number; readonly location: number }[] = [];
      nodes.forEach(({ writes }, at) => {
        for (const { location } of writes) {
          if (!set.has(location)) firstWrites.push({ at, location });
          set.add(location);
        }
      });
      let last = firstWrites.length - 1;
      this.#liveness.walkBack(id, (place, live) => {
        const at = place - start;
        for (; last >= 0 && firstWrites[last].at > at; last--) set.delete(firstWrites[last].location);
        if (at < nodes.length) visit(nodes[at], live, set);
      });
    });
  }

  /** Each read of a variable's element that nothing before it writes. A block's come last first. */
  unsetReads(): { readonly node: Node; readonly location: number }[] {
    const { limit } = this.#graph.numbering;
    return this.#blocks.flatMap(({ nodes }, id) => {
      const set = this.#setAtStart(id);
      const found = [];
      for (const node of nodes) {
        for (let at = node.reads.length - 1; at >= 0; at--) {
          const { location } = node.reads[at];
          if (location >= limit && !set.has(location)) found.push({ node, location });
        }
        for (const { location } of node.writes) set.add(location);
      }
      return found.reverse();
    });
  }

  interference(): Interference {
    const graph = this.#graph;
    const interference = new Interference(graph.locations);
    this.forEach(({ reads, writes, kind }, live, set) => {
      for (const { location, operand } of writes) {
        interference.addCommon(location, live, set);
        for (const other of writes) interference.add(location, other.location);
        // A wide result may be written in steps, while sources are still being read.
        if (kind.facts.operands[operand].width > 2 && !kind.variable)
          for (const other of reads) interference.add(location, other.location);
      }
    });
    if (!graph.request.trustPools) holdUntilWrittenWaits(graph, interference);
    interference.mirror();
    return interference;
  }
}
