/*
 * May two accesses touch the same bytes? They do not if their spaces differ, if they are one base with offsets that
 * keep them apart, or if they go through parameters that the user has called disjoint.
 *
 * One base keeps apart the accesses of one thread. But the lanes of a warp run in step, and code relies on that:
 * after `STS [R0]` with R0 = 4 × lane, `LDS [R0+0x4]` reads the neighbour's word. So the sums that make up a base are
 * followed, to find by how much it grows from lane to lane, and to which parameter it was added.
 */
import { type Definition, type Definitions, Step } from "./definitions.ts";
import type { Access, Addend, Operation } from "./operations.ts";

const LANES = 32;
const PARAMETER_BANK = 0;
/** In place of a parameter's offset: the value is based on no listed parameter, or has not been analysed yet. */
const [NO_PARAMETER, ANY_PARAMETER] = [-1, -2];

export type Conflict =
  /** One of the two is an effect, such as a barrier, that the other may not move across. */
  | "effect"
  /** Both addresses have the same base, and their bytes overlap. */
  | "overlap"
  /** Both addresses have the same base, and one lane's access may overlap another lane's. */
  | "lanes"
  | "unknown";

interface AddressFacts {
  /** How much the value grows from one lane to the next. 0 if it does not, or if that is not known. */
  stride: number;
  /** The pointer parameter that the value is based on, as its offset in constant bank 0. */
  parameter: number;
  number: number | undefined;
}

const UNKNOWN: AddressFacts = { stride: 0, parameter: NO_PARAMETER, number: undefined };
const UNSEEN: AddressFacts = { ...UNKNOWN, parameter: ANY_PARAMETER };

const isPrivate = ({ spaces }: Access): boolean => spaces.every((space) => space === "local");

function mayPassEffect({ rule }: Operation, { kind, accesses, rule: own }: Operation): boolean {
  if (kind === "effect") return false;
  if (rule.closesGroup) return !own.joinsGroup;
  return rule.passable === true || (rule.kind === "ordered" && accesses.every(isPrivate));
}

export class Aliasing {
  readonly #blocks: Definitions["nodes"];
  /** The groups of parameters that the user has called disjoint, as offsets in constant bank 0. */
  readonly #disjoint: readonly (readonly number[])[];
  readonly #facts = new Map<Definition, AddressFacts>();

  constructor({ nodes }: Definitions, order: readonly number[], disjoint: readonly (readonly number[])[]) {
    this.#blocks = order.map((id) => nodes[id]);
    this.#disjoint = disjoint;
  }

