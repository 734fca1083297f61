import { type Instruction, type Operand, TYPES, targetOf, widthOf, ZERO_REGISTER } from "./instruction.ts";
import { findMnemonic, type Match } from "./mnemonics.ts";
import type { Elf } from "./read/elf.ts";
import type { Ptx } from "./read/ptx.ts";
import type { Registers } from "./registers.ts";
import {
  addressText,
  GLOBALS_BANK,
  guardPrefix,
  halfRegister,
  hex,
  labelAt,
  launchValue,
  ROUNDINGS,
  spaceName,
  typeName,
  vectorOf,
} from "./spelling.ts";

export interface ReferenceContext {
  readonly kernel: string;
  readonly ptx: Ptx;
  readonly elf: Elf;
  /** The label of the last PBK written, in this kernel or an earlier one. */
  readonly lastBreakLabel: string;
  /** Receives the registers that the reference would declare. */
  readonly registers: Registers;
}

const MODIFIERS: Readonly<Record<string, string>> = {
  ...ROUNDINGS,
  ...{ ANY: ".any", ALL: ".all", X: ".x", E: ".e", IADD: ".add", IMIN: ".min", IMAX: ".max" },
};
const DROPPED = /^(S|SFU|BEXT|IR|SAT|MAD|UN|NODEP|NOINC|CARRY\d)$/;
const ALWAYS_PAIRS = ["DADD", "DMUL", "DFMA"];
const PAIRS_WHEN_S64 = ["GLD", "GST", "LLD", "LST", "G2R", "R2G"];
const BARE_BRACKETS = { global: ["GLD", "GST", "GRED", "GATOM"], local: ["LLD", "LST"] };

const isType = (suffix: string): boolean => TYPES.includes(suffix) || suffix === "HI" || suffix === "U24";

/** One instruction as GPGPU-Sim's converter writes it, faults included. */
class ReferenceLine {
  readonly #instruction: Instruction;
  readonly #match: Match;
  readonly #context: ReferenceContext;
  #types: string[] = [];
  #fails = false;

  constructor(instruction: Instruction, match: Match, context: ReferenceContext) {
    this.#instruction = instruction;
    this.#match = match;
    this.#context = context;
    for (const type of match.suffixes.filter(isType)) this.#addType(type);
    for (const [index, operand] of instruction.operands.entries()) {
      this.#declare(operand, index === 0 && instruction.setsFlags !== undefined);
      if (operand.kind === "memory" && operand.type && operand.type !== "U16") this.#addType(operand.type);
    }
  }

