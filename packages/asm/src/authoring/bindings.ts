import { suggest } from "@warpsmith/program";
import { ExpressionError, evaluate, type Lookup, type Meaning } from "./expression.ts";
import {
  ByText,
  LineSyntax,
  mayCompute,
  Operands,
  type Site,
  STRING,
  type Word,
  wordsIn,
} from "./line-syntax.ts";
import { errorIn, type Span, type Statement, withText } from "./source.ts";
import { Tokens } from "./tokens.ts";

export interface Binding extends Meaning {
  /** Whether `.set` may change it. */
  readonly variable?: boolean;
}

const PASTE = new RegExp(`${STRING}|\\$\\(`, "g");
const LONGEST_LINE = 1 << 14;
const FEW_NAMES = 8;

/** What all the bindings of one expansion share. */
interface Shared {
  readonly lines: ByText<LineSyntax>;
  readonly tokens: ByText<Tokens>;
  /** Every name that has been bound anywhere, with the `depthBit`s of where. Most words are none. */
  readonly names: Map<string, number>;
  /** Those of the outermost bindings that were looked up. */
  readonly used: Set<string>;
}

/** The constants, macro arguments and local names that a line sees. */
export class Bindings {
  readonly parent: Bindings | undefined;
  readonly #own = new Map<string, Binding>();
  readonly #shared: Shared;
  /** A bit for how deep these bindings lie. Very deep ones share bits with others. */
  readonly #depthBit: number;

  constructor(parent?: Bindings) {
    this.parent = parent;
    this.#depthBit = parent && parent.#depthBit < 1 << 29 ? parent.#depthBit << 1 : 1;
    this.#shared = parent
      ? parent.#shared
      : {
          lines: new ByText((text) => new LineSyntax(text)),
          tokens: new ByText((text) => new Tokens(text)),
          names: new Map(),
          used: new Set(),
        };
  }

  /** What a name stands for here, without a look at the bindings around. */
  own(name: string): Binding | undefined {
    return this.#own.get(name);
  }

