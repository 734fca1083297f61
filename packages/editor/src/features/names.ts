/*
 * Finds where a name is defined and used, from the text alone, so that it works while the text has errors.
 *
 * A name belongs to the innermost macro, repeat or kernel that defines it, or else to the file. Two things reach
 * further: a `.piece` of debug data sees its kernel's labels, and a macro outside the kernels sees the registers and
 * labels of whichever kernel uses it. In `.cuasm` every label is the file's.
 *
 * A label or a parameter may share its name with a register, as in LDC n, c[0x0][`(n)]. Its place says which is meant.
 */
import { REGISTER_DIRECTIVES } from "@warpsmith/asm/draft";
import type { Location, Position, Range } from "vscode-languageserver-types";
import { definitionsOf } from "../document/definitions.ts";
import { type Document, rangeIn } from "../document/document.ts";
import { includedAt } from "../document/includes.ts";
import { codeOf, type Part, splitParts, startsOf } from "../document/parts.ts";
import { partsOfInstruction } from "./instruction-text.ts";

export type NameKind = "label" | "register" | "parameter" | "constant" | "macro";

export interface Name {
  readonly text: string;
  readonly kind: NameKind;
  /** It may lie in an included file. */
  readonly definition: Location;
}

interface Scope {
  readonly outer: Scope | undefined;
  readonly kind: "file" | "kernel" | "macro";
  /** Labels and parameters. */
  readonly addresses: Map<string, Name>;
  readonly others: Map<string, Name>;
  /** The files that have been read into it. */
  readonly included: Set<string>;
}

/** A line without its comments and control field. */
interface ScopedLine {
  readonly line: number;
  readonly code: string;
  readonly scope: Scope;
}

const DEFINED: readonly (readonly [RegExp, NameKind])[] = [
  [/\s*([\w.$]+):/dgy, "label"],
  [/(?:^\s*\.subroutine|;\s*\.at)\s+([\w.$]+)(?=\s|$)/dgi, "label"],
  [/^\s*\.param\s+([\w.$]+)/dgi, "parameter"],
  [/^\s*\.(?:const|set|pool)\s+(\w+)/dgi, "constant"],
  [/^\s*\.macro\s+(\w+)/dgi, "macro"],
];
const REGISTERS = /(?:^\s*\.\w+\s+|,(?![^[(]*[\])])\s*)([A-Za-z_]\w*)/dg;
const ARGUMENTS =
  /(?:^\s*\.macro\s+\w+\s+|(?<=^\s*\.macro\b.*),\s*|^\s*\.repeat\s+(?=\w+(?:\s*,|\s+in\b)))([A-Za-z_]\w*)/dgi;

