// Finds the parts of an instruction's line, in any of the formats.
import type { Control } from "@warpsmith/core";
import { codeOf } from "../document/parts.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Labels, the control field and the guard, each optional, and then the opcode with its modifiers. */
const INSTRUCTION = /^\s*(?:[\w.$]+:\s*)*(?:\{\s*)?(\[[^\]]*\])?[\s{]*(?:@\S+\s+)?([\w.$]*)/d;

const CONTROL_PARTS: Readonly<Record<keyof Control, RegExp>> = {
  waitMask: /(?<=[[:])B[-\d?]+(?=[:\]])/i,
  readScoreboard: /(?<=[[:])R[-\d?](?=[:\]])/i,
  writeScoreboard: /(?<=[[:])W[-\d?](?=[:\]])/i,
  yield: /(?<=[[:])[-Y](?=[:\]])/i,
  stall: /(?<=[[:])S[\d?]+\+?(?=[:\]])/i,
};

export function partsOfInstruction(line: string): { control: Span | undefined; name: Span } {
  const { code } = codeOf(line);
  const [, control, name = [0, 0]] = INSTRUCTION.exec(code)?.indices ?? [];
  const span = ([start, end]: readonly number[]): Span => ({ start, end, text: code.slice(start, end) });
  return { control: control && span(control), name: span(name) };
}

/** One part of the line's control field. Undefined if it is not written out, as when it is left to the scheduler. */
export function controlPart(line: string, part: keyof Control): Span | undefined {
  const { control } = partsOfInstruction(line);
  const found = control && CONTROL_PARTS[part].exec(control.text);
  if (!control || !found) return undefined;
  const start = control.start + found.index;
  return { start, end: start + found[0].length, text: found[0] };
}

/** The word under the cursor or just before it, outside comments. */
export function wordAt(line: string, character: number): Span | undefined {
  for (const { 0: text, index: start } of codeOf(line).code.matchAll(/\w+/g))
    if (character >= start && character <= start + text.length)
      return { start, end: start + text.length, text };
  return undefined;
}

/** The scoreboards under the cursor: those of one part of the control field, or one that an operand names. */
export function scoreboardsAt(
  line: string,
  character: number,
): { numbers: number[]; isWait: boolean } | undefined {
  for (const part of ["waitMask", "readScoreboard", "writeScoreboard"] as const) {
    const span = controlPart(line, part);
    if (!span || character < span.start || character >= span.end) continue;
    const digits = /\d/.test(line[character]) ? [line[character]] : (span.text.match(/\d/g) ?? []);
    return { numbers: digits.map(Number), isWait: part === "waitMask" };
  }
  const named = /^SB(\d)$/i.exec(wordAt(line, character)?.text ?? "");
  return named ? { numbers: [Number(named[1])], isWait: true } : undefined;
}
