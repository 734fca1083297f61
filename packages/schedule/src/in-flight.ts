/*
 * Where an access of variable latency may still be in flight. `LDG R0, [R2]` has two: it reads R2 some time after it
 * issues, and writes R0 later still. Each lasts, on every path, until a wait for a scoreboard that covers it.
 *
 * This is a depth-first search from one access, and no client of the dataflow solver: its visitors add waits as they
 * go, and each wait cuts the rest of the search short.
 */
import type { Machine } from "@warpsmith/program";
import { bitOf, hasLocation, type InstructionGraph, type Node, type Use } from "./instruction-graph.ts";

/** The writing of an instruction's results, or the reading of its sources, when that takes a varying time. */
export interface LateAccess {
  readonly node: Node;
  readonly stage: "results" | "sources";
  readonly locations: readonly number[];
  readonly filter: number;
  /** Whether some later instructions must wait for it even if they share no register, as for a fence. */
  readonly awaited: boolean;
}

function lateAmong(uses: readonly Use[]): number[] {
  return uses.filter(({ late }) => late).map(({ location }) => location);
}

export function accessesOf(nodes: readonly Node[]): LateAccess[] {
  const accesses: LateAccess[] = [];
  for (const node of nodes) {
    const { variable, awaitedBy, has } = node.kind;
    const awaited = awaitedBy.length > 0;
    if (!variable && !awaited) continue;
    const [results, sources] = [lateAmong(node.writes), lateAmong(node.reads)];
    const signals = results.length > 0 || has.signals;
    if (results.length > 0 || (awaited && signals))
      accesses.push({
        node,
        stage: "results",
        locations: results,
        filter: node.writeFilter,
        awaited: awaited && signals,
      });
    if (sources.length > 0 || (awaited && !signals))
      accesses.push({
        node,
        stage: "sources",
        locations: sources,
        filter: node.readFilter,
        awaited: awaited && !signals,
      });
  }
  return accesses;
}

function usesAny(uses: readonly Use[], locations: readonly number[]): boolean {
  for (let at = 0; at < locations.length; at++) if (hasLocation(uses, locations[at])) return true;
  return false;
}

function readsResult({ locations, stage, filter }: LateAccess, node: Node): boolean {
  return (filter & node.readFilter) !== 0 && stage === "results" && usesAny(node.reads, locations);
}

function overwrites({ locations, filter }: LateAccess, node: Node): boolean {
  return (filter & node.writeFilter) !== 0 && usesAny(node.writes, locations);
}

/** Whether `node` would overwrite what the access is using, or read what it has not yet written. */
export function touches(access: LateAccess, node: Node): boolean {
  return overwrites(access, node) || readsResult(access, node);
}

function waitsForUnnamed(access: LateAccess, { toUnknownCode, kind, handsOverTo }: Node): boolean {
  return toUnknownCode || kind.has.awaitsAll || handsOverTo.some((later) => touches(access, later));
}

/** Whether `node` must not issue before the access is over. `LastUses.mayBeNeeded` must allow for every case here. */
export function mustWait(machine: Machine, access: LateAccess, node: Node): boolean {
  if (node.waitsForUnnamed && waitsForUnnamed(access, node)) return true;
  if (access.awaited && machine.awaits(access.node.kind, node.kind)) return true;
  if (readsResult(access, node)) return true;
  return overwrites(access, node) && !machine.follows(access.stage, access.node.kind, node.kind);
}

/** The scoreboards of `node` that cannot fall before this stage of it is over. */
export function scoreboardsFor(stage: LateAccess["stage"], node: Node): number {
  return stage === "results" ? bitOf(node.writeScoreboard) : node.raises;
}

/**
 * Visits what follows an access on every path. A kernel may take a million visits, so this is a cursor, which V8
 * compiles into its caller's loop:
 *
 *     for (let node = search.next(); node; node = search.next()) if (isEnoughAt(node)) search.endPath();
 */
export class Search {
  /**
   * The scoreboards whose wait would end the access here. With `inherit` it gains those of instructions that finish in
   * order behind it, which is how the compiler and authors save scoreboards.
   */
  covering: number;
  /** How far the path has come. */
  steps = 0;
  readonly #machine: Machine;
  readonly #access: LateAccess;
  readonly #inherit: boolean;
  readonly #mark: number;
  /** Undefined between paths. */
  #current: Node | undefined;
  /** The last fork, with `covering` and `steps` there, and how many of its ways have been taken. */
  #ways: readonly Node[];
  #forkCovering: number;
  #forkSteps = 0;
  #taken = 0;
  /** The forks that are still to be taken, and those two numbers for each. */
  readonly #pending: Node[] = [];
  readonly #pendingNumbers: number[] = [];

