/*
 * Assembles one line at a time. The scanner splits the text into a skeleton and values, and the encoder finds a form
 * and bits for them. This file does the rest: the control field, labels, `&` annotations, and the checks and their
 * messages. In a long text, lines that differ from an earlier one only in their numbers skip all that (known-lines/).
 */
import type { Diagnostic, Report } from "@warpsmith/core";
import type { InstructionSet } from "../table/instruction-set.ts";
import type { Form } from "../table/opcode.ts";
import type { Variant } from "../table/variant.ts";
import { CONTROL_LENGTH, parseControl } from "../text/control-parser.ts";
import {
  Annotations,
  differingRuns,
  differsByOnceHiddenBit,
  readsAlike,
  registerIndex,
  runsText,
} from "../text/hidden-bits.ts";
import { instructionText, registerText } from "../text/printer.ts";
import { Literal, type NamedRegister, NO_NAMES, Scanner } from "../text/scanner.ts";
import { overlaps, RECORD_WORDS, recordFromHex, type Words } from "../words/bits.ts";
import { NO_SCOREBOARDS, NO_YIELD, STALL_MASK } from "../words/control.ts";
import type { Field } from "../words/field.ts";
import type { Frame } from "../words/frame.ts";
import { Encoder } from "./encoder.ts";
import { bareLabelProblem } from "./errors/bare-label.ts";
import { Mismatch } from "./errors/mismatch.ts";
import type { Problem } from "./errors/problem.ts";
import { inexactProblem, registerProblem, valueProblem } from "./errors/value-problems.ts";
import { KnownLines } from "./known-lines/known-lines.ts";
import { OperandLoads } from "./operand-loads.ts";
import { Fit, setInteger } from "./values.ts";

export interface AssemblerOptions {
  /**
   * "raw" encodes whatever the bits can hold, and only warns of what a real kernel must not do.
   * It also takes lines without a control field.
   */
  readonly mode: "file" | "raw";
  readonly report: Report;
  /** Takes lines without a control field in "file" mode too, for a scheduler to complete. */
  readonly openControl?: boolean;
  /** Turns off the fast path, so that `symbols` is valid after every line. */
  readonly scanAll?: boolean;
  /** Reads `0f…` as the bits of a float of any format, and for a double as its upper half, as CuAssembler does. */
  readonly untypedFloatBits?: boolean;
  /** The value of `` `(EXPR) ``, given "EXPR", and of `32@lo(EXPR)` or `32@hi(EXPR)`, given whole. */
  readonly resolve?: (expression: string) => number | undefined;
  /** By a line's number, the registers that it spells by names. Only lines with the same text may share a list. */
  readonly namedRegisters?: (line: number) => readonly NamedRegister[] | undefined;
}

/** What an assembler needs of a `Codec`. */
interface Tables {
  readonly instructions: InstructionSet;
  readonly frame: Frame;
}

const [OPEN_SQUARE, OPEN_BRACE, CLOSE_BRACE, SEMICOLON, DOT] = Array.from("[{};.", (c) => c.charCodeAt(0));
/** The fast path is set up after this many lines. For fewer, its tables cost more than they save. */
const MANY_LINES = 256;
const RAW_WORD = /^\.inst\s+0x([0-9a-f]+)/i;

function symbolText(scanner: Scanner, index: number): string {
  const text = scanner.valueText(index);
  return text[0] === "`" ? text.slice(2, -1).trim() : text;
}

