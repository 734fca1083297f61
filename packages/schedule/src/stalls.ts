/*
 * Sets stall counts, so that every fixed latency has passed on every path.
 *
 * From each instruction, the search goes back as far as the longest latency, and finds the producer that lacks most
 * cycles. The stalls between the two are raised, and if they cannot hold enough, an idle instruction is added. If
 * `MOV R0, R1` needs 4 cycles and one instruction lies before the read of R0, that one's stall goes from 1 to 3.
 *
 * Pipes are paced too, as the compiler does: two instructions of a pipe that takes one in two cycles get two between them.
 */
import {
  areDependent,
  LongestDistances,
  mayPair,
  mostCycles,
  neededDistance,
  ownCycles,
  settledStall,
} from "./distance.ts";
import { type InstructionGraph, type Node, UNKNOWN_CYCLES } from "./instruction-graph.ts";

/** A path back from a consumer, as a list. `toward` is the next step in the direction of the consumer. */
interface Path {
  readonly node: Node;
  readonly distance: number;
  /**
   * Whether any stall on the path is the scheduler's to choose. If none is, `check` reports the path's
   * hazards.
   */
  readonly open: boolean;
  /** Whether no other path joins or leaves it. */
  readonly straight: boolean;
  readonly toward: Path | undefined;
}

/** Gives each instruction the shortest stall that keeps every fixed latency on every path. */
class Stalls {
  readonly #graph: InstructionGraph;
  /** Whether the last search met an instruction whose stall is not yet known. */
  #incomplete = false;
  /** A bit for each spacing that some instruction starts. */
  readonly #spacings: number;
  readonly #longest: LongestDistances;
  /** How far back the present search goes: on any path, and on a straight one. */
  #reach = 0;
  #straightReach = 0;
  /** The paths that the present search has yet to follow. */
  readonly #pending: Path[] = [];

  constructor(graph: InstructionGraph) {
    this.#graph = graph;
    this.#longest = new LongestDistances(graph.machine, graph.nodes);
    this.#spacings = graph.nodes.reduce((mask, { kind }) => mask | (kind.spacings?.starts ?? 0), 0);
  }

  assign(): void {
    const { machine } = this.#graph;
    const nodes = this.#graph.allNodes();
    const again: Node[] = [];
    /** By pipe, when it is free, counted along the present run of instructions that no path joins or leaves. */
    let [time, pipes]: [number, { free: number; user: Node }[]] = [0, []];
    nodes.forEach((node, at) => {
      // Stalls only grow, so a latency that is met stays met. Back edges can therefore wait for a second
      // pass.
      this.#incomplete = false;
      this.#satisfy(node);
      if (this.#incomplete) again.push(node);
      const before = nodes[at - 1];
      const { pace } = node.kind;
      if (node.previous.length !== 1 || node.previous[0] !== before || before.next.length !== 1) pipes = [];
      else {
        const pipe = pace && pipes[pace.unit];
        // A dependent pair gets its latency and no more, which is what `check` asks for. The pipe itself holds it back.
        if (pipe && !areDependent(pipe.user, node)) this.#raise(before, pipe.free - time - before.cycles);
        time += before.cycles;
      }
      if (pace) pipes[pace.unit] = { free: time + pace.cycles, user: node };
      const next = nodes[at + 1];
      const isAlone = node.previous.every(({ cycles }) => cycles > 0);
      const pairs =
        isAlone && node.next[0] === next && next?.previous.length === 1 && mayPair(machine, node, next);
      node.cycles = pairs ? 0 : ownCycles(machine, node);
    });
    for (const node of again) this.#satisfy(node);
  }

  #satisfy(consumer: Node): void {
    for (let worst = this.#worst(consumer); worst; worst = this.#worst(consumer)) {
      const missing = this.#lengthen(worst.path, worst.missing);
      if (missing <= 0) continue;
      const idle = this.#graph.addBefore(consumer);
      idle.cycles = ownCycles(this.#graph.machine, idle);
      for (const before of idle.previous)
        if (before.cycles === 0 && settledStall(before) === undefined) before.cycles = 1;
    }
  }

  #worst(consumer: Node): { path: Path; missing: number } | undefined {
    const { machine } = this.#graph;
    const visit = this.#graph.newVisit();
    const spacing = machine.longestSpacing(this.#spacings & (consumer.kind.spacings?.ends ?? 0));
    const { longestLatency, scoreboardDelay } = machine.verifier;
    this.#reach = Math.min(longestLatency, Math.max(this.#longest.to(consumer), scoreboardDelay, spacing));
    this.#straightReach = Math.max(this.#reach, spacing);
    const pending = this.#pending;
    let worst: Path | undefined;
    let most = 0;
    this.#extend(consumer, undefined, visit);
    for (let path = pending.pop(); path; path = pending.pop()) {
      const missing = path.open
        ? neededDistance(machine, path.node, consumer, path.straight) - path.distance
        : 0;
      if (missing > most) {
        worst = path;
        most = missing;
      }
      this.#extend(path.node, path, visit);
    }
    return worst && { path: worst, missing: most };
  }

  /** Adds the paths that go one step further back than `toward`, which ends at `from`. */
  #extend(from: Node, toward: Path | undefined, visit: number): void {
    const { previous } = from;
    for (let at = 0; at < previous.length; at++) {
      const node = previous[at];
      const distance = (toward?.distance ?? 0) + node.cycles;
      const straight = (toward?.straight ?? true) && previous.length === 1 && node.onlyNext !== undefined;
      this.#incomplete ||= node.cycles === UNKNOWN_CYCLES;
      if (distance >= (straight ? this.#straightReach : this.#reach)) continue;
      if (node.visit === visit && node.note <= distance) continue;
      node.visit = visit;
      node.note = distance;
      const open = (toward?.open ?? from.hasOpenStall) || node.hasOpenStall;
      this.#pending.push({ node, distance, open, straight, toward });
    }
  }

  /**
   * Raises the stalls that run least often, so that a loop does not pay for what comes before it. Among those
   * it prefers the nearest to the consumer, which also help the most later consumers, but in a loop it parts a pair that
   * issues together only last, since that costs an issue slot. Returns the cycles that did not fit.
   */
  #lengthen(path: Path, cycles: number): number {
    if (!path.toward) return cycles - this.#raise(path.node, cycles);
    const nodes: Node[] = [];
    for (let step: Path | undefined = path; step; step = step.toward) nodes.push(step.node);
    const isSpared = ({ cycles, weight }: Node): number => Number(cycles === 0 && weight > 1);
    nodes.sort((a, b) => b.weight - a.weight || isSpared(b) - isSpared(a));
    return nodes.reduceRight((missing, node) => missing - this.#raise(node, missing), cycles);
  }

  /** Adds as many of these cycles to a stall as it can hold, and gives their number. */
  #raise(node: Node, cycles: number): number {
    if (cycles <= 0 || settledStall(node) !== undefined) return 0;
    const { machine } = this.#graph;
    const before = node.cycles;
    node.cycles = Math.min(Math.max(before + cycles, ownCycles(machine, node)), mostCycles(machine, node));
    return node.cycles - before;
  }
}

export function assignStalls(graph: InstructionGraph): void {
  new Stalls(graph).assign();
}
