import type { Section } from "@warpsmith/cubin";
import {
  ByteReader,
  hex,
  isRelocationTable,
  type Relocation,
  readAttributes,
  readRelocations,
  SectionFlag,
  SectionType,
  textOfBytes,
  wordsOf,
} from "@warpsmith/cubin/format";
import { compatKinds, infoKinds, layoutOf, PER_FUNCTION } from "../facts/attribute-kinds.ts";
import { storedValue } from "../facts/code-places.ts";
import { DATA_RELOCATION_BYTES, RELOCATION_TYPES } from "../facts/relocation-types.ts";
import { commentText, quote } from "../syntax/names.ts";
import { attributeLines, inRows, numberText } from "./attribute-text.ts";
import type { CodeText } from "./code-text.ts";
import { type FileView, type KernelView, spellName } from "./file-view.ts";
import { type KernelHead, nameIn } from "./kernel-head.ts";

const LINE_WIDTH = 100;
/** The parts of a call graph, numbered by their markers, whose second words are prototypes. */
const PROTOTYPE_PARTS = [-2, -3];

export interface KernelText {
  readonly head: KernelHead;
  readonly code: CodeText;
}

/** As many items on each line as fit. */
export function wrapped(directive: string, items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + item.length < LINE_WIDTH) lines[last] += `, ${item}`;
    else lines.push(`${directive} ${item}`);
  }
  return lines;
}

/** Writes the sections that are tables of names, symbols and addresses. */
export class TableText {
  readonly #view: FileView;
  readonly #texts: ReadonlyMap<KernelView, KernelText>;

  constructor(view: FileView, texts: ReadonlyMap<KernelView, KernelText>) {
    this.#view = view;
    this.#texts = texts;
  }

  /** Undefined for a section that is plain data. */
  lines(section: Section): string[] | undefined {
    const { type, data, flags, index } = section;
    if (this.#view.opaque.has(index) || flags & SectionFlag.mercury) return undefined;
    if (isRelocationTable(section)) return this.#relocations(section);
    if (type === SectionType.info || type === SectionType.compat) return this.#attributes(section);
    if ((type === SectionType.callgraph || type === SectionType.prototype) && data.length % 8 === 0)
      return this.#pairs(section);
    if (type !== SectionType.strtab || data.at(-1) !== 0) return undefined;
    const strings = textOfBytes(data).split("\0").slice(0, -1);
    return wrapped(
      ".string",
      strings.map((text) => spellName(this.#view.nameOf(text), this.#view.homeOf(section))),
    );
  }

  #attributes(section: Section): string[] {
    const view = this.#view;
    const kinds = section.type === SectionType.compat ? compatKinds : infoKinds;
    return readAttributes(section).flatMap((record) => {
      const kind = kinds.of(record.id);
      const words = wordsOf(record.payload);
      const [symbol, value] = words;
      const kernel = view.kernelIn.get(view.cubin.symbols[symbol]?.section);
      const known =
        kernel?.kernel.symbol === symbol ? this.#texts.get(kernel)?.head.functionAttributes : undefined;
      if (
        kernel &&
        known &&
        section.name === ".nv.info" &&
        PER_FUNCTION.includes(kind.name) &&
        record.value === 8
      ) {
        const had = kind.name === "REGCOUNT" ? kernel.kernel.registers : known.get(kind.name);
        if (had === undefined) known.set(kind.name, value);
        if ((had ?? value) === value) return `.entry ${kind.name}, {${kernel.id}}`;
      }
      if (words.length > 0 && section.type === SectionType.info && !layoutOf(kind, words))
        view.cautions.set(
          `attribute ${kind.name}, whose layout is not known, stays as it is`,
          "check any symbol numbers and addresses in it",
        );
      return attributeLines(view, kind, record, view.homeOf(section));
    });
  }

  #pairs({ type, data, link }: Section): string[] {
    const view = this.#view;
    const strings = view.cubin.sections[view.cubin.sections[link]?.link];
    let part = 0;
    return inRows(wordsOf(data), 2).map(([first, second]) => {
      if (first === 0) part = second | 0;
      if (first === 0) return `.pair 0, ${second | 0}`;
      const named = type === SectionType.prototype || PROTOTYPE_PARTS.includes(part);
      if (!named || !strings?.data.includes(0, second))
        return `.pair ${view.symbol(first)}, ${named ? second : view.symbol(second)}`;
      return `.pair ${view.symbol(first)} prototype=${quote(new ByteReader(strings.data, strings.name, second).string())}`;
    });
  }

  /** An addend as labels of the symbol's section. `scope` goes before each of them. */
  #addend(target: Section, { symbol: index }: Relocation, addend: bigint, scope = ""): string {
    const view = this.#view;
    const symbol = view.cubin.symbols[index];
    const kernel = view.kernelIn.get(symbol?.section);
    if (!kernel) {
      const frames =
        symbol?.section === target.index && target.name === ".debug_frame" && symbol.value === 0n;
      return frames ? view.data(target).label(Number(addend)) : numberText(addend);
    }
    if (addend === 0n) return "0";
    const { labels, code } = kernel;
    const address = Number(symbol.value + addend);
    const returns = view.kernelIn.has(target.index) && code.role((code.indexAt(address) ?? 0) - 1) === "call";
    // Only line tables give instructions' own addresses.
    const exact = target.name.includes("debug_line");
    const end = returns ? labels.after(address) : labels.position(address, { exact, outside: true });
    const start = labels.position(Number(symbol.value), { outside: true });
    if (!end || !start) return labels.orNumber(undefined, Number(addend), "a relocation");
    return symbol.value === 0n ? scope + end : `${scope}${end} - ${scope}${start}`;
  }