/** Encodes lines of `[control] text ;`, and reports what is wrong with them. */
export class Assembler {
  /** Whether a line so far had no control field, and was given the longest stall and no waits. */
  assumedControl = false;
  /** The mnemonic of the last line encoded, with its modifiers. Undefined for a `.inst`. */
  mnemonic: string | undefined = undefined;
  private readonly set: InstructionSet;
  private readonly frame: Frame;
  private readonly options: AssemblerOptions;
  /** With `scanAll`, it tells how the last line was encoded. */
  readonly encoder: Encoder;
  private readonly scanner = new Scanner();
  private readonly annotations = new Annotations();
  private readonly loads: OperandLoads;
  private readonly unannotated = new Uint32Array(RECORD_WORDS);
  private line = 0;
  private lineStart = 0;
  private lineEnd = 0;
  private failed = false;
  private known: KnownLines | undefined;
  /** The lines with named registers whose bits follow from their text alone. */
  private readonly namedLines = new Map<readonly NamedRegister[], { variant: Variant; bits: Int32Array }>();
  private assumed: ReadonlyMap<string, string> | undefined;
  private linesSeen = 0;
  private reported = false;
  private hasSymbol = false;

  constructor({ instructions, frame }: Tables, options: AssemblerOptions) {
    this.set = instructions;
    this.frame = frame;
    this.options = options;
    this.scanner.untypedFloatBits = options.untypedFloatBits ?? false;
    this.encoder = new Encoder(instructions);
    this.loads = new OperandLoads(instructions, this.encoder);
  }

  /** For the last line that was scanned, each symbol's text and the field that took its value. */
  symbols(): { readonly text: string; readonly field: Field }[] {
    const { scanner, encoder } = this;
    return (encoder.form?.fields ?? []).flatMap((field, index) =>
      scanner.literal[index] === Literal.symbol ? { text: symbolText(scanner, index), field } : [],
    );
  }

  /** A record that holds nothing but this control field. Undefined if the field is not a legal one. */
  controlRecord(field: string): Uint32Array | undefined {
    const { control } = this.set;
    const code = parseControl(field, 0, field.length, control);
    if (typeof code !== "number") return undefined;
    const record = new Uint32Array(RECORD_WORDS);
    control.write(record, 0, code);
    return record;
  }

  /**
   * Call this at the start of each kernel. It forgets which registers were loaded with hidden operands. `assumed` gives,
   * by an operand's name, its register on the lines that do not say.
   */
  beginKernel(assumed?: ReadonlyMap<string, string>): void {
    this.loads.forget();
    this.assumed = assumed;
  }

  /**
   * Encodes `source` from `start` to `end`, which is line number `line`, into record `index`.
   * Returns false after reporting an error.
   */
  encode(
    source: string,
    start: number,
    end: number,
    line: number,
    records: Uint32Array,
    index: number,
    address: number,
  ): boolean {
    const named = this.options.namedRegisters?.(line) ?? NO_NAMES;
    this.scanner.named = named;
    if (named.length > 0) {
      const earlier = this.namedLines.get(named);
      if (earlier) return this.repeat(earlier.variant, earlier.bits, line, records, index);
    } else if (this.known) {
      const { known } = this;
      const variant = known.recall(source, start, end, address);
      if (variant !== undefined && this.assumeAnew(known, variant.form))
        return this.repeat(variant, known.bits, line, records, index);
    }
    return this.encodeAnew(source, start, end, line, records, index, address);
  }

  /** Takes a line's bits from a cache. */
  private repeat(
    variant: Variant,
    bits: Int32Array,
    line: number,
    records: Uint32Array,
    index: number,
  ): true {
    this.mnemonic = variant.name;
    this.loads.note(variant.form, bits, line);
    for (let word = 0; word < RECORD_WORDS; word++) records[index * RECORD_WORDS + word] = bits[word];
    return true;
  }

  /** The record of a text that is one line. Undefined after reporting an error. */
  encodeLine(
    text: string,
    address = 0,
    record: Uint32Array = new Uint32Array(RECORD_WORDS),
  ): Uint32Array | undefined {
    return this.encode(text, 0, text.length, 1, record, 0, address) ? record : undefined;
  }

  private assume(name: string, field: Field, bits: Words): boolean {
    const register = this.assumed?.get(name);
    return register !== undefined && field.write(bits, 0, 0, registerIndex(field, register), 0);
  }

