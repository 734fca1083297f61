import type { Dependence } from "@warpsmith/core";
import type { Machine, TimingPort } from "@warpsmith/program";
import { hasLocation, type Node } from "./instruction-graph.ts";

export const LONGEST_STALL = 15;

/** The cycles that must pass between the two issues for the accesses that no scoreboard guards. */
export function fixedDistance(machine: Machine, producer: Node, consumer: Node): number {
  let cycles = 0;
  if (producer.writeFilter & (consumer.readFilter | consumer.writeFilter) && producer.kind.fixed) {
    for (const { location, port } of producer.writes) {
      for (const use of consumer.reads)
        if (use.location === location) cycles = Math.max(cycles, machine.latency("raw", port, use.port));
      for (const use of consumer.writes)
        if (use.location === location) cycles = Math.max(cycles, machine.latency("waw", port, use.port));
    }
  }
  if (producer.readFilter & consumer.writeFilter) {
    for (const { location, port, late } of producer.reads) {
      for (const use of consumer.writes)
        if (use.location === location && (!late || producer.kind.fixed))
          cycles = Math.max(cycles, machine.latency("war", port, use.port));
    }
  }
  if (!consumer.waitsForUnnamed) return cycles;
  if ((consumer.toUnknownCode || consumer.kind.has.awaitsAll) && producer.kind.fixed)
    for (const { port } of producer.writes) cycles = Math.max(cycles, machine.latency("raw", port));
  for (const later of consumer.handsOverTo)
    cycles = Math.max(cycles, fixedDistance(machine, producer, later));
  return cycles;
}

/**
 * The longest of `fixedDistance`, any spacing, and the delay before a wait sees a newly set scoreboard.
 * `straight` says that no branch lies between.
 */
export function neededDistance(machine: Machine, producer: Node, consumer: Node, straight: boolean): number {
  const spacing = machine.longestSpacing(
    (producer.kind.spacings?.starts ?? 0) & (consumer.kind.spacings?.ends ?? 0),
  );
  const watches = producer.raises & (consumer.waits | consumer.namedScoreboards);
  return Math.max(
    fixedDistance(machine, producer, consumer),
    // The compiler does not keep a long spacing across a branch. It may be keeping a short one, so that is kept too.
    straight || spacing <= machine.verifier.longestLatency ? spacing : 0,
    watches ? machine.verifier.scoreboardDelay : 0,
  );
}

/** Tells for each consumer in some code the most that `fixedDistance` can be, so that a search back need go no further. */
export class LongestDistances {
  readonly #machine: Machine;
  /** The ports through which the code writes after a fixed latency, and through which it reads. */
  readonly #written = new Set<TimingPort>();
  readonly #read = new Set<TimingPort>();
  /** By a consumer's port. */
  readonly #toRead: number[] = [];
  readonly #toWrite: number[] = [];

  constructor(machine: Machine, nodes: readonly Node[]) {
    this.#machine = machine;
    for (const { reads, writes, kind } of nodes) {
      for (const { port } of reads) this.#read.add(port);
      if (kind.fixed) for (const { port } of writes) this.#written.add(port);
    }
  }

  #longest(dependence: Dependence, producers: ReadonlySet<TimingPort>, consumer: TimingPort): number {
    const alike = [...producers].filter(({ file }) => file === consumer.file);
    return Math.max(0, ...alike.map((port) => this.#machine.latency(dependence, port, consumer)));
  }

  to({ reads, writes, waitsForUnnamed }: Node): number {
    if (waitsForUnnamed) return this.#machine.verifier.longestLatency;
    let cycles = 0;
    for (const { port } of reads) {
      this.#toRead[port.id] ??= this.#longest("raw", this.#written, port);
      cycles = Math.max(cycles, this.#toRead[port.id]);
    }
    for (const { port } of writes) {
      this.#toWrite[port.id] ??= Math.max(
        this.#longest("waw", this.#written, port),
        this.#longest("war", this.#read, port),
      );
      cycles = Math.max(cycles, this.#toWrite[port.id]);
    }
    return cycles;
  }
}

/** Whether the author left the two free to issue in one cycle, and the chip can do it. */
export function mayPair(machine: Machine, first: Node, second: Node): boolean {
  if (!machine.codec.target.control.dualIssue) return false;
  const { stall, leastStall = 0, yield: yields } = first.written;
  if (stall !== undefined || leastStall > 0 || yields || second.written.stall === 0) return false;
  if (!machine.pairs(first.kind, second.kind)) return false;
  return !writesWhatItUses(first, second);
}

export function writesWhatItUses(writer: Node, user: Node): boolean {
  if ((writer.writeFilter & (user.readFilter | user.writeFilter)) === 0) return false;
  for (const { location } of writer.writes)
    if (hasLocation(user.reads, location) || hasLocation(user.writes, location)) return true;
  return false;
}

/** Whether either writes a register that the other reads or writes. */
export function areDependent(first: Node, second: Node): boolean {
  return writesWhatItUses(first, second) || writesWhatItUses(second, first);
}

/** The yield flag that goes with a stall, unless the author wrote one. */
export function yieldOf(machine: Machine, node: Node, stall: number): boolean {
  if (node.written.yield !== undefined) return node.written.yield;
  if (machine.codec.target.control.yield < 0) return false;
  if (stall === 0) return !machine.codec.target.control.dualIssue || node.kind.has.drains;
  if (stall > longestStayingStall(machine)) return true;
  const holdsValues = (node.reuse | node.writtenReuse) !== 0;
  return stall >= machine.model.yieldFrom && !holdsValues && node.kind.movable && !node.kind.variable;
}

const stayingStalls = new WeakMap<Machine, number>();

/** The longest stall that counts in full without the yield flag. */
export function longestStayingStall(machine: Machine): number {
  const known = stayingStalls.get(machine);
  if (known !== undefined) return known;
  const { codec, verifier } = machine;
  const counts = (stall: number): boolean =>
    !codec.target.control.stallsNeedingYield.includes(stall) &&
    verifier.cycles({ stall, yield: false }) === stall;
  let longest = 1;
  while (longest < LONGEST_STALL && counts(longest + 1)) longest++;
  stayingStalls.set(machine, longest);
  return longest;
}

/** The stall that the author or the instruction itself fixes. Undefined where the scheduler may choose it. */
export function settledStall({ written, kind }: Node): number | undefined {
  return written.stall ?? (kind.has.drains && written.yield !== false ? 0 : undefined);
}

/** The cycles that an instruction takes when nothing waits for it, and it is not the first of a pair. */
export function ownCycles(machine: Machine, node: Node): number {
  const stall = settledStall(node);
  if (stall !== undefined) return machine.verifier.cycles({ stall, yield: yieldOf(machine, node, stall) });
  return Math.min(Math.max(node.kind.minimumStall, node.written.leastStall ?? 0), mostCycles(machine, node));
}

/** How far an open stall may be raised. */
export function mostCycles(machine: Machine, node: Node): number {
  const { control } = machine.codec.target;
  const keepsReuse = node.writtenReuse !== 0 && control.yieldHidesReuse;
  return (node.written.yield ?? (control.yield >= 0 && !keepsReuse))
    ? LONGEST_STALL
    : longestStayingStall(machine);
}
