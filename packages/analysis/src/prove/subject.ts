// One side of a proof: a function's code, and what its module says about single instructions.
import type { Expression, TextPlace } from "@warpsmith/core";
import { hex } from "@warpsmith/cubin/format";
import {
  attributeName,
  type CodeProgram,
  evaluateEach,
  infoKinds,
  isLiteral,
  type Kernel,
  type Module,
  marksByIndex,
  type Scope,
} from "@warpsmith/program";
import type { CheckedKernel } from "../check/checker.ts";

/** A number whose value depends on the layout or on the loader. Its parts are texts and instruction indexes. */
export interface SymbolicNumber {
  /** The field that holds it, or -1 if it is put in from outside, as by a relocation. */
  readonly field: number;
  readonly parts: readonly (string | number)[];
}

export interface Subject {
  readonly program: CodeProgram;
  /** False for a device function, whose caller sets its registers and reads them. */
  readonly entry: boolean;
  /** Set if it may be only a part of a function. A thread may then run past its end. */
  readonly isExcerpt?: boolean;
  /** By instruction, its numbers that stand for addresses. All other numbers are compared as they are. */
  readonly symbolic?: ReadonlyMap<number, readonly SymbolicNumber[]>;
  /** By instruction, the attributes that list it. */
  readonly listedIn?: ReadonlyMap<number, string>;
  /** The instructions whose addresses may be held somewhere that was not found. */
  readonly pinned?: ReadonlySet<number>;
  /** Offsets are in constant bank 0. */
  readonly parameters?: readonly { readonly name: string; readonly offset: number; readonly size: number }[];
  /** What the cubin grants the code, such as its register count. */
  readonly granted?: CheckedKernel;
  readonly placeOf?: (index: number) => TextPlace | undefined;
}

/** "line 12" for a text, and "0x1a0" for a binary. */
export function whereIs({ program, placeOf }: Subject, index: number): string {
  const at = placeOf?.(index);
  if (!at) return hex(program.offsetOf(index));
  return at.file ? `line ${at.line} of ${at.file}` : `line ${at.line}`;
}

/** "the HMMA of line 12". */
export function cited(subject: Subject, index: number): string {
  return `the ${subject.program.facts[index].opcode || "word"} of ${whereIs(subject, index)}`;
}

/** "table + 12": what the loader puts into an instruction. Places in the code are left out, since they may move. */
export function relocatedTo({ symbolic }: Subject, index: number): string {
  const relocations = symbolic?.get(index)?.filter(({ field }) => field < 0) ?? [];
  // The first two parts are the relocation's type and the symbol's sign.
  const texts = relocations.map(({ parts }) =>
    parts.slice(2).map((part) => (typeof part === "number" ? "a place" : part.trim())),
  );
  return texts.map((text) => text.join(" ")).join(" and ");
}

/** Attributes that list instructions but need no comparing: only tools read them, or the flow graph covers them. */
const INFORMATIVE = ["EXIT_INSTR_OFFSETS", "ANNOTATIONS", "S2RCTAID_INSTR_OFFSETS"];

export function listsInstructions(attribute: string): boolean {
  return infoKinds.byName.get(attribute)?.layout?.includes("i") ?? false;
}

function partsOf(
  { terms }: Expression,
  program: CodeProgram,
  scope: Scope,
  own: string,
): (string | number)[] {
  return terms.flatMap((term) => {
    const { value, negative, scope: elsewhere, suffix = "" } = term;
    const isBase = value === own || value === ".start";
    const isPlace = typeof value === "string" && !isBase && (elsewhere ?? own) === own;
    const offset = isPlace ? scope(term)?.[0] : undefined;
    const index = offset === undefined ? undefined : program.indexAt(offset);
    return [negative ? "-" : "+", index ?? `${isBase ? ".start" : `${elsewhere ?? ""} ${value}`} ${suffix}`];
  });
}

/**
 * A snapshot of the kernel, which later edits do not change. Without its module, relocations cannot be looked up, so
 * each marked instruction is assumed to have one.
 */
export function subjectOf(kernel: Kernel, module?: Module): Subject {
  const packed = kernel.packed();
  const { layout } = packed;
  const program = kernel.program(packed);
  const indexesOf = (place: Expression): number[] =>
    (evaluateEach(place, layout.scope) ?? []).flatMap((offset) => program.indexAt(Number(offset)) ?? []);
  const symbolic = new Map<number, SymbolicNumber[]>();
  const add = (index: number, field: number, parts: (string | number)[]): unknown =>
    symbolic.set(index, [...(symbolic.get(index) ?? []), { field, parts }]);
  const parts = (expression: Expression): (string | number)[] =>
    partsOf(expression, program, layout.scope, kernel.name);

  for (let index = 0; index < layout.count; index++) {
    for (const [field, expression] of packed.referencesAt(index) ?? []) {
      // The data is compared byte for byte, so an offset in a constant bank is as good as its name.
      const isPlain = expression.terms.every(
        (term) => typeof term.value !== "string" || layout.isConstant({ terms: [term] }),
      );
      if (isPlain) continue;
      // Only a jump turns a distance from `.here` or `.next` back into an address. Elsewhere it is compared as a
      // number.
      const isRelative = expression.terms.some(({ value }) => value === ".here" || value === ".next");
      if (!isRelative || program.facts[index].rule) add(index, field, parts(expression));
    }
  }
  if (!module) for (const [index, marks] of marksByIndex(layout)) add(index, -1, marks.toSorted());
  for (const { name, kernel: owner, data } of module?.sections.values() ?? []) {
    if (owner !== kernel.name || !/^\.rela?\.text\./.test(name)) continue;
    for (const datum of data) {
      if (datum.kind !== "relocation") continue;
      const all = [`${datum.type}`, ...parts(datum.symbol), ...(datum.addend ? parts(datum.addend) : [])];
      for (const index of indexesOf(datum.place)) add(index, -1, all);
    }
  }

  const listedIn = new Map<number, string>();
  for (const attribute of kernel.attributes) {
    const name = attributeName(attribute);
    if (!listsInstructions(name) || INFORMATIVE.includes(name)) continue;
    for (const row of attribute.values) {
      const details = row.filter(isLiteral).flatMap(parts).join("");
      for (const index of row.filter((value) => !isLiteral(value)).flatMap(indexesOf))
        listedIn.set(index, `${listedIn.get(index) ?? ""} ${name}${details}`);
    }
  }

  const origins = Array.from({ length: layout.count }, (_, index) => packed.originOf(index));
  return {
    program,
    entry: kernel.entry,
    symbolic,
    listedIn,
    pinned: new Set(kernel.safeguards.flatMap((one) => (one.kind === "pinned" ? indexesOf(one.place) : []))),
    parameters: kernel.parameters.map(({ name, offset, size }) => ({
      name,
      offset: kernel.parameterBase + offset,
      size,
    })),
    placeOf: (index) => {
      const origin = origins[index];
      return origin && "line" in origin ? origin : undefined;
    },
  };
}