  /**
   * Reapplies the assumed hidden registers, since a cached line may come from a kernel that assumed others.
   */
  private assumeAnew({ bits, isAnnotated }: KnownLines, { unstated }: Form): boolean {
    for (let at = 0; at < unstated.length; at++) {
      const [name, field] = unstated[at];
      // An annotation names one operand, so with several the line has to be read again.
      if (isAnnotated) return unstated.length === 1;
      if (field.read(bits, 0, 0) !== field.constantIndex && !this.assume(name, field, bits)) return false;
    }
    return true;
  }

  private encodeAnew(
    source: string,
    start: number,
    end: number,
    line: number,
    records: Uint32Array,
    index: number,
    address: number,
  ): boolean {
    if (++this.linesSeen === MANY_LINES && !this.options.scanAll)
      this.known = new KnownLines(this.set.control, this.options.resolve);
    this.scanner.open(source, end);
    this.scanner.lineStart = start;
    this.reported = false;
    this.mnemonic = undefined;
    this.line = line;
    this.lineStart = start;
    this.lineEnd = end;
    this.failed = false;
    const first = this.scanner.skip(start);
    if (this.scanner.peek(first) === DOT) this.rawWord(first, index);
    else this.instruction(first, address);
    if (this.failed) return false;
    for (let word = 0; word < RECORD_WORDS; word++)
      records[index * RECORD_WORDS + word] = this.encoder.bits[word];
    return true;
  }

  private instruction(first: number, address: number): void {
    const { scanner, encoder } = this;
    let at = first;
    let control = -1;
    let opensPair = scanner.peek(at) === OPEN_BRACE;
    if (opensPair) at = scanner.skip(at + 1);
    if (scanner.peek(at) === OPEN_SQUARE) {
      const parsed = parseControl(scanner.source, at, this.lineEnd, this.set.control);
      if (typeof parsed === "number") {
        control = parsed;
        at = scanner.skip(at + CONTROL_LENGTH);
      } else {
        this.report("error", parsed);
        const close = scanner.source.indexOf("]", at);
        if (close < 0 || close >= this.lineEnd) return;
        at = scanner.skip(close + 1);
      }
    } else if (this.options.mode === "file" && !this.options.openControl) {
      const hint = "start the line with one, such as [B------:R-:W-:Y:S15]";
      this.error("control-missing", "the control field is missing", hint, at);
    }
    if (!opensPair && scanner.peek(at) === OPEN_BRACE) {
      opensPair = true;
      at = scanner.skip(at + 1);
    }

    const operandsEnd = scanner.scan(at);
    if (!this.resolveSymbols()) return;
    const recipe = encoder.encode(scanner, address);
    const form = encoder.form;
    if (recipe === null || form === undefined) {
      const isDefined = (name: string): boolean => this.options.resolve?.(name) !== undefined;
      const bareLabel = bareLabelProblem(this.set, scanner, [at, operandsEnd], isDefined);
      this.report("error", bareLabel ?? new Mismatch(this.set, encoder, scanner, address).problem());
      return;
    }
    this.mnemonic = recipe.variant.name;
    this.checkValues(form, recipe.variant);
    if (control < 0) control = this.assumeControl(opensPair);
    this.checkControl(control, opensPair, first);
    this.set.control.write(encoder.bits, 0, control);
    if (this.hiddenBits(operandsEnd, recipe.variant)) this.expectEnd(this.annotations.end);
    this.loads.note(form, encoder.bits, this.line);
    if (this.reported || opensPair || this.annotations.hasBits) return;
    if (scanner.named.length === 0) this.known?.remember(this.lineStart, scanner, encoder, recipe.variant);
    else if (!this.options.scanAll && !this.hasSymbol && !form.hasTarget && form.unstated.length === 0)
      this.namedLines.set(scanner.named, { variant: recipe.variant, bits: new Int32Array(encoder.bits) });
  }

