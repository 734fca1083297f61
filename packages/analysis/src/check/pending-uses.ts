/*
 * Finds the registers that are used while an instruction of variable latency may still be writing or reading them.
 *
 * From each such instruction, the search goes forward on every path until a wait covers the access. It keeps the
 * scoreboards whose wait would do: the instruction's own, and those of later ones that finish in order behind it.
 *
 *     [W0] LDS R0, [R2]
 *     [W1] LDS R1, [R3]
 *     [B1] FADD R4, R0, R1    // safe: shared loads finish in order, so the wait for the second covers the first
 *
 * A path ends early where another has been with no more protection, which keeps the search close to linear.
 */

import type { Block, Order, Pipe, Stage, Verifier } from "@warpsmith/core";
import { ALWAYS, joins } from "@warpsmith/program";
import { RAW, WAR, WAW } from "./fixed-pairs.ts";
import { impliedByGuard, leavesAgainstGuard, mayTake } from "./guards.ts";
import { unsettledAccesses } from "./plain-waits.ts";
import { filterBit, findUse, NO_CONDITION, type TimedProgram } from "./timed-program.ts";
import type { Waits } from "./waits.ts";

/** For a stage and a pipe's index, a flag for each pipe whose instructions pass that stage after its own. */
export type Orders = (stage: Stage, pipe: number) => Uint8Array;

/** An instruction that belongs to no pipe is given the benefit of the doubt: it may be in order with any. */
export function ordersOf({ pipes }: Verifier, trusted: readonly Order[]): Orders {
  const rows: Record<Stage, Uint8Array[]> = { results: [], sources: [] };
  const rowOf = (stage: Stage, earlier: Pipe | undefined): Uint8Array =>
    Uint8Array.from([...pipes, undefined], (later) =>
      Number(!earlier || !later || trusted.some((order) => joins(order, stage, earlier, later))),
    );
  return (stage, pipe) => {
    rows[stage][pipe] ??= rowOf(stage, pipes[pipe]);
    return rows[stage][pipe];
  };
}

/** A register that is used while an instruction of variable latency may still be busy with it. */
export interface Unprotected {
  readonly dependence: number;
  /** NO_REGISTER in a search for an effect. */
  readonly register: number;
  readonly producer: number;
  readonly consumer: number;
  /** The scoreboards that the consumer could have waited for. */
  readonly scoreboards: number;
  /**
   * The last counted wait on the path whose count was too high to cover the access, and the count that would
   * do.
   */
  readonly lax: { readonly index: number; readonly enough: number } | undefined;
  /** A branch whose guard must differ within the warp for the path to be taken, or -1. */
  readonly divergence: number;
}

interface Caller {
  readonly resume: number;
  readonly outer: Caller | undefined;
  readonly depth: number;
}

/** What is known of one unfinished access at one place. A search changes it as it goes, and copies it where paths part. */
interface Pending {
  readonly index: number;
  readonly pipe: number;
  /**
   * By scoreboard, how many instructions that cannot finish before this access have set it. Copies of the
   * state share this array.
   */
  behind: readonly number[];
  /** A bit for each scoreboard whose count in `behind` is not zero. */
  scoreboards: number;
  /** The producer's guard, while it is unchanged. */
  condition: number;
  /** A condition that the guard implied, while that is unchanged. */
  implied: number;
  /** The calls that were entered since the producer. */
  readonly caller: Caller | undefined;
  lax: Unprotected["lax"];
  readonly divergence: number;
}

function copyOf(state: Pending, index: number, caller: Caller | undefined): Pending {
  const { pipe, behind, scoreboards, condition, implied, lax, divergence } = state;
  return { index, pipe, behind, scoreboards, condition, implied, caller, lax, divergence };
}

const NO_REGISTER = -1;
const DEEPEST_CALL = 4;
/** Searches also merge inside blocks, at every so many instructions, which keeps long blocks linear. */
const MERGE_SPACING = 64;

const predicateBit = (condition: number): number => (condition < 0 ? 0 : filterBit(condition >> 1));

function sameCaller(a: Caller | undefined, b: Caller | undefined): boolean {
  return a === b || (a?.resume === b?.resume && sameCaller(a?.outer, b?.outer));
}

/** Whether every hazard that a search from `later` would find is also found from `earlier`. */
function covers(earlier: Pending, later: Pending): boolean {
  return (
    earlier.pipe === later.pipe &&
    (earlier.divergence < 0 || later.divergence >= 0) &&
    (earlier.condition === later.condition || earlier.condition === NO_CONDITION) &&
    (earlier.implied === later.implied || earlier.implied === NO_CONDITION) &&
    (earlier.behind === later.behind || earlier.behind.every((count, at) => count <= later.behind[at])) &&
    (earlier.caller === undefined || sameCaller(earlier.caller, later.caller))
  );
}

