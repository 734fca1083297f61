/*
 * `.wsass` as an editor needs it: read, and scheduled if need be, but not yet linked. A kernel can so be looked at
 * apart from the file whose symbols it names, and while one of its lines is still wrong.
 */
import type { Codec } from "@warpsmith/codec";
import type { Report, TextPlace } from "@warpsmith/core";
import { emitModule, type Kernel, type Machine, type Module, Problems } from "@warpsmith/program";
import { type Listing, statementOf } from "./authoring/listing.ts";
import { type AuthoringOptions, flush, lower } from "./authoring/lower.ts";
import { placeIn, type Written } from "./authoring/source.ts";
import { AUTHORING_DIRECTIVES } from "./authoring/vocabulary.ts";
import { readModule } from "./wsass/parse.ts";
import { KERNEL_DIRECTIVES } from "./wsass/parse-kernel.ts";

export { isRegisterName, REGISTER_DIRECTIVES } from "./authoring/vocabulary.ts";

/** The directives that a person writes in and around a kernel. */
export const DIRECTIVES: readonly string[] = [
  ...".wsass .target .toolkit .kernel .function .section .inst".split(" "),
  ...KERNEL_DIRECTIVES,
  ...AUTHORING_DIRECTIVES,
];

export interface Draft {
  /** After an error it is incomplete, and a bad line's instruction is zero. */
  readonly module: Module;
  /**
   * By index, the author's line of each of a kernel's instructions. Undefined for padding. An editor keeps this for every
   * kernel, so it does not hold on to the draft.
   */
  placesOf(kernel: Kernel): (index: number) => TextPlace | undefined;
  /** The cubin, or undefined after reporting why there is none. */
  link(report: Report): Uint8Array | undefined;
}

function originOf(kernel: Kernel, index: number): TextPlace | undefined {
  const origin = kernel.packed().originOf(index);
  return origin && "line" in origin ? origin : undefined;
}

function placesOf(kernel: Kernel): ReturnType<Draft["placesOf"]> {
  return (index) => originOf(kernel, index);
}

/** Places as plain numbers. As objects, those of a hundred kernels would make every garbage collection long. */
class Places {
  /** The line, column and length of each. A line of 0 stands for no place. */
  readonly #numbers: Int32Array;
  readonly #files = new Map<number, string>();

  constructor(count: number) {
    this.#numbers = new Int32Array(3 * count);
  }

  set(index: number, { file, line, column, length = 1 }: TextPlace): void {
    this.#numbers[3 * index] = line;
    this.#numbers[3 * index + 1] = column;
    this.#numbers[3 * index + 2] = length;
    if (file) this.#files.set(index, file);
  }

  readonly at = (index: number): TextPlace | undefined => {
    if (!this.#numbers[3 * index]) return undefined;
    const [line, column, length] = this.#numbers.subarray(3 * index);
    const file = this.#files.get(index);
    return { line, column, length, ...(file && { file }) };
  };
}

function authoredPlaces(kernel: Kernel, { items }: Listing): Places {
  const { count } = kernel.packed().layout;
  const places = new Places(count);
  // All that a macro's line expands to have its place, which is slow to find.
  const byLine = new Map<Written, TextPlace>();
  for (let index = 0; index < count; index++) {
    const origin = originOf(kernel, index);
    if (!origin) continue;
    const statement = statementOf(items[origin.line - 1]);
    const place = byLine.get(statement.written) ?? placeIn(statement);
    if (statement.text !== statement.written.source) byLine.set(statement.written, place);
    places.set(index, place);
  }
  return places;
}

function reporting<T>(report: Report, work: (problems: Problems) => T, inOrder = false): T | undefined {
  const problems = new Problems();
  const result = problems.run(() => work(problems));
  if (inOrder) flush(problems, report);
  else problems.flush(report);
  return result;
}

/** For plain text. */
export function readDraft(text: string, codec: Codec, report: Report): Draft | undefined {
  const module = reporting(report, (problems) => readModule(text, codec, problems));
  return (
    module && {
      module,
      placesOf,
      link: (reportLink) => reporting(reportLink, (problems) => emitModule(module, problems))?.bytes,
    }
  );
}

/** For text that `needsAuthoring`. After an error there is no draft, since names have no registers yet. */
export function readAuthoredDraft(
  text: string,
  machine: Machine,
  options: AuthoringOptions,
): Draft | undefined {
  const lowerCleanly = (problems: Problems) => {
    const result = lower(text, machine, options, problems);
    return problems.failed ? undefined : result;
  };
  const lowered = reporting(options.report, lowerCleanly, true);
  if (!lowered) return undefined;
  const { module, listing } = lowered;
  return {
    module,
    placesOf: (kernel) => authoredPlaces(kernel, listing).at,
    link: (report) =>
      reporting(report, (problems) => listing.run(problems, (own) => emitModule(module, own)), true)?.bytes,
  };
}
