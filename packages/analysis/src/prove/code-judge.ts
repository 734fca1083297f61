// The steps of one function's proof, in their order.
import type { Codec } from "@warpsmith/codec";
import type { Verifier } from "@warpsmith/core";
import { sameBytes } from "@warpsmith/cubin/format";
import { Checker } from "../check/checker.ts";
import { Comparison } from "./comparison.ts";
import { requireKnownConstants } from "./constants.ts";
import { requireCopiesAwaited } from "./copy-groups.ts";
import { movedEntry, type TableEntry } from "./declarations.ts";
import { differingWrites, type Event, pairEvents } from "./events.ts";
import { forgetUnsetReads } from "./explain.ts";
import { requireNoNewHazard } from "./hazards.ts";
import { NO_BEHAVIOUR, Spellings } from "./spellings.ts";
import type { Subject } from "./subject.ts";
import {
  type Both,
  both,
  type CitedInstruction,
  NEW,
  Objected,
  type Objection,
  OLD,
  type Verdict,
} from "./verdict.ts";

export interface ProveOptions {
  /**
   * Groups of pointer parameters, by name or by position from 0. Within a group, nothing that is reached by adding to
   * one is reached by adding to another. A group says nothing of a kernel that lacks one of its parameters.
   */
  readonly disjoint?: readonly (readonly (string | number)[])[];
  /** Leaves control codes, waits and reuse flags unjudged, as for code that has yet to be scheduled. */
  readonly ignoreTiming?: boolean;
}

const POINTER_BYTES = 8;
const MOST_TRIES = 64;

function disjointGroups({ parameters = [] }: Subject, { disjoint = [] }: ProveOptions) {
  return disjoint
    .map((group) =>
      parameters.filter(
        ({ name, size }, at) =>
          size === POINTER_BYTES && [name, at, `param_${at}`].some((one) => group.includes(one)),
      ),
    )
    .filter((group, at) => group.length > 1 && group.length === disjoint[at].length);
}

function isUnchanged([old, edited]: Both<Subject>): boolean {
  const namesOf = ({ symbolic, listedIn, entry, program: { hints } }: Subject): string =>
    JSON.stringify([entry, ...[symbolic, listedIn, hints.indirectTargets].map((map) => [...(map ?? [])])]);
  const [before, after] = [old, edited].map(
    ({ program: { records } }) => new Uint8Array(records.buffer, records.byteOffset, records.byteLength),
  );
  return sameBytes(before, after) && namesOf(old) === namesOf(edited);
}

/** Objects if NEW's cubin declares too few registers, barriers or bytes of control stack to run its code. */
function requireAsMuchGranted(subjects: Both<Subject>, isSameCode: boolean): void {
  const [old, edited] = subjects.map(({ granted }) => granted);
  if (!old || !edited) return;
  const { program } = subjects[NEW];
  const needed = program.resources();
  const isShared = isSameCode || program.callsOutside() || program.grantedRegisters() > 0;
  const counts = [
    ["registers", old.registers, edited.registers, isShared ? Infinity : needed.registers],
    ["barriers", old.barriers, edited.barriers, isShared ? Infinity : needed.barriers],
    ["bytes of control stack", old.declared?.controlStackBytes, edited.declared?.controlStackBytes, Infinity],
  ] as const;
  for (const [what, before = 0, after = 0, enough] of counts) {
    // `check` knows how many registers the code itself needs.
    if (after >= Math.min(before, enough) || (what === "registers" && !isShared)) continue;
    throw new Objected({
      outcome: "unproved",
      code: "declaration",
      message: `it now has ${after} ${what}, and had ${before}`,
      hint: "declare as many as before",
    });
  }
}

/** A difference may turn out to come from OLD's reading an unset register, where any value will do. The proof then starts again. */
function eventsOf(comparison: Comparison): Map<number, Event[]> {
  for (let tries = 1; ; tries++) {
    const { forgotten } = comparison;
    try {
      return pairEvents(comparison);
    } catch (thrown) {
      if (!(thrown instanceof Objected) || comparison.forgotten === forgotten || tries === MOST_TRIES)
        throw thrown;
      // After two such restarts each store may need one, so the unset reads behind all of them are found at once.
      if (tries > 1) forgetUnsetReads(comparison, differingWrites(comparison));
      comparison.renumber();
    }
  }
}