  #of(definition: Definition): AddressFacts {
    return this.#facts.get(definition) ?? UNSEEN;
  }

  #ofAddend({ read, number, constant }: Addend, { inputs }: Step, word: number): AddressFacts {
    if (read >= 0) return this.#of(inputs[read + word]);
    const offset = constant?.[0] === PARAMETER_BANK ? constant[1] + 4 * word : NO_PARAMETER;
    const isListed = this.#disjoint.some((group) => group.includes(offset));
    return { stride: 0, parameter: isListed ? offset : NO_PARAMETER, number };
  }

  #added(terms: readonly (readonly [AddressFacts, number | undefined])[]): AddressFacts {
    const bases = terms.filter(([{ parameter }, factor]) => factor === 1 && parameter !== NO_PARAMETER);
    const named = bases.filter(([{ parameter }]) => parameter !== ANY_PARAMETER);
    const isNumber = terms.every(([{ number }, factor]) => number !== undefined && factor !== undefined);
    const total = (of: (facts: AddressFacts) => number): number =>
      terms.reduce((sum, [facts, factor = 0]) => (sum + Math.imul(of(facts), factor)) | 0, 0);
    return {
      stride: total(({ stride }) => stride),
      parameter: named.length > 1 ? NO_PARAMETER : ((named[0] ?? bases[0])?.[0].parameter ?? NO_PARAMETER),
      number: isNumber ? total(({ number = 0 }) => number) : undefined,
    };
  }

  #computed(step: Step, word: number): AddressFacts {
    const { sum, rule } = step.operation;
    if (rule.countsLanes) return { ...UNKNOWN, stride: 1 };
    if (!sum || word >= Math.max(sum.exactWords, 1)) return UNKNOWN;
    const added = this.#added(
      sum.terms.map(({ addend, times, factor }) => {
        const own = this.#ofAddend(addend, step, word);
        if (!times) return [own, factor];
        const other = this.#ofAddend(times, step, word);
        const [scaled, by] = own.number === undefined ? [own, other.number] : [other, own.number];
        return [scaled, by === undefined ? undefined : Math.imul(by, factor)];
      }),
    );
    return sum.exactWords > 0 ? added : { ...added, number: undefined };
  }

  /** Merges the facts of a value that may be any of several. It is based on a parameter only if all of them are. */
  #either(all: readonly AddressFacts[]): AddressFacts {
    const parameters = new Set(all.map(({ parameter }) => parameter));
    parameters.delete(ANY_PARAMETER);
    return {
      stride: all.find(({ stride }) => stride !== 0)?.stride ?? 0,
      parameter: parameters.size > 1 ? NO_PARAMETER : ([...parameters][0] ?? ANY_PARAMETER),
      number: all.length === 1 ? all[0].number : undefined,
    };
  }

  #solve(): void {
    for (let changed = this.#facts.size === 0; changed; ) {
      changed = false;
      const set = (definition: Definition, facts: AddressFacts): void => {
        const known = this.#of(definition).parameter;
        // A value's parameter only moves from unknown to one parameter to none, so the iteration ends.
        const parameter =
          known === ANY_PARAMETER || known === facts.parameter ? facts.parameter : NO_PARAMETER;
        changed ||= parameter !== known && this.#disjoint.length > 0;
        this.#facts.set(definition, { ...facts, parameter });
      };
      for (const node of this.#blocks.flat()) {
        if (!node.needed) continue;
        const inputsOf = ({ inputs }: Definition): AddressFacts[] => inputs.map((input) => this.#of(input));
        if (node instanceof Step)
          for (const [word, result] of node.results.entries())
            set(result, this.#either([this.#computed(node, word), ...inputsOf(result)]));
        else set(node, node.kind === "start" ? UNKNOWN : this.#either(inputsOf(node)));
      }
    }
  }

  #address({ inputs }: Step, { place }: Access): AddressFacts {
    this.#solve();
    return place
      ? this.#added(place.addends.map(([read, scale]) => [this.#of(inputs[read]), scale]))
      : UNKNOWN;
  }

  /** The disjoint parameter that the address is based on. Negative if there is none. */
  parameterOf(step: Step, access: Access): number {
    return this.#disjoint.length > 0 ? this.#address(step, access).parameter : NO_PARAMETER;
  }

  /** A text that accesses share if their addresses differ only in their offsets. Empty if the address is unknown. */
  baseOf({ values }: Step, { spaces, place }: Access): string {
    if (!place) return "";
    const { first, count } = place.source;
    return `${spaces} ${place.base} ${values.slice(first, first + count)}`;
  }

  /** How far the address of another lane of the warp may lie from a lane's own. The first is 0, for the lane itself. */
  laneShifts(step: Step, access: Access): number[] {
    const { stride } = isPrivate(access) ? UNKNOWN : this.#address(step, access);
    const shifts = [0];
    for (let lanes = 1; stride !== 0 && lanes < LANES; lanes++) shifts.push(lanes * stride, -lanes * stride);
    return shifts;
  }

  #between(
    step: Step,
    access: Access,
    otherStep: Step,
    other: Access,
    inStep: boolean,
  ): Conflict | undefined {
    if (!(access.writes || other.writes) || !access.spaces.some((space) => other.spaces.includes(space)))
      return undefined;
    const [a, b] = [access.place, other.place];
    if (!a || !b) return "unknown";
    if (this.baseOf(step, access) !== this.baseOf(otherStep, other)) {
      const [one, another] = [this.parameterOf(step, access), this.parameterOf(otherStep, other)];
      const areDisjoint =
        one !== another && this.#disjoint.some((group) => group.includes(one) && group.includes(another));
      return areDisjoint ? undefined : "unknown";
    }
    const overlaps = (shift: number): boolean =>
      a.offset + shift < b.offset + b.bytes && b.offset < a.offset + shift + a.bytes;
    if (overlaps(0)) return "overlap";
    return (inStep && !isPrivate(access)) || this.laneShifts(step, access).some(overlaps)
      ? "lanes"
      : undefined;
  }

  /**
   * Why two instructions may not change places, or undefined if they may. `inStep` says that the code may rely on the
   * lanes running in step between them, so that offsets from one base do not keep them apart.
   */
  conflict(step: Step, other: Step, inStep: boolean): Conflict | undefined {
    const [a, b] = [step.operation, other.operation];
    if (a.kind === "effect") return mayPassEffect(a, b) ? undefined : "effect";
    if (b.kind === "effect") return mayPassEffect(b, a) ? undefined : "effect";
    for (const access of step.operation.accesses) {
      for (const otherAccess of other.operation.accesses) {
        const found = this.#between(step, access, other, otherAccess, inStep);
        if (found) return found;
      }
    }
    return undefined;
  }
}
