import type { BitRun } from "@warpsmith/core";
import { hexText, type Problem } from "../assembler/errors/problem.ts";
import { registerRange } from "../assembler/errors/value-problems.ts";
import type { InstructionSet } from "../table/instruction-set.ts";
import type { Form } from "../table/opcode.ts";
import type { Variant } from "../table/variant.ts";
import { bitsOf, flipBit, gather, RECORD_WORDS, scatter } from "../words/bits.ts";
import type { Field } from "../words/field.ts";
import type { NamedRegister, Scanner } from "./scanner.ts";

/*
 * Bits that NVIDIA's text hides follow the operands: `&desc=UR4` where they are understood, and
 * `&bits[81:83]=0x7` where they only differ from what the assembler would choose. Both give the
 * bits' values, not a difference, so that the text keeps its meaning under later tables.
 */

/** Differing bits that are at most this far apart are shown as one run. */
const MAX_GAP = 3;

/** The runs that turn `assembled` into `wanted`, and that give the bits in `always`. */
export function differingRuns(assembled: Uint32Array, wanted: Uint32Array, always?: Int32Array): BitRun[] {
  const differing = bitsOf(assembled.map((bits, word) => (bits ^ wanted[word]) | (always?.[word] ?? 0)));
  const runs: BitRun[] = [];
  for (let start = 0, end = 0; start < differing.length; start = ++end) {
    while (differing[end + 1] - differing[end] <= MAX_GAP) end++;
    const [low, high] = [differing[start], differing[end]];
    runs.push({ low, high, value: gather(wanted, 0, bitRun(low, high)) });
  }
  return runs;
}

export function runsText(runs: readonly BitRun[]): string {
  return runs
    .map(({ low, high, value }) => ` &bits[${low === high ? low : `${low}:${high}`}]=${hexText(value)}`)
    .join("");
}

/** Sets a run's bits in `record`, and marks them in `written`. */
export function writeRun({ low, high, value }: BitRun, record: Uint32Array, written: Uint32Array): void {
  const run = bitRun(low, high);
  const mask = scatter(-1n, run);
  scatter(value, run).forEach((bits, word) => {
    record[word] = (record[word] & ~mask[word]) | bits;
    written[word] |= mask[word];
  });
}

/** Whether `after` has the text and the control code of `before`, whose variant is given. */
export function readsAlike(
  set: InstructionSet,
  variant: Variant,
  before: Uint32Array,
  after: Uint32Array,
): boolean {
  const changed = set.fullVariantOf(after, 0);
  if (changed?.skeleton() !== variant.skeleton()) return false;
  if (set.control.read(after, 0) !== set.control.read(before, 0)) return false;
  return changed.fields.every(
    (field, index) => field.value(after, 0) === variant.fields[index].value(before, 0),
  );
}

/** Whether only one of the target's `onceHiddenBits` keeps `after` from reading like `before`. */
export function differsByOnceHiddenBit(
  set: InstructionSet,
  variant: Variant,
  before: Uint32Array,
  after: Uint32Array,
): boolean {
  return (set.target.onceHiddenBits ?? []).some(({ name, bit }) => {
    const restored = after.slice();
    flipBit(restored, bit);
    return name.test(variant.name) && readsAlike(set, variant, before, restored);
  });
}

function bitRun(low: number, high: number): number[] {
  return Array.from({ length: high - low + 1 }, (_, offset) => low + offset);
}

const ANNOTATION = /&\s*(\w+)\s*(?:\[\s*(\d+)\s*(?::\s*(\d+)\s*)?\])?\s*=\s*(\w+)/y;
const HINT = "write `&bits[low:high]=0x…`, or `&name=value` for a hidden operand";

/** The annotations of one line. */
export class Annotations {
  /** Names of the hidden operands that were given. */
  readonly named: string[] = [];
  readonly bitsMask: Uint32Array = new Uint32Array(RECORD_WORDS);
  start = 0;
  end = 0;
  hasBits = false;

  /** Reads the annotations that start at `from`, and applies them to `bits`. */
  read(
    scanner: Scanner,
    from: number,
    form: Form,
    bits: Uint32Array,
    recordBits: number,
  ): Problem | undefined {
    if (this.named.length > 0) this.named.length = 0;
    if (this.hasBits) this.bitsMask.fill(0);
    this.hasBits = false;
    this.start = from;
    for (this.end = from; scanner.peek(this.end) === 0x26; ) {
      const start = this.end;
      ANNOTATION.lastIndex = start;
      const match = ANNOTATION.exec(scanner.source);
      if (!match || scanner.peek(ANNOTATION.lastIndex - 1) === 0)
        return {
          code: "annotation",
          message: "this annotation is malformed",
          hint: HINT,
          start,
          end: start + 1,
        };
      const [, name, low, high = low, value] = match;
      const valueStart = ANNOTATION.lastIndex - value.length;
      const named = scanner.namedAt(valueStart);
      const end = named ? valueStart + named.end - named.start : ANNOTATION.lastIndex;
      const refusal =
        name.toLowerCase() === "bits" && low !== undefined
          ? this.setBits(Number(low), Number(high), value, bits, recordBits)
          : this.setOperand(name.toLowerCase(), low === undefined ? value : "", named, form, bits);
      if (refusal) return { code: "annotation", ...refusal, start, end };
      this.end = scanner.skip(end);
    }
    return undefined;
  }

  private setBits(low: number, high: number, text: string, bits: Uint32Array, recordBits: number): Refusal {
    if (low > high || high >= recordBits) {
      return {
        message: "these bits do not exist",
        hint: `give a range within 0:${recordBits - 1}, lowest first`,
      };
    }
    const width = high - low + 1;
    if (!/^(0x[0-9a-f]+|\d+)$/i.test(text) || BigInt(text) >> BigInt(width) !== 0n)
      return { message: `${text} does not fit ${width} bits`, hint: HINT };
    writeRun({ low, high, value: BigInt(text) }, bits, this.bitsMask);
    this.hasBits = true;
    return undefined;
  }

  private setOperand(
    name: string,
    text: string,
    named: NamedRegister | undefined,
    form: Form,
    bits: Uint32Array,
  ): Refusal {
    const field = form.unstated.find(([hiddenName]) => hiddenName === name)?.[1];
    if (!field) return { message: `this instruction has no hidden operand "${name}"`, hint: HINT };
    if (this.named.includes(name)) return { message: `"${name}" is given twice`, hint: "keep one" };
    const index =
      text !== "" && named && named.file === field.file ? named.index : registerIndex(field, text);
    if (!field.write(bits, 0, 0, index, 0)) {
      return { message: `${text} cannot be used for "${name}"`, hint: `use ${registerRange(field)}` };
    }
    this.named.push(name);
    return undefined;
  }
}

type Refusal = Pick<Problem, "message" | "hint"> | undefined;

/** -1 unless `text` names a register of the field's file. */
export function registerIndex({ entry: { type: file }, registers }: Field, text: string): number {
  const name = text.toUpperCase();
  if (name === registers?.constant?.name) return registers.constant.index;
  const digits = name.slice(file.length);
  return name.startsWith(file) && /^\d+$/.test(digits) && Number(digits) < (registers?.count ?? 0)
    ? Number(digits)
    : -1;
}
