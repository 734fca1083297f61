import { fixedDistance } from "./distance.ts";
import { type Access, followWrittenWaits, touches } from "./in-flight.ts";
import { type Op, type Routine, SCOREBOARDS } from "./routine.ts";

/** `to` issues at least `cycles` after the edge's owner, and is thought to wait `expected` for it. */
export interface Dependence {
  readonly to: number;
  readonly cycles: number;
  readonly expected: number;
}

/** For each instruction whose place may matter to a written wait, the accesses that may be unfinished there. */
export type Unfinished = ReadonlyMap<Op, readonly Access[]>;

/** An instruction whose waits are written relies on earlier ones: this tells which accesses those end. */
export function unfinishedAtWaits(routine: Routine): Unfinished {
  const unfinished = new Map<Op, Access[]>();
  followWrittenWaits(routine, (access, op) => {
    if (op.waits !== 0) unfinished.set(op, [...(unfinished.get(op) ?? []), access]);
  });
  return unfinished;
}

/** Who last wrote a register, a memory space or a scoreboard, and who has read it since. */
class History {
  readonly #writers = new Map<number | string, number[]>();
  readonly #readers = new Map<number | string, number[]>();

  read(key: number | string, at: number, after: (earlier: number) => void): void {
    for (const earlier of this.#writers.get(key) ?? []) after(earlier);
    const readers = this.#readers.get(key) ?? [];
    this.#readers.set(key, readers);
    readers.push(at);
  }

  /** A write that may not happen leaves the one before it in sight of readers. */
  write(key: number | string, at: number, certain: boolean, after: (earlier: number) => void): void {
    const writers = this.#writers.get(key) ?? [];
    for (const earlier of [...writers, ...(this.#readers.get(key) ?? [])]) after(earlier);
    this.#writers.set(key, certain ? [at] : [...writers.slice(-1), at]);
    this.#readers.delete(key);
  }
}

function bitsIn(mask: number): number[] {
  return Array.from({ length: SCOREBOARDS }, (_, bit) => bit).filter((bit) => (mask >> bit) & 1);
}

/** For each of `ops`, the later ones that must stay behind it. Nothing passes one for which `isFence` holds. */
export function dependencesOf(
  routine: Routine,
  ops: readonly Op[],
  isFence: (op: Op) => boolean,
  unfinished: Unfinished,
): Dependence[][] {
  const { machine, request } = routine;
  const edges = ops.map((): Dependence[] => []);
  const history = new History();
  const waiters: number[] = [];
  ops.forEach((op, at) => {
    const before = new Set<number>();
    const after = (earlier: number): unknown => before.add(earlier);
    const { kind } = op;
    for (const { location } of op.reads) history.read(location, at, after);
    for (const { location } of op.writes) history.write(location, at, !op.guarded, after);
    for (const space of kind.loads) history.read(space, at, after);
    for (const space of kind.stores) history.write(space, at, true, after);
    if (isFence(op)) history.write("fence", at, true, after);
    else history.read("fence", at, after);
    const group = request.ordered?.findIndex(({ start, end }) => op.source >= start && op.source < end) ?? -1;
    if (group >= 0) history.write(`ordered ${group}`, at, true, after);

    // Written scoreboards keep their meaning: their waits and raises stay in order, and so do
    // instructions that may be counting on one behind them.
    for (const bit of bitsIn(op.waits | op.raises)) history.write(`scoreboard ${bit}`, at, true, after);
    if (
      kind.variable &&
      (op.written.writeScoreboard !== undefined || op.written.readScoreboard !== undefined)
    ) {
      history.write(`pipe ${kind.timing?.pipe.name}`, at, true, after);
      if (op.raises !== 0) {
        for (let earlier = 0; earlier < at; earlier++) {
          const other = ops[earlier].kind;
          if (
            other.variable &&
            (machine.follows("results", other, kind) || machine.follows("sources", other, kind))
          )
            after(earlier);
        }
      }
    }
    for (const waiter of op.openWaits === 0 ? waiters : [])
      if (unfinished.get(ops[waiter])?.some((access) => touches(access, op))) after(waiter);
    if (op.waits !== 0) waiters.push(at);

    before.delete(at);
    for (const earlier of before) {
      const producer = ops[earlier];
      const isLate = producer.kind.variable && op.openWaits !== 0;
      const awaited = (location: number): boolean =>
        [...op.reads, ...op.writes].some((use) => use.location === location);
      const waitsForResult = isLate && producer.writes.some(({ location }) => awaited(location));
      const waitsForSource =
        isLate &&
        producer.reads.some(
          ({ location, late }) => late && op.writes.some((use) => use.location === location),
        );
      const watches = waitsForResult || waitsForSource || (producer.raises & op.waits) !== 0;
      const cycles = Math.max(
        fixedDistance(machine, producer, op),
        watches ? machine.verifier.scoreboardDelay : 0,
      );
      edges[earlier].push({
        to: at,
        cycles,
        expected: Math.max(cycles, waitsForResult ? producer.kind.latency : 0),
      });
    }
  });
  return edges;
}
