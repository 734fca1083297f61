import type { Control, Decoded, Target } from "@warpsmith/core";
import { RECORD_WORDS } from "./bits.ts";
import { unpackControl } from "./control.ts";
import { type EditableLine, EditablePrinter } from "./editable.ts";
import { Frame } from "./frame.ts";
import { InstructionSet } from "./instruction-set.ts";
import { instructionOf } from "./operands.ts";
import { instructionText } from "./printer.ts";

/** An integer operand, which may be an address. */
export interface NumberSite {
  /** Among the instruction's registers and numbers. */
  readonly position: number;
  readonly value: number;
  /** Whether it is stored as a distance from the instruction. */
  readonly relative: boolean;
  readonly bits: readonly number[];
}

/**
 * Reads one target's instructions. `records` comes from `frame.unpack`, `index` counts
 * instructions, and `address` is the instruction's byte offset in its section.
 */
export class Codec {
  readonly target: Target;
  readonly frame: Frame;
  /** For this package's own use. */
  readonly instructions: InstructionSet;
  private editable: EditablePrinter | undefined;

  constructor(target: Target) {
    this.target = target;
    this.frame = new Frame(target.framing);
    this.instructions = new InstructionSet(target);
  }

  decode(records: Uint32Array, index: number, address: number): Decoded {
    const base = index * RECORD_WORDS;
    const variant = this.instructions.fullVariantOf(records, base);
    if (!variant) return { kind: "raw", words: records.slice(base, base + RECORD_WORDS) };
    const truePredicate = this.target.registers.P?.constant?.index ?? -1;
    const control = this.control(records, index);
    return {
      kind: "known",
      instruction: instructionOf(variant, records, base, address, control, truePredicate),
    };
  }

  /** The target's instructions, without modifiers. */
  mnemonics(): string[] {
    return this.instructions.mnemonics();
  }

  /** With its modifiers: "CALL.REL.NOINC". */
  mnemonic(records: Uint32Array, index: number): string | undefined {
    return this.instructions.fullVariantOf(records, index * RECORD_WORDS)?.name;
  }

  /** NVIDIA's text, without the semicolon or dual-issue braces. */
  text(records: Uint32Array, index: number, address: number): string | undefined {
    const base = index * RECORD_WORDS;
    const variant = this.instructions.shownVariantOf(records, base);
    return variant ? instructionText(variant, records, base, address).trimEnd() : undefined;
  }

  control(records: Uint32Array, index: number): Control {
    return unpackControl(this.instructions.control.read(records, index * RECORD_WORDS));
  }

  hasTarget(records: Uint32Array, index: number): boolean {
    return this.instructions.fullVariantOf(records, index * RECORD_WORDS)?.form.hasTarget ?? false;
  }

  /** The offset of a `c[bank][offset]` operand that no register is added to, or -1. */
  constantOffset(records: Uint32Array, index: number, bank: number): number {
    const base = index * RECORD_WORDS;
    const variant = this.instructions.fullVariantOf(records, base);
    return variant === null ? -1 : variant.constantOffset(records, base, bank);
  }

  /** The highest general register that the instruction touches, or -1. */
  highestRegister(records: Uint32Array, index: number): number {
    const base = index * RECORD_WORDS;
    const variant = this.instructions.fullVariantOf(records, base);
    let highest = -1;
    for (let position = 0; variant !== null && position < variant.fields.length; position++) {
      const field = variant.fields[position];
      const register = field.file === "R" ? field.read(records, base, 0) : field.constantIndex;
      if (register !== field.constantIndex)
        highest = Math.max(highest, register + (variant.access[position]?.width || 1) - 1);
    }
    return highest;
  }

  numbers(records: Uint32Array, index: number, address: number): NumberSite[] {
    const base = index * RECORD_WORDS;
    const fields = this.instructions.fullVariantOf(records, base)?.fields ?? [];
    return fields.flatMap((field, position) => {
      if (field.entry.type !== "int") return [];
      return {
        position,
        value: Number(field.value(records, base, address)),
        relative: field.relative,
        bits: field.bits,
      };
    });
  }

  /**
   * `[control] text ;` with any bits that NVIDIA's text hides, or `.inst 0x…` for a word that is
   * unknown or that would not assemble. `symbols` replaces the numbers at those positions.
   */
  editableLine(
    records: Uint32Array,
    index: number,
    address: number,
    symbols?: ReadonlyMap<number, string>,
  ): EditableLine {
    this.editable ??= new EditablePrinter(this.instructions, this.frame);
    return this.editable.line(records, index * RECORD_WORDS, address, symbols);
  }
}
