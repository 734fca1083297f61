/*
 * What `prove` must know of instructions. It needs no semantics: only whether an instruction does more than compute
 * its results, and which spellings mean the same. An instruction that no rule matches may do anything to memory and
 * to the warp, so a missing rule costs proofs and never gives a false one.
 *
 * Patterns are tried on `InstructionFacts.syntax`. An instruction's sources are the operands that it does not write,
 * counted from 0: in `IADD3 R0, P0, R1, 0x4, RZ` they are R1, 0x4 and RZ.
 */
import type { MemorySpace } from "./scheduling.ts";

export interface DeclaredAccess {
  /** Where the address may lie. */
  readonly spaces: readonly MemorySpace[];
  readonly writes?: true;
  /** Which of the instruction's operands in brackets is the address. Absent for a texture or a surface. */
  readonly address?: number;
}

export interface BehaviourRule {
  readonly syntax: RegExp;
  readonly kind: /** It only computes its results, from its sources and from what a launch never changes. */
    | "pure"
    /** It does nothing beyond its `accesses`. */
    | "access"
    /** A volatile or atomic access. It keeps its order with every access that another thread can see. */
    | "ordered"
    /** It only waits for scoreboards, which its operands name as DEPBAR's do. */
    | "wait"
    /** It may do anything to memory, and keeps its order with every access and every other effect. */
    | "effect"
    /**
     * No proof is possible with this instruction, for example because it jumps where the flow graph does not
     * show.
     */
    | "unprovable";
  readonly accesses?: readonly DeclaredAccess[];
  /** It reads other lanes' registers, or depends on which lanes are active. */
  readonly collective?: true;
  /** Its result differs between lanes even where its sources do not. */
  readonly perLane?: true;
  /** Its result differs by 1 between neighbouring lanes, as a thread's index does. */
  readonly countsLanes?: true;
  /** An effect after which the same lanes are active as before it. */
  readonly keepsLanes?: true;
  /** An effect that has nothing to do with memory, so that accesses may pass it. */
  readonly passable?: true;
  /** It leaves a part of its result as it was, and so reads that register too. */
  readonly merges?: true;
  /** An effect that gives registers up: those numbered from its last numeric operand on lose their values. */
  readonly releasesRegisters?: true;
  /** An indirect branch whose register holds the whole address, so that its own address plays no part. */
  readonly absolute?: true;
  /** It reads a clock, so no instruction at all may pass it. */
  readonly clock?: true;
  /** It closes a group of asynchronous copies, which stays outstanding on this scoreboard of its control code. */
  readonly closesGroup?: "writeScoreboard" | "readScoreboard";
  /**
   * An asynchronous copy: the only kind of access that may not move past the instruction that closes a group.
   */
  readonly joinsGroup?: true;
  /**
   * It reads registers asynchronously, and sees a new value only if a `handsOver` instruction follows the
   * write.
   */
  readonly asynchronous?: true;
  readonly handsOver?: true;
  /**
   * It starts a region that ends at its target. Lanes that reach different copies of it run one copy
   * together.
   */
  readonly opensSharedCode?: true;
}

/** One source of a sum. It may be multiplied by another source, or shifted left by one. */
export interface SumTerm {
  readonly source: number;
  readonly times?: number;
  readonly shift?: number;
}

/** The low word of the first result is a sum of sources, so `MOV R0, R1` equals `IMAD.MOV R0, RZ, RZ, R1`. */
export interface SumRule {
  readonly syntax: RegExp;
  readonly terms: readonly SumTerm[];
  /** Each word of a wide result is the sum of that word of the sources, as in a copy. */
  readonly everyWord?: true;
  /**
   * The sum holds only for small numbers, as in addresses, so it is never used to prove two instructions
   * equal.
   */
  readonly roughly?: true;
}

/** Sources that may change places, each with its `-`, `|…|` and suffixes. */
export interface CommutingRule {
  readonly syntax: RegExp;
  readonly sources: readonly number[];
  /** They are multiplied, so a `-` may also go from one to the other. */
  readonly product?: true;
  /** Whether it holds for an instruction with these numbers among its operands, such as a truth table. */
  readonly when?: (numbers: readonly number[]) => boolean;
}

/** The first result is the AND of the predicates among the sources. So it is a copy if all but one are the constant. */
export type ConjunctionRule = Pick<CommutingRule, "syntax" | "when">;

/** In each list, the first rule that matches applies. */
export interface BehaviourModel {
  readonly rules: readonly BehaviourRule[];
  readonly sums: readonly SumRule[];
  readonly commuting: readonly CommutingRule[];
  readonly conjunctions?: readonly ConjunctionRule[];
  /** An upper bound on the bytes that an instruction of this syntax accesses, starting at its address. */
  bytesAccessed(syntax: string): number;
  /** What a register in brackets is multiplied by, by its suffix. */
  readonly addressScales: Readonly<Record<string, number>>;
}
