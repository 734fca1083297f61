/*
 * A text that is being edited, and what is known of it.
 *
 * A small document is read whole after each edit. In a large one each kernel is a unit, which is read without the
 * others' code and kept until it changes, so a keystroke costs one kernel's work. What only linking shows,
 * such as a relocation whose symbol is gone, is then found on opening, on saving, and after an edit outside the kernels.
 */
import { isWsass } from "@warpsmith/asm";
import { listingFormat } from "@warpsmith/codec";
import type { TextPlace } from "@warpsmith/core";
import type { Location, Range } from "vscode-languageserver-types";
import { definitionsOf } from "./definitions.ts";
import type { KernelCode } from "./kernel-code.ts";
import {
  type Format,
  linesOf,
  type Part,
  partIndex,
  reusing,
  splitLines,
  splitParts,
  startsOf,
  withEdit,
} from "./parts.ts";
import { emptyReading, link, type Reading, read } from "./reading.ts";
import { isBlocked, isSeparable, partsAround } from "./separation.ts";
import { Unit } from "./unit.ts";
import type { Workspace } from "./workspace.ts";

/** Without a range, the whole text. */
export interface TextChange {
  readonly range?: Range;
  readonly text: string;
}

export interface KernelOutline {
  readonly name: string;
  /** Lines of the document, from 0. `end` is one past the last. */
  readonly start: number;
  readonly end: number;
}

/** The instructions that a line stands for. */
export interface LineCode {
  readonly unit: Unit;
  readonly kernel: KernelCode;
  readonly indices: readonly number[];
}

const MOST_LINES_READ_WHOLE = 6000;
const HEAD_CHARACTERS = 1 << 16;
export const INCLUDE: RegExp = /^\s*\.include\b/i;

/** The text's format. A file's extension is enough, since its first lines may be half written. */
export function formatOf(uri: string, text: string): Format | undefined {
  const head = text.slice(0, HEAD_CHARACTERS);
  if (uri.endsWith(".wsass") || isWsass(head)) return "wsass";
  if (uri.endsWith(".cuasm") || /^\s*\.__elf_/m.test(head)) return "cuasm";
  return listingFormat(head) ? "listing" : undefined;
}

export class Document {
  readonly uri: string;
  readonly workspace: Workspace;
  format!: Format;
  #parts: readonly Part[] = [];
  #starts: readonly number[] = [];
  #startOf = new Map<Part, number>();
  /** By kernel. A document that is read whole has one unit, under its first part. */
  #units = new Map<Part, Unit>();
  #linked: Unit | undefined;
  /** The unit that a step is linking. It may be outdated by now. */
  #linking: Unit | undefined;
  #editedLine: number | undefined;
  readonly #mostLinesReadWhole: number;
  /** Whether it has had more instructions than that, as a short text with macros may. */
  #expandsToMany = false;

  constructor(
    uri: string,
    text: string,
    workspace: Workspace,
    mostLinesReadWhole: number = MOST_LINES_READ_WHOLE,
  ) {
    this.uri = uri;
    this.workspace = workspace;
    this.#mostLinesReadWhole = mostLinesReadWhole;
    this.edit({ text });
  }

