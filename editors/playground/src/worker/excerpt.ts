// The lines that the page's editor holds: all of a short text, or one kernel of a long one. Lines count in the whole text.
import { type Arrow, arrowsOf } from "@warpsmith/analysis/report";
import { InputError } from "@warpsmith/core";
import {
  type Fix,
  type KernelCode,
  type KernelOutline,
  type Problem,
  problemsOf,
  type Unit,
} from "@warpsmith/editor";
import { Range } from "vscode-languageserver-types";
import type { EditedSource } from "./edited-source.ts";

const MOST_LINES_SHOWN_WHOLE = 3000;
/** The page would stand still while its editor took in more. */
export const MOST_LINES = 100_000;
const MOST_ARROWS = 50_000;
/** By a problem's code, where the command's hint does not hold in a browser. */
const HINTS: Readonly<Record<string, string>> = {
  "include-missing": "drop or choose it together with this file",
};

export interface ShownProblem extends Omit<Problem, "fixes"> {
  readonly fixes: readonly Fix[];
}

/** What is drawn beside the lines. Rows count from the excerpt's first. */
export interface Margin {
  /** -1 for a row with no instruction. */
  readonly offsets: Int32Array;
  readonly live: Uint16Array;
  readonly arrows: readonly Arrow[];
}

export class Excerpt {
  readonly source: EditedSource;
  readonly first: number;
  /** The chosen kernel's place among the source's. */
  readonly #position: number;
  #count: number;
  #wasLastToChange = false;

  constructor(source: EditedSource, position: number, { name, start, end }: KernelOutline) {
    const { lineCount } = source.document;
    this.source = source;
    this.#position = position;
    [this.first, this.#count] = lineCount <= MOST_LINES_SHOWN_WHOLE ? [0, lineCount] : [start, end - start];
    if (this.#count <= MOST_LINES) return;
    throw new InputError({
      code: "limit",
      message: `${name} has ${this.#count.toLocaleString("en")} lines; the playground shows at most ${MOST_LINES.toLocaleString("en")}`,
      hint: "use `warpsmith dis` and an editor with `warpsmith lsp`",
    });
  }

  get text(): string {
    return Array.from({ length: this.#count }, (_, row) => this.source.document.line(this.first + row)).join(
      "\n",
    );
  }

  has(line: number): boolean {
    return line >= this.first && line < this.first + this.#count;
  }

  /** The promise is for storing it. */
  setText(text: string): Promise<void> {
    const { document } = this.source;
    const [last, before] = [this.first + this.#count - 1, document.lineCount];
    const range = Range.create(this.first, 0, last, document.line(last).length);
    const stored = this.source.change({ range, text }, this.#wasLastToChange);
    this.#count += document.lineCount - before;
    this.#wasLastToChange = true;
    return stored;
  }

  /** For a change to a single line outside the excerpt. */
  changeElsewhere(range: Range, text: string): Promise<void> {
    this.#wasLastToChange = false;
    return this.source.change({ range, text });
  }

  async #units(): Promise<Unit[]> {
    const { document } = this.source;
    const lines = Array.from({ length: this.#count }, (_, row) => this.first + row);
    const units = [...new Set(lines.flatMap((line) => document.unitAt(line) ?? []))];
    for (const unit of units) await unit.read();
    return units;
  }

  /** Undefined while the text is too broken to have it. */
  async kernel(): Promise<{ unit: Unit; kernel: KernelCode } | undefined> {
    const [unit] = await this.#units();
    const kernel = unit?.kernels[unit.subject ? 0 : Math.min(this.#position, unit.kernels.length - 1)];
    return kernel && { unit, kernel };
  }

  async problems(): Promise<ShownProblem[]> {
    return problemsOf(this.source.document, await this.#units())
      .filter(({ range }) => this.has(range.start.line))
      .map(({ fixes, ...problem }) => ({
        ...problem,
        hint: HINTS[problem.code] ?? problem.hint,
        fixes: fixes(),
      }));
  }

  /** Of an instruction, if that is in the excerpt. */
  rowOf(unit: Unit, kernel: KernelCode, index: number): number | undefined {
    const { document } = this.source;
    const location = document.locationOf(unit, kernel.placeOf(index));
    const line = location?.uri === document.uri ? location.range.start.line : -1;
    return this.has(line) ? line - this.first : undefined;
  }

  async margin(): Promise<Margin> {
    const [offsets, live] = [new Int32Array(this.#count).fill(-1), new Uint16Array(this.#count)];
    const arrows: Arrow[][] = [];
    for (const unit of await this.#units()) {
      for (const kernel of unit.kernels) {
        const { program } = kernel;
        if (this.rowOf(unit, kernel, 0) === undefined && this.source.document.format === "listing") continue;
        const rows = program.facts.map((_, index) => this.rowOf(unit, kernel, index));
        rows.forEach((row, index) => {
          if (row === undefined) return;
          if (offsets[row] < 0) offsets[row] = program.offsetOf(index);
          live[row] = Math.max(live[row], kernel.pressure[index]);
        });
        arrows.push(arrowsOf(program, kernel.links, (index) => rows[index]));
      }
    }
    return { offsets, live, arrows: arrows.flat().slice(0, MOST_ARROWS) };
  }
}
