// What substitution needs to know of a line's text, whatever its names stand for. A `.repeat` may use a line thousands of times.

import { isFunction } from "./expression.ts";
import { Tokens } from "./tokens.ts";

export const STRING: string = /"(?:[^"\\]|\\.)*"/.source;
/** A word with any dots in it, unless it continues an operand, as the `.reuse` of `a[1].reuse` does. */
const WORD = new RegExp(`${STRING}|(?<![\\]|])[\\w.$]+`, "g");
/** What an integer expression may follow: a separator, a blank between words, or the sign that joins it to a register. */
const OPERAND_START = new RegExp(`${STRING}|^|[,[+=]|(?<=[\\w\\]])(?:\\s*(?=-)|\\s+(?=[\\w(]))`, "g");
const ARITHMETIC = /[*/%^]|<<|>>|(?<![`\w])\(|\d\s*[-+|&]\s*[-~\d]|\b0b[01]|~\d/;
const MAY_COMPUTE = new RegExp(`\\$\\(|@[^\\s[]*\\[|${ARITHMETIC.source}`);
const CONTROL_FIELD = /^[\s{]*\[[^\]]*\]/;
/** The control field, the guard and the mnemonic or directive. */
const BEFORE_OPERANDS = /^[\s{]*(?:\[[^\]]*\])?[\s{]*(?:@\S+\s+)?\S*/;
const PLAIN_NUMBER = /\s*-?\s*(?:0x[0-9a-f]+|\d+)/iy;
const OPENING = /([\s\-+~!(]*)([\w.$]+)?\s*([*/%^(]|<<|>>)?/y;
const MOST_KEPT = 1 << 12;

export interface Word {
  readonly text: string;
  /** Up to its first dot. */
  readonly stem: string;
  readonly start: number;
}

/** Where an integer expression may start. */
export interface Site {
  readonly start: number;
  /** Of the line up to a hidden operand, whose `&` is not a bitwise AND. */
  readonly tokens: Tokens;
  /** Its first word. It is an expression if that is a number or names one, or if it `isArithmetic`. */
  readonly first: string;
  readonly isNumber: boolean;
  readonly isArithmetic: boolean;
  /** Whether it opens nvdisasm's `(* *)`. */
  readonly isRemark: boolean;
  /** The end of the plain number that it starts with, or -1. */
  readonly numberEnd: number;
  /** Whether its minus sign joins it to what comes before, as in `[R0 - OFFSET]`. */
  readonly joins: boolean;
}

/** False only if the line has no `$(…)`, no guard with an index and no arithmetic. It is much quicker than `LineSyntax`. */
export function mayCompute(text: string): boolean {
  return MAY_COMPUTE.test(text);
}

export function wordsIn(text: string, from: number): Word[] {
  const words: Word[] = [];
  const part = text.slice(from);
  WORD.lastIndex = 0;
  for (let match = WORD.exec(part); match; match = WORD.exec(part)) {
    const [word] = match;
    words.push({ text: word, stem: word.slice(0, word.indexOf(".") >>> 0), start: from + match.index });
  }
  return words;
}

/** The operands of a line, or a macro's argument. */
export class Operands {
  readonly hasArithmetic: boolean;
  readonly words: readonly Word[];
  readonly #text: string;
  readonly #from: number;
  #sites: Site[] | undefined;

  constructor(text: string, from: number, words: readonly Word[] = wordsIn(text, from)) {
    this.#text = text;
    this.#from = from;
    this.hasArithmetic = ARITHMETIC.test(text.slice(from));
    this.words = words;
  }

  get sites(): readonly Site[] {
    this.#sites ??= this.#findSites();
    return this.#sites;
  }

  #findSites(): Site[] {
    const [text, from] = [this.#text, this.#from];
    const annotation = text.search(/&\w+(\[[\d:]+\])?=(?!=)/);
    const whole = new Tokens(text);
    const cut = annotation < 0 ? whole : new Tokens(text.slice(0, annotation));
    const sites: Site[] = [];
    for (const { 0: before, index } of text.slice(from).matchAll(OPERAND_START)) {
      if (before[0] === '"') continue;
      const start = from + index + before.length;
      const tokens = annotation > start ? cut : whole;
      OPENING.lastIndex = PLAIN_NUMBER.lastIndex = start;
      const [, signs = "", first = "", next] = OPENING.exec(tokens.text) ?? [];
      sites.push({
        start,
        tokens,
        first,
        isNumber: first[0] >= "0" && first[0] <= "9",
        isArithmetic: signs.includes("(") || (next === "(" ? isFunction(first) : next !== undefined),
        isRemark: tokens.text.startsWith("(*", start + signs.length - 1),
        numberEnd: PLAIN_NUMBER.test(text) ? PLAIN_NUMBER.lastIndex : -1,
        joins: text[start] === "-" && /[\w\]]\s*$/.test(text.slice(from, start)),
      });
    }
    return sites;
  }
}

export class LineSyntax {
  /** Those after the control field. */
  readonly words: readonly Word[];
  /** Where the index starts in a guard such as `@p[i + 1]`, or 0. */
  readonly guardIndex: number;
  readonly operands: Operands;

  constructor(text: string) {
    this.words = wordsIn(text, CONTROL_FIELD.exec(text)?.[0].length ?? 0);
    this.guardIndex = text.includes("@") ? (/^[^@,]*@[^\s[]*\[/.exec(text)?.[0].length ?? 0) : 0;
    const from = BEFORE_OPERANDS.exec(text)?.[0].length ?? 0;
    this.operands = new Operands(
      text,
      from,
      this.words.filter(({ start }) => start >= from),
    );
  }
}

/** Keeps what is made of each text for the length of one expansion. */
export class ByText<Made> {
  readonly #known = new Map<string, Made>();
  readonly #make: (text: string) => Made;

  constructor(make: (text: string) => Made) {
    this.#make = make;
  }

  of(text: string): Made {
    let made = this.#known.get(text);
    if (made === undefined) {
      if (this.#known.size === MOST_KEPT) this.#known.clear();
      made = this.#make(text);
      this.#known.set(text, made);
    }
    return made;
  }
}
