import type { CodeProgram } from "@warpsmith/analysis";
import { formatControl, RECORD_WORDS } from "@warpsmith/codec";
import { type Machine, type Schedule, type ScheduledInstruction, schedule } from "@warpsmith/schedule";
import type { Problems } from "../syntax/problems.ts";
import { readControlField } from "./control-field.ts";
import type { KernelSource, SourceInstruction } from "./kernel-source.ts";
import type { ListedLine } from "./listing.ts";
import { withRegisters } from "./register-names.ts";
import { diagnosticIn, errorIn } from "./source.ts";

const INDENT = "    ";
/** A register where it stands in an operand, and not in a label or after the semicolon. */
const REGISTER = /`\([^)]*\)|;.*|(?<![\w.$])R(\d+)\b/gi;

export interface ScheduledLine extends ListedLine {
  /** The same with the author's names in place of their registers, and no added `.reuse`. */
  readonly named: string;
}

/** One kernel, scheduled. */
export class ScheduledText {
  readonly #machine: Machine;
  readonly #kernel: KernelSource;
  readonly #program: CodeProgram;
  readonly #result: Schedule;
  readonly #byPlace: ScheduledInstruction[][];

  constructor(machine: Machine, kernel: KernelSource, program: CodeProgram, problems: Problems) {
    const { instructions, blocks, ordered, registerLimit, trustPools, names } = kernel;
    this.#machine = machine;
    this.#kernel = kernel;
    this.#program = program;
    this.#result = schedule(machine, program, {
      instructions: instructions.map((instruction) => ({
        ...instruction,
        control: this.#controlOf(instruction),
      })),
      variables: names.variables,
      blocks,
      ordered,
      registerLimit,
      trustPools,
    });
    for (const { instruction, variable = -1, ...problem } of this.#result.problems) {
      const { statement, mentions } = instructions[instruction ?? -1] ?? {
        ...names.declarations[variable],
        mentions: [],
      };
      const span =
        instruction === undefined
          ? names.declarations[variable]?.span
          : mentions.find((mention) => mention.variable === variable)?.span;
      problems.report(statement ? diagnosticIn(statement, problem, span) : problem);
    }
    this.#byPlace = instructions.map(() => []);
    for (const scheduled of this.#result.instructions) this.#byPlace[scheduled.place].push(scheduled);
    for (const instruction of instructions) problems.attempt(() => this.#refuseGuesses(instruction));
  }

  #controlOf({ control, index, statement }: SourceInstruction): NonNullable<SourceInstruction["control"]> {
    const { codec } = this.#machine;
    if (!control) return codec.control(this.#program.records, index);
    // The branch to itself that ends a function never runs, and keeps the code that the compiler gives it.
    const { graph, transfers } = this.#program;
    const isEnding =
      transfers.jumps.get(index)?.targets[0] === index && !graph.blocks[graph.blockOf[index]]?.reachable;
    if (!isEnding) return control;
    const usual = codec.target.conventions.ending.replace(/^\[B[^:]*:/, "[");
    return { ...readControlField({ ...statement, text: usual }).control, ...control };
  }

  /** What the assembler would guess from the text around an instruction does not survive names or added lines. */
  #refuseGuesses({ statement, index, draft }: SourceInstruction): void {
    const { operands, targetField } = this.#program.facts[index];
    const hidden = operands.find(({ origin }) => origin === "hidden");
    if (
      hidden &&
      !/&|^\s*\./.test(draft) &&
      this.#kernel.names.variables.some(({ file }) => file === hidden.file)
    ) {
      const [{ name }] = this.#machine.codec.target.hiddenOperands;
      const message = `the "${name}" register, which NVIDIA's text hides, is not given`;
      throw errorIn(statement, "hidden-operand", message, `add &${name}=NAME before the semicolon`);
    }
    if (
      targetField >= 0 &&
      !draft.includes("`(") &&
      this.#result.instructions.length > this.#byPlace.length
    ) {
      const message = "this target is a number, but instructions had to be added for longer waits";
      throw errorIn(statement, "untracked-address", message, "write the target as a label");
    }
  }

  /** "name = R4" for each variable that has registers. */
  get assignments(): string[] {
    return this.#result.registers.flatMap((numbers, variable) => {
      const { name, file } = this.#kernel.names.variables[variable];
      if (numbers.every((number) => number === undefined)) return [];
      const isRun =
        numbers.length > 1 && numbers.every((number, at) => number === (numbers[0] ?? Number.NaN) + at);
      const listed = numbers.map((number) => (number === undefined ? "-" : file + number));
      return `${name} = ${isRun ? `${listed[0]}-${listed.at(-1)}` : listed.join(" ")}`;
    });
  }

  /** Where a place starts, once instructions are added. */
  indexOf(place: number): number {
    return this.#byPlace.slice(0, place).reduce((count, { length }) => count + length, 0);
  }

  /** What stands where the author wrote instruction `place`. */
  linesAt(place: number): ScheduledLine[] {
    const { instructions } = this.#kernel;
    const scheduled = this.#byPlace[place];
    return scheduled.map(({ source, control, reuse }) => {
      const field = `${INDENT}${formatControl(control)}  `;
      if (source < 0) {
        const text = `${field}${this.#machine.model.idle} ;`;
        return {
          text,
          named: text,
          statement: instructions[scheduled[scheduled.length - 1].source].statement,
        };
      }
      const instruction = instructions[source];
      const { statement, from, mentions } = instruction;
      if (/^\s*\./.test(statement.text))
        return { text: statement.text, named: statement.text, statement, instruction };
      const numberOf = ({ variable = 0, element }: (typeof mentions)[number]): number =>
        this.#result.registers[variable][element] ?? 0;
      const withFlags = this.#withReuse(
        instruction,
        withRegisters(statement.text, from, mentions, numberOf),
        reuse,
      );
      // The control field now tells which instructions pair.
      const plain = (text: string): string => text.replace(/^[\s{]+|(?<=;)\s*\}/g, "");
      return {
        text: field + plain(withFlags),
        named: field + plain(statement.text.slice(from)),
        statement,
        instruction,
      };
    });
  }

  /** The text keeps the author's spelling. Its registers are matched to fields by their numbers in the draft. */
  #withReuse({ index, draft }: SourceInstruction, text: string, flags: number): string {
    if (flags === 0) return text;
    const program = this.#program;
    const { facts, slots } = this.#machine.kindAt(program, index);
    const variant = this.#machine.withReuse(program.records.subarray(index * RECORD_WORDS), flags);
    const registersIn = (line: string) =>
      [...line.matchAll(REGISTER)].filter((match) => match[1] !== undefined);
    const [drafted, final] = [registersIn(draft), registersIn(text)];
    const insertions: number[] = [];
    let next = 0;
    facts.operands.forEach(({ file, field, origin }, operand) => {
      if (file !== "R" || origin !== "named" || Number(drafted[next]?.[1]) !== program.value(index, field))
        return;
      const { 0: register, index: start } = final[next++];
      if (slots[operand] < 0 || ((flags >> slots[operand]) & 1) === 0) return;
      const [before, after] = variant?.pieces[field + 1].split(".reuse") ?? [];
      if (after !== undefined && text.startsWith(before, start + register.length))
        insertions.push(start + register.length + before.length);
    });
    return insertions.reduceRight((line, at) => `${line.slice(0, at)}.reuse${line.slice(at)}`, text);
  }
}
