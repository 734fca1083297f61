import { InputError } from "@warpsmith/core";
import { ByteWriter, hasFileBytes, writeAttribute } from "@warpsmith/cubin/format";
import { writeAdvance, writeRow } from "../facts/line-program.ts";
import { readHex } from "../syntax/hex.ts";
import { type Argument, LABEL, type Line } from "../syntax/line.ts";
import { isRemoved, nameOf, spell } from "../syntax/names.ts";
import { type Problems, suggest } from "../syntax/problems.ts";
import { MARK_PREFIX } from "../syntax/vocabulary.ts";
import type { AttributeWriter } from "./attributes.ts";
import type { Budget } from "./budget.ts";
import type { Kernel } from "./kernel.ts";
import { evaluate, fitted, type Scope, valuesOf } from "./scope.ts";
import type { OutputSection } from "./sections.ts";

const ADVANCE_LOC4 = 4;
/** The code alignment of ptxas's frame descriptions. */
export const FRAME_STEP_BYTES = 4;

export interface ContentsContext {
  readonly kernels: ReadonlyMap<string, Kernel>;
  readonly problems: Problems;
  readonly budget: Budget;
  /** Directives that need the file's tables: `.pair`, `.entry` and `.relocation`. */
  readonly linked: Readonly<Record<string, (line: Line, contents: Contents) => void>>;
}

/** Writes one section's bytes from its lines. */
export class Contents {
  readonly section: OutputSection;
  readonly writer = new ByteWriter();
  /** Where each `.symbol` stands. */
  readonly positions = new Map<Line, number>();
  /** The labels of pieces that were left out. */
  readonly dropped = new Set<string>();
  /** Whether any line gave contents. */
  written = false;
  readonly #labels = new Map<string, number>();
  readonly #context: ContentsContext;
  readonly #deferred: (() => void)[] = [];
  #kernel: Kernel | undefined;
  /** The code address that debug data has reached. */
  #address = 0;
  /** The size of a section that has no bytes in the file. */
  #reserved = 0;

  constructor(section: OutputSection, context: ContentsContext) {
    this.section = section;
    this.#context = context;
    this.#kernel = section.kernel;
  }

  scopeIn(kernel = this.section.kernel): Scope {
    return (term) => {
      if (term.scope !== undefined) return this.#context.kernels.get(term.scope)?.scope(term);
      const own = this.#labels.get(String(term.value));
      return own === undefined ? kernel?.scope(term) : [own];
    };
  }

  get size(): number {
    return this.writer.length + this.#reserved;
  }

