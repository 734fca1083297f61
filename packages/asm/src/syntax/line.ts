import { InputError, type TextPlace } from "@warpsmith/core";
import { textOfBytes } from "@warpsmith/cubin/format";
import { duplicateMark } from "./names.ts";

/** The key of the kernel that `{id}` stands for; the id is empty for the enclosing kernel. */
export type KernelKeys = (id: string) => string | undefined;

export interface Term {
  readonly negative: boolean;
  /** A number, or a name's key. */
  readonly value: bigint | string;
  readonly quoted: boolean;
  /** In `kernel:label`, the kernel's key. */
  readonly scope?: string;
  /** After `@`. */
  readonly suffix?: string;
}

const NUMBER = /(0x[0-9a-f]+|\d+)(?![\w.$])/iy;
const NAME_PART = /([\w.$]+)|"((?:[^"\\]|\\.)*)"|\{(\w*)\}|#(\d+)/y;
const BLANKS = /(?:\s|\/\*.*?\*\/|\/[/*].*)*/y;
const OPTION = /([a-z_]+)\s*=\s*/iy;
const SUFFIX = /@(\w+)/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", 0: "\0" };
const encoder = new TextEncoder();

function unquote(body: string): string {
  return textOfBytes(encoder.encode(body)).replace(/\\(?:x([0-9a-f]{2})|(.))/gi, (_, code, character) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[character] ?? character),
  );
}

/** A sum of numbers and names, with `option=` before it or not. */
export class Argument {
  readonly line: Line;
  readonly terms: readonly Term[];
  readonly start: number;
  readonly end: number;

  constructor(line: Line, terms: readonly Term[], start: number, end: number) {
    this.line = line;
    this.terms = terms;
    this.start = start;
    this.end = end;
  }

  get text(): string {
    return this.line.source.slice(this.start, this.end);
  }

  get place(): TextPlace {
    return this.line.placeOf(this.start, this.end);
  }

  get isNumber(): boolean {
    return this.terms.every(({ value }) => typeof value === "bigint");
  }

  error(code: string, message: string, hint: string): InputError {
    return new InputError({ code, message, hint, at: this.place });
  }

  name(): string {
    const [{ value, negative, scope, suffix }] = this.terms;
    if (typeof value === "string" && this.terms.length === 1 && !negative && !scope && !suffix) return value;
    throw this.error("syntax", `expected a name, not ${this.text}`, "put an unusual name in double quotes");
  }

  big(): bigint {
    if (!this.isNumber)
      throw this.error("syntax", `expected a number, not ${this.text}`, "write it as 16 or 0x10");
    return this.terms.reduce(
      (sum, { value, negative }) => sum + (negative ? -BigInt(value) : BigInt(value)),
      0n,
    );
  }

  number(maximum = 0xffffffff, minimum = 0): number {
    const value = this.big();
    if (value >= minimum && value <= maximum) return Number(value);
    throw this.error("number-range", `${this.text} is out of range`, `use ${minimum} to ${maximum}`);
  }

  /** One of `names`, or a number. */
  choice(names: Readonly<Record<string, number>>, maximum?: number): number {
    if (this.isNumber) return this.number(maximum);
    const name = this.name();
    if (Object.hasOwn(names, name)) return names[name];
    throw this.error(
      "unknown-name",
      `${this.text} is not known here`,
      `use ${Object.keys(names).join(", ")} or a number`,
    );
  }
}

export interface Arguments {
  readonly values: readonly Argument[];
  readonly options: Readonly<Partial<Record<string, Argument>>>;
}

export const LABEL = ":";

/** A directive or a label. Its arguments are read only when they are asked for. */
export class Line {
  readonly number: number;
  readonly source: string;
  /** In lower case with its dot, or `LABEL`. */
  readonly directive: string;
  readonly start: number;
  readonly end: number;
  /** How many of its kernel's instructions come before it. */
  readonly position: number;
  kernels: KernelKeys = () => undefined;

  constructor(
    number: number,
    source: string,
    directive: string,
    start: number,
    end: number,
    position: number,
  ) {
    this.number = number;
    this.source = source;
    this.directive = directive;
    this.start = start;
    this.end = end;
    this.position = position;
  }

  /** A label's name. */
  get word(): string {
    return this.source.slice(this.start, this.end);
  }

  get place(): TextPlace {
    return this.placeOf(this.start, this.end);
  }

  placeOf(start: number, end: number): TextPlace {
    return { line: this.number, column: start + 1, length: end - start, source: this.source };
  }

  error(code: string, message: string, hint: string): InputError {
    return new InputError({ code, message, hint, at: this.place });
  }

  /** `usage` shows the arguments, for the hint and to name the options: "SIZE [align=N]". */
  read(usage: string, minimum: number, maximum = minimum): Arguments {
    const hint = `write ${this.directive} ${usage}`.trimEnd();
    const values: Argument[] = [];
    const options: Record<string, Argument> = {};
    const cursor = { at: this.end };
    for (this.#match(BLANKS, cursor); cursor.at < this.source.length; this.#match(BLANKS, cursor)) {
      const start = cursor.at;
      const option = this.#match(OPTION, cursor)?.[1].toLowerCase();
      if (option && (!usage.includes(`[${option}=`) || option in options)) {
        const message = `${option} ${option in options ? "is given twice" : `is not an option of ${this.directive}`}`;
        throw new InputError({
          code: "unknown-option",
          message,
          hint,
          at: this.placeOf(start, start + option.length),
        });
      }
      const argument = this.#argument(cursor, hint);
      if (option) options[option] = argument;
      else if (values.push(argument) > maximum)
        throw argument.error("syntax", `unexpected ${argument.text}`, hint);
      if (this.source[cursor.at] === "," || this.source[cursor.at] === ";") cursor.at++;
    }
    if (values.length < minimum) throw this.error("syntax", `${this.directive} needs more arguments`, hint);
    return { values, options };
  }

  #match(pattern: RegExp, cursor: { at: number }): RegExpExecArray | null {
    pattern.lastIndex = cursor.at;
    const match = pattern.exec(this.source);
    if (match) cursor.at = pattern.lastIndex;
    return match;
  }

  #argument(cursor: { at: number }, hint: string): Argument {
    const start = cursor.at;
    const terms: Term[] = [];
    for (;;) {
      const sign = this.source[cursor.at];
      if (sign === "+" || sign === "-") {
        cursor.at++;
        this.#match(BLANKS, cursor);
      }
      terms.push(this.#term(cursor, sign === "-", hint));
      const end = cursor.at;
      this.#match(BLANKS, cursor);
      const next = this.source[cursor.at];
      if (next !== "+" && next !== "-") return new Argument(this, terms, start, end);
    }
  }

  #term(cursor: { at: number }, negative: boolean, hint: string): Term {
    const number = this.#match(NUMBER, cursor);
    if (number) return { negative, value: BigInt(number[1]), quoted: false };
    const quoted = this.source[cursor.at] === '"';
    let value = this.#name(cursor, hint);
    let scope: string | undefined;
    if (this.source[cursor.at] === ":") {
      cursor.at++;
      [scope, value] = [value, this.#name(cursor, hint)];
    }
    return { negative, value, quoted, scope, suffix: this.#match(SUFFIX, cursor)?.[1] };
  }

  #name(cursor: { at: number }, hint: string): string {
    const start = cursor.at;
    const fail = (message: string, remedy: string): InputError =>
      new InputError({
        code: "syntax",
        message,
        hint: remedy,
        at: this.placeOf(start, Math.max(cursor.at, start + 1)),
      });
    let key = "";
    for (let part = this.#match(NAME_PART, cursor); part; part = this.#match(NAME_PART, cursor)) {
      const [, bare, body, id, count] = part;
      if (id === undefined) key += bare ?? (count ? duplicateMark(Number(count)) : unquote(body));
      else {
        const kernel = this.kernels(id);
        if (kernel === undefined)
          throw fail("{} stands for the enclosing kernel, but there is none", "write the name out");
        key += kernel;
      }
    }
    if (cursor.at > start) return key;
    throw fail(
      this.source[start] === '"' ? "this string has no closing quote" : "expected a name or a number",
      hint,
    );
  }
}
