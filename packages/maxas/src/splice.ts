import { align } from "@warpsmith/analysis/diff";
import { assembleSource, disassemble } from "@warpsmith/asm";
import { type Codec, RECORD_WORDS } from "@warpsmith/codec";
import { type Diagnostic, InputError, type Report } from "@warpsmith/core";
import type { Cubin, Kernel } from "@warpsmith/cubin";
import type { AssembledKernel } from "./assemble.ts";

const INSTRUCTION = /^\s*(\[B|\.inst\b)/;
const LABEL = /^(\S+):$/;
const MARK = /;\s*\.at (\S+)/;
const ELEMENT = /^\s*\.element (\S+), \w+((?:, \S+?)*)$/;

/** The instruction lines of a kernel's `.wsass`, and the labels and subroutine lines before each. */
class Body {
  readonly instructions: string[] = [];
  readonly before: string[][] = [[]];
  /** All other lines. */
  readonly head: string[] = [];

  constructor(lines: readonly string[]) {
    for (const line of lines) {
      if (INSTRUCTION.test(line)) {
        this.instructions.push(line);
        this.before.push([]);
      } else if (LABEL.test(line) || line.startsWith(".subroutine"))
        this.before[this.instructions.length].push(line);
      else this.head.push(line);
    }
  }
}

/** What an instruction does, whatever its control code. Without `withTargets`, wherever it stands. */
function keysOf(codec: Codec, records: Uint32Array, count: number, withTargets: boolean): string[] {
  return Array.from({ length: count }, (_, index) => {
    const text = codec.text(records, index, codec.frame.addressOf(index))?.replaceAll(".reuse", "");
    if (text === undefined) return records.slice(index * RECORD_WORDS, index * RECORD_WORDS + 2).join();
    const moves = codec.hasTarget(records, index) || /\bBRX\b/.test(text);
    return moves && !withTargets ? text.replace(/-?0x\w+$/, "") : text;
  });
}

/**
 * The rest of the cubin names places in the old code: jump tables, relocations, symbols and line tables do.
 * A maxas source cannot say where those places are now, so the two codes are lined up.
 */
class Splice {
  readonly #old: Body;
  readonly #new: Body;
  /** For each old instruction, the new one that it has become. */
  readonly #partners: ReadonlyMap<number, number>;
  readonly #isSameCode: boolean;
  readonly #tableTargets = new Set<string>();

  constructor(codec: Codec, kernel: Kernel, oldLines: readonly string[], assembled: AssembledKernel) {
    this.#old = new Body(oldLines);
    this.#new = new Body(assembled.text.split("\n"));
    const records = codec.frame.unpack(kernel.code);
    const keys = (withTargets: boolean): [string[], string[]] => [
      keysOf(codec, records, this.#old.instructions.length, withTargets),
      keysOf(codec, assembled.code.records, this.#new.instructions.length, withTargets),
    ];
    const [before, after] = keys(true);
    this.#isSameCode = before.join("\n") === after.join("\n");
    this.#partners = new Map(align(...keys(false)));
  }

  /** SYNC and BRK are listed with their targets for tools' sake, and after an edit those may be others. */
  #head(): string[] {
    const marked = new Map(this.#old.instructions.map((line, index) => [MARK.exec(line)?.[1], index]));
    const hasTables = this.#new.instructions.some((line) => /\bBRX\b/.test(line));
    let inBranches = false;
    return this.#old.head.filter((line) => {
      if (/^\s*\.attribute/.test(line)) inBranches = line.includes("INDIRECT_BRANCH_TARGETS");
      const [, mark, targets] = (inBranches && ELEMENT.exec(line)) || [];
      if (!mark || this.#isSameCode) return true;
      const index = marked.get(mark) ?? -1;
      if (!hasTables || !/\bBRX\b/.test(this.#old.instructions[index] ?? "")) return false;
      for (const target of targets.split(", ")) this.#tableTargets.add(`${target}:`);
      return true;
    });
  }

  /** A jump table's entry goes to the one label of the source that can be meant. */
  #tableTarget(index: number, from: number, to: number): number {
    const labelled: number[] = [];
    for (let at = from; at <= to; at++) if (this.#new.before[at].length > 0) labelled.push(at);
    if (labelled.length === 1) return labelled[0];
    if (labelled.length === 0 && from === to) return to;
    const text = this.#old.instructions[index].replace(/^.*?\]\s*|\s*;.*/g, "");
    throw new InputError({
      code: "jump-table",
      message: `a jump table leads to \`${text}\`, and it is unclear where that is in the new code`,
      hint: "keep that instruction after its label, or edit with `warpsmith dis`, where jump tables are text",
    });
  }

  lines(): string[] {
    const head = this.#head();
    const count = this.#new.instructions.length;
    const before = this.#new.before.map((labels) => [...labels]);
    const instructions = [...this.#new.instructions];
    const oldCount = this.#old.instructions.length;
    // Each old place lies in the gap between the partners of the matched instructions around it.
    const gapEnds = Array<number>(oldCount + 1).fill(count);
    for (let index = oldCount - 1; index >= 0; index--)
      gapEnds[index] = this.#partners.get(index) ?? gapEnds[index + 1];
    let gapStart = 0;
    for (const [index, labels] of this.#old.before.entries()) {
      const to = gapEnds[index];
      for (const label of labels) {
        const needsLabel = this.#tableTargets.has(label);
        const labelled = label.startsWith(".subroutine")
          ? before.slice(gapStart, to + 1).findIndex(({ length }) => length)
          : -1;
        before[
          needsLabel ? this.#tableTarget(index, gapStart, to) : labelled < 0 ? to : gapStart + labelled
        ].push(label);
      }
      if (!this.#partners.has(index)) continue;
      gapStart = to + 1;
      const mark = MARK.exec(this.#old.instructions[index])?.[1];
      if (mark) instructions[to] = `${instructions[to].replace(/\s*;?\s*$/, " ;")} .at ${mark}`;
    }
    return [
      ...head,
      ...before.flatMap((labels, index) => [...labels, ...instructions.slice(index, index + 1)]),
    ];
  }
}

/** The cubin with one kernel's code replaced, and all that depends on it brought up to date. */
export function replaceCode(
  cubin: Cubin,
  kernel: Kernel,
  assembled: AssembledKernel,
  codec: Codec,
  report: Report,
): Uint8Array {
  const lines = [...disassemble(cubin, codec, { report: () => {} })].join("").split("\n");
  const names = [kernel.name, JSON.stringify(kernel.name)];
  const start = lines.findIndex(
    (line) => /^\.(kernel|function) /.test(line) && names.includes(line.split(" ")[1]),
  );
  const end = lines.findIndex(
    (line, index) => index > start && /^\.(kernel|function|section|module)\b/.test(line),
  );
  if (start < 0) {
    const message = `the kernel's name is too unusual to be written here`;
    throw new InputError({ code: "kernel-name", message, hint: "edit it with `warpsmith dis`" });
  }
  const spliced = new Splice(codec, kernel, lines.slice(start, end), assembled).lines();
  const found: Diagnostic[] = [];
  const result = assembleSource(
    [...lines.slice(0, start), ...spliced, ...lines.slice(end)].join("\n"),
    codec,
    {
      // The author never sees this text, and the new code's own warnings have been given.
      report: ({ at, ...diagnostic }) => {
        const isOfCode = at && "line" in at && INSTRUCTION.test(at.source ?? "");
        if (diagnostic.severity === "error" || (!isOfCode && diagnostic.code !== "mark-gone"))
          found.push(diagnostic);
      },
    },
  );
  if (!result) throw new InputError(found);
  found.forEach(report);
  return result.bytes;
}