/** Follows each result and late source of an instruction of variable latency until a wait covers it. */
export class PendingUses {
  readonly #timed: TimedProgram;
  readonly #waits: Waits;
  readonly #visit: (found: Unprotected) => void;
  /** By instruction, 1 if it waits for or raises a scoreboard. */
  readonly #eventful: Uint8Array;
  /** By instruction, the states in which the searches for one register have passed it. */
  readonly #passed: Pending[][];
  readonly #passedIn: Int32Array;
  #round = 0;
  #stage: Stage = "results";
  #endsWithSources = false;
  #register = 0;
  /** Whether each thread has the register to itself, so that only the paths of those that ran the producer count. */
  #isPerThread = false;
  #producer = 0;
  #followers: Uint8Array = new Uint8Array(0);
  /** In a search for an effect: by instruction, 1 if it must wait for the effect. */
  #awaiting: Uint8Array | undefined;
  readonly #open: Pending[] = [];
  readonly #noneBehind: readonly number[];

  constructor(timed: TimedProgram, waits: Waits, visit: (found: Unprotected) => void) {
    this.#noneBehind = Array.from({ length: timed.timing.codec.scoreboards }, () => 0);
    const { count, writeScoreboard, readScoreboard } = timed.program;
    this.#timed = timed;
    this.#waits = waits;
    this.#visit = visit;
    this.#passed = new Array(count);
    this.#passedIn = new Int32Array(count);
    this.#eventful = new Uint8Array(count);
    for (let index = 0; index < count; index++) {
      const raises = (writeScoreboard[index] & readScoreboard[index]) >= 0;
      if (raises || waits.zeroed[index] !== 0 || timed.variants[index].drains) {
        this.#eventful[index] = 1;
      }
    }
    for (const index of waits.counted.keys()) this.#eventful[index] = 1;
  }

  search(orders: Orders): void {
    const unsettled = unsettledAccesses(this.#timed);
    for (const stage of ["results", "sources"] as const) {
      unsettled[stage].forEach((producers, register) => {
        this.#round++;
        for (let at = producers.length - 1; at >= 0; at--)
          this.#start(stage, register, producers[at], orders);
      });
    }
  }

  /** Searches from a single access. */
  searchFrom(stage: Stage, register: number, producer: number, orders: Orders): void {
    this.#round++;
    this.#start(stage, register, producer, orders);
  }

  /** Follows an effect that involves no register, such as a fence, to the instructions that `awaiting` flags. */
  searchEffect(stage: Stage, producers: readonly number[], awaiting: Uint8Array, orders: Orders): void {
    this.#round++;
    this.#awaiting = awaiting;
    for (const producer of producers) this.#start(stage, NO_REGISTER, producer, orders);
    this.#awaiting = undefined;
  }

  #start(stage: Stage, register: number, producer: number, orders: Orders): void {
    const timed = this.#timed;
    const { blocks, blockOf } = timed.program.graph;
    const { pipe, timing } = timed.variants[producer];
    this.#stage = stage;
    this.#register = register;
    this.#producer = producer;
    const file = register === NO_REGISTER ? undefined : timed.program.fileOf(register);
    this.#isPerThread = file === "R" || file === "P";
    const early = timing?.pipe.early?.some((one) => one === file);
    this.#endsWithSources = stage === "sources" || early === true;
    this.#followers = orders(this.#endsWithSources ? "sources" : "results", pipe);
    const issued: Pending = {
      index: producer + 1,
      pipe,
      behind: this.#noneBehind,
      scoreboards: 0,
      condition: timed.conditionAfter(producer, timed.condition[producer]),
      implied: impliedByGuard(timed, producer),
      caller: undefined,
      lax: undefined,
      divergence: -1,
    };
    this.#raise(producer, issued);
    this.#follow(blocks[blockOf[producer]], issued);
    for (let state = this.#open.pop(); state; state = this.#open.pop()) {
      this.#follow(blocks[blockOf[state.index]], copyOf(state, state.index, state.caller));
    }
  }