  private rawWord(first: number, index: number): void {
    const match = RAW_WORD.exec(this.scanner.source.slice(first, this.lineEnd));
    const { perGranule, instructionBytes } = this.frame;
    const width = instructionBytes * 8 + (perGranule > 1 ? this.frame.slotWidth(index % perGranule) : 0);
    if (!match) this.error("syntax", "expected an instruction", "a bare word is written `.inst 0x…`", first);
    else if (BigInt(`0x${match[1]}`) >> BigInt(width) !== 0n) {
      const message = `an instruction here has only ${width} bits`;
      this.error("immediate-range", message, "shorten the number", first, first + match[0].length);
    } else {
      this.encoder.bits.set(recordFromHex(match[1].slice(-RECORD_WORDS * 8)));
      this.expectEnd(this.scanner.skip(first + match[0].length));
    }
  }

  private expectEnd(from: number): void {
    const { scanner } = this;
    let at = from;
    if (scanner.peek(at) === SEMICOLON) at = scanner.skip(at + 1);
    if (scanner.peek(at) === CLOSE_BRACE) at = scanner.skip(at + 1);
    if (at >= this.lineEnd) return;
    const hint = "write one instruction a line; comments start with //";
    this.error("syntax", "unexpected text after the instruction", hint, at, this.lineEnd);
  }

  private resolveSymbols(): boolean {
    const { scanner } = this;
    let resolved = true;
    this.hasSymbol = false;
    for (let index = 0; index < scanner.count; index++) {
      if (scanner.literal[index] !== Literal.symbol) continue;
      this.hasSymbol = true;
      const expression = symbolText(scanner, index);
      const value = this.options.resolve?.(expression);
      if (value !== undefined) setInteger(scanner, index, BigInt(value));
      else {
        const hint = "define it as a label, or check its spelling";
        this.report(
          "error",
          valueProblem(scanner, index, "unknown-label", `${expression} is not defined`, hint),
        );
        resolved = false;
      }
    }
    return resolved;
  }

  private checkValues(form: Form, variant: Variant): void {
    const { scanner, encoder } = this;
    for (let index = 0; index < scanner.count; index++) {
      const problem = registerProblem(scanner, index, form.fields[index], variant);
      if (problem) this.report(this.options.mode === "raw" ? "warning" : "error", problem);
      const fit = encoder.fits[index];
      if (fit === Fit.exact || (fit === Fit.wrapped && !variant.hasWideOperand)) continue;
      this.report("warning", inexactProblem(scanner, index, form.fields[index], fit, encoder.bits));
    }
  }

  /** The control code for a line without one: the longest stall that is legal there, and no scoreboard. */
  private assumeControl(opensPair: boolean): number {
    const { control } = this.set;
    this.assumedControl = true;
    if (opensPair) return NO_SCOREBOARDS | NO_YIELD;
    if (!control.layout.yieldHidesReuse || !control.hasReuse(this.encoder.bits, 0))
      return NO_SCOREBOARDS | STALL_MASK;
    let stall = STALL_MASK;
    while (control.layout.stallsNeedingYield.includes(stall)) stall--;
    return NO_SCOREBOARDS | NO_YIELD | stall;
  }

  private checkControl(code: number, opensPair: boolean, at: number): void {
    const { control } = this.set;
    if (opensPair && !control.isDualIssue(code)) {
      const hint = control.layout.dualIssue
        ? "give the first of a pair -:S00, or remove the braces"
        : "remove the braces";
      this.error("control-dual-issue", "the brace says dual issue, but the control code does not", hint, at);
    }
    const drains = (code & (NO_YIELD | STALL_MASK)) === 0;
    if (drains && control.layout.yieldHidesReuse && control.hasReuse(this.encoder.bits, 0)) {
      const hint = "remove .reuse, or stall for at least one cycle";
      this.error("control-reuse", ".reuse is illegal with Y:S00", hint, at, at + CONTROL_LENGTH);
    }
  }