/** What comes before a label or a parameter, before a parameter's type, and after a space as in `c[0x0][0x10]`. */
const BEFORE_ADDRESS = /(?:`\([^)]*|\.(?:param|subroutine|at)\s+)$/i;
const BEFORE_TYPE = /^\s*\.param\s+[\w.$]+\s*,\s*$/i;
const AFTER_SPACE = /^\[[^[\]]*\]\s*\[/;

export const isAddress = (kind: NameKind): boolean => kind === "label" || kind === "parameter";

function scopeIn(outer: Scope | undefined, kind: Scope["kind"]): Scope {
  return { outer, kind, addresses: new Map(), others: new Map(), included: new Set() };
}

function define(
  scope: Scope,
  uri: string,
  line: number,
  code: string,
  pattern: RegExp,
  kind: NameKind,
): void {
  const names = isAddress(kind) ? scope.addresses : scope.others;
  for (const { 1: text, indices } of code.matchAll(pattern)) {
    const [start, end] = indices?.[1] ?? [0, 0];
    if (!names.has(text))
      names.set(text, { text, kind, definition: { uri, range: rangeIn(line, start, end) } });
  }
}

function lookUp(scope: Scope | undefined, text: string, wantsAddress: boolean): Name | undefined {
  if (!scope) return undefined;
  const [address, other] = [scope.addresses.get(text), scope.others.get(text)];
  return (wantsAddress ? (address ?? other) : (other ?? address)) ?? lookUp(scope.outer, text, wantsAddress);
}

/** Of another kernel, only its constants and macros can be meant. These lines have them. */
function sharedLinesOf(part: Part): Iterable<number> {
  const { hasMore, offsets } = definitionsOf(part);
  return hasMore ? part.lines.keys() : offsets;
}

export class Names {
  readonly #document: Document;
  readonly #lines = new Map<number, ScopedLine>();
  readonly #file = scopeIn(undefined, "file");
  /** Stands for every kernel that an included file starts. No line of the document sees its names. */
  readonly #includedKernels = scopeIn(this.#file, "kernel");
  /** By each kernel's name, and by its id in braces. */
  readonly #kernels = new Map<string, Scope>();

  /** Reads what the names on one line can refer to. With `everywhere`, that is the whole document. */
  constructor(document: Document, line: number, everywhere = false) {
    const { part: own } = document.locate(line);
    this.#document = document;
    for (const part of document.parts) {
      const { kernel, lines } = part;
      const top =
        kernel !== undefined && document.format === "wsass" ? scopeIn(this.#file, "kernel") : this.#file;
      if (kernel !== undefined) this.#kernels.set(kernel, top);
      const isWhole = everywhere || own.kernel === undefined || kernel === undefined || part === own;
      this.#read(
        document.uri,
        part,
        isWhole ? lines.keys() : sharedLinesOf(part),
        document.startOf(part) ?? 0,
        top,
      );
    }
  }

  #include(line: string, from: string, scope: Scope): void {
    const found = includedAt(line, from, this.#document.workspace.host);
    if (!found || found.file === this.#document.uri || scope.included.has(found.file)) return;
    scope.included.add(found.file);
    const parts = splitParts(found.lines, "wsass");
    const starts = startsOf(parts);
    parts.forEach((part, at) => {
      if (part.kernel === undefined) this.#read(found.file, part, part.lines.keys(), starts[at], scope);
      else this.#read(found.file, part, sharedLinesOf(part), starts[at], this.#includedKernels);
    });
  }

  #read(uri: string, { lines }: Part, offsets: Iterable<number>, start: number, top: Scope): void {
    let [scope, inComment] = [top, false];
    for (const offset of offsets) {
      const line = start + offset;
      let code: string;
      ({ code, inComment } = codeOf(lines[offset], inComment));
      const [, directive = "", argument = ""] = /^\s*(\.\w+)\s*(\S*)/.exec(code) ?? [];
      const word = directive.toLowerCase();
      for (const [pattern, kind] of DEFINED) {
        const isShared = (kind === "macro" || kind === "constant") && scope.kind !== "macro";
        define(isShared ? this.#file : scope, uri, line, code, pattern, kind);
      }
      if (Object.hasOwn(REGISTER_DIRECTIVES, word)) define(scope, uri, line, code, REGISTERS, "register");
      else if (word === ".include" && scope === top) this.#include(lines[offset], uri, top);
      else if (word === ".origin") this.#kernels.set(`{${/\bk[\da-f]{6}\w*/.exec(code)?.[0]}}`, top);
      else if (word === ".piece") scope = this.#kernels.get(argument) ?? top;
      else if (word === ".endpiece") scope = top;
      else if (word === ".endmacro" || word === ".endrepeat")
        scope = scope === top ? top : (scope.outer ?? top);
      else if (word === ".macro" || word === ".repeat") {
        scope = scopeIn(scope, "macro");
        define(scope, uri, line, code, ARGUMENTS, "constant");
      }
      const { control } = partsOfInstruction(code);
      if (control && !control.text.includes("$"))
        code = code.slice(0, control.start).padEnd(control.end) + code.slice(control.end);
      if (uri === this.#document.uri) this.#lines.set(line, { line, code, scope });
    }
  }

  #resolve(scope: Scope, text: string, wantsAddress: boolean): Name | undefined {
    const found = lookUp(scope, text, wantsAddress);
    if (found || scope.kind !== "macro") return found;
    let outermost = scope;
    while (outermost.outer?.kind === "macro") outermost = outermost.outer;
    if (outermost.outer?.kind !== "file") return undefined;
    return [...this.#kernels.values()].map((kernel) => lookUp(kernel, text, wantsAddress)).find(Boolean);
  }

  *#mentionsIn({ line, code, scope }: ScopedLine): Generator<{ name: Name; range: Range }> {
    for (const { 0: word, index } of code.matchAll(/(?<![\w.$&])[\w.$]+/g)) {
      // A register may have a suffix, as in `pointer.64`.
      const resolve = (wantsAddress: boolean): Name | undefined =>
        this.#resolve(scope, word, wantsAddress) ?? this.#resolve(scope, word.split(".")[0], wantsAddress);
      if (!resolve(false)) continue;
      const [before, after] = [code.slice(0, index), code.slice(index + word.length)];
      const name = resolve(BEFORE_ADDRESS.test(before) || after.startsWith(":")) as Name;
      // A directive's option, as in `bank=1`, is no name. Nor is a space or a type, unless a constant stands for it.
      const { uri, range } = name.definition;
      const isOption = /^=(?!=)/.test(after) && !(uri === this.#document.uri && range.start.line === line);
      const isKeyword = name.kind !== "constant" && (AFTER_SPACE.test(after) || BEFORE_TYPE.test(before));
      if (!isOption && !isKeyword) yield { name, range: rangeIn(line, index, index + name.text.length) };
    }
  }

  at({ line, character }: Position): { name: Name; range: Range } | undefined {
    const scoped = this.#lines.get(line);
    return [...(scoped ? this.#mentionsIn(scoped) : [])].find(
      ({ range }) => range.start.character <= character && character <= range.end.character,
    );
  }

  /** Every mention in the document, the definition included. */
  mentionsOf(wanted: Name): Range[] {
    return [...this.#lines.values()]
      .filter(({ code }) => code.includes(wanted.text))
      .flatMap((scoped) => [...this.#mentionsIn(scoped)])
      .flatMap(({ name, range }) => (name === wanted ? range : []));
  }

  /** The names that a line can use. */
  visibleAt(line: number): Name[] {
    const names: Name[] = [];
    for (let scope = this.#lines.get(line)?.scope; scope; scope = scope.outer)
      for (const name of [...scope.addresses.values(), ...scope.others.values()]) names.push(name);
    return names;
  }

  isFileWide(name: Name): boolean {
    return lookUp(this.#file, name.text, isAddress(name.kind)) === name;
  }
}

/** The name under the cursor, and every mention of it. */
export function mentionsAt(
  document: Document,
  position: Position,
): { name: Name; names: Names; ranges: Range[] } | undefined {
  if (document.format === "listing") return undefined;
  let names = new Names(document, position.line);
  const near = names.at(position)?.name;
  if (near && names.isFileWide(near)) names = new Names(document, position.line, true);
  const name = names.at(position)?.name;
  return name && { name, names, ranges: names.mentionsOf(name) };
}
