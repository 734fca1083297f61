/*
 * The dependence graph that reordering must respect. Registers, memory spaces, fences and the author's scoreboards are
 * all treated as things that are read and written: a read follows the last write, and a write follows all before it.
 * So two loads from shared memory may swap, but neither may pass a store to it.
 */
import type { Machine } from "@warpsmith/program";
import { fixedDistance, writesWhatItUses } from "./distance.ts";
import { followWrittenWaits, type LateAccess, touches } from "./in-flight.ts";
import { hasLocation, type InstructionGraph, NONE, type Node } from "./instruction-graph.ts";

/** `to` must issue at least `cycles` after the edge's source. `expected` includes a guess at any scoreboard wait. */
export interface DependenceEdge {
  readonly to: number;
  readonly cycles: number;
  readonly expected: number;
}

/** For each instruction that waits for a scoreboard, the accesses that may still be in flight there. */
export type Unfinished = ReadonlyMap<Node, readonly LateAccess[]>;

/**
 * An instruction that may not get a wait of its own must stay after the author's wait that protects its
 * registers.
 */
export function unfinishedAtWaits(graph: InstructionGraph): Unfinished {
  const unfinished = new Map<Node, LateAccess[]>();
  const waits = (node: Node): boolean => node.waits !== 0;
  followWrittenWaits(graph, waits, (access, node) => {
    if (waits(node) && !unfinished.get(node)?.push(access)) unfinished.set(node, [access]);
  });
  return unfinished;
}

/** Who last wrote a register, a memory space or a scoreboard, and who has read it since. */
class History {
  #writer = NONE;
  /** After a guarded write, readers depend on the write before it too. */
  #earlierWriter = NONE;
  #readers: number[] = [];

  read(at: number, after: (earlier: number) => void): void {
    after(this.#earlierWriter);
    after(this.#writer);
    this.#readers.push(at);
  }

  write(at: number, certain: boolean, after: (earlier: number) => void): void {
    after(this.#earlierWriter);
    after(this.#writer);
    for (const reader of this.#readers) after(reader);
    this.#earlierWriter = certain ? NONE : this.#writer;
    this.#writer = at;
    if (this.#readers.length > 0) this.#readers = [];
  }
}

function overwritesLateSource(producer: Node, node: Node): boolean {
  return producer.reads.some(({ location, late }) => late && hasLocation(node.writes, location));
}

function edgeBetween(machine: Machine, producer: Node, node: Node, to: number): DependenceEdge {
  const isLate = producer.kind.variable && node.openWaits !== 0;
  const waitsForResult = isLate && writesWhatItUses(producer, node);
  const waitsForSource = isLate && overwritesLateSource(producer, node);
  const watches = waitsForResult || waitsForSource || (producer.raises & node.waits) !== 0;
  const cycles = Math.max(
    fixedDistance(machine, producer, node),
    watches ? machine.verifier.scoreboardDelay : 0,
  );
  return { to, cycles, expected: Math.max(cycles, waitsForResult ? producer.kind.latency : 0) };
}

function bitsIn(mask: number): number[] {
  if (mask === 0) return [];
  return Array.from({ length: 32 - Math.clz32(mask) }, (_, bit) => bit).filter((bit) => (mask >> bit) & 1);
}

/** For each of `nodes`, the later ones that must stay behind it. Nothing passes one for which `isFence` holds. */
export function dependencesOf(
  graph: InstructionGraph,
  nodes: readonly Node[],
  isFence: (at: number) => boolean,
  unfinished: Unfinished,
): DependenceEdge[][] {
  const { machine, request } = graph;
  const edges = nodes.map((): DependenceEdge[] => []);
  const byLocation: History[] = [];
  const byName = new Map<string, History>();
  const historyAt = (location: number): History => {
    byLocation[location] ??= new History();
    return byLocation[location];
  };
  const historyOf = (name: string): History => {
    if (!byName.has(name)) byName.set(name, new History());
    return byName.get(name) as History;
  };
  const fence = new History();
  const waiters: number[] = [];
  /** By instruction, the last one that was given an edge from it. */
  const followed = new Int32Array(nodes.length).fill(NONE);
  let at = 0;
  const after = (earlier: number): void => {
    if (earlier === NONE || earlier === at || followed[earlier] === at) return;
    followed[earlier] = at;
    edges[earlier].push(edgeBetween(machine, nodes[earlier], nodes[at], at));
  };
  for (; at < nodes.length; at++) {
    const node = nodes[at];
    const { kind } = node;
    for (const { location } of node.reads) historyAt(location).read(at, after);
    for (const { location } of node.writes) historyAt(location).write(at, !node.guarded, after);
    for (const space of kind.loads) historyOf(space).read(at, after);
    for (const space of kind.stores) historyOf(space).write(at, true, after);
    if (isFence(at)) fence.write(at, true, after);
    else fence.read(at, after);
    const group =
      request.ordered?.findIndex(({ start, end }) => node.source >= start && node.source < end) ?? -1;
    if (group >= 0) historyOf(`ordered ${group}`).write(at, true, after);

    // The author's scoreboards must keep their meaning. So their waits and raises stay in order, and so does an
    // instruction that may be covered by the scoreboard of a later one that finishes in order with it.
    for (const bit of bitsIn(node.waits | node.raises)) historyOf(`scoreboard ${bit}`).write(at, true, after);
    if (
      kind.variable &&
      (node.written.writeScoreboard !== undefined || node.written.readScoreboard !== undefined)
    ) {
      historyOf(`pipe ${kind.timing?.pipe.name}`).write(at, true, after);
      if (node.raises !== 0) {
        for (let earlier = 0; earlier < at; earlier++) {
          const other = nodes[earlier].kind;
          if (
            other.variable &&
            (machine.follows("results", other, kind) || machine.follows("sources", other, kind))
          )
            after(earlier);
        }
      }
    }
    for (const waiter of node.openWaits === 0 ? waiters : [])
      if (unfinished.get(nodes[waiter])?.some((access) => touches(access, node))) after(waiter);
    if (node.waits !== 0) waiters.push(at);
  }
  return edges;
}