  /** Applies the `&` annotations at `from`, and warns of hidden bits that none gives. False if one is malformed. */
  private hiddenBits(from: number, variant: Variant): boolean {
    const { annotations, encoder, unannotated } = this;
    const { form } = variant;
    for (let word = 0; word < RECORD_WORDS; word++) unannotated[word] = encoder.bits[word];
    const problem = annotations.read(this.scanner, from, form, encoder.bits, this.frame.recordBits);
    if (problem) {
      this.report("error", problem);
      return false;
    }
    for (let at = 0; at < form.unstated.length; at++) {
      const [name, field] = form.unstated[at];
      const isGiven = annotations.named.includes(name) || overlaps(annotations.bitsMask, field.mask);
      const followsFromText = field.read(unannotated, 0, 0) === field.constantIndex;
      if (!isGiven && !followsFromText && !this.assume(name, field, encoder.bits))
        this.guessOperand(name, field);
    }
    const mayDiffer =
      annotations.hasBits ||
      (annotations.named.length > 0 && this.set.fullVariantOf(encoder.bits, 0) !== variant);
    if (mayDiffer && !readsAlike(this.set, variant, unannotated, encoder.bits)) this.reportChange(variant);
    const open = form.varies?.map((bits, word) => bits & ~annotations.bitsMask[word]);
    if (open?.some((bits) => bits !== 0)) {
      const used = runsText(differingRuns(encoder.bits, encoder.bits, open)).trim();
      const message = `the compiler sets bits here that NVIDIA's text hides; using ${used}`;
      const hint = `add \`${used}\`, or the right values, before the semicolon`;
      this.atName("warning", "hidden-bits", message, hint);
    }
    return true;
  }

  /** For annotations that make another instruction of `variant`. */
  private reportChange(variant: Variant): void {
    const {
      set,
      annotations: { start, end },
      encoder: { bits },
    } = this;
    const actual = differsByOnceHiddenBit(set, variant, this.unannotated, bits) && set.fullVariantOf(bits, 0);
    if (actual) {
      const message = `with these bits the instruction is \`${instructionText(actual, bits, 0, 0)}\`, which an earlier table misread`;
      this.report("warning", {
        code: "annotation",
        message,
        hint: "write that, or run `dis` again",
        start,
        end,
      });
    } else {
      const hint = "remove the annotation, or undo the edit that it contradicts";
      this.error("annotation", "these bits would change the instruction", hint, start, end);
    }
  }

  private guessOperand(name: string, field: Field): void {
    const { register, line } = this.loads.guess(name, field);
    const usable =
      field.write(this.encoder.bits, 0, 0, register, 0) &&
      (line !== undefined || this.options.mode === "raw");
    const text = registerText(field, register);
    const guess = `; using ${text}${line === undefined ? "" : `, which line ${line} loads`}`;
    const message = `the "${name}" register, which NVIDIA's text hides, is not given${usable ? guess : ""}`;
    const hint = `add \`&${name}=${text}\` before the semicolon, naming the register that holds it`;
    this.atName(usable ? "warning" : "error", "hidden-operand", message, hint);
  }

  private atName(severity: Diagnostic["severity"], code: string, message: string, hint: string): void {
    this.report(severity, { code, message, hint, start: this.scanner.nameStart, end: this.scanner.nameEnd });
  }

  private error(code: string, message: string, hint: string, start: number, end = start + 1): void {
    this.report("error", { code, message, hint, start, end });
  }

  private report(severity: Diagnostic["severity"], { code, message, hint, start, end }: Problem): void {
    const { source } = this.scanner;
    const lineStart = this.lineStart === 0 ? 0 : source.lastIndexOf("\n", this.lineStart - 1) + 1;
    const at = {
      line: this.line,
      column: start - lineStart + 1,
      length: end - start,
      source: source.slice(lineStart, this.lineEnd),
    };
    this.failed ||= severity === "error";
    this.reported = true;
    this.options.report({ severity, code, message, hint, at });
  }
}
