/*
 * Says why two effects that should be equal are not. From the two, it goes back through the inputs that differ, on
 * both sides in step, until it comes to a difference that needs no further cause: an instruction that is another one,
 * or that reads what another one wrote. The search is breadth first, so the chain is a shortest one, and does not go
 * round a loop whose every value has been spoilt.
 */
import type { Comparison } from "./comparison.ts";
import { beyondIdleJoins, type Definition, Step } from "./definitions.ts";
import { cited, relocatedTo, whereIs } from "./subject.ts";
import { type Both, both, NEW, Objected, type Objection, OLD } from "./verdict.ts";

/** Limits the instructions that an explanation cites: the effect that differs, and those nearest to the cause. */
const LONGEST_CHAIN = 6;

type Cause = Pick<Objection, "outcome" | "code" | "message" | "hint"> & {
  readonly writers?: Both<Step | undefined>;
};

/** Two instructions that should compute the same, and the two that read them. */
interface Link {
  readonly steps: Both<Step>;
  readonly reader: Link | undefined;
}

const isCopy = ({ operation, inputs, results, values }: Step): boolean =>
  operation.kind === "pure" && inputs.length > 0 && values.includes(results[0]?.computed);

class Search {
  readonly #comparison: Comparison;
  /** For each side, the value numbers of all that it computes. */
  readonly #computed: Both<Set<number>>;
  readonly #pending: (readonly [Link, Both<Definition>?])[] = [];
  readonly #seen = new Map<Definition, Set<Definition>>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    this.#computed = both((side) => {
      const computed = new Set<number>();
      for (const nodes of comparison.definitions[side].nodes) {
        for (const node of nodes) {
          if (node instanceof Step) for (const result of node.results) computed.add(result.computed);
          else computed.add(node.value);
        }
      }
      return computed;
    });
  }

  #follow(link: Link, old: Definition, edited: Definition): void {
    const seen = this.#seen.get(old) ?? new Set();
    if (old.value === edited.value || seen.has(edited)) return;
    this.#seen.set(old, seen.add(edited));
    this.#pending.push([link, [beyondIdleJoins(old), beyondIdleJoins(edited)]]);
  }

  #followInputs(link: Link, owners: Both<Step | Definition>, at: Both<number>): void {
    const inputs = both((side) => owners[side].inputs);
    const [old, edited] = both((side) => inputs[side][at[side]]);
    if (old.value !== edited.value && !this.#comparison.forget(inputs, at)) this.#follow(link, old, edited);
  }

  #opcode({ steps }: Link): string {
    return this.#comparison.subjects[NEW].program.facts[steps[NEW].index].opcode;
  }

  #changed({ steps }: Link): Cause {
    const { subjects } = this.#comparison;
    const [old, edited] = both((side) => subjects[side].program.text(steps[side].index));
    const place = whereIs(subjects[OLD], steps[OLD].index);
    const [was, is] = both((side) => relocatedTo(subjects[side], steps[side].index));
    const unseen =
      was === is
        ? "its hidden bits, its relocation, its label or an attribute that lists it have changed"
        : `its relocation now names ${is || "nothing"}; it named ${was || "nothing"}`;
    return {
      outcome: "different",
      code: "instruction",
      message:
        old === edited
          ? `this reads as \`${old}\` of ${place} did, but ${unseen}`
          : `this is now \`${edited}\`; it was \`${old}\`, at ${place}`,
      hint: "a proof needs the same operations on the same values; `warpsmith compare` tests other changes on one input",
    };
  }

  #moved(link: Link): Cause {
    const [old, edited] = link.steps;
    const passed =
      old.block !== edited.block
        ? "a branch or a label"
        : !edited.operation.lanewise && old.laneChanges !== edited.laneChanges
          ? "an instruction that may change which lanes are active"
          : "a store or an effect that stood between it and an equal load";
    return {
      outcome: "unproved",
      code: "moved",
      message: `this ${this.#opcode(link)} has moved across ${passed}, from ${whereIs(this.#comparison.subjects[OLD], old.index)}`,
      hint: "only an instruction that touches neither memory nor other lanes may do that",
    };
  }

  #compareSteps(link: Link): Cause | undefined {
    const [old, edited] = link.steps;
    const [a, b] = [old.operation, edited.operation];
    const [before, after] = both((side) => this.#comparison.circumstances[side].get(link.steps[side].index));
    const circumstance = after ?? before;
    const names = both((side) => this.#comparison.subjects[side].program.facts[link.steps[side].index].name);
    if (circumstance && before?.key !== after?.key && names[OLD] === names[NEW]) {
      const { change, hint } = circumstance;
      return {
        outcome: "unproved",
        code: "surroundings",
        message: `this ${this.#opcode(link)} ${change}`,
        hint,
      };
    }
    const isUnordered = b.commuting.length > 0 || (b.sum?.exactWords ?? 0) > 0;
    const shapes = [a, b].map(({ sources }) => sources.map(({ shape }) => shape));
    if (isUnordered) for (const list of shapes) list.sort();
    const isAlike =
      ((a.head === b.head && `${shapes[OLD]}` === `${shapes[NEW]}`) ||
        (isCopy(old) && isCopy(edited) && a.reads.length === b.reads.length)) &&
      !old.guard === !edited.guard &&
      a.negated === b.negated;
    if (!isAlike) return this.#changed(link);

    const waiting = this.#pending.length;
    let differs = old.guard?.value !== edited.guard?.value;
    if (old.guard && edited.guard) this.#follow(link, old.guard, edited.guard);
    const [gone, come] = both((side) => {
      const [own, others] = [link.steps[side], link.steps[1 - side].values];
      return [...own.inputs.keys()].filter((at) =>
        isUnordered ? !others.includes(own.values[at]) : others[at] !== own.values[at],
      );
    });
    const isAligned = gone.length === come.length && gone.length > 0;
    for (const at of (isAligned ? gone : old.inputs).keys()) {
      if (!isAligned && old.values[at] === edited.values[at]) continue;
      differs = true;
      this.#followInputs(link, link.steps, isAligned ? [gone[at], come[at]] : [at, at]);
    }
    if (differs || this.#pending.length > waiting || old.value === edited.value) return undefined;
    return a.kind === "pure" || a.kind === "effect" ? this.#changed(link) : this.#moved(link);
  }

  #origin(side: 0 | 1, { kind, step, block }: Definition): string {
    const subject = this.#comparison.subjects[side];
    const { start, end } = this.#comparison.graph.blocks[block];
    if (step) return `of ${whereIs(subject, step.index)}`;
    if (kind === "start") return subject.entry ? "that nothing has written" : "that the caller set";
    if (kind === "returned") return `that ${cited(subject, end[side] - 1)} leaves`;
    if (kind === "join") return `that arrives at ${whereIs(subject, start[side])}`;
    return "that other lanes of the warp may write";
  }

  #otherValue(link: Link, definitions: Both<Definition>): Cause {
    const { program } = this.#comparison.subjects[NEW];
    const [old, edited] = definitions.map(({ register }) => program.nameOf(register));
    const [was, is] = both((side) => this.#origin(side, definitions[side]));
    const { operation, index } = link.steps[NEW];
    const isShared = definitions.some(({ kind }) => kind === "glimpse" || kind === "contested");
    const readsAll =
      operation.sources.length > 0 &&
      operation.writes.length === operation.sources.at(-1)?.count &&
      !operation.lanewise &&
      operation.kind === "effect" &&
      operation.writes.length > 0;
    const isNamed = program.reads.register
      .subarray(program.reads.start[index], program.reads.start[index + 1])
      .includes(definitions[NEW].register);
    const isImplied = readsAll && !isNamed;
    const earlier = old === edited && was.startsWith("of") ? `that ${was}` : `the ${old} ${was}`;
    return {
      outcome: isShared || isImplied ? "unproved" : "different",
      code: isShared ? "uniform" : isImplied ? "implicit" : "operand",
      message: `this ${this.#opcode(link)} ${isImplied ? "may now read" : "now reads"} the ${edited} ${is}; it read ${earlier}`,
      hint: isShared
        ? "the warp may be diverged here and has one set of uniform registers, so write them in the same blocks as before"
        : isImplied
          ? "it may use any register, so all must hold here what they did"
          : "keep each read between the write that it needs and the register's next write, or use another register",
      writers: both((side) => definitions[side].step),
    };
  }

  #compareDefinitions(link: Link, definitions: Both<Definition>): Cause | undefined {
    const [old, edited] = definitions;
    if (old.kind !== edited.kind || `${old.detail}` !== `${edited.detail}`)
      return this.#otherValue(link, definitions);
    const { step: before } = old;
    const { step: after } = edited;
    const numberOf = ({ step, computed, value }: Definition): number => (step ? computed : value);
    // If the other side computes this value too, the value is right and the mistake is in which instruction reads it.
    // A copy does not count, since the other side has the copied value in any case.
    const isKnownTo = (side: 0 | 1, one: Definition): boolean =>
      !(one.step && isCopy(one.step)) && this.#computed[side].has(numberOf(one));
    const isMisplaced = isKnownTo(OLD, edited) || isKnownTo(NEW, old);
    if (before && after) {
      const isSameResult = old.computed === edited.computed;
      // One instruction with another operand, whose old value happens to be computed elsewhere too.
      const isSameWriter =
        before.operation.head === after.operation.head &&
        old.register === edited.register &&
        link.steps[OLD].index - before.index === link.steps[NEW].index - after.index &&
        `${before.values}` === `${after.values}`;
      if (isMisplaced && !isSameResult && !isSameWriter) return this.#otherValue(link, definitions);
      this.#pending.push([{ steps: [before, after], reader: link }]);
    } else if (
      old.block !== edited.block ||
      old.inputs.length !== edited.inputs.length ||
      old.inputs.length === 0
    ) {
      return this.#otherValue(link, definitions);
    } else if (isMisplaced && old.register !== edited.register) return this.#otherValue(link, definitions);
    if (old.inputs.length === edited.inputs.length)
      for (const at of old.inputs.keys()) this.#followInputs(link, definitions, [at, at]);
    return undefined;
  }

  run(pairs: readonly Both<Step>[]): Objection {
    for (const steps of pairs) this.#pending.push([{ steps, reader: undefined }]);
    const [[first]] = this.#pending;
    for (const [link, definitions] of this.#pending) {
      const cause = definitions ? this.#compareDefinitions(link, definitions) : this.#compareSteps(link);
      if (cause) return objectionOf(link, cause);
    }
    return objectionOf(first, this.#changed(first));
  }
}

function objectionOf(last: Link, { writers, ...cause }: Cause): Objection {
  const links: Link[] = [];
  for (let link: Link | undefined = last; link; link = link.reader) links.push(link);
  const shown = links.filter((_, at) => at < LONGEST_CHAIN - 2 || at === links.length - 1).reverse();
  const [old, edited] = both((side) =>
    [...shown.map(({ steps }) => steps[side]), writers?.[side]].flatMap((step) => step?.index ?? []),
  );
  return { ...cause, old, new: edited, culprit: last.steps[NEW].index };
}

export function explain(comparison: Comparison, steps: Both<Step>): Objected {
  // If the search meets a read of an unset register, the proof starts again, and no explanation is needed yet.
  const { forgotten } = comparison;
  const hasty = new Search(comparison).run([steps]);
  if (comparison.forgotten > forgotten) return new Objected(hasty);
  comparison.numberDeadCode();
  return new Objected(new Search(comparison).run([steps]));
}

/** Goes back from many pairs at once, only so that `Comparison.forget` meets all their reads of unset registers. */
export function forgetUnsetReads(comparison: Comparison, pairs: readonly Both<Step>[]): void {
  if (pairs.length > 0) new Search(comparison).run(pairs);
}