  write(lines: readonly Line[], attributes: AttributeWriter): void {
    const { problems } = this.#context;
    for (let position = 0; position < lines.length; position++) {
      const { directive } = lines[position];
      this.written ||= directive !== ".symbol" && directive !== LABEL;
      position = problems.attempt(() => this.#writeLine(lines, position, attributes)) ?? position;
    }
    for (const finish of this.#deferred) problems.attempt(finish);
  }

  /** Returns the last line that it has dealt with. */
  #writeLine(lines: readonly Line[], position: number, attributes: AttributeWriter): number {
    const line = lines[position];
    const { directive } = line;
    const { linked } = this.#context;
    if (Object.hasOwn(Contents.#directives, directive)) Contents.#directives[directive](this, line);
    else if (Object.hasOwn(linked, directive)) linked[directive](line, this);
    else if (directive === ".piece") return this.#openPiece(lines, position);
    else if (directive === ".attribute") {
      for (const record of attributes.recordsAt(position)) writeAttribute(this.writer, record);
    } else if (
      directive !== ".element" ||
      ![".attribute", ".element"].includes(lines[position - 1]?.directive)
    ) {
      const known = [
        ...Object.keys({ ...Contents.#directives, ...linked }),
        ".piece",
        ".attribute",
        ".section",
      ];
      throw line.error(
        "unknown-directive",
        `${line.word} cannot stand here, in section ${spell(this.section.key)}`,
        suggest(directive, known, "a kernel's own directives go before its first .section"),
      );
    }
    if (this.writer.length === 0 || hasFileBytes(this.section.type)) return position;
    const message = `${spell(this.section.key)} has a size but no bytes in the file`;
    throw line.error("data-in-empty", message, "use .zero here, or put initialised data in .nv.global.init");
  }

  static readonly #directives: Readonly<Record<string, (contents: Contents, line: Line) => unknown>> = {
    [LABEL]: (contents, line) => contents.#label(line),
    ".symbol": (contents, line) => contents.positions.set(line, contents.size),
    ".hex": (contents, line) => contents.#hex(line),
    ".zero": (contents, line) => contents.#zeros(line.read("BYTES", 1).values[0]),
    ".byte": (contents, line) => contents.#words(line, 1),
    ".short": (contents, line) => contents.#words(line, 2),
    ".word": (contents, line) => contents.#words(line, 4),
    ".quad": (contents, line) => contents.#words(line, 8),
    ".string": ({ writer }, line) => {
      for (const value of line.read('"TEXT", …', 1, Infinity).values) {
        if (!isRemoved(value.name())) writer.string(nameOf(value.name()));
      }
    },
    ".endpiece": (contents) => {
      contents.#kernel = contents.section.kernel;
    },
    ".from": (contents, line) => contents.#moveTo(line.read("LABEL", 1).values[0]),
    ".step": (contents, line) => {
      // Steps wrap around, which is how ptxas goes backwards.
      const distance = contents.#moveTo(line.read("LABEL", 1).values[0]) >>> 0;
      contents.writer.u8(ADVANCE_LOC4).u32(distance / FRAME_STEP_BYTES);
    },
    ".advance": (contents, line) =>
      writeAdvance(contents.writer, contents.#advanceTo(line.read("LABEL", 1).values[0])),
    ".row": (contents, line) => {
      const [place, lines] = line.read("LABEL, LINES", 2).values;
      writeRow(contents.writer, contents.#advanceTo(place), lines.number(0xffffffff, -0xffffffff));
    },
  };

  #label(line: Line): void {
    if (this.#labels.has(line.word))
      throw line.error(
        "duplicate-label",
        `${line.word} is already defined in this section`,
        "choose another name",
      );
    this.#labels.set(line.word, this.size);
  }

  #zeros(count: Argument): void {
    if (hasFileBytes(this.section.type)) this.writer.zeros(this.#context.budget.take(count));
    else this.#reserved += count.number(Number.MAX_SAFE_INTEGER - this.#reserved);
  }

  #hex(line: Line): void {
    for (let at = line.end; at < line.source.length; ) {
      const { bytes, end } = readHex(line.source, at);
      this.writer.bytes(bytes);
      const comment = /^(\/\*.*?\*\/|\/[/*].*|$)/.exec(line.source.slice(end));
      if (!comment) {
        const message = "expected pairs of hexadecimal digits";
        throw new InputError({
          code: "syntax",
          message,
          hint: "write .hex 00ff 12ab",
          at: line.placeOf(end, end + 1),
        });
      }
      at = end + comment[0].length;
    }
  }

  #words(line: Line, width: number): void {
    const scope = this.scopeIn(this.#kernel);
    for (const value of line.read("VALUE, …", 1, Infinity).values) {
      const at = this.writer.zeros(width);
      this.#deferred.push(() => {
        if (value.terms.some((term) => isRemoved(term.scope ?? ""))) {
          const message = `${spell(this.section.key)} holds an address in a kernel that is gone; it is now 0`;
          this.#context.problems.warn(value.place, "kernel-gone", message, "make sure that nothing uses it");
        } else this.writer.set(at, width, fitted(value, evaluate(value, scope), width));
      });
    }
  }

  /** Debug data about one kernel goes when the kernel does, or the function that it describes. */
  #openPiece(lines: readonly Line[], start: number): number {
    const [name, ...needed] = lines[start].read("KERNEL, LABEL, …", 1, Infinity).values;
    const kernel = this.#context.kernels.get(name.name());
    this.#address = 0;
    if (kernel && needed.every((label) => valuesOf(label, kernel.scope))) {
      this.#kernel = kernel;
      return start;
    }
    if (kernel) this.#warnOfLoss(kernel);
    let end = start;
    for (; end < lines.length && lines[end].directive !== ".endpiece"; end++) {
      if (lines[end].directive === LABEL) this.dropped.add(lines[end].word);
    }
    return end;
  }

  #warnOfLoss({ head, key }: Kernel): void {
    const message = `labels that ${spell(this.section.key)} refers to are gone, so it describes ${nameOf(key)} only in part`;
    this.#context.problems.warn(
      head.place,
      "debug-label-gone",
      message,
      "only debuggers and profilers read it; keep the labels to keep it exact",
    );
  }

  /** Returns the distance. A row whose instruction was deleted stays where the last one was. */
  #moveTo(place: Argument): number {
    const [value] = valuesOf(place, this.scopeIn(this.#kernel)) ?? [];
    if (value === undefined && !this.#kernel) evaluate(place, this.scopeIn());
    if (value === undefined && this.#kernel && !place.text.startsWith(MARK_PREFIX))
      this.#warnOfLoss(this.#kernel);
    const before = this.#address;
    this.#address = Number(value ?? before);
    return this.#address - before;
  }

  /** A line table cannot go back, so a row that was moved up joins the one before it. */
  #advanceTo(place: Argument): number {
    const distance = this.#moveTo(place);
    this.#address -= Math.min(distance, 0);
    return Math.max(distance, 0);
  }
}
