/*
 * Settles the easy accesses of variable latency, which are nearly all, so that pending-uses.ts need search only from the
 * others. An access is easy if its own scoreboard is waited for further down, nothing in between touches the register,
 * and no branch leads out of that stretch:
 *
 *     [W0] LDG R0, [R2]       // R0 is settled, and so is R2
 *          FMUL R4, R5, R6
 *     [B0] FADD R2, R0, R4
 *
 * One pass from the last instruction to the first keeps where each register and scoreboard is next used.
 */
import { lowestBit } from "@warpsmith/codec/table";
import type { Program, Stage } from "@warpsmith/core";
import type { TimedProgram } from "./timed-program.ts";

/** A longer stretch is left to the search, which keeps this linear. */
const MOST_BLOCKS = 16;

/** Whether every path from `from` stays between it and `to` until it reaches `to`. */
function isClosed({ graph }: Program, from: number, to: number): boolean {
  const { blocks, blockOf } = graph;
  const last = blockOf[to];
  if (last < 0 || last - blockOf[from] > MOST_BLOCKS) return false;
  for (let block = blockOf[from]; block < last; block++) {
    const { successors } = blocks[block];
    for (let edge = 0; edge < successors.length; edge++) {
      const next = successors[edge].to;
      if (next >= 0 && (next <= blockOf[from] || next > last)) return false;
    }
  }
  return true;
}

/**
 * For each stage and register, the instructions whose access still needs the full search, from last to first.
 */
export function unsettledAccesses({ program, variants, timing }: TimedProgram): Record<Stage, number[][]> {
  const { count, reads, writes, waitMask, writeScoreboard, readScoreboard } = program;
  const { blockOf } = program.graph;
  const { scoreboards, numbering } = timing.codec;
  const results = new Array<number[]>(numbering.limit);
  const sources = new Array<number[]>(numbering.limit);
  const nextRead = new Int32Array(numbering.limit).fill(count);
  const nextWrite = nextRead.slice();
  const nextWait = new Int32Array(scoreboards).fill(count);
  /**
   * The index of the next wait for this scoreboard that is sure to run. Past the end of the code if there is
   * none.
   */
  const waitAfter = (index: number, scoreboard: number): number => {
    const wait = scoreboard >= 0 && scoreboard < scoreboards ? nextWait[scoreboard] : count;
    return wait < count && isClosed(program, index, wait) ? wait : count + 1;
  };

  for (let index = count - 1; index >= 0; index--) {
    const { variable, optional, late } = variants[index];
    const firstRead = reads.start[index];
    const readsEnd = reads.start[index + 1];
    const firstWrite = writes.start[index];
    const writesEnd = writes.start[index + 1];
    if (variable && blockOf[index] >= 0) {
      const written = waitAfter(index, writeScoreboard[index]);
      const read = Math.min(written, waitAfter(index, readScoreboard[index]));
      for (let use = firstWrite; use < writesEnd && !(optional && writeScoreboard[index] < 0); use++) {
        const register = writes.register[use];
        if (Math.min(nextRead[register], nextWrite[register]) < written) note(results, register, index);
      }
      for (let use = firstRead; use < readsEnd && !(optional && readScoreboard[index] < 0); use++) {
        const register = reads.register[use];
        if (late[reads.operand[use]] && nextWrite[register] < read) note(sources, register, index);
      }
    }
    for (let use = firstRead; use < readsEnd; use++) nextRead[reads.register[use]] = index;
    for (let use = firstWrite; use < writesEnd; use++) nextWrite[writes.register[use]] = index;
    for (let mask = waitMask[index]; mask !== 0; mask &= mask - 1) nextWait[lowestBit(mask)] = index;
  }
  return { results, sources };
}

function note(byRegister: number[][], register: number, index: number): void {
  byRegister[register] ??= [];
  byRegister[register].push(index);
}