  set(name: string, binding: Binding): void {
    this.#own.set(name, binding);
    const { names } = this.#shared;
    names.set(name, (names.get(name) ?? 0) | this.#depthBit);
  }

  /** For the outermost bindings: the names that nothing has looked up. */
  unused(): string[] {
    return [...this.#own.keys()].filter((name) => !this.#shared.used.has(name));
  }

  ownerOf(name: string): Bindings | undefined {
    return this.#own.has(name) ? this : this.parent?.ownerOf(name);
  }

  readonly lookup: Lookup = (name) => {
    // The depths at which a name has been bound tell which of the bindings around are worth a look.
    const depths = this.#shared.names.get(name) ?? 0;
    for (let scope = depths === 0 ? undefined : (this as Bindings); scope; scope = scope.parent) {
      const binding = depths & scope.#depthBit ? scope.#own.get(name) : undefined;
      if (!binding) continue;
      if (!scope.parent) this.#shared.used.add(name);
      return binding;
    }
    return undefined;
  };

  #names(): string[] {
    return [...this.#own.keys(), ...(this.parent ? this.parent.#names() : [])];
  }

  #evaluate(statement: Statement, from: number, text = statement.text): ReturnType<typeof evaluate> {
    try {
      return evaluate(this.#shared.tokens.of(text), from, this.lookup);
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const { code, message, hint, start, end } = error;
      const remedy =
        code === "unknown-constant" ? suggest(text.slice(start, end), this.#names(), hint) : hint;
      throw errorIn(statement, code, message, remedy, [start, end]);
    }
  }

  /** The expression that fills `span`. */
  meaningOf(statement: Statement, [start, end]: Span): Meaning {
    const { end: reached, text, value } = this.#evaluate(statement, start, statement.text.slice(0, end));
    if (reached === end) return { text, value };
    const message = `unexpected ${statement.text.slice(reached, end).trim()}`;
    throw errorIn(statement, "syntax", message, "an expression ends here", [reached, end]);
  }

  integerOf(statement: Statement, span: Span): bigint {
    const { value, text } = this.meaningOf(statement, span);
    if (value !== undefined) return value;
    throw errorIn(statement, "not-integer", `${text} is not an integer`, "give a number", span);
  }

  /** Replaces each `$(…)` by its value, in decimal so that it can be part of a name. */
  paste(statement: Statement): Statement {
    const { text } = statement;
    if (!text.includes("$(")) return statement;
    let [result, done] = ["", 0];
    for (const { 0: token, index } of text.matchAll(PASTE)) {
      if (token !== "$(" || index < done) continue;
      const found = this.#evaluate(statement, index + 2);
      const close = /^\s*\)/.exec(text.slice(found.end));
      if (!close)
        throw errorIn(statement, "syntax", "this $( has no end", "close it with )", [index, found.end]);
      result += text.slice(done, index) + (found.value ?? found.text);
      done = found.end + close[0].length;
    }
    return bounded(withText(statement, result + text.slice(done)));
  }

  /** Replaces the names that stand for text. A suffix stays: `a.reuse`. */
  rename(text: string, words: readonly Word[] = wordsIn(text, 0)): string {
    let result = "";
    let done = 0;
    for (const { text: word, stem, start } of words) {
      const whole = this.lookup(word);
      const meaning = whole ?? (stem.length < word.length ? this.lookup(stem) : undefined);
      if (!meaning || meaning.value !== undefined) continue;
      result += text.slice(done, start) + meaning.text;
      done = start + (whole ? word : stem).length;
    }
    return done === 0 ? text : result + text.slice(done);
  }

  /** Replaces each operand, offset or index that is an integer expression by its value. */
  fold(statement: Statement, operands: Operands = new Operands(statement.text, 0)): Statement {
    const { text } = statement;
    if (
      !operands.hasArithmetic &&
      !operands.words.some((word) => this.lookup(word.text)?.value !== undefined)
    )
      return statement;
    let result = "";
    let done = 0;
    for (const site of operands.sites) {
      const { start } = site;
      const found = start < done ? undefined : this.#integerAt(statement, site);
      if (!found || found.end === site.numberEnd) continue;
      const sign = site.joins && !found.text.startsWith("-") ? "+" : "";
      result += text.slice(done, start) + sign + (text[start] === " " ? " " : "") + found.text;
      done = found.end;
    }
    return withText(statement, result + text.slice(done));
  }

  #integerAt(statement: Statement, site: Site): ReturnType<typeof evaluate> | undefined {
    const { start, tokens, isArithmetic } = site;
    if (!site.isNumber && !isArithmetic && this.lookup(site.first)?.value === undefined) return undefined;
    try {
      const found = evaluate(tokens, start, this.lookup);
      return found.value === undefined || tokens.text[found.end] === "[" ? undefined : found;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      // Floats, and sums that contain a label, are left for the assembler to read.
      return isArithmetic && !site.isRemark ? this.#evaluate(statement, start, tokens.text) : undefined;
    }
  }

  /** Tells quickly that nothing in a line is to be replaced, as in most lines of a file that has few constants. */
  #isFinal(text: string): boolean {
    const { names } = this.#shared;
    if (names.size > FEW_NAMES) return false;
    for (const name of names.keys()) if (text.includes(name)) return false;
    return !mayCompute(text);
  }

  /** A label, an instruction or one of the assembler's own directives, with no constant left in it. */
  substitute(written: Statement): Statement {
    if (this.#isFinal(written.text)) return written;
    const { lines } = this.#shared;
    let statement = this.paste(written);
    let syntax = lines.of(statement.text);
    const renamed = this.rename(statement.text, syntax.words);
    if (renamed !== statement.text) {
      statement = bounded(withText(statement, renamed));
      syntax = lines.of(renamed);
    }
    const { text } = statement;
    const index = syntax.guardIndex > 0 ? this.#evaluate(statement, syntax.guardIndex) : undefined;
    if (index) {
      statement = withText(statement, text.slice(0, syntax.guardIndex) + index.text + text.slice(index.end));
      syntax = lines.of(statement.text);
    }
    return this.fold(statement, syntax.operands);
  }
}

export function bounded(statement: Statement): Statement {
  if (statement.text.length <= Math.max(LONGEST_LINE, statement.written.source.length)) return statement;
  const message = `this line expands to more than ${LONGEST_LINE} characters`;
  throw errorIn(
    { ...statement, text: "" },
    "expansion-limit",
    message,
    "look for text that is pasted into itself",
  );
}
