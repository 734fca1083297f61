/*
 * The codec reads only real registers, and a named one has no number until the scheduler has seen the whole kernel.
 * So each name is read as a stand-in register that the instruction does not otherwise use, and that operand is then
 * marked with its variable: in `FADD sum, R0, x` the scanner is told to take R4 for sum and R8 for x.
 */

import type { Codec, NamedRegister } from "@warpsmith/codec";
import type { OpenInstruction, RegisterFile } from "@warpsmith/core";
import { mapRegisters } from "@warpsmith/program";
import type { NamedOperand } from "@warpsmith/schedule";
import type { Span } from "./source.ts";

/** A name where it stands in an instruction. */
export interface Mention {
  readonly span: Span;
  readonly file: RegisterFile;
  /** A register's number, or with `variable` an element's. */
  readonly element: number;
  readonly variable?: number;
}

export interface StandIn extends NamedOperand {
  readonly file: RegisterFile;
}

type Numbered = Pick<StandIn, "file" | "placeholder">;

const PLACEHOLDER_STEP: Readonly<Partial<Record<RegisterFile, number>>> = { R: 4, UR: 4 };
const NUMBERED = /\b(U?[RP])(\d+)\b/gi;

/** The registers that an instruction gives by their numbers, or by names that are fixed to one. */
function numberedIn(text: string, mentions: readonly Mention[]): Numbered[] {
  const numbered = [];
  NUMBERED.lastIndex = 0;
  for (let match = NUMBERED.exec(text); match; match = NUMBERED.exec(text))
    numbered.push({ file: match[1].toUpperCase() as RegisterFile, placeholder: Number(match[2]) });
  for (const { file, element, variable } of mentions)
    if (variable === undefined) numbered.push({ file, placeholder: element });
  return numbered;
}

function positionOf(standIns: readonly StandIn[], { variable, element }: Mention): number {
  for (let at = 0; at < standIns.length; at++)
    if (standIns[at].variable === variable && standIns[at].element === element) return at;
  return -1;
}

function hasRegister(registers: readonly Numbered[], file: RegisterFile, number: number): boolean {
  for (const one of registers) if (one.placeholder === number && one.file === file) return true;
  return false;
}

/**
 * For each element that an instruction names, an aligned register that it does not otherwise use.
 * If `endsInTie`, the last keeps its distance from the one before.
 */
function standInsFor(text: string, mentions: readonly Mention[], endsInTie: boolean): StandIn[] {
  const taken = numberedIn(text, mentions);
  const operands: StandIn[] = [];
  for (const mention of mentions) {
    const { file, variable, element } = mention;
    if (variable === undefined || positionOf(operands, mention) >= 0) continue;
    let placeholder = 0;
    while (hasRegister(taken, file, placeholder) || hasRegister(operands, file, placeholder))
      placeholder += PLACEHOLDER_STEP[file] ?? 1;
    operands.push({ variable, element, placeholder, file });
  }
  if (!endsInTie) return operands;
  const [first, second] = mentions.slice(-2).map((mention) => positionOf(operands, mention));
  const placeholder = operands[first].placeholder + operands[second].element - operands[first].element;
  return operands.with(second, { ...operands[second], placeholder });
}

/**
 * Whether the last two registers may share one field, the second at a fixed offset from the first, as in
 * Maxwell's compare-and-swap.
 */
function hasTiedEnding(codec: Codec, text: string, from: number, mentions: readonly Mention[]): boolean {
  const [first, second] = [mentions.at(-2), mentions.at(-1)];
  if (first?.variable === undefined || first.variable !== second?.variable) return false;
  const offset = second.element - first.element;
  if (offset <= 0) return false;
  const mnemonic = /^[\s{]*(?:@\S+\s+)?(\w*)/.exec(text.slice(from))?.[1] ?? "";
  return codec.instructions
    .formsOf(mnemonic.toUpperCase())
    .some(
      ({ fields, sharesBits }) =>
        sharesBits && fields.at(-1)?.offsetFrom(fields[fields.length - 2]) === offset,
    );
}

export interface StandIns {
  readonly standIns: readonly StandIn[];
  /** What the scanner is to take for each name. */
  readonly named: readonly NamedRegister[];
}

const NONE: StandIns = { standIns: [], named: [] };

/** For an instruction whose control field ends at `from`, and which the scanner reads from `start` on. */
export function standInsOf(
  codec: Codec,
  text: string,
  { from, start }: { readonly from: number; readonly start: number },
  mentions: readonly Mention[],
): StandIns {
  if (mentions.length === 0) return NONE;
  const standIns = standInsFor(text, mentions, hasTiedEnding(codec, text, from, mentions));
  const named = mentions.map((mention) => ({
    start: mention.span[0] - start,
    end: mention.span[1] - start,
    file: mention.file,
    index:
      mention.variable === undefined ? mention.element : standIns[positionOf(standIns, mention)].placeholder,
  }));
  return { standIns, named };
}

/** Marks each stand-in register of an instruction with its variable, in place. */
export function markVariables(instruction: OpenInstruction, standIns: readonly StandIn[]): void {
  if (standIns.length === 0) return;
  mapRegisters(instruction, (register) => {
    const found = standIns.find(
      ({ file, placeholder }) => file === register.file && placeholder === register.index,
    );
    return found ? { ...register, variable: { variable: found.variable, element: found.element } } : register;
  });
}
