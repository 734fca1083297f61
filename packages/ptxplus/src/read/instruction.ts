import type { TextPlace } from "@warpsmith/core";
import {
  type Address,
  COMPARISONS,
  CONDITIONS,
  type Guard,
  type Instruction,
  type Memory,
  type Operand,
  type OperandValue,
  TYPES,
} from "../instruction.ts";
import { placeIn, problem, type SourceLine } from "../source.ts";

const HIGHEST = { R: 127, A: 7, C: 3 } as const;
const KEYWORDS = [...COMPARISONS, "SIN", "COS", "EX2"];
const SPACES: Readonly<Record<string, Memory["space"]>> = {
  g: "shared",
  c: "constant",
  global14: "global",
  local: "local",
};
const OPERAND_HINT = "operands look like R1, R1L, A1, C0, 0x1f, g [A1+0x4], c [0x1] [0x0] or global14 [R1]";

/** Reads one instruction from `code`: its line, with comments turned into spaces. */
class InstructionReader {
  readonly #line: SourceLine;
  readonly #code: string;
  #index = 0;
  #start = 0;

  constructor(line: SourceLine, code: string) {
    this.#line = line;
    this.#code = code;
  }

  #skip(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#index;
    const match = pattern.exec(this.#code);
    if (match) this.#index = pattern.lastIndex;
    return match;
  }