  #addType(type: string): void {
    this.#types = [...this.#types.slice(0, 1), type];
  }

  #fail(): string {
    this.#fails = true;
    return "";
  }

  #registerCount(): number {
    const only = this.#types.length === 1 ? this.#types[0] : undefined;
    const { spelling } = this.#match;
    if (ALWAYS_PAIRS.includes(spelling) || (only === "S64" && PAIRS_WHEN_S64.includes(spelling))) return 2;
    return only === "S128" ? 4 : 1;
  }

  #declare(operand: Operand, withFlags: boolean): void {
    const { registers } = this.#context;
    if (withFlags) registers.add("$p0");
    if (operand.kind === "discard") registers.add("$o127");
    if (operand.kind === "addressRegister") registers.add(`$ofs${operand.number}`);
    if (operand.kind !== "register") return;
    const last = operand.number + (withFlags ? 0 : this.#registerCount() - 1);
    if (last <= ZERO_REGISTER) registers.add(`$r${last}`);
  }

  #memory(operand: Operand & { kind: "memory" }): string {
    const { space, bank, base, offset } = operand;
    if (operand.inverted || (operand.absolute && space !== "shared")) return this.#fail();
    if (base && (base.file === "A") !== (offset !== undefined)) return this.#fail();
    if (bank === GLOBALS_BANK)
      return (!base && this.#context.elf.globalSlots.get(offset ?? 0)) || this.#fail();
    const last = this.#types.at(-1) ?? "";
    const address = addressText(operand, /^[SU](8|16)$/.test(last) ? widthOf(last) / 8 : 4);
    const bare =
      (space === "global" || space === "local") && BARE_BRACKETS[space].includes(this.#match.spelling);
    return launchValue(operand) ?? (bare ? "" : spaceName(operand, this.#context.kernel)) + address;
  }

  #value(operand: Operand): string {
    switch (operand.kind) {
      case "register": {
        const count = this.#registerCount();
        if (count === 1) return `$r${operand.number}${operand.half ? `.${operand.half}` : ""}`;
        return vectorOf(Array.from({ length: count }, (_, part) => `$r${operand.number + part}`));
      }
      case "addressRegister":
        return `$ofs${operand.number}`;
      case "flags":
        return `$p${operand.number}`;
      case "special":
        return operand.number === 1 ? "%clock" : this.#fail();
      case "memory":
        return this.#memory(operand);
      case "discard":
        return this.#instruction.setsFlags === undefined ? this.#fail() : "$o127";
      default:
        return this.#fail();
    }
  }

  #operand(operand: Operand): string {
    if (operand.kind === "immediate") {
      if (operand.inverted || operand.absolute) return this.#fail();
      return hex(operand.negated ? -operand.value : operand.value);
    }
    if (operand.negated && operand.absolute) return this.#fail();
    return (operand.negated ? "-" : "") + this.#value(operand);
  }

  #operands(operands = this.#instruction.operands): string {
    const texts = operands.map((operand) => this.#operand(operand));
    const { setsFlags } = this.#instruction;
    if (setsFlags !== undefined) {
      const [first] = operands;
      if (first?.kind !== "discard" && (first?.kind !== "register" || first.half)) this.#fail();
      texts[0] = `$p${setsFlags}${this.#match.mnemonic.family === "compare" ? "/" : "|"}${texts[0]}`;
    }
    return texts.map((text) => ` ${text}`).join(",");
  }

  #modifiers(): string {
    const { operands, keyword } = this.#instruction;
    const written = this.#match.suffixes
      .filter((suffix) => !isType(suffix) && !DROPPED.test(suffix))
      .map((suffix) => (Object.hasOwn(MODIFIERS, suffix) ? MODIFIERS[suffix] : this.#fail()));
    const bars = this.#isAbsOpcode() ? [] : operands.filter(({ absolute }) => absolute).map(() => ".abs");
    const word = keyword === undefined ? "" : `${/^(SIN|COS|EX2)$/.test(keyword) ? "" : "."}${keyword}`;
    return [...written, ...bars, word.toLowerCase()].join("");
  }

  #isAbsOpcode(): boolean {
    const { opcode, operands } = this.#instruction;
    return (opcode === "F2F" || opcode === "I2I") && operands.some(({ absolute }) => absolute);
  }

  #typeText(): string {
    const { typeRule, defaultTypes } = this.#match.mnemonic;
    const [first, second] = this.#types;
    if (typeRule === "narrower" && !first) return "Error: unsupported number of type modifiers. ";
    if (typeRule === "fixed" || !first) return typeRule === "vector" ? this.#fail() : defaultTypes;
    if (typeRule === "vector" && /^S(64|128)$/.test(first)) return `.v${widthOf(first) / 32}.u32`;
    let types = this.#types;
    if (typeRule === "twice" && !second) types = [first, first];
    if (typeRule === "narrower" && second) types = [widthOf(first) < widthOf(second) ? first : second];
    if (typeRule === "wider" && second)
      return `.${widthOf(first) > widthOf(second) ? first : second}`.toLowerCase();
    if (types.includes("U24")) this.#fail();
    const isFloatSource = this.#instruction.opcode.startsWith("F2");
    return types.map((type) => (type === "F64" && isFloatSource ? ".f64" : `.${typeName(type)}`)).join("");
  }

  #usual(name = this.#match.mnemonic.name, operands?: readonly Operand[]): string {
    return name + this.#modifiers() + this.#typeText() + this.#operands(operands);
  }

  #texture(): string {
    const [register, slot] = this.#instruction.operands;
    const name = slot.kind === "immediate" ? this.#context.ptx.textures[slot.value] : undefined;
    const vector = `{${this.#operands([register])},_,_,_}`;
    return `tex.1d.v4.f32.s32 ${vector} , ${name ?? this.#fail()},${vector}`;
  }

  #barrier(): string {
    const [barrier, count] = this.#instruction.operands;
    if (this.#match.spelling === "BAR") return "bar.sync 0";
    const isFirst = barrier?.kind === "barrier" && barrier.number === 0;
    return isFirst && count?.kind === "immediate" && count.value === 0xfff
      ? "bar.sync 0x00000000"
      : this.#fail();
  }

  #body(): string {
    const { spelling, mnemonic } = this.#match;
    const { operands, suffixes, opcode } = this.#instruction;
    const { name, family } = mnemonic;
    const target = targetOf(this.#instruction);
    if (family === "bare") return name + (spelling === "NOP" ? this.#modifiers() : "");
    if (family === "barrier") return this.#barrier();
    if (family === "texture") return this.#texture();
    if (family === "break") return `bra ${this.#context.lastBreakLabel}`;
    if (family === "branch") return `${name} ${target === undefined ? this.#fail() : labelAt(target)}`;
    if (spelling === "C2R" || spelling === "R2C") return name + this.#typeText() + this.#operands();
    if (family === "addWithCarry") return `${this.#usual()}, $p${suffixes[0].at(-1)}`;
    if (family === "storeByte") {
      const source = operands[1].kind === "register" ? halfRegister(operands[1].number) : this.#fail();
      return `mov.u8${this.#operands([operands[0]])}, ${source}`;
    }
    if (this.#isAbsOpcode())
      return `abs${this.#modifiers()}.${opcode === "F2F" ? "f" : "u"}32${this.#operands()}`;
    if (name === "not") return this.#usual(name, [operands[0], operands[2]]);
    if (name === "mul.lo") {
      const [type] = this.#types;
      return type ? this.#usual(/^[SU]16$/.test(type) ? "mul.wide" : name) : this.#fail();
    }
    if (spelling === "MVC" && this.#types.length === 2) return this.#usual("cvt");
    if (spelling === "R2A" && operands.length === 2) return `${this.#usual()}, 0x0`;
    if (spelling === "DFMA") return `fma.rz.ff64${this.#modifiers()}${this.#operands()}`;
    if (spelling === "GRED") return `${name}${this.#modifiers()}${this.#typeText()} _, ${this.#operands()}`;
    return this.#usual();
  }

  text(): string | undefined {
    const { guard, operands } = this.#instruction;
    const { spelling } = this.#match;
    const prefix = guard && spelling !== "PBK" ? guardPrefix(guard.flags, guard.condition) : "";
    let text: string;
    if (spelling === "IMAD" && guard?.flags === 3 && operands[3].negated) {
      text = `${this.#usual("madp.wide", operands.with(3, { ...operands[3], negated: false }))}, $p1`;
    } else text = `${spelling === "RRO" ? "nop; //" : ""}${prefix}${this.#body()}`;
    return this.#fails || guard?.condition === "TRUE" ? undefined : `${text};`;
  }
}

/** The reference's line, or undefined where it stops with an error or a crash. */
export function referenceLine(instruction: Instruction, context: ReferenceContext): string | undefined {
  const match = findMnemonic(instruction.opcode, instruction.suffixes, false);
  return match && new ReferenceLine(instruction, match, context).text();
}