  #follow(block: Block, state: Pending): void {
    const timed = this.#timed;
    const { readFilter, writeFilter, variants } = timed;
    const { waitMask } = timed.program;
    const eventful = this.#eventful;
    const awaiting = this.#awaiting;
    const written = awaiting ? 0 : filterBit(this.#register);
    const read = this.#stage === "results" ? written : 0;
    const guard = predicateBit(state.condition) | predicateBit(state.implied);
    const end = Math.min(block.end, (Math.floor(state.index / MERGE_SPACING) + 2) * MERGE_SPACING);
    for (let index = state.index; index < end; index++) {
      if (waitMask[index] & state.scoreboards) return;
      if ((readFilter[index] & read) | (writeFilter[index] & written) && this.#meet(index, state)) return;
      if (awaiting?.[index] && this.#meetAwaiting(index, state)) return;
      if (eventful[index]) {
        // A wait by operands does not happen where its guard is false.
        const isCertain = timed.program.guard[index] === ALWAYS;
        if (isCertain && this.#waits.zeroed[index] & state.scoreboards) return;
        const wait = isCertain && variants[index].waits && this.#waits.counted.get(index);
        if (wait && state.behind[wait.scoreboard] > wait.count) return;
        if (wait && state.behind[wait.scoreboard] > 0) {
          state.lax = { index, enough: state.behind[wait.scoreboard] - 1 };
        }
        if (this.#followers[variants[index].pipe]) {
          if (variants[index].drains) return;
          this.#raise(index, state);
        }
      }
      if (writeFilter[index] & guard) {
        state.condition = timed.conditionAfter(index, state.condition);
        state.implied = timed.conditionAfter(index, state.implied);
      }
    }
    if (end < block.end) this.#reach(end, state, state.caller);
    else this.#leave(block, state);
  }

  /** Returns whether the search ends here. */
  #meet(consumer: number, { condition, scoreboards, lax, divergence }: Pending): boolean {
    const timed = this.#timed;
    const { reads, writes } = timed.program;
    const register = this.#register;
    if (timed.condition[consumer] === (condition ^ 1)) return false;
    const isRead = this.#stage === "results" && findUse(reads, consumer, register) >= 0;
    if (!isRead && findUse(writes, consumer, register) < 0) return false;
    const inOrder = this.#followers[timed.variants[consumer].pipe] === 1;
    if (!inOrder || (isRead && !timed.variants[this.#producer].optional)) {
      const dependence = isRead ? RAW : this.#stage === "results" ? WAW : WAR;
      this.#visit({ dependence, register, producer: this.#producer, consumer, scoreboards, lax, divergence });
    }
    return timed.runsUnder(consumer, condition);
  }

  #meetAwaiting(consumer: number, { condition, scoreboards, lax, divergence }: Pending): boolean {
    if (this.#timed.condition[consumer] === (condition ^ 1)) return false;
    const dependence = this.#stage === "results" ? RAW : WAR;
    this.#visit({
      dependence,
      register: NO_REGISTER,
      producer: this.#producer,
      consumer,
      scoreboards,
      lax,
      divergence,
    });
    return true;
  }

  /** Counts the scoreboards of an instruction that finishes no earlier than the access. */
  #raise(index: number, state: Pending): void {
    const { writeScoreboard, readScoreboard } = this.#timed.program;
    this.#count(writeScoreboard[index], state);
    if (this.#endsWithSources) this.#count(readScoreboard[index], state);
  }

  #count(scoreboard: number, state: Pending): void {
    if (scoreboard < 0 || scoreboard >= state.behind.length) return;
    if (state.behind[scoreboard] > this.#waits.highestCount[scoreboard]) return;
    const behind = state.behind.slice();
    behind[scoreboard]++;
    state.behind = behind;
    state.scoreboards |= 1 << scoreboard;
  }

  #leave(block: Block, state: Pending): void {
    const timed = this.#timed;
    const { blocks } = timed.program.graph;
    const { successors, calls } = block;
    const { caller, condition, implied } = state;
    for (const edge of successors) {
      const { to, kind } = edge;
      if (to < 0) continue;
      if (
        this.#isPerThread &&
        !(mayTake(timed, block, edge, condition) && mayTake(timed, block, edge, implied))
      )
        continue;
      const { start } = blocks[to];
      if (kind === "call") {
        const depth = (caller?.depth ?? 0) + 1;
        const resume = calls[calls.length - 1].resume;
        this.#reach(start, state, depth > DEEPEST_CALL ? undefined : { resume, outer: caller, depth });
      } else if (this.#isPerThread && leavesAgainstGuard(timed, block, edge, condition))
        this.#reach(start, { ...state, divergence: block.end - 1 }, caller);
      else if (kind !== "return") this.#reach(start, state, caller);
      else if (caller === undefined || caller.resume === start) this.#reach(start, state, caller?.outer);
    }
  }

  #reach(index: number, from: Pending, caller: Caller | undefined): void {
    const state = copyOf(from, index, caller);
    if (this.#passedIn[index] !== this.#round) {
      this.#passedIn[index] = this.#round;
      this.#passed[index] = [state];
    } else {
      for (const earlier of this.#passed[index]) if (covers(earlier, state)) return;
      this.#passed[index].push(state);
    }
    this.#open.push(state);
  }
}