  constructor(graph: InstructionGraph, access: LateAccess, inherit: boolean) {
    this.#machine = graph.machine;
    this.#access = access;
    this.#inherit = inherit;
    this.#mark = graph.newVisit();
    this.covering = scoreboardsFor(access.stage, access.node);
    this.#ways = access.node.next;
    this.#forkCovering = this.covering;
  }

  /** Nothing beyond the last instruction is visited on this path. */
  endPath(): void {
    this.#current = undefined;
  }

  /**
   * Goes on to `node`, which is this many steps straight ahead, as if all up to it had been visited. Only where
   * scoreboards are not inherited: no path can then enter them but through the instruction before.
   */
  skipTo(node: Node, steps: number): void {
    this.#current = node;
    this.steps += steps;
  }

  next(): Node | undefined {
    const last = this.#current;
    if (last !== undefined) {
      if (this.#inherit && last.raises !== 0) this.#inheritFrom(last);
      if (last.onlyNext === undefined) {
        this.#pending.push(last);
        this.#pendingNumbers.push(this.covering, this.steps);
      } else if (this.#enter(last.onlyNext)) return this.#current;
    }
    return this.#nextPath();
  }

  #inheritFrom(node: Node): void {
    const { stage, node: producer } = this.#access;
    const added = scoreboardsFor(stage, node) & ~this.covering;
    if (added !== 0 && this.#machine.follows(stage, producer.kind, node.kind)) this.covering |= added;
  }

  #nextPath(): Node | undefined {
    for (;;) {
      while (this.#taken < this.#ways.length) {
        this.covering = this.#forkCovering;
        this.steps = this.#forkSteps;
        if (this.#enter(this.#ways[this.#taken++])) return this.#current;
      }
      const fork = this.#pending.pop();
      if (!fork) return undefined;
      this.#ways = fork.next;
      this.#forkSteps = this.#pendingNumbers.pop() ?? 0;
      this.#forkCovering = this.#pendingNumbers.pop() ?? 0;
      this.#taken = 0;
    }
  }

  /** False if an earlier path came here with no scoreboard that this one lacks. */
  #enter(node: Node): boolean {
    if (node.visit === this.#mark) {
      if ((node.note & ~this.covering) === 0) return false;
      this.covering &= node.note;
    }
    node.visit = this.#mark;
    node.note = this.covering;
    this.steps++;
    this.#current = node;
    return true;
  }
}

/** Whether the author left its scoreboard to be chosen. */
export function isOpen({ node, stage }: LateAccess): boolean {
  return (stage === "results" ? node.written.writeScoreboard : node.written.readScoreboard) === undefined;
}

/**
 * The author's waits cannot end an access that has no scoreboard yet, so its search stops after this many
 * instructions. Stopping is safe: at worst, a NOP is added later to carry the wait.
 */
const VISITS_PER_OPEN_ACCESS = 256;

/** By node, 1 if a path of at most `steps` leads from it to one that `isWanted`. */
function leadingTo(
  { nodes, size }: InstructionGraph,
  isWanted: (node: Node) => boolean,
  steps: number,
): Uint8Array {
  const leads = new Uint8Array(size);
  let frontier = nodes.filter(isWanted);
  for (let step = 0; step < steps && frontier.length > 0; step++) {
    const further: Node[] = [];
    for (const { previous } of frontier) {
      for (const node of previous) {
        if (leads[node.id] === 0) further.push(node);
        leads[node.id] = 1;
      }
    }
    frontier = further;
  }
  return leads;
}

/**
 * Visits each instruction that may issue before the author's own waits have ended an access. An access that has no
 * scoreboard yet is followed only if it may reach an instruction that `isWanted`.
 */
export function followWrittenWaits(
  graph: InstructionGraph,
  isWanted: (node: Node) => boolean,
  visit: (access: LateAccess, node: Node) => void,
): void {
  const { nodes } = graph;
  if (graph.machine.codec.scoreboards === 0 || nodes.every(({ openWaits }) => openWaits !== 0)) return;
  const leads = leadingTo(graph, isWanted, VISITS_PER_OPEN_ACCESS);
  for (const access of accessesOf(nodes)) {
    if (isOpen(access) && leads[access.node.id] === 0) continue;
    let visits = isOpen(access) ? VISITS_PER_OPEN_ACCESS : Infinity;
    const search = new Search(graph, access, true);
    for (let node = search.next(); node; node = search.next()) {
      visit(access, node);
      if ((node.waits & search.covering) !== 0 || --visits <= 0) search.endPath();
    }
  }
}
