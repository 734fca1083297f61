import { type CodeProgram, programsOf } from "@warpsmith/analysis";
import { assembleAuthored, type KernelStatistics, type Machine } from "@warpsmith/asm/authoring";
import { type Diagnostic, InputError, type Report } from "@warpsmith/core";
import { readCubin } from "@warpsmith/cubin";
import { LABEL_PREFIX, type LoweredLine, lower, NAME_PREFIX } from "./lower.ts";
import type { Instruction, Program } from "./program.ts";
import { placeIn } from "./text.ts";

/** A maxas source as the code of a kernel of its own. */
export interface AssembledKernel {
  readonly bytes: Uint8Array;
  readonly code: CodeProgram;
  /** Plain `.wsass`. */
  readonly text: string;
  /** What the author wrote for each instruction. Undefined for those that were added. */
  readonly sources: readonly (Instruction | undefined)[];
  /** The register of each name. */
  readonly numbers: ReadonlyMap<string, number>;
  readonly statistics: KernelStatistics;
}

/** The assembler's hints name `.wsass` directives, which a maxas source cannot have. */
const HINTS: Readonly<Record<string, string>> = { "unknown-name": "declare it in <REGISTER_MAPPING>" };

/** The comment in which the assembler gives a name's register. */
const ASSIGNMENT = new RegExp(`// ${NAME_PREFIX}(\\w+) = R(\\d+)`, "g");

function authorsWords(text: string): string {
  return text.replaceAll(LABEL_PREFIX, "").replaceAll(NAME_PREFIX, "");
}

function locate(diagnostic: Diagnostic, lines: readonly LoweredLine[]): Diagnostic {
  const { at, code } = diagnostic;
  const place = at && "line" in at ? at : undefined;
  const line = place && lines[place.line - 1]?.line;
  const culprit = authorsWords(place?.source?.slice(place.column - 1).slice(0, place.length) ?? "");
  const hint = diagnostic.hint?.startsWith("did you mean")
    ? diagnostic.hint
    : (HINTS[code] ?? diagnostic.hint);
  return {
    ...diagnostic,
    message: authorsWords(diagnostic.message),
    hint: hint && authorsWords(hint),
    at: line && placeIn(line, culprit),
  };
}

export function requireMaxwell(target: string): void {
  if (/^sm_[56]\d$/.test(target)) return;
  const hint = "use `warpsmith dis` and `warpsmith asm`, which have schedule blocks and named registers too";
  throw new InputError({
    code: "not-maxwell",
    message: `maxas covers sm_50 to sm_62, and this is ${target}`,
    hint,
  });
}

/** Schedules, allocates and encodes. Throws an InputError with every problem, at the author's lines. */
export function assembleProgram(
  program: Program,
  machine: Machine,
  keepReuse: boolean,
  report: Report,
): AssembledKernel {
  const attempt = (shareRegisters: boolean, trustPools = false) => {
    const found: Diagnostic[] = [];
    const lines = lower(program, machine.codec, {
      keepReuse,
      shareRegisters,
      report: (one) => found.push(one),
    });
    const authored = assembleAuthored(lines.map(({ text }) => text).join("\n"), machine, {
      report: (diagnostic) => found.push(locate(diagnostic, lines)),
      trustPools,
    });
    return { lines, authored, found };
  };
  let result = attempt(false);
  const shortage = result.found.find(({ code }) => code === "out-of-registers");
  // Pools that overlap may hold more names than registers.
  if (shortage) result = attempt(true);
  const trusting = shortage && !result.authored ? attempt(false, true) : undefined;
  if (trusting?.authored) {
    result = trusting;
    result.found.push({
      severity: "warning",
      code: "pools-overlap",
      message:
        "registers that the mapping gives twice cannot be shown to be free in time, so they are taken on trust",
      hint: "make sure that lines which overlap are not in use together; `warpsmith check` finds the missing waits",
      at: shortage?.at,
    });
  }
  const { lines, authored, found } = result;
  if (!authored) throw new InputError(found);
  found.forEach(report);

  const [{ kernel, program: code }] = programsOf(machine.codec, readCubin(authored.bytes));
  const sources = Array.from({ length: code.count }, (_, index) => {
    const { instruction } = lines[(authored.placeOf(kernel.name, code.offsetOf(index))?.line ?? 0) - 1] ?? {};
    const isAdded =
      code.facts[index].opcode === machine.model.idle && !/^(NOP|\.inst)/.test(instruction?.opcode ?? "");
    return isAdded ? undefined : instruction;
  });
  const numbers = new Map([...program.registers.fixed].map(([name, { number }]) => [name, number]));
  for (const [, name, number] of authored.text.matchAll(ASSIGNMENT)) numbers.set(name, Number(number));
  return {
    bytes: kernel.code,
    code,
    text: authored.text,
    sources,
    numbers,
    statistics: authored.statistics()[0],
  };
}
