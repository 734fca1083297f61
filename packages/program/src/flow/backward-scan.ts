/*
 * Liveness within one block, where predication matters.
 *
 * A guarded write leaves the old value in the threads that skip it, so in general it does not end that value's live
 * range. To do better, the scan notes for a live register the one guard, if any, under which it is needed:
 *
 *     @P0  MOV R0, R1     // before this, R0 is dead: it was needed only under P0
 *     @!P0 MOV R0, R2     // before this, R0 is needed only under P0
 *          STS [R3], R0   // before this, R0 is needed in every thread
 */
import { numberingOf } from "@warpsmith/codec";
import type { Program } from "@warpsmith/core";
import { BitSet } from "./bit-set.ts";

/** What liveness needs to know of some code. */
export type LivenessSource = Pick<
  Program,
  "count" | "graph" | "facts" | "guard" | "guardNegated" | "reads" | "writes"
>;

const UNCONDITIONAL = -1;

export class BackwardScan {
  #live = new BitSet(0);
  readonly #program: LivenessSource;
  readonly #firstPredicate: number;
  /** For a live register, the only guard under which it is needed: twice the predicate, plus 1 if negated. */
  readonly #condition: Int32Array;
  /** The registers that may have such a guard. */
  readonly #conditional: number[] = [];

  constructor(program: LivenessSource, registers: number) {
    this.#program = program;
    this.#firstPredicate = numberingOf(program).base.P;
    this.#condition = new Int32Array(registers).fill(UNCONDITIONAL);
  }

  /** Starts at a block's end. Returns a copy of `live`, which each step then updates. */
  start(live: BitSet): BitSet {
    for (const register of this.#conditional) this.#condition[register] = UNCONDITIONAL;
    this.#conditional.length = 0;
    this.#live = live.copy();
    return this.#live;
  }

  /** From what is live after the instruction to what is live before it. */
  step(index: number): void {
    const { guard, guardNegated, reads, writes, facts } = this.#program;
    const live = this.#live;
    const condition = this.#condition;
    const own = guard[index] < 0 ? UNCONDITIONAL : guard[index] * 2 + guardNegated[index];
    for (let at = writes.start[index]; at < writes.start[index + 1]; at++) {
      if (writes.register[at] >= this.#firstPredicate) this.#forget(writes.register[at]);
    }
    for (let at = writes.start[index]; at < writes.start[index + 1]; at++) {
      const register = writes.register[at];
      if (!live.has(register) || facts[index].operands[writes.operand[at]].partial) continue;
      if (own === UNCONDITIONAL || condition[register] === own) live.delete(register);
      else if (condition[register] === UNCONDITIONAL) this.#needUnder(register, own ^ 1);
    }
    for (let at = reads.start[index]; at < reads.start[index + 1]; at++) {
      const register = reads.register[at];
      const needed = register === guard[index] ? UNCONDITIONAL : own;
      if (!live.has(register)) this.#needUnder(register, needed);
      else if (condition[register] !== needed) condition[register] = UNCONDITIONAL;
      live.add(register);
    }
  }

  #needUnder(register: number, condition: number): void {
    if (condition !== UNCONDITIONAL && this.#condition[register] === UNCONDITIONAL)
      this.#conditional.push(register);
    this.#condition[register] = condition;
  }

  /** Above a write of a predicate it has another value, so the guards that were noted with it no longer apply. */
  #forget(predicate: number): void {
    const condition = this.#condition;
    const conditional = this.#conditional;
    let kept = 0;
    for (const register of conditional) {
      if (condition[register] >> 1 === predicate) condition[register] = UNCONDITIONAL;
      if (condition[register] !== UNCONDITIONAL) conditional[kept++] = register;
    }
    if (kept < conditional.length) conditional.length = kept;
  }
}
