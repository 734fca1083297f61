import { REGISTER_BASE } from "../../program/registers.ts";
import { type Hazards, named } from "../findings.ts";
import type { TimedProgram } from "../timed-program.ts";

const BANK_CONFLICT = "bank-conflict";
const EMPTY = -1;

/** A source slot keeps the register that was last read through it, if that read said `.reuse`. */
interface Slot {
  register: number;
  width: number;
  keptBy: number;
  /** The instruction that has written the register since, or EMPTY. */
  writtenBy: number;
}

function reportStale({ program }: TimedProgram, index: number, slot: Slot, hazards: Hazards): void {
  const name = program.nameOf(slot.register);
  const writer = slot.writtenBy === slot.keptBy ? "itself" : named(program, slot.writtenBy);
  hazards.add({
    severity: "error",
    rule: "stale-reuse",
    index,
    producer: slot.keptBy,
    message: `${named(program, index)} may get the old ${name} from the reuse cache: ${named(program, slot.keptBy)} keeps it there, and ${writer} overwrites the register`,
    hint: `drop .reuse from ${name} in ${named(program, slot.keptBy)}`,
  });
}

function adviseBanks({ program, timing }: TimedProgram, index: number, fetched: number[], hazards: Hazards) {
  const { count, freeReads } = timing.verifier.banks;
  for (const register of fetched) {
    const bank = register % count;
    let sharing = 0;
    for (const other of fetched) if (other % count === bank) sharing++;
    if (sharing <= freeReads) continue;
    const names = fetched.filter((other) => other % count === bank).map((other) => program.nameOf(other));
    hazards.add({
      severity: "note",
      rule: BANK_CONFLICT,
      index,
      message: `${names.slice(0, -1).join(", ")} and ${names.at(-1)} conflict in bank ${bank} in ${named(program, index)}`,
      hint: `use a register of another bank (its number modulo ${count}), or .reuse on the read before`,
    });
    return;
  }
}

/** Follows the reuse cache along straight code: for stale values, and for the reads that go to the banks. */
export function checkOperandCache(timed: TimedProgram, hazards: Hazards): void {
  const { program, spellings } = timed;
  const { reads, writes, facts } = program;
  const { reuseBits, yieldHidesReuse } = timed.timing.codec.target.control;
  const { freeReads } = timed.timing.verifier.banks;
  const slots = Array.from({ length: reuseBits }, () => ({ register: EMPTY, width: 0, keptBy: 0, writtenBy: EMPTY }));
  const fetched: number[] = [];
  let banksWanted = hazards.wants(BANK_CONFLICT);
  /** A bit for each slot that holds a register. */
  let filled = 0;

  for (const { start, end, id, predecessors } of program.graph.blocks) {
    if (!predecessors.some(({ from, kind }) => from === id - 1 && kind === "fall-through")) filled = 0;
    for (let index = start; index < end; index++) {
      const flags = yieldHidesReuse && program.yields[index] ? 0 : program.reuse[index];
      const { timing, fixed } = spellings[index];
      if (!timing || (filled | flags | Number(banksWanted)) === 0) continue;
      let count = 0;
      for (let use = reads.start[index]; use < reads.start[index + 1]; use++) {
        const register = reads.register[use];
        if (register >= REGISTER_BASE.UR || reads.part[use] !== 0) continue;
        const { field, width } = facts[index].operands[reads.operand[use]];
        const number = timing.reuseSlots[field] ?? EMPTY;
        const bit = number === EMPTY ? 0 : 1 << number;
        const hit = (filled & bit) !== 0 && slots[number].register === register;
        if (hit && slots[number].writtenBy !== EMPTY) reportStale(timed, index, slots[number], hazards);
        if (!hit && width === 1) fetched[count++] = register;
        filled = (filled & ~bit) | (flags & bit);
        if ((flags & bit) === 0) continue;
        const slot = slots[number];
        [slot.register, slot.width, slot.keptBy, slot.writtenBy] = [register, width, index, EMPTY];
      }
      for (let use = writes.start[index]; filled !== 0 && use < writes.start[index + 1]; use++) {
        for (const slot of slots) {
          const within = writes.register[use] - slot.register;
          if (within >= 0 && within < slot.width) slot.writtenBy = index;
        }
      }
      if (!banksWanted || !fixed || count <= freeReads) continue;
      adviseBanks(timed, index, fetched.filter((register, at) => at < count && fetched.indexOf(register) === at), hazards);
      banksWanted = hazards.wants(BANK_CONFLICT);
    }
  }
}
