import { InputError } from "@warpsmith/core";
import { ByteWriter, writeAttribute } from "@warpsmith/cubin/format";
import { writeAdvance, writeRow } from "../facts/line-program.ts";
import { readHex } from "../syntax/hex.ts";
import { type Argument, LABEL, type Line } from "../syntax/line.ts";
import { isRemoved, nameOf, spell } from "../syntax/names.ts";
import { type Problems, suggest } from "../syntax/problems.ts";
import { MARK_PREFIX } from "../syntax/vocabulary.ts";
import type { AttributeWriter } from "./attributes.ts";
import type { Kernel } from "./kernel.ts";
import { evaluate, fitted, type Scope, valuesOf } from "./scope.ts";
import { MAX_FILE_BYTES, type OutputSection } from "./sections.ts";

const ADVANCE_LOC4 = 4;
/** The code alignment of ptxas's frame descriptions. */
export const FRAME_STEP_BYTES = 4;

export interface ContentsContext {
  readonly kernels: ReadonlyMap<string, Kernel>;
  readonly problems: Problems;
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

  write(lines: readonly Line[], attributes: AttributeWriter): void {
    const { problems, linked } = this.#context;
    for (let position = 0; position < lines.length; position++) {
      const line = lines[position];
      const { directive } = line;
      this.written ||= directive !== ".symbol" && directive !== LABEL;
      problems.attempt(() => {
        if (Object.hasOwn(this.#directives, directive)) this.#directives[directive](line);
        else if (Object.hasOwn(linked, directive)) linked[directive](line, this);
        else if (directive === ".piece") position = this.#openPiece(lines, position);
        else if (directive === ".attribute") {
          for (const record of attributes.recordsAt(position)) writeAttribute(this.writer, record);
        } else if (
          directive !== ".element" ||
          ![".attribute", ".element"].includes(lines[position - 1]?.directive)
        ) {
          const known = [
            ...Object.keys(this.#directives),
            ...Object.keys(linked),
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
      });
    }
    for (const finish of this.#deferred) problems.attempt(finish);
  }

  readonly #directives: Readonly<Record<string, (line: Line) => unknown>> = {
    [LABEL]: (line) => {
      if (this.#labels.has(line.word))
        throw line.error(
          "duplicate-label",
          `${line.word} is already defined in this section`,
          "choose another name",
        );
      this.#labels.set(line.word, this.writer.length);
    },
    ".symbol": (line) => this.positions.set(line, this.writer.length),
    ".hex": (line) => this.#hex(line),
    ".zero": (line) =>
      this.writer.zeros(line.read("BYTES", 1).values[0].number(MAX_FILE_BYTES - this.writer.length)),
    ".byte": (line) => this.#words(line, 1),
    ".short": (line) => this.#words(line, 2),
    ".word": (line) => this.#words(line, 4),
    ".quad": (line) => this.#words(line, 8),
    ".string": (line) => {
      for (const value of line.read('"TEXT", …', 1, Infinity).values) {
        if (!isRemoved(value.name())) this.writer.string(nameOf(value.name()));
      }
    },
    ".endpiece": () => {
      this.#kernel = this.section.kernel;
    },
    ".from": (line) => this.#moveTo(line.read("LABEL", 1).values[0]),
    ".step": (line) => {
      // Steps wrap around, which is how ptxas goes backwards.
      this.writer
        .u8(ADVANCE_LOC4)
        .u32((this.#moveTo(line.read("LABEL", 1).values[0]) >>> 0) / FRAME_STEP_BYTES);
    },
    ".advance": (line) => writeAdvance(this.writer, this.#advanceTo(line.read("LABEL", 1).values[0])),
    ".row": (line) => {
      const [place, lines] = line.read("LABEL, LINES", 2).values;
      writeRow(this.writer, this.#advanceTo(place), lines.number(0xffffffff, -0xffffffff));
    },
  };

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
