import { type Diagnostic, InputError, type TextPlace } from "@warpsmith/core";

/** A line as the author wrote it. `file` is absent in the main file. */
export interface Written {
  readonly file?: string;
  readonly line: number;
  readonly source: string;
}

/** A use of a macro. */
export interface Call {
  readonly macro: string;
  readonly statement: Statement;
}

/** One label, directive or instruction. Comments are blanked, so columns hold until names are replaced. */
export interface Statement {
  readonly text: string;
  readonly written: Written;
  readonly call?: Call;
}

export function withText({ written, call }: Statement, text: string): Statement {
  return { text, written, call };
}

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"?|\/\/.*|\/\*.*?(\*\/|$)/g;
const LEADING_LABEL = /^\s*(?:[\w.]|\$\([^:]*\)|\$)+:/;
const DIRECTIVE = /^\s*(\.[\w.]+)/;
const LIST_PUNCTUATION = /"(?:[^"\\]|\\.)*"|[,;()[\]{}]/g;
const MOST_CALLS_SHOWN = 3;

const blank = (text: string): string => " ".repeat(text.length);

/** Cuts text into statements. A label gets one of its own. */
export function readStatements(text: string, file?: string): Statement[] {
  const statements: Statement[] = [];
  let unclosed: Statement | undefined;
  text.split(/\r\n?|\n/).forEach((source, index) => {
    const written = { file, line: index + 1, source };
    let rest = source.replace(/[\u00a0\ufeff]/g, " ");
    if (unclosed) {
      const end = rest.indexOf("*/");
      if (end < 0) return;
      rest = rest.slice(end + 2).padStart(rest.length);
      unclosed = undefined;
    }
    if (rest.includes("/")) {
      rest = rest.replace(STRING_OR_COMMENT, (match, close) => {
        if (close === "") unclosed = { text: match, written };
        return match[0] === '"' ? match : blank(match);
      });
    }
    for (
      let label = rest.includes(":") && LEADING_LABEL.exec(rest);
      label;
      label = LEADING_LABEL.exec(rest)
    ) {
      statements.push({ text: label[0], written, call: undefined });
      rest = blank(label[0]) + rest.slice(label[0].length);
    }
    rest = rest.trimEnd();
    if (rest !== "") statements.push({ text: rest, written, call: undefined });
  });
  if (unclosed) throw errorIn(unclosed, "syntax", "this comment has no end", "close it with */", [0, 2]);
  return statements;
}

/** In lower case with its dot; ":" for a label, and empty for an instruction. */
export function directiveOf({ text }: Statement): string {
  if (text.endsWith(":") && LEADING_LABEL.exec(text)?.[0] === text) return ":";
  return DIRECTIVE.exec(text)?.[1].toLowerCase() ?? "";
}

/** Where a directive's arguments start. */
export function argumentsStart({ text }: Statement): number {
  return /^\s*\S+\s*/.exec(text)?.[0].length ?? 0;
}

/** A start and an end within a statement's text. */
export type Span = readonly [start: number, end: number];

function trimmed(text: string, start: number, end: number): Span {
  const part = text.slice(start, end);
  const first = start + part.length - part.trimStart().length;
  return [first, first + part.trim().length];
}

/** The parts between commas that are in no bracket or string, up to a semicolon. */
export function splitList(text: string, from: number): Span[] {
  const spans: Span[] = [];
  let [start, depth, end] = [from, 0, text.length];
  LIST_PUNCTUATION.lastIndex = from;
  for (let match = LIST_PUNCTUATION.exec(text); match; match = LIST_PUNCTUATION.exec(text)) {
    const { 0: token, index } = match;
    if (token === ";") {
      end = index;
      break;
    }
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (token === "," && depth <= 0) {
      spans.push(trimmed(text, start, index));
      start = index + 1;
    }
  }
  const last = trimmed(text, start, end);
  return spans.length > 0 || last[1] > last[0] ? [...spans, last] : [];
}

/** A name that is local to one expansion is shown without its number. */
export function asWritten(name: string): string {
  return name.replace(/\$\d+\b/g, "");
}

/** The part of `source` that became `span` of `text`: the same words if they are there, else the same operand. */
function spanInSource(source: string, text: string, [start, end]: Span): Span {
  if (source.startsWith(text.slice(0, end))) return [start, end];
  const code = source.replace(STRING_OR_COMMENT, (match) => (match[0] === '"' ? match : blank(match)));
  const isWhole = start === text.search(/\S/) && end === text.length && !text.endsWith(":");
  if (isWhole) return trimmed(code, start, code.length);
  const [ours, theirs] = [splitList(text, 0), splitList(code, 0)];
  const position = ours.findIndex(([, last]) => start < last);
  const within =
    ours.length === theirs.length && position >= 0 ? theirs[position] : trimmed(code, 0, code.length);
  const words = asWritten(text.slice(start, end));
  const pattern = words.replace(/\W/g, "\\$&").replace(/^\w/, "\\b$&").replace(/\w$/, "$&\\b");
  const found = words === "" ? -1 : code.slice(...within).search(new RegExp(pattern));
  if (found >= 0) return [within[0] + found, within[0] + found + words.length];
  const lastWord = position === 0 && end === ours[0][1] && /(?:\$\(.*\)|\S)+$/.exec(code.slice(...within));
  return lastWord && start > ours[0][0] ? [within[0] + lastWord.index, within[1]] : within;
}

export function placeIn({ text, written }: Statement, span: Span = trimmed(text, 0, text.length)): TextPlace {
  const [start, end] = spanInSource(written.source, text, span);
  const { file, line, source } = written;
  return { line, column: start + 1, length: Math.max(1, end - start), source, ...(file && { file }) };
}

export function describeLine({ file, line }: Written): string {
  return file ? `${file}:${line}` : `line ${line}`;
}

/** A diagnostic about a statement, placed in the author's text and naming the macros that led there. */
export function diagnosticIn(statement: Statement, diagnostic: Diagnostic, span?: Span): Diagnostic {
  const calls: string[] = [];
  for (let { call } = statement; call; call = call.statement.call)
    calls.push(`in ${call.macro}, used at ${describeLine(call.statement.written)}`);
  if (calls.length > MOST_CALLS_SHOWN) calls.splice(1, calls.length - MOST_CALLS_SHOWN, "…");
  const message = calls.length > 0 ? `${diagnostic.message} (${calls.join("; ")})` : diagnostic.message;
  return { ...diagnostic, message, at: placeIn(statement, span) };
}

export function errorIn(
  statement: Statement,
  code: string,
  message: string,
  hint: string,
  span?: Span,
): InputError {
  return new InputError([diagnosticIn(statement, { severity: "error", code, message, hint }, span)]);
}
