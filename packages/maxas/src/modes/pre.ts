import type { Machine } from "@warpsmith/asm/authoring";
import type { Report } from "@warpsmith/core";
import { type AssembledKernel, assembleProgram, requireMaxwell } from "../assemble.ts";
import { controlText } from "../control.ts";
import type { SourceFile, SourceOptions } from "../preprocess.ts";
import { headerValue, type Program, readProgram, writtenText } from "../program.ts";
import type { Line } from "../text.ts";

export interface PreOptions extends SourceOptions {
  readonly report: Report;
  /** Asked only if the source has a schedule block. */
  readonly machineFor: (target: string) => Promise<Machine>;
}

export interface Preprocessed {
  readonly text: string;
  /** For each schedule block, the cycle at which each instruction issues. */
  readonly trace: readonly string[];
}

/** There is no cubin to ask, so the header decides, or else the instructions. */
function targetOf(source: SourceFile, { statements }: Program): string {
  const needsPascal = statements.some(
    (one) => one.kind === "instruction" && /^(H\w+2|I?DP)/.test(one.opcode),
  );
  return headerValue(source, "Arch") ?? (needsPascal ? "sm_61" : "sm_52");
}

/** The indices of each block's instructions, with those added among them. */
function scheduledBlocks({ statements }: Program, { sources }: AssembledKernel): Map<Line, number[]> {
  const blockOf = new Map<unknown, Line>();
  const blocks = new Map<Line, number[]>();
  let start: Line | undefined;
  for (const statement of statements) {
    if (statement.kind === "schedule") blocks.set(statement.line, []);
    if (statement.kind === "schedule") start = statement.line;
    if (start && statement.kind === "instruction" && statement.scheduled) blockOf.set(statement, start);
  }
  let added: number[] = [];
  let previous: number[] | undefined;
  for (const [index, source] of sources.entries()) {
    added.push(index);
    if (!source) continue;
    const block = blocks.get(blockOf.get(source) as Line);
    if (block) block.push(...added);
    else previous?.push(...added.slice(0, -1));
    [added, previous] = [[], block];
  }
  return blocks;
}

/** `--pre`: the source with its code run and its blocks scheduled, and its names as they are. */
export async function preprocess(source: SourceFile, options: PreOptions): Promise<Preprocessed> {
  const program = await readProgram(source, options, options.report);
  const textOf = (lines: readonly string[]): string => `${lines.join("\n").trimEnd()}\n`;
  if (!program.statements.some(({ kind }) => kind === "schedule")) {
    return { text: textOf(program.lines.map(({ text }) => text)), trace: [] };
  }
  const target = targetOf(source, program);
  requireMaxwell(target);
  const machine = await options.machineFor(target);
  const assembled = assembleProgram(program, machine, false, options.report);
  const blocks = scheduledBlocks(program, assembled);
  const ends = new Set(
    program.statements.filter(({ kind }) => kind === "endschedule").map(({ line }) => line),
  );
  const [lines, trace]: string[][] = [[], []];
  let inBlock = false;
  for (const line of program.lines) {
    const block = blocks.get(line);
    if (!block && !inBlock) lines.push(line.text);
    inBlock = block !== undefined || (inBlock && !ends.has(line));
    if (block) trace.push(`Schedule block at ${line.file}:${line.number}`);
    let cycle = 0;
    for (const index of block ?? []) {
      const instruction = assembled.sources[index];
      const control = machine.codec.control(assembled.code.records, index);
      const text = instruction ? writtenText(instruction) : `${machine.model.idle};`;
      const field = instruction && !instruction.control ? "" : controlText(control);
      lines.push(field + (instruction?.space ?? "      ") + text + (instruction?.comment ?? ""));
      trace.push(`${cycle}: ${text}`);
      cycle += control.stall;
    }
  }
  return { text: textOf(lines), trace };
}