  #relocations(table: Section): string[] | undefined {
    const view = this.#view;
    const target = view.cubin.sections[table.info];
    if (!target?.index || isRelocationTable(target)) return undefined;
    const home = view.homeOf(table);
    const kernel = view.kernelIn.get(target.index);
    const relocations = readRelocations(table);
    // ptxas repeats addends in place, except in data that it shares with Mercury, which has other addresses.
    const inPlace = relocations.every(
      (relocation) => !relocation.addend || storedValue(target, relocation) === relocation.addend,
    );
    return relocations.map((relocation) => {
      const { offset, type, symbol, addend } = relocation;
      const pointee = view.kernelIn.get(view.cubin.symbols[symbol]?.section);
      const stored = kernel ? undefined : storedValue(target, relocation);
      if (pointee && inPlace && stored && stored === (addend ?? stored)) {
        const directive = DATA_RELOCATION_BYTES[type] === 8 ? ".quad" : ".word";
        view
          .data(target)
          .replace(
            offset,
            DATA_RELOCATION_BYTES[type] ?? 0,
            `${directive} ${this.#addend(target, relocation, stored, `{${pointee.id}}:`)}`,
          );
      }
      const typeName = nameIn(RELOCATION_TYPES, type);
      const rest = [
        typeName,
        view.symbol(symbol, home),
        ...(addend === undefined ? [] : [this.#addend(target, relocation, addend)]),
      ];
      if (!kernel)
        return `.relocation ${[target.type === SectionType.strtab ? hex(offset) : view.data(target).label(offset), ...rest].join(", ")}`;

      const within = offset % kernel.code.codec.frame.instructionBytes;
      const mark = kernel.labels.orNumber(
        kernel.labels.mark(offset - within),
        offset - within,
        "a relocation",
      );
      const note = `${typeName} of ${view.cubin.symbols[symbol]?.name}${addend ? ` + ${rest[2]}` : ""}`;
      this.#texts.get(kernel)?.code.notes.set(kernel.code.indexAt(offset - within) ?? -1, commentText(note));
      return `.relocation ${[within ? `${mark} + ${within}` : mark, ...rest].join(", ")}`;
    });
  }
}
