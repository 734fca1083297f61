import { type Codec, formatControl } from "@warpsmith/codec";
import type { Report } from "@warpsmith/core";
import { type Instruction, type Program, SCALED } from "./program.ts";
import { respell } from "./respell.ts";
import { checkEach, errorAt, type Line, placeIn } from "./text.ts";

/** Added to the author's names, which may be anything, such as `r0` or `end`. */
export const LABEL_PREFIX = ".maxas_";
export const NAME_PREFIX = "maxas_";

const TAKES_LABEL = /^(BRA|SSY|CAL|PBK|PCNT|PRET|PEXIT|PLONGJMP)\b/;
const MAY_TAKE_LABEL = /^(JCAL|JMP|BRX)\b/;
const NAME = /(?<![\w.&])[A-Za-z_]\w*(?![\w[])(?!\s+\[)/g;

export interface LoweredLine {
  readonly text: string;
  readonly line?: Line;
  readonly instruction?: Instruction;
}

export interface LowerOptions {
  /** Keep the `.reuse` that is written, and add none. */
  readonly keepReuse: boolean;
  /** Whether pooled names may share a register when their values are never needed together. */
  readonly shareRegisters: boolean;
  readonly report: Report;
}

export function hex(value: number): string {
  return `${value < 0 ? "-" : ""}0x${Math.abs(value).toString(16)}`;
}

/** In a schedule block the barriers stay as written, and the stall is open, or a minimum with FORCE. */
function controlField({ control, scheduled, comment }: Instruction): string {
  if (!control) return "";
  const field = formatControl(control);
  if (!scheduled) return field;
  const [waits, read, write, , stall] = field.slice(1, -1).split(":");
  const parts = [waits, read, write, control.yield && "Y", comment.includes("FORCE") && `${stall}+`];
  return `[${parts.filter(Boolean).join(":")}]`;
}

/** The names that must be vectors, and of how many registers. */
function vectorsIn({ opcode, operands }: Instruction): [name: string | undefined, width: number][] {
  const mask = /^T/.test(opcode) ? /0x([3f])$/.exec(operands)?.[1] : undefined;
  const bits = /^(LD|ST|ATOM|RED)/.test(opcode) ? /\.(64|128)\b/.exec(opcode)?.[1] : undefined;
  const data = /^(?:\[[^\]]*\]\s*,\s*)?(\w+)/.exec(operands)?.[1];
  const address = /\.E\b/.test(opcode) ? /\[\s*(\w+)/.exec(operands)?.[1] : undefined;
  return [
    [data, mask ? (mask === "f" ? 4 : 2) : Number(bits ?? 32) / 32],
    [address, 2],
  ];
}

class Lowering {
  readonly #program: Program;
  readonly #options: LowerOptions;
  readonly #labels = new Set<string>();

  constructor(program: Program, options: LowerOptions) {
    this.#program = program;
    this.#options = options;
    checkEach(program.statements, (statement) => {
      if (statement.kind !== "label") return;
      const { name, line } = statement;
      if (this.#labels.has(name))
        throw errorAt(line, "duplicate-label", `${name} is defined twice`, "rename one");
      this.#labels.add(name);
    });
  }

  #numbers({ operands, line }: Instruction): string {
    const scaled = operands.replace(SCALED, (whole, factor, expression) => {
      const value = factor * (this.#program.values.get(expression) ?? Number.NaN);
      if (Number.isSafeInteger(value)) return hex(value);
      const message = Number.isNaN(value)
        ? `${whole} has no value`
        : `${whole} is ${value}, which is no integer that fits`;
      throw errorAt(
        line,
        "expression",
        message,
        "write arithmetic, and set each $variable with -D or in CODE",
        whole,
      );
    });
    return scaled.replace(/--(?=0x)/g, "");
  }

  #checkVectors(instruction: Instruction): void {
    const { fixed, pooled } = this.#program.registers;
    for (const [name = "", width] of vectorsIn(instruction)) {
      if ((pooled.has(name) ? 1 : (fixed.get(name)?.width ?? width)) >= width) continue;
      const hint = `map ${width} names to consecutive registers with :, the first to a multiple of ${width}`;
      throw errorAt(instruction.line, "not-vector", `${name} is not a ${width * 32}-bit vector`, hint, name);
    }
  }

  /** The operands before the label, and the label as the assembler writes it. */
  #splitLabel({ opcode, line }: Instruction, operands: string): [string, string] {
    const isRequired = TAKES_LABEL.test(opcode);
    if (!isRequired && !MAY_TAKE_LABEL.test(opcode)) return [operands, ""];
    const name = /(?<=^|[\s,])\w+$/.exec(operands)?.[0] ?? "";
    if (this.#labels.has(name)) {
      const base = opcode.startsWith("BRX") ? " - .next" : "";
      return [operands.slice(0, -name.length), `\`(${LABEL_PREFIX}${name}${base})`];
    }
    if (!isRequired || operands.endsWith("]")) return [operands, ""];
    throw errorAt(
      line,
      "unknown-label",
      `${name || "this"} is not a label`,
      "define it on a line of its own: NAME:",
      name,
    );
  }

  instruction(instruction: Instruction): string {
    const { guard, line } = instruction;
    const { fixed, pooled } = this.#program.registers;
    const { keepReuse, report } = this.#options;
    this.#checkVectors(instruction);
    const [before, label] = this.#splitLabel(instruction, this.#numbers(instruction));
    if (/[`$"]|\/\*/.test(before))
      throw errorAt(line, "syntax", "badly formed operands", "only Nx<…> takes expressions");
    const named = before.replace(NAME, (name) => {
      if (fixed.has(name)) return `R${fixed.get(name)?.number}`;
      return pooled.has(name) ? NAME_PREFIX + name : name;
    });
    const written = {
      opcode: instruction.opcode,
      operands: keepReuse ? named : named.replaceAll(".reuse", ""),
    };
    const { opcode, operands } = respell(written, (literal, value) => {
      const message = `${literal} does not fit in this instruction, and is cut to ${value}`;
      const hint = "load it from a constant, or use a 32I instruction";
      report({ severity: "warning", code: "inexact-float", message, hint, at: placeIn(line, literal) });
    });
    return `${controlField(instruction)} ${guard}${opcode} ${operands}${label} ;`;
  }

  pools(): LoweredLine[] {
    const shared = this.#options.shareRegisters ? "yes" : "no";
    return this.#program.registers.pools.flatMap(({ line, numbers, names }, pool) => [
      { text: `.pool pool${pool} ${numbers.map((number) => `R${number}`).join(", ")}`, line },
      ...names.map(({ name, bank }) => {
        const request = bank === undefined ? "" : ` bank=${bank}`;
        return { text: `.reg ${NAME_PREFIX}${name} pool=pool${pool} shared=${shared}${request}`, line };
      }),
    ]);
  }
}

/** The program as a `.wsass` file of one kernel, with the way back from each line. */
export function lower(program: Program, { target }: Codec, options: LowerOptions): LoweredLine[] {
  const lowering = new Lowering(program, options);
  const head = [
    ".wsass 1",
    `.target ${target.name}`,
    ".kernel maxas",
    `.reuse ${options.keepReuse ? "manual" : "auto"}`,
  ];
  const lines: LoweredLine[] = [...head.map((text) => ({ text })), ...lowering.pools()];
  checkEach(program.statements, (statement) => {
    const { line } = statement;
    if (statement.kind === "instruction")
      lines.push({ text: lowering.instruction(statement), line, instruction: statement });
    else
      lines.push({
        text: statement.kind === "label" ? `${LABEL_PREFIX}${statement.name}:` : `.${statement.kind}`,
        line,
      });
  });
  return [...lines, { text: target.conventions.ending }];
}