  edit({ range, text }: TextChange): void {
    const old = this.#parts;
    if (range) this.#parts = withEdit(old, this.format, range, text);
    // A paste into an empty file decides its format.
    if (!range || this.lineCount === 1) {
      const whole = range ? this.text : text;
      this.format = formatOf(this.uri, whole) ?? "wsass";
      this.#parts = reusing(old, splitParts(splitLines(whole), this.format));
    }
    this.#starts = startsOf(this.#parts);
    const changed = this.#parts.findIndex((part) => !this.#startOf.has(part));
    this.#editedLine = old.length > 0 ? (range?.start.line ?? this.#starts[changed]) : undefined;
    this.#startOf = new Map(this.#parts.map((part, at) => [part, this.#starts[at]]));
    // A kernel's unit depends on the parts outside kernels and on the other kernels' names. If one changes, all are
    // stale.
    const differs = (part: Part, at: number): boolean =>
      (part.kernel ?? part) !== (old[at].kernel ?? old[at]);
    if (old.length !== this.#parts.length || this.#parts.some(differs)) {
      this.#linked = undefined;
      this.#units.clear();
    }
    const redefines = (part: Part, at: number): boolean =>
      part !== old[at] && at < old.length && !definitionsOf(part).equals(definitionsOf(old[at]));
    const redefined = this.format === "wsass" && this.#linked ? this.#parts.findIndex(redefines) : -1;
    if (redefined >= 0) for (const later of this.#parts.slice(redefined)) this.#units.delete(later);
    this.#plan();
  }

  /** Drops what an edit or an included file may have outdated. Call it when the document or an included file is saved. */
  refresh(): void {
    this.#editedLine = undefined;
    const includes = this.#parts[0].lines.some((line) => INCLUDE.test(line));
    if (includes || this.#linked?.parts !== this.#parts) this.#linked = undefined;
    if (includes) this.#units.clear();
    this.#plan();
  }

  /** Whether its kernels are to be read one at a time. */
  get #isSplit(): boolean {
    const isLarge = this.lineCount > this.#mostLinesReadWhole || this.#expandsToMany;
    const kernels = this.#parts.filter(({ kernel }) => kernel !== undefined);
    return (
      isLarge && kernels.length > 1 && isSeparable(this.format, this.#parts, this.uri, this.workspace.host)
    );
  }

  #plan(): void {
    const parts = this.#parts;
    if (!this.#isSplit) {
      this.#units = new Map([[parts[0], this.#unit(parts)]]);
      this.#linked = undefined;
      return;
    }
    const kernels = parts.filter(({ kernel }) => kernel !== undefined);
    const unitOf = (kernel: Part): Unit => {
      const known = this.#units.get(kernel);
      if (known?.subject) return known;
      if (isBlocked(kernel, this.format, parts))
        return new Unit([kernel], kernel, async () => emptyReading());
      return this.#unit(partsAround(kernel, this.format, parts), kernel);
    };
    this.#units = new Map(kernels.map((kernel) => [kernel, unitOf(kernel)]));
    this.#linked ??= this.#linkedUnit();
  }

  #unit(parts: readonly Part[], subject?: Part): Unit {
    const { format, uri, workspace } = this;
    return new Unit(parts, subject, ({ text }) => read(format, { uri, text, workspace, linkOnly: false }));
  }