export function verdictOf(
  kernel: string,
  subjects: Both<Subject> | undefined,
  assumptions: readonly string[],
  objection?: Objection,
): Verdict {
  if (!objection) return { kernel, outcome: "proved", assumptions };
  const cite = (side: 0 | 1, index: number | undefined): CitedInstruction[] => {
    if (!subjects || index === undefined || index >= subjects[side].program.count) return [];
    const { program, placeOf } = subjects[side];
    return [{ offset: program.offsetOf(index), at: placeOf?.(index), text: program.text(index) }];
  };
  const { outcome, code, message, hint, old = [], new: edited = [], culprit = edited.at(-1) } = objection;
  const [before, after] = both((side) => [old, edited][side].flatMap((index) => cite(side, index)));
  return {
    kernel,
    outcome,
    assumptions,
    reason: { code, message, hint, old: before, new: after, culprit: cite(NEW, culprit)[0] },
  };
}

export class CodeJudge {
  readonly #codec: Codec;
  readonly #spellings: Spellings;
  readonly #checker: Checker | undefined;

  constructor(codec: Codec, verifier: Verifier | undefined) {
    this.#codec = codec;
    this.#spellings = new Spellings(codec, verifier?.behaviour ?? NO_BEHAVIOUR);
    this.#checker = verifier && new Checker(codec, verifier);
  }

  #assumptions([old]: Both<Subject>, options: ProveOptions, isSameCode: boolean): string[] {
    const { program } = old;
    const readsClock =
      !isSameCode && program.facts.some((_, index) => this.#spellings.at(program, index).rule.clock);
    return [
      ...disjointGroups(old, options).map(
        (group) => `${group.map(({ name }) => name).join(" and ")} do not overlap`,
      ),
      ...(options.ignoreTiming ? ["its control codes, waits and reuse flags cover every dependence"] : []),
      ...(readsClock ? ["the times that it reads from a clock do not count as results"] : []),
    ];
  }

  /**
   * Throws unless the code is equivalent, and adds to `assumptions`. Returns a test of whether an index in OLD and one
   * in NEW are the same place in the code.
   */
  #compareCode(
    subjects: Both<Subject>,
    options: ProveOptions,
    assumptions: string[],
  ): (indexes: Both<number>) => boolean {
    const disjoint = disjointGroups(subjects[OLD], options).map((group) => group.map(({ offset }) => offset));
    const comparison = new Comparison(subjects, this.#spellings, disjoint);
    const events = eventsOf(comparison);
    if (comparison.forgotten > 0)
      assumptions.push("a register that OLD reads before anything writes it may hold any value");
    if (!options.ignoreTiming) {
      if (!this.#checker)
        throw new Objected({
          outcome: "unproved",
          code: "no-verifier",
          message: `the plugin for ${this.#codec.target.name} has no verifier, so hazards cannot be ruled out`,
          hint: "ask its author for one, or upgrade it",
        });
      requireCopiesAwaited(comparison, events);
      if (requireNoNewHazard(comparison, this.#checker) > 0)
        assumptions.push("the errors that `check` finds in both OLD and NEW change no result");
    }
    requireKnownConstants(subjects);
    // A table may also name a subroutine that this kernel never calls.
    const isNeverRun = (index: number, side: number): boolean =>
      index >= 0 && !comparison.operations[side][index];
    return (indexes) => comparison.graph.startsBlock(indexes) || indexes.every(isNeverRun);
  }

  /**
   * Proves one function. `around` compares what lies outside its code, and returns the entries of data tables, such as
   * jump tables, that point into the code.
   */
  judge(
    name: string,
    subjects: Both<Subject>,
    options: ProveOptions,
    around?: (isSameCode: boolean) => readonly TableEntry[],
  ): Verdict {
    const isSameCode = isUnchanged(subjects);
    const assumptions = this.#assumptions(subjects, options, isSameCode);
    try {
      const entries = around?.(isSameCode) ?? [];
      requireAsMuchGranted(subjects, isSameCode);
      const isSamePlace = isSameCode
        ? ([old, edited]: Both<number>) => old === edited
        : this.#compareCode(subjects, options, assumptions);
      for (const { section, offsets } of entries) {
        const indexes = both((side) => subjects[side].program.indexAt(offsets[side]) ?? -1);
        if (!isSamePlace(indexes)) throw movedEntry(section);
      }
      return verdictOf(name, subjects, assumptions);
    } catch (thrown) {
      if (thrown instanceof Objected) return verdictOf(name, subjects, assumptions, thrown.objection);
      throw thrown;
    }
  }
}
