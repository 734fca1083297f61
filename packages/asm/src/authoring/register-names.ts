import type { Diagnostic, RegisterFile, Target } from "@warpsmith/core";
import { suggest } from "@warpsmith/program";
import type { Variable } from "@warpsmith/schedule";
import {
  argumentsStart,
  asWritten,
  describeLine,
  errorIn,
  type Span,
  type Statement,
  splitList,
} from "./source.ts";
import type { Mention } from "./stand-ins.ts";
import { isRegisterName } from "./vocabulary.ts";

/** What a name stands for: elements of a variable from `first` on, or without one, registers from `first` on. */
interface Name {
  readonly statement: Statement;
  readonly file: RegisterFile;
  readonly length: number;
  readonly variable?: number;
  readonly first: number;
}

export interface Declaration {
  readonly statement: Statement;
  readonly span: Span;
}

const DECLARED = /^([A-Za-z_][\w$]*)\s*(?:\[\s*(\S+?)\s*\])?\s*(?:=\s*(\S.*))?$/;
const OPTION = /\s(pool|bank|shared)\s*=\s*([^\s;]*)/g;
/** A word with its index, unless it is in a label, follows a dot, or names a space as in `c[0x0][0x10]`. */
const MENTION =
  /`\([^)]*\)|@(?:lo|hi)\([^)]*\)|;.*|(?<![\w.$&])([A-Za-z_][\w$]*)(?:\[(?:(\d*)|([^[\]]*))\](\s*\[)?)?/g;
const MISMATCHES = /^(operand-|unknown-operand|syntax$|guard)/;
const OPERAND_WORDS = /^(sr_|gsb|[gi]?desc$|tmem$)/;
const NUMBER = /^\s*-?(0x[\da-f]+|\d*)\s*$/i;
const UP_TO_OPERANDS = /([\s{]*(?:@\S+\s+)?)\S*/y;

/** The register names and pools of one kernel. */
export class RegisterNames {
  readonly variables: Variable[] = [];
  readonly declarations: Declaration[] = [];
  readonly #target: Target;
  readonly #banks: number;
  readonly #names = new Map<string, Name>();
  readonly #pools = new Map<string, { file: RegisterFile; numbers: number[] }>();

  constructor(target: Target, banks: number) {
    this.#target = target;
    this.#banks = banks;
  }

  #register(statement: Statement, text: string, span: Span): { file: RegisterFile; number: number } {
    const [, letters = "", digits] = /^(U?[RP])(\d+)$/i.exec(text.trim()) ?? [];
    const file = letters.toUpperCase() as RegisterFile;
    if (Number(digits) < (this.#target.registers[file]?.count ?? 0)) return { file, number: Number(digits) };
    throw errorIn(
      statement,
      "register-range",
      `${text.trim()} is not a register of ${this.#target.name}`,
      "write one such as R8",
      span,
    );
  }

  /** `.pool NAME R0-R63, R70` */
  declarePool(statement: Statement): void {
    const start = argumentsStart(statement);
    const [head = "", name] = /^([A-Za-z_]\w*)[\s,=]+/.exec(statement.text.slice(start)) ?? [];
    const spans = splitList(statement.text, start + head.length);
    if (!name || spans.length === 0)
      throw errorIn(statement, "syntax", "expected a name and registers", "write .pool low R0-R31, R40");
    if (this.#pools.has(name))
      throw errorIn(statement, "duplicate-name", `there is already a pool ${name}`, "choose another name");
    let file: RegisterFile | undefined;
    const numbers = spans.flatMap((span) => {
      const ends = statement.text.slice(...span).split("-");
      const [low, high = low] = ends.map((end) => this.#register(statement, end, span));
      file ??= low.file;
      if (ends.length > 2 || low.file !== file || high.file !== file || high.number < low.number)
        throw errorIn(
          statement,
          "register-range",
          "this is not a range of the pool's registers",
          "write it lowest first, within one file",
          span,
        );
      return Array.from({ length: high.number - low.number + 1 }, (_, offset) => low.number + offset);
    });
    this.#pools.set(name, { file: file ?? "R", numbers });
  }

  #options(statement: Statement, file: RegisterFile): Pick<Variable, "pool" | "bank" | "exclusive"> {
    const options: { pool?: number[]; bank?: number; exclusive?: boolean } = {};
    if (!statement.text.includes("=")) return options;
    for (const { 0: whole, 1: option, 2: value, index } of statement.text.matchAll(OPTION)) {
      const refuse = (hint: string) =>
        errorIn(statement, "unknown-name", `${value || "nothing"} cannot follow ${option}=`, hint, [
          index + 1,
          index + whole.length,
        ]);
      const pool = this.#pools.get(value);
      if (option === "pool" && pool?.file !== file)
        throw refuse(
          pool
            ? `name a pool of ${file} registers`
            : suggest(value, this.#pools.keys(), "declare it first, with .pool"),
        );
      if (
        option === "bank" &&
        !(
          file === "R" &&
          value !== "" &&
          Number(value) >>> 0 === Number(value) &&
          Number(value) < this.#banks
        )
      )
        throw refuse(`general registers have the banks 0 to ${this.#banks - 1}`);
      if (option === "shared" && value !== "yes" && value !== "no") throw refuse("use yes or no");
      if (option === "pool") options.pool = pool?.numbers;
      else if (option === "bank") options.bank = Number(value);
      else options.exclusive = value === "no";
    }
    return options;
  }

  /** `.reg a, v[4], sp = R1, low = v[2] pool=P bank=N shared=no` */
  declare(statement: Statement, file: RegisterFile): void {
    const count = this.#target.registers[file]?.count;
    if (!count)
      throw errorIn(
        statement,
        "register-range",
        `${this.#target.name} has no ${file} registers`,
        "use .reg or .pred",
      );
    const options = this.#options(statement, file);
    const text = statement.text.replace(OPTION, (option) => " ".repeat(option.length));
    const spans = splitList(text, argumentsStart(statement));
    for (const span of spans.length > 0 ? spans : [[text.length, text.length] as const]) {
      const [, name, size = "1", fixed] = DECLARED.exec(text.slice(...span)) ?? [];
      const length = Number(size);
      if (!name || isRegisterName(name))
        throw errorIn(
          statement,
          "syntax",
          "expected a name that is not a register's own",
          "write NAME, NAME[COUNT] or NAME = R4; the options are pool=, bank= and shared=",
          span,
        );
      if (!Number.isInteger(length) || length < 1 || length > MOST_ELEMENTS)
        throw errorIn(
          statement,
          "number-range",
          `${size} is not a length`,
          `use a number or constant from 1 to ${MOST_ELEMENTS}`,
          span,
        );
      const earlier = this.#names.get(name);
      if (earlier) {
        const message = `${asWritten(name)} is already declared, at ${describeLine(earlier.statement.written)}`;
        throw errorIn(statement, "duplicate-name", message, "choose another name", span);
      }
      if (fixed !== undefined) this.#names.set(name, this.#alias(statement, fixed, span, file, length));
      else {
        this.#names.set(name, { statement, file, length, variable: this.variables.length, first: 0 });
        this.variables.push({ name: asWritten(name), file, length, ...options });
        this.declarations.push({ statement, span });
      }
    }
  }

  #alias(statement: Statement, text: string, span: Span, file: RegisterFile, length: number): Name {
    const [, word = "", index = "0"] = /^([\w$]+)(?:\[([^\]]*)\])?$/.exec(text) ?? [];
    const other = this.#names.get(word);
    const register = other ? undefined : this.#register(statement, text, span);
    const offset = register?.number ?? Number(index);
    const room = other?.length ?? this.#target.registers[file]?.count ?? 0;
    if ((other ?? register)?.file !== file || !(offset >= 0 && offset + length <= room))
      throw errorIn(
        statement,
        "register-range",
        `${text} does not start ${length} of the ${file} registers`,
        "name an earlier one of that file",
        span,
      );
    return { statement, file, length, variable: other?.variable, first: (other?.first ?? 0) + offset };
  }

  /** The names in an instruction, whose control field ends at `from`. */
  mentionsIn(statement: Statement, from: number): Mention[] {
    if (this.#names.size === 0) return [];
    const mentions: Mention[] = [];
    forEachWord(statement.text, from, (word, index, span) => {
      const name = this.#names.get(word);
      if (!name) return;
      const element = index === undefined ? 0 : index.trim() === "" ? -1 : Number(index);
      if (!Number.isInteger(element) || element < 0 || element >= name.length) {
        const hint = `use a number or constant from 0 to ${name.length - 1}`;
        throw errorIn(statement, "element-range", `${asWritten(word)} has no element ${index}`, hint, span);
      }
      mentions.push({ span, file: name.file, variable: name.variable, element: name.first + element });
    });
    return mentions;
  }

  /** Finds an undeclared name in a statement that the codec refused. */
  strangerIn(statement: Statement, from: number, refusal: string): Stranger | undefined {
    return strangerIn(statement.text, from, refusal, new Set(this.#names.keys()));
  }
}

type Stranger = readonly [problem: Omit<Diagnostic, "at">, span: Span];

/**
 * A misspelt name makes an instruction match no form. This finds that word, for a better message than the
 * codec's refusal.
 */
export function strangerIn(
  text: string,
  from: number,
  refusal: string,
  names: ReadonlySet<string> = new Set(),
): Stranger | undefined {
  if (!MISMATCHES.test(refusal)) return undefined;
  const words: [string, Span][] = [];
  forEachWord(text, from, (word, _, span) => words.push([word, span]));
  for (const [word, span] of words) {
    if (names.has(word) || isRegisterName(word) || !/^[a-z_]/.test(word) || OPERAND_WORDS.test(word))
      continue;
    const advice = "declare it with .reg, .pred or .const; a label is written `(NAME)";
    const hint = suggest(word, Array.from(names, asWritten), advice);
    return [{ severity: "error", code: "unknown-name", message: `${word} is not declared`, hint }, span];
  }
  return undefined;
}

const MOST_ELEMENTS = 1024;

/** Visits the words of an instruction's guard and operands that could be names. */
function forEachWord(
  text: string,
  from: number,
  visit: (word: string, index: string | undefined, span: Span) => void,
): void {
  UP_TO_OPERANDS.lastIndex = from;
  const guard = UP_TO_OPERANDS.exec(text)?.[1] ?? "";
  const operands = UP_TO_OPERANDS.lastIndex;
  MENTION.lastIndex = guard.includes("@") ? from : operands;
  for (let match = MENTION.exec(text); match; match = MENTION.exec(text)) {
    const { 1: word, 2: number, 3: other, 4: isSpace, index: start } = match;
    const end = MENTION.lastIndex;
    if (!word || (start >= from + guard.length && start < operands)) continue;
    // The brackets of a space, or of a word that is no name, may hold names.
    if (other !== undefined && !NUMBER.test(other)) MENTION.lastIndex = start + word.length;
    if (!isSpace) visit(word, number ?? other, [start, end]);
  }
}
