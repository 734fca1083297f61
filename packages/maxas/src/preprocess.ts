import type { TextPlace } from "@warpsmith/core";
import { evaluate } from "./expression.ts";
import {
  blocksOf,
  checkEach,
  errorAt,
  LIMITS,
  type Line,
  LineWriter,
  linesOf,
  placeIn,
  takeBlocks,
  withoutComment,
} from "./text.ts";

export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

/**
 * Evaluates Perl that starts at `at`, and gives its value as text. All calls share one package, in
 * which the definitions are set. Throws an InputError if the code fails.
 */
export type Perl = (code: string, at: TextPlace) => Promise<string>;

export interface SourceOptions {
  /** Finds the file that an `<INCLUDE>` names. */
  readonly include?: (path: string) => SourceFile | undefined;
  /** What `-Dname value` gives. */
  readonly defines?: ReadonlyMap<string, string>;
  /** Without it, a source that has Perl in it is refused. */
  readonly perl?: Perl;
}

const INCLUDE = /^\s*<INCLUDE\s+file="([^"]+)"\s*\/?>/;
/** `[-0x10]` and `[-4x<1>]` are addresses. */
const INLINE_START = /\[(\+|-(?!\d))/g;
const CONSTANT = /\w+(?:\[\d+\])?/g;

/** Takes a source through the steps that come before its registers and instructions are read. */
export class Preprocessor {
  readonly #options: SourceOptions;
  #includes = 0;
  #ranPerl = false;

  constructor(options: SourceOptions) {
    this.#options = options;
  }

  async run({ name, text }: SourceFile): Promise<Line[]> {
    const included = new LineWriter();
    this.#include(linesOf(text, name), included, 0);
    const generated = new LineWriter();
    await this.#runBlocks(included.lines, generated, 0);
    return replaceConstants(await this.#runInline(generated.lines));
  }

  /** The value of the expression in `Nx<…>`. Perl is asked only if the source has already run some. */
  async valueOf(expression: string, line: Line): Promise<number | undefined> {
    const decimal = expression.replace(/(?<![\w.$])0+(?=\d)/g, "");
    const known = (!this.#ranPerl && this.#options.defines) || new Map<string, string>();
    const value = evaluate(decimal, known);
    if (value !== undefined || !this.#ranPerl) return value;
    const variables = [...new Set(decimal.match(/\$[A-Za-z]\w*(?![\w[{])/g))];
    const text = await this.#perl(`our (${variables}); use warnings FATAL => "all"; 0 + (${decimal})`, line);
    return Number(text);
  }

  #perl(code: string, line: Line): Promise<string> {
    const { perl } = this.#options;
    if (!perl)
      throw errorAt(line, "perl-missing", "this is Perl, and none was given to run it", "pass `perl`");
    this.#ranPerl = true;
    return perl(code, placeIn(line));
  }

  #include(lines: readonly Line[], output: LineWriter, depth: number): void {
    // What is commented out may name a file that is gone.
    for (const part of takeBlocks(lines, "COMMENT", () => {})) {
      const [tag, path] = INCLUDE.exec(part.text) ?? [];
      if (tag === undefined) {
        output.add(part);
        continue;
      }
      if (depth >= LIMITS.depth || ++this.#includes > LIMITS.includes) {
        throw errorAt(
          part,
          "expansion-limit",
          "too many files are included",
          "look for one that includes itself",
        );
      }
      const file = this.#options.include?.(path);
      if (!file) {
        const hint = "it is looked for as given, then by its base name beside the main source";
        throw errorAt(part, "include-missing", `cannot find ${path}`, hint, path);
      }
      this.#include(linesOf(file.text.replace(/\n$/, ""), file.name), output, depth + 1);
      if (part.text.length > tag.length) output.add({ ...part, text: part.text.slice(tag.length) });
    }
  }

  /** As in maxas, every block of one round runs before any block that the round gave. */
  async #runBlocks(lines: readonly Line[], output: LineWriter, depth: number): Promise<void> {
    const parts = [...blocksOf(lines, "CODE\\d*")];
    const round = parts.length === lines.length ? output : new LineWriter();
    for (const part of parts) {
      if ("text" in part) round.add(part);
      else if (depth >= LIMITS.depth) {
        throw errorAt(
          part.start,
          "expansion-limit",
          "CODE blocks nest too deeply",
          "look for one that gives itself",
        );
      } else {
        round.write(await this.#perl(part.body.map(({ text }) => text).join("\n"), part.start), part.start);
        if (part.rest.text) round.add(part.rest);
      }
    }
    if (round !== output) await this.#runBlocks(round.lines, output, depth + 1);
  }

  async #runInline(lines: readonly Line[]): Promise<Line[]> {
    const text = lines.map((line) => `${line.text}\n`).join("");
    const output = new LineWriter();
    let [done, lineIndex] = [0, 0];
    const advance = (end: number, keep: boolean): void => {
      for (const piece of text.slice(done, end).split(/(?<=\n)/)) {
        if (keep && piece) output.write(piece, lines[lineIndex]);
        if (piece.endsWith("\n")) lineIndex++;
      }
      done = end;
    };
    const lastCloser = { "+": text.lastIndexOf("+]"), "-": text.lastIndexOf("-]") };
    for (const { 1: sign, index } of text.matchAll(INLINE_START)) {
      if (index < done || lastCloser[sign as "+" | "-"] < index + 3) continue;
      const end = text.indexOf(`${sign}]`, index + 3);
      advance(index, true);
      const value = await this.#perl(text.slice(index + 2, end), lines[lineIndex]);
      if (sign === "+") output.write(value, lines[lineIndex]);
      advance(end + 2, false);
    }
    advance(text.length, true);
    return output.lines;
  }
}

function replaceConstants(lines: readonly Line[]): Line[] {
  const constants = new Map<string, string>();
  const rest = takeBlocks(lines, "CONSTANT_MAPPING", ({ body }) =>
    checkEach(body, (line) => {
      const text = withoutComment(line.text).trim();
      const [, name, value] = /^(\w+(?:\[\d+\])?)\s*:\s*(\S.*)$/.exec(text) ?? [];
      if (name) constants.set(name, value);
      else if (text) throw errorAt(line, "syntax", "expected a constant", "write NAME : TEXT");
    }),
  );
  const output = new LineWriter();
  for (const line of rest) {
    const isComment = withoutComment(line.text).trim() === "";
    output.add(
      isComment
        ? line
        : { ...line, text: line.text.replace(CONSTANT, (word) => constants.get(word) ?? word) },
    );
  }
  return output.lines;
}
