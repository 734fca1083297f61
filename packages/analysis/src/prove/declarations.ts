/*
 * Compares what two modules say of a kernel beside its code: parameters, memory sizes, attributes, constants and the
 * initial values of variables. They must be equal, except that a table may hold other addresses for the same places.
 */
import type { Expression } from "@warpsmith/core";
import { hex } from "@warpsmith/cubin/format";
import {
  attributeName,
  type Datum,
  evaluateEach,
  INDIRECT_BRANCHES,
  isLiteral,
  type Kernel,
  type Module,
  nameOf,
  requireLiteral,
  type SectionDeclaration,
} from "@warpsmith/program";
import { listsInstructions } from "./subject.ts";
import { type Both, both, NEW, Objected, OLD } from "./verdict.ts";

/**
 * The sections that a running kernel can see, and the relocations that fill them in. Despite its name,
 * `.nv_debug.shared` holds the shared variables that the linker has yet to give to kernels.
 */
export const DATA = /^(\.rela?)?\.nv(\.(constant|global|shared|local)|_debug\.shared)/;
/** The relocations that can give running code an address, unlike those of debug data. */
export const LOADED_RELOCATIONS = /^\.rela?\.(text|nv\.(constant|global))/;
/** Attributes that may differ, because they follow from the code and `check` tests them against it. */
const FOLLOW_THE_CODE = [INDIRECT_BRANCHES, "CRS_STACK_SIZE"];

function changed(what: string, detail = ""): Objected {
  return new Objected({
    outcome: "different",
    code: "declaration",
    message: `${what} has changed${detail}`,
    hint: "a proof needs the same parameters, attributes and data on both sides; `warpsmith diff` shows the changes",
  });
}

const textOf = ({ terms }: Expression): string =>
  terms
    .map(
      ({ value, negative, scope, suffix }) =>
        `${negative ? "-" : ""}${scope ? `${scope}:` : ""}${value}${suffix ? `@${suffix}` : ""}`,
    )
    .join(" ");

function declarationsOf(kernel: Kernel): Map<string, string> {
  const declared = new Map([
    ["its kind", kernel.entry ? "kernel" : "device function"],
    [
      "the layout of its parameters",
      kernel.parameters
        .map(({ offset, size }) => `${size} bytes at ${kernel.parameterBase + offset}`)
        .join(", "),
    ],
    ["the kind of its parameters", kernel.parameters.map(({ flags }) => `flags ${hex(flags)}`).join(", ")],
    ["its shared memory", `${kernel.shared?.size ?? 0} bytes`],
    [
      "the layout of its shared memory",
      `alignment ${kernel.shared?.align ?? 4}, ${kernel.shared?.reserved ?? "the usual"} bytes reserved`,
    ],
  ]);
  for (const [name, size] of kernel.stackSizes) if (size > 0) declared.set(`its ${name}`, `${size}`);
  for (const attribute of kernel.attributes) {
    const name = attributeName(attribute);
    const { derived, values, tail = [] } = attribute;
    if ((derived && derived !== "none") || listsInstructions(name) || FOLLOW_THE_CODE.includes(name))
      continue;
    const key = `its attribute ${name}`;
    const text = derived ?? ([...values.flat().map(textOf), ...tail].join(", ") || "set");
    declared.set(key, declared.has(key) ? `${declared.get(key)}; ${text}` : text);
  }
  return declared;
}

export function requireSameDeclarations(kernels: Both<Kernel>): void {
  const [old, edited] = kernels.map(declarationsOf);
  for (const key of new Set([...old.keys(), ...edited.keys()]))
    if (old.get(key) !== edited.get(key))
      throw changed(key, `, from ${old.get(key) || "none"} to ${edited.get(key) || "none"}`);
}

/** A data section's plain bytes, with its symbols, relocations and addresses described in `notes`. */
interface Contents {
  readonly bytes: Uint8Array;
  readonly size: number;
  readonly notes: readonly string[];
  /** The words that name a place in some kernel's code. */
  readonly addresses: readonly { readonly kernel: string; readonly place: Expression }[];
}

