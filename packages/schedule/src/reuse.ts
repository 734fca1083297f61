import { hasLocation, type Op, type Routine, type Use } from "./routine.ts";

/** A value is not kept past this many reads of its slot: by then the warp has likely been switched. */
const LONGEST_KEEP = 8;

/** One read of a source slot. */
interface Reading {
  readonly op: Op;
  readonly location: number;
  readonly width: number;
  /** Whether the register still holds what was read, and nothing has taken it up yet. */
  fresh: boolean;
  /** How many values the slot keeps from this read to the next. */
  kept: number;
}

/** The first register of each source that goes through a reuse slot. */
export function slotReads({ reads, kind }: Op): Use[] {
  return reads.filter(({ operand, part }) => part === 0 && kind.slots[operand] >= 0);
}

function isWide({ kind }: Op): boolean {
  return kind.facts.operands.some(({ width, read, file }) => file === "R" && read && width > 2);
}

/**
 * Flags each source that a later instruction reads again through the same slot, while the cache has
 * room. `mayFlag` tells which instructions can carry a flag. Returns the reads that need no bank.
 */
export function planReuse({ blocks, machine }: Routine, mayFlag: (op: Op) => boolean): Set<Use> {
  const hits = new Set<Use>();
  const entries = machine.verifier.banks.reuseEntries;
  for (const { ops } of blocks) {
    let slots: Reading[][] = [];
    for (const op of ops) {
      op.reuse = 0;
      if (!op.kind.movable || op.added.length > 0) slots = [];
      for (const use of slotReads(op)) {
        const slot = op.kind.slots[use.operand];
        const { location } = use;
        const { width } = op.kind.facts.operands[use.operand];
        slots[slot] = (slots[slot] ?? []).slice(entries === 1 ? -1 : -LONGEST_KEEP);
        const readings = slots[slot];
        const since = readings.findLastIndex((reading) => reading.location === location);
        const earlier = readings[since];
        const sameUnit =
          earlier &&
          (earlier.op.kind.facts.opcode === op.kind.facts.opcode || !(isWide(op) || isWide(earlier.op)));
        if (sameUnit && earlier.fresh && earlier.width === width) {
          const between = readings.slice(since);
          const isWritten = (earlier.op.writtenReuse >> slot) & 1;
          if (
            isWritten ||
            (earlier.op.mayReuse && mayFlag(earlier.op) && between.every(({ kept }) => kept < entries))
          ) {
            for (const reading of between) reading.kept++;
            earlier.op.reuse |= isWritten ? 0 : 1 << slot;
            hits.add(use);
          }
        }
        readings.push({ op, location, width, fresh: true, kept: 0 });
      }
      for (const reading of op.writes.length > 0 ? slots.flat() : []) {
        for (let part = 0; part < reading.width; part++)
          if (hasLocation(op.writes, reading.location + part)) reading.fresh = false;
      }
    }
  }
  return hits;
}
