import { Assembler, type Codec, RECORD_WORDS } from "@warpsmith/codec";
import { InputError } from "@warpsmith/core";
import { checksum } from "../facts/checksum.ts";
import { Code, conventionalRecord, paddedCount } from "../facts/code.ts";
import { instructionPlace } from "../syntax/blocks.ts";
import { Line } from "../syntax/line.ts";
import { spell } from "../syntax/names.ts";
import type { Problems } from "../syntax/problems.ts";
import { Budget } from "./budget.ts";
import { checkGuards } from "./guards.ts";
import type { Kernel } from "./kernel.ts";
import { settleResources } from "./resources.ts";
import { evaluate, type Scope, valuesOf } from "./scope.ts";

/** In the text that `dis` checks itself with, an instruction that has no label in it. */
export const ORIGINAL_INSTRUCTION = "[;";

export interface EncodedKernel {
  readonly bytes: Uint8Array;
  /** Also true of a kernel that `dis` never saw. */
  readonly changed: boolean;
  readonly offsets: ReadonlyMap<string, readonly number[]>;
  registers: number;
  barriers: number;
}

/** Turns kernels' instruction lines into code, and works out what follows from it. */
export class KernelEncoder {
  readonly #text: string;
  readonly #codec: Codec;
  readonly #problems: Problems;
  readonly #assembler: Assembler;
  readonly #budget = new Budget();
  #kernel!: Kernel;
  #index = 0;
  #padding: Uint32Array | undefined;

  constructor(text: string, codec: Codec, problems: Problems) {
    this.#text = text;
    this.#codec = codec;
    this.#problems = problems;
    this.#assembler = new Assembler(codec, {
      mode: "file",
      report: problems.report,
      resolve: (expression) => this.#resolve(expression),
    });
  }

  readonly #scope: Scope = (term) => {
    const { frame } = this.#codec;
    if (term.value === ".here") return [frame.entryAddressOf(this.#index)];
    return term.value === ".next"
      ? [frame.addressOf(this.#index) + frame.instructionBytes]
      : this.#kernel.scope(term);
  };

  #resolve(expression: string): number | undefined {
    const label = this.#kernel.labels.get(expression);
    if (label !== undefined) return this.#codec.frame.entryAddressOf(label);
    const line = new Line(this.#kernel.block.instructions[this.#index * 3 + 2], expression, "`(…)", 0, 0, 0);
    line.kernels = this.#kernel.head.kernels;
    try {
      const [argument] = line.read("", 1).values;
      if (!valuesOf(argument, this.#scope)) return undefined;
      return Number(evaluate(argument, this.#scope));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The encoder knows the column, and reports anything else as an unknown label.
      if (error.diagnostics[0].code !== "ambiguous-mark") return undefined;
      this.#problems.add(error);
      return 0;
    }
  }

  #conventional(line: string, index: number): Uint32Array {
    const record = conventionalRecord(this.#codec, line, index);
    if (record) return record;
    const message = `the tables for ${this.#codec.target.name} cannot encode ${line}`;
    throw this.#kernel.head.error("table-incomplete", message, "reinstall the plugin");
  }

  /** Hand-written code gets the branch to itself that ptxas ends every function with. */
  #needsEnding({ origin, count, block }: Kernel): boolean {
    if (origin || count === 0) return false;
    const [start, end] = block.instructions.slice(-3);
    const operand = /`\((.*)\)/.exec(this.#text.slice(start, end))?.[1].trim() ?? "";
    return operand !== ".here" && this.#kernel.labels.get(operand) !== count - 1;
  }

  encode(kernel: Kernel, original?: Uint32Array): EncodedKernel {
    const { frame, target } = this.#codec;
    this.#kernel = kernel;
    if (kernel.count === 0 && !kernel.origin) {
      throw kernel.head.error(
        "empty-kernel",
        `${spell(kernel.key)} has no instructions`,
        "write at least an instruction that exits",
      );
    }
    const written = kernel.count + (this.#needsEnding(kernel) ? 1 : 0);
    const total = paddedCount(this.#codec, written, kernel.padding);
    kernel.size = this.#budget.spend(kernel.head, frame.sizeOf(total));
    const records = new Uint32Array(total * RECORD_WORDS);
    if (original) records.set(original.subarray(0, records.length));

    const code = new Code(this.#codec, records);
    this.#encodeLines(code, original !== undefined);
    if (written > kernel.count)
      records.set(this.#conventional(target.conventions.ending, kernel.count), kernel.count * RECORD_WORDS);
    for (let index = written; index < total; index++) {
      this.#padding ??= this.#conventional(target.conventions.padding, 0);
      records.set(this.#padding, index * RECORD_WORDS);
    }

    const bytes = frame.pack(records);
    const changed = checksum(bytes) !== kernel.origin?.code;
    const { registers, barriers } = settleResources(kernel, code, changed, this.#problems);
    checkGuards(kernel, code, changed, this.#problems);
    if (changed) this.#warnOfBareWords(code);
    return { bytes, changed, offsets: code.derivedOffsets(), registers, barriers };
  }

  #encodeLines(code: Code, hasOriginal: boolean): void {
    const { count, block } = this.#kernel;
    const { instructions } = block;
    const assembler = this.#assembler;
    assembler.beginKernel();
    for (let index = 0; index < count; index++) {
      const start = instructions[index * 3];
      const end = instructions[index * 3 + 1];
      if (hasOriginal && end - start === ORIGINAL_INSTRUCTION.length) continue;
      this.#index = index;
      const line = instructions[index * 3 + 2];
      const encoded = assembler.encode(
        this.#text,
        start,
        end,
        line,
        code.records,
        index,
        code.addressOf(index),
      );
      if (encoded && assembler.mnemonic !== undefined) code.noteMnemonic(index, assembler.mnemonic);
    }
  }

  #warnOfBareWords(code: Code): void {
    const { block, count, origin } = this.#kernel;
    for (let index = 0; index < count; index++) {
      const start = block.instructions[index * 3];
      if (this.#text[start] !== ".") continue;
      const known = code.mnemonic(index) !== undefined;
      if (known && !(origin && this.#codec.hasTarget(code.records, index))) continue;
      this.#problems.warn(
        instructionPlace(this.#text, block, index),
        "bare-word",
        "this word is kept as it is in edited code: an address in it does not follow the edit, and its registers may not be counted",
        "check it with nvdisasm, and set .registers if it needs more",
      );
      return;
    }
  }
}