  #linkedUnit(): Unit {
    const { format, uri, workspace } = this;
    return new Unit(this.#parts, undefined, async ({ parts }) => {
      const request = { format, uri, parts: parts.map(({ lines }) => lines) };
      return { ...(await (workspace.host.link?.(request) ?? link(request, workspace))), kernels: [] };
    });
  }

  get lineCount(): number {
    return this.#starts[this.#starts.length - 1];
  }

  get parts(): readonly Part[] {
    return this.#parts;
  }

  get text(): string {
    return linesOf(this.#parts).join("\n");
  }

  /** The part that has the line, and the line's offset there. */
  locate(line: number): { part: Part; offset: number } {
    const at = partIndex(this.#starts, line);
    return { part: this.#parts[at], offset: line - this.#starts[at] };
  }

  line(line: number): string {
    const { part, offset } = this.locate(line);
    return part.lines[offset] ?? "";
  }

  /** Undefined for a part that an edit has replaced. */
  startOf(part: Part): number | undefined {
    return this.#startOf.get(part);
  }

  /** All units. One for the whole text comes first. */
  get units(): Unit[] {
    return [...(this.#linked ? [this.#linked] : []), ...this.#units.values()];
  }

  /** Undefined outside the kernels of a large document. */
  unitAt(line: number): Unit | undefined {
    return this.#units.get(this.#linked ? this.locate(line).part : this.#parts[0]);
  }

  /** Reads and checks one more unit, the edited one first. False if none was left. */
  async step(): Promise<boolean> {
    const line = this.#editedLine;
    // Each kernel is read with the first part, but only linking reads the other parts outside kernels.
    const isInFirst = line !== undefined && this.locate(line).part === this.#parts[0];
    const edited =
      line === undefined ? undefined : (this.unitAt(line) ?? (isInFirst ? undefined : this.#linked));
    // Linking takes longest, so it comes last.
    const unit = [edited, ...this.#units.values(), this.#linked].find((one) => one && !one.reading);
    if (!unit) return false;
    if (unit === this.#linked) return this.#link(unit).then(() => true);
    const reading = await unit.read();
    if (!this.#linked && unit.parts === this.#parts) this.#splitIfLarge(reading);
    for (const kernel of this.units.includes(unit) ? reading.kernels : []) kernel.findings();
    return true;
  }

  /** If an outdated link is still running, this only waits for that one, so that several saves lead to one more link. */
  async #link(unit: Unit): Promise<void> {
    this.#linking ??= unit;
    try {
      await this.#linking.read();
    } finally {
      this.#linking = undefined;
    }
  }

  /** Given what the whole text came to. That also serves as the result of linking. */
  #splitIfLarge(whole: Reading): void {
    const count = whole.kernels.reduce((sum, { program }) => sum + program.count, 0);
    if (count <= this.#mostLinesReadWhole) return;
    this.#expandsToMany = true;
    if (!this.#isSplit) return;
    const linked = { ...whole, kernels: [] };
    this.#linked = new Unit(this.#parts, undefined, async () => linked);
    this.#plan();
  }

  async analyse(): Promise<void> {
    while (await this.step());
  }

  /** Assembles the text as it is now. Undefined if it has an error, which is then among its problems. */
  async assemble(): Promise<Uint8Array | undefined> {
    const isStale = this.#linked?.parts !== this.#parts;
    if (this.#linked && isStale) this.#linked = this.#linkedUnit();
    return (await this.units[0].read()).bytes;
  }

  /** Turns a unit's line, from 1, into the document's, from 0. Undefined if its part has been edited since. */
  lineOf(unit: Unit, line: number): number | undefined {
    const { part, offset } = unit.locate(line);
    if (part.excerptOf !== undefined) {
      const whole = this.#parts[part.excerptOf];
      const within = whole && definitionsOf(whole).offsets[offset];
      return within === undefined ? undefined : this.#starts[part.excerptOf] + within;
    }
    const start = this.startOf(part);
    return start === undefined ? undefined : start + offset;
  }

  locationOf(unit: Unit, place: TextPlace | undefined): Location | undefined {
    const line = place && (place.file ? place.line - 1 : this.lineOf(unit, place.line));
    if (!place || line === undefined) return undefined;
    const { file: uri = this.uri, column, length = 1 } = place;
    return { uri, range: rangeIn(line, column - 1, column - 1 + length) };
  }

  /** Undefined for a line that is no instruction, or that has an error. */
  async codeAt(line: number): Promise<LineCode | undefined> {
    const [unit, { part, offset }] = [this.unitAt(line), this.locate(line)];
    if (!unit) return undefined;
    const { kernels, diagnostics } = await unit.read();
    const own = unit.lineOf(part, offset);
    if (
      diagnostics.some(
        ({ severity, at }) => severity === "error" && at && "line" in at && !at.file && at.line === own,
      )
    )
      return undefined;
    for (const kernel of kernels) {
      const indices = kernel.byLine.get(own);
      if (indices) return { unit, kernel, indices };
    }
    return undefined;
  }

  /** The kernels, in order. One that a macro or an included file starts spans the whole document. */
  async outline(): Promise<KernelOutline[]> {
    const written = this.#parts.flatMap(({ kernel: name }, at) =>
      name === undefined ? [] : { name, start: this.#starts[at], end: this.#starts[at + 1] },
    );
    if (written.length > 0) return written;
    const { kernels } = await this.units[0].read();
    return kernels.map(({ name, program, placeOf }) => {
      if (this.format !== "listing") return { name, start: 0, end: this.lineCount };
      return { name, start: (placeOf(0)?.line ?? 1) - 1, end: placeOf(program.count - 1)?.line ?? 1 };
    });
  }
}

export function rangeIn(line: number, start: number, end: number): Range {
  return { start: { line, character: start }, end: { line, character: end } };
}