function contentsOf({ data, kernel: owner, header }: SectionDeclaration, module: Module): Contents {
  const pieces: [offset: number, bytes: Uint8Array][] = [];
  const notes = [`align ${header.align}`];
  const addresses: Contents["addresses"][number][] = [];
  let size = 0;
  const note = (expression: Expression | undefined): string => {
    const kernel = module.kernels.get(expression?.terms[0].scope ?? owner ?? "");
    const isPlace =
      kernel &&
      expression &&
      !isLiteral(expression) &&
      evaluateEach(expression, kernel.packed().layout.scope);
    if (!isPlace) return expression ? textOf(expression) : "";
    addresses.push({ kernel: kernel.name, place: expression });
    return `a place in ${kernel.name}`;
  };
  const add = (datum: Datum): void => {
    if (datum.kind === "zeros") size += datum.count;
    else if (datum.kind === "bytes") {
      pieces.push([size, datum.bytes]);
      size += datum.bytes.length;
    } else if (datum.kind === "words") {
      for (const value of datum.values) {
        if (isLiteral(value))
          pieces.push([
            size,
            Uint8Array.from({ length: datum.width }, (_, at) =>
              Number(BigInt.asUintN(8, requireLiteral(value) >> BigInt(8 * at))),
            ),
          ]);
        else notes.push(`${size} ${datum.width} ${note(value)}`);
        size += datum.width;
      }
    } else if (datum.kind === "symbol")
      notes.push(`${size} ${datum.name} ${note(datum.value)} ${note(datum.size)}`);
    else if (datum.kind === "relocation")
      notes.push(`${textOf(datum.place)} ${datum.type} ${textOf(datum.symbol)} ${note(datum.addend)}`);
    else
      notes.push(
        `${size} ${JSON.stringify(datum, (key, value) => (key === "at" ? undefined : typeof value === "bigint" ? `${value}` : value))}`,
      );
  };
  data.forEach(add);
  // A section of zeros may be far larger than the file.
  const bytes = new Uint8Array(pieces.reduce((_, [offset, piece]) => offset + piece.length, 0));
  for (const [offset, piece] of pieces) bytes.set(piece, offset);
  return { bytes, size, notes, addresses };
}

/** A word of a data section that holds an address in a kernel's code. */
export interface TableEntry {
  readonly section: string;
  readonly offsets: Both<number>;
}

/** The data of two modules. What all kernels share is compared once. */
export class DataComparison {
  readonly #modules: Both<Module>;
  /** The data sections' names, by the kernel that owns them. The key "" has those that all kernels share. */
  readonly #names = new Map<string, Set<string>>();
  readonly #compared = new Map<string, Both<Contents> | Objected>();

  constructor(modules: Both<Module>) {
    this.#modules = modules;
    for (const { name, kernel = "" } of modules.flatMap(({ sections }) => [...sections.values()]))
      if (DATA.test(name)) this.#names.set(kernel, (this.#names.get(kernel) ?? new Set()).add(name));
  }

  #compare(name: string): Both<Contents> | Objected {
    const [old, edited] = both((side) => {
      const module = this.#modules[side];
      return contentsOf(module.sections.get(name) ?? { name, header: {}, data: [] }, module);
    });
    const what = `the section ${nameOf(name)}`;
    if (old.size !== edited.size) return changed(what, ` its size, from ${old.size} to ${edited.size} bytes`);
    for (let at = 0; at < Math.max(old.bytes.length, edited.bytes.length); at++)
      if ((old.bytes[at] ?? 0) !== (edited.bytes[at] ?? 0))
        return changed(what, ` at byte 0x${at.toString(16)}`);
    return `${old.notes}` === `${edited.notes}`
      ? [old, edited]
      : changed(what, " in its symbols, relocations or addresses");
  }

  /** Requires all that the kernel can see to be equal. Gives the pairs of its own code's offsets that the data holds. */
  offsetsFor(kernels: Both<Kernel>): TableEntry[] {
    const names = [...(this.#names.get("") ?? []), ...(this.#names.get(kernels[OLD].name) ?? [])];
    return names.flatMap((name) => {
      const contents = this.#compared.get(name) ?? this.#compare(name);
      this.#compared.set(name, contents);
      if (contents instanceof Objected) throw contents;
      const own = both((side) =>
        contents[side].addresses.filter(({ kernel }) => kernel === kernels[side].name),
      );
      if (own[OLD].length === 0) return [];
      const scopes = both((side) => kernels[side].packed().layout.scope);
      return own[NEW].map((_, at) => ({
        section: nameOf(name),
        offsets: both((side) => Number(evaluateEach(own[side][at].place, scopes[side])?.[0] ?? -1)),
      }));
    });
  }
}

export const movedEntry = (section: string): Objected =>
  changed(`the place that an entry of ${section} leads to`);