  /** Takes a token after any spaces. */
  #take(pattern: RegExp): RegExpExecArray | null {
    this.#skip(/\s*/y);
    return this.#skip(pattern);
  }

  #place(): TextPlace {
    const length = this.#code.slice(this.#start, this.#index).trimEnd().length;
    return placeIn(this.#line, this.#start, Math.max(1, length));
  }

  #unknown(): never {
    this.#index = this.#start;
    const text = this.#skip(/.[^,;]{0,40}/y)?.[0].trim() ?? "";
    throw problem(this.#place(), "unknown-operand", `unknown operand \`${text}\``, OPERAND_HINT);
  }

  #need(pattern: RegExp): RegExpExecArray {
    return this.#take(pattern) ?? this.#unknown();
  }

  #register(file: keyof typeof HIGHEST, digits: string): number {
    if (+digits <= HIGHEST[file]) return +digits;
    const hint = `Tesla has ${file}0 to ${file}${HIGHEST[file]}`;
    throw problem(this.#place(), "register-range", `${file}${digits} does not exist`, hint);
  }

  #number(): number | undefined {
    const text = this.#take(/0x[\da-f]+\b/iy)?.[0];
    if (text === undefined || +text < 2 ** 32) return text === undefined ? undefined : +text;
    throw problem(this.#place(), "value-range", `${text} does not fit in 32 bits`, "check the number");
  }

  #address(): Address {
    this.#need(/\[/y);
    const register = this.#take(/([RA])(\d+)\b/y);
    const file = register?.[1] as "R" | "A";
    const base = register ? { file, number: this.#register(file, register[2]) } : undefined;
    const plus = base && this.#take(/\+\s*\+\s*\+|\+/y)?.[0];
    const offset = base && !plus ? undefined : (this.#number() ?? this.#unknown());
    this.#need(/]/y);
    return { base, offset, increments: plus !== undefined && plus !== "+" };
  }

  #memory(space: Memory["space"]): Memory {
    const bank = space === "constant" ? this.#address() : undefined;
    if (bank?.base) this.#unknown();
    const address = this.#address();
    const type = this.#take(/\.(\w+)/y)?.[1];
    if (type !== undefined && !TYPES.includes(type)) this.#unknown();
    return { kind: "memory", space, bank: bank?.offset ?? 0, type, ...address };
  }

  #value(): OperandValue {
    const value = this.#number();
    if (value !== undefined) return { kind: "immediate", value };
    if (this.#take(/o\s*\[\s*0x7f\s*]/iy)) return { kind: "discard" };
    const bracketed = this.#take(/\[\s*R(\d+)\s*]/y);
    if (bracketed) return { kind: "register", number: this.#register("R", bracketed[1]), bracketed: true };
    const mask = this.#take(/[RX][GX][BX][AX]\b/y)?.[0];
    if (mask) return { kind: "channels", mask };
    const register = this.#take(/R(\d+)([LH])?(\.CC)?\b/y);
    if (register) {
      const half = register[2] === undefined ? undefined : register[2] === "L" ? "lo" : "hi";
      return { kind: "register", number: this.#register("R", register[1]), half };
    }
    const [, file, digits] = this.#need(/(A|C|SR|b)(\d{1,9})\b/y);
    if (file === "SR" || file === "b") return { kind: file === "b" ? "barrier" : "special", number: +digits };
    return { kind: file === "A" ? "addressRegister" : "flags", number: this.#register(file as "A", digits) };
  }

  /** cuobjdump puts the bars of a memory operand around its first letter alone: `|g| [0x4]`. */
  #operand(): Operand {
    const sign = this.#take(/[-~]/y)?.[0];
    const absolute = this.#take(/\|/y) !== null;
    const space = this.#take(/(global14|local|g|c)\b/y)?.[0];
    const closed = absolute && space !== undefined && this.#take(/\|/y) !== null;
    const value = space === undefined ? this.#value() : this.#memory(SPACES[space]);
    if (absolute && !closed) this.#need(/\|/y);
    return { ...value, negated: sign === "-", inverted: sign === "~", absolute, at: this.#place() };
  }

  #guard(): Guard | undefined {
    const match = this.#take(/\(\s*C(\d+)(?:\s*\.(\w+))?\s*\)|C(\d+)\.(\w+)/y);
    if (!match) return undefined;
    const condition: string | undefined = match[2] ?? match[4];
    if (condition !== undefined && !CONDITIONS.includes(condition)) {
      const hint = `the conditions are ${CONDITIONS.join(", ")}`;
      throw problem(this.#place(), "unknown-condition", `unknown condition ${condition}`, hint);
    }
    return { flags: this.#register("C", match[1] ?? match[3]), condition };
  }

  #nextItem(): boolean {
    this.#skip(/[\s,]*/y);
    this.#start = this.#index;
    return this.#index < this.#code.length;
  }

  read(address: number): Instruction {
    this.#nextItem();
    const name = this.#take(/[A-Za-z]\w*(\.\w+)*/y)?.[0];
    const at = this.#place();
    if (name === undefined) {
      throw problem(at, "unknown-opcode", "expected an opcode", "give the listing as cuobjdump printed it");
    }
    const [opcode, ...written] = name.split(".");
    const flags = written.find((suffix) => /^C\d+$/.test(suffix)) ?? this.#take(/\.(C\d+)\b/y)?.[1];
    const setsFlags = flags === undefined ? undefined : this.#register("C", flags.slice(1));
    const operands: Operand[] = [];
    let guard: Guard | undefined;
    let keyword: string | undefined;
    while (this.#nextItem() && !this.#skip(/;\s*$/y)) {
      const condition = this.#guard();
      const word = condition ? undefined : this.#take(/(EQ|NE|[LG][TE]|SIN|COS|EX2)U?\b/y)?.[0];
      if ((condition && guard) || (word && (keyword || !KEYWORDS.includes(word)))) this.#unknown();
      guard ??= condition;
      keyword ??= word;
      if (!condition && !word) operands.push(this.#operand());
    }
    const suffixes = written.filter((suffix) => suffix !== flags);
    return { address, opcode, suffixes, setsFlags, guard, operands, keyword, at };
  }
}

export function readInstruction(line: SourceLine, code: string, address: number): Instruction {
  if (!/^[\s;]*$/.test(code)) return new InstructionReader(line, code).read(address);
  const none = { setsFlags: undefined, guard: undefined, keyword: undefined };
  return { address, opcode: "NOP", suffixes: [], operands: [], ...none, at: placeIn(line) };
}
