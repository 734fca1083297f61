import type { KernelCode } from "./kernel-code.ts";
import { type Part, partIndex, startsOf } from "./parts.ts";
import type { Reading } from "./reading.ts";

/** Parts that are assembled together: a whole document, or one kernel with the declarations that it needs. */
export class Unit {
  readonly parts: readonly Part[];
  /** The kernel that it is read for. Undefined for a whole document. */
  readonly subject: Part | undefined;
  /** Set once `read` is over. */
  reading: Reading | undefined;
  readonly #starts: readonly number[];
  readonly #reader: (unit: Unit) => Promise<Reading>;
  #pending: Promise<Reading> | undefined;

  constructor(parts: readonly Part[], subject: Part | undefined, reader: (unit: Unit) => Promise<Reading>) {
    this.parts = parts;
    this.subject = subject;
    this.#starts = startsOf(parts);
    this.#reader = reader;
  }

  get text(): string {
    return this.parts.map(({ lines }) => lines.join("\n")).join("\n");
  }

  read(): Promise<Reading> {
    this.#pending ??= this.#reader(this).then((reading) => {
      this.reading = reading;
      return reading;
    });
    return this.#pending;
  }

  get kernels(): readonly KernelCode[] {
    return this.reading?.kernels ?? [];
  }

  /** Where a line of the unit, which counts from 1, lies in its part. */
  locate(line: number): { part: Part; offset: number } {
    const at = partIndex(this.#starts, line - 1);
    const part = this.parts[at];
    return { part, offset: Math.min(line - 1 - this.#starts[at], part.lines.length - 1) };
  }

  /** The inverse of `locate`: the unit's line, from 1, for an offset in a part. */
  lineOf(part: Part, offset: number): number {
    return this.#starts[this.parts.indexOf(part)] + offset + 1;
  }
}
