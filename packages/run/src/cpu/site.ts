import type { Instruction, Site as PluginSite, Semantics } from "@warpsmith/core";
import { OPERATIONS } from "../operations/index.ts";
import { noSemantics } from "./fault.ts";
import { type LaneFunction, laneLoop, results } from "./lane-loop.ts";
import { type OperandContext, type Port, plainPort, portOf, takeFrom } from "./port.ts";
import { ALWAYS, type Guard, guardOf, HIDDEN_ROWS, LANES, PREDICATES, type Step, type Warp } from "./warp.ts";

/** Where an instruction is, and what it may refer to. */
export interface SiteContext extends OperandContext {
  /** The addresses of its section, of itself, and of the bytes after it. */
  readonly sectionAddress: number;
  readonly address: number;
  readonly nextAddress: number;
}

/** A shared building block: it translates instructions of one kind, in every family that has them. */
export type Operation = (site: Site) => void;

export class Site implements PluginSite {
  readonly context: SiteContext;
  readonly results = results;
  /** The step is for the lanes in which this holds. */
  guard: Guard;
  readonly #opcode: string;
  readonly #modifiers: string[];
  readonly #all: readonly Port[];
  readonly #operands: Port[];
  readonly #steps: Step[] = [];

  constructor({ guard, opcode, modifiers, operands }: Instruction, context: SiteContext) {
    this.guard = guardOf(guard);
    this.context = context;
    this.#opcode = opcode;
    this.#modifiers = [...modifiers];
    this.#all = operands
      .map((operand) => portOf(operand, context))
      // Marks such as ?PM1 only feed the performance counters.
      .filter(({ name }) => !/^\?PM\d$/.test(name));
    this.#operands = [...this.#all];
  }

  modifier<Name extends string>(...names: readonly Name[]): Name | undefined {
    return takeFrom(this.#modifiers, names);
  }

  has(name: string): boolean {
    return this.modifier(name) !== undefined;
  }

  /** Takes modifiers that change no result. */
  ignore(...names: readonly string[]): void {
    while (this.modifier(...names));
  }

  ignoreAll(): void {
    this.#modifiers.length = 0;
    this.#operands.length = 0;
  }

  operand(): Port {
    return this.#operands.shift() ?? this.refuse("this form");
  }

  operands(count: number): Port[] {
    return Array.from({ length: count }, () => this.operand());
  }

  get operandsLeft(): number {
    return this.#operands.length;
  }

  optional(kind: Port["kind"]): Port | undefined {
    return this.#operands[0]?.kind === kind ? this.operand() : undefined;
  }

  /** The next operand if it is a predicate. Otherwise a constant one, to which nothing can be written. */
  predicate(absent = true): Port {
    return (
      this.optional("predicate") ??
      plainPort(
        "predicate",
        (_, written) => ({ kind: "predicate", at: written ? PREDICATES.sink : PREDICATES.true }),
        !absent,
      )
    );
  }

  /** Takes a predicate whose meaning is known only while it has this constant value. */
  unusedPredicate(value = true): void {
    if (this.predicate(value).fixed !== Number(value)) this.refuse("this predicate operand");
  }

  prepend(operands: readonly Port[]): void {
    this.#operands.unshift(...operands);
  }

  number(value: number): Port {
    return plainPort("number", (word) => ({ kind: "value", at: word === 0 ? value | 0 : 0 }));
  }

  hidden(kind: "predicate" | "register", index: number): Port {
    return plainPort(kind, (word) =>
      kind === "predicate"
        ? { kind, at: PREDICATES.hidden + index }
        : { kind: "row", at: HIDDEN_ROWS + (index + word) * LANES },
    );
  }

  /** For the few instructions that also affect the lanes whose guard fails: gives the others. */
  takeGuard(): (warp: Warp) => number {
    const { at, flip } = this.guard;
    this.guard = ALWAYS;
    return (warp) => warp.predicates[at] ^ flip;
  }

  compute(outputs: readonly Port[], inputs: readonly Port[], lane: LaneFunction): void {
    this.step(laneLoop(outputs, inputs, lane));
  }

  /** Adds a step that sees the whole warp. */
  step(step: Step): void {
    this.#steps.push(step);
  }

  apply(operation: string, operands: readonly Port[] = [], modifiers: readonly string[] = []): void {
    if (!Object.hasOwn(OPERATIONS, operation)) this.refuse(`the plugin's operation "${operation}"`);
    this.prepend(operands);
    this.#modifiers.unshift(...modifiers);
    OPERATIONS[operation](this);
  }

  refuse(what: string): never {
    throw noSemantics(`${what} of ${this.#opcode}`);
  }

  /** The whole instruction, provided that its meaning took all of it. */
  finish(): Step {
    const [suffix] = this.#all.flatMap(({ source }) => source.suffixes);
    if (this.#modifiers.length > 0) this.refuse(`the modifier .${this.#modifiers[0]}`);
    if (this.#operands.length > 0) this.refuse("this form");
    if (suffix) this.refuse(`the operand suffix .${suffix}`);
    const steps = this.#steps;
    if (steps.length === 1) return steps[0];
    return (warp, lanes) => {
      for (const step of steps) step(warp, lanes);
    };
  }
}

/** Throws a Fault that names whatever has no semantics. */
export function translate(
  instruction: Instruction,
  { instructions }: Semantics,
  context: SiteContext,
): { step: Step; guard: Guard } {
  if (!Object.hasOwn(instructions, instruction.opcode)) throw noSemantics(instruction.opcode);
  const meaning = instructions[instruction.opcode];
  const site = new Site(instruction, context);
  if (typeof meaning === "string") site.apply(meaning);
  else meaning(site);
  return { step: site.finish(), guard: site.guard };
}
