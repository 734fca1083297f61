import type { Expression } from "@warpsmith/core";
import type { Section } from "@warpsmith/cubin";
import {
  ByteReader,
  DATA_RELOCATION_BYTES,
  isRelocationTable,
  type Relocation,
  readAttributes,
  readRelocations,
  SectionFlag,
  SectionType,
  storedValue,
  textOfBytes,
  wordsOf,
} from "@warpsmith/cubin/format";
import { groupBy } from "../group-by.ts";
import type { Datum } from "../module/data.ts";
import { difference, inKernel, literal } from "../module/expression.ts";
import { compatKinds, infoKinds, layoutOf, PER_FUNCTION } from "../ptxas/attribute-kinds.ts";
import { inRows, liftAttribute } from "./attributes.ts";
import type { FileView } from "./file-view.ts";
import { orderOf, relocateOperand } from "./operand-relocations.ts";

/** The parts of `.nv.callgraph`, by the numbers that open them, in which each pair's second word is a prototype. */
const PROTOTYPE_PARTS = [-2, -3];

/** Reads the sections that are tables of names, symbols and addresses. */
export class Tables {
  /** The tables whose operands' relocations run from the first instruction to the last. */
  readonly ascending = new Set<Section>();
  readonly #view: FileView;

  constructor(view: FileView) {
    this.#view = view;
  }

  /** Undefined for a section that is plain data. */
  read(section: Section): Datum[] | undefined {
    const { type, data, flags, index } = section;
    if (this.#view.opaque.has(index) || flags & SectionFlag.mercury) return undefined;
    if (isRelocationTable(section)) return this.#relocations(section);
    if (type === SectionType.info || type === SectionType.compat) return this.#attributes(section);
    if ((type === SectionType.callgraph || type === SectionType.prototype) && data.length % 8 === 0)
      return this.#pairs(section);
    if (type !== SectionType.strtab || data.at(-1) !== 0) return undefined;
    return [{ kind: "strings", values: textOfBytes(data).split("\0").slice(0, -1) }];
  }

  #attributes(section: Section): Datum[] {
    const view = this.#view;
    const kinds = section.type === SectionType.compat ? compatKinds : infoKinds;
    return readAttributes(section).map((record): Datum => {
      const kind = kinds.of(record.id);
      const words = wordsOf(record.payload);
      const [symbol, value] = words;
      const kernel = view.kernelIn.get(view.cubin.symbols[symbol]?.section);
      const known = kernel?.kernel.symbol === symbol ? kernel?.lifted.stackSizes : undefined;
      if (
        kernel &&
        known &&
        section.name === ".nv.info" &&
        PER_FUNCTION.includes(kind.name) &&
        record.value === 8
      ) {
        const had = kind.name === "REGCOUNT" ? kernel.kernel.registers : known.get(kind.name);
        if (had === undefined) known.set(kind.name, value);
        if ((had ?? value) === value)
          return { kind: "entry", attribute: kind.name, kernel: kernel.lifted.name };
      }
      if (words.length > 0 && section.type === SectionType.info && !layoutOf(kind, words))
        view.cautions.set(
          `attribute ${kind.name}, whose layout is not known, stays as it is`,
          "check any symbol numbers and addresses in it",
        );
      return liftAttribute(view, kind, record, view.homeOf(section));
    });
  }

  #pairs({ type, data, link }: Section): Datum[] {
    const view = this.#view;
    const strings = view.cubin.sections[view.cubin.sections[link]?.link];
    const firstName = view.cubin.symbols.reduce(
      (least, { name, nameOffset }) => (name === "" ? least : Math.min(least, nameOffset)),
      Infinity,
    );
    let part = 0;
    return inRows(wordsOf(data), 2).map(([first, second]): Datum => {
      if (first === 0) part = second | 0;
      if (first === 0) return { kind: "pair", symbols: [literal(0), literal(second | 0)] };
      const isPrototype = type === SectionType.prototype || PROTOTYPE_PARTS.includes(part);
      // nvlink gives an empty prototype a string of its own, ahead of all names. As text it would get the table's first.
      const isOwnEmptyString = second > 0 && second < firstName && strings?.data[second] === 0;
      if (!isPrototype || !strings?.data.includes(0, second) || isOwnEmptyString)
        return {
          kind: "pair",
          symbols: [view.symbol(first), isPrototype ? literal(second) : view.symbol(second)],
        };
      return {
        kind: "pair",
        symbols: [view.symbol(first)],
        prototype: new ByteReader(strings.data, strings.name, second).string(),
      };
    });
  }

  /** An addend as labels of the symbol's section.  */
  #addend(target: Section, { symbol: index }: Relocation, addend: bigint): Expression {
    const view = this.#view;
    const symbol = view.cubin.symbols[index];
    const kernel = view.kernelIn.get(symbol?.section);
    if (!kernel) {
      const frames =
        symbol?.section === target.index && target.name === ".debug_frame" && symbol.value === 0n;
      return frames ? view.data(target).label(Number(addend)) : literal(addend);
    }
    if (addend === 0n) return literal(0);
    const { labels, code } = kernel;
    const address = Number(symbol.value + addend);
    const returns = view.kernelIn.has(target.index) && code.role((code.indexAt(address) ?? 0) - 1) === "call";
    // Only line tables give instructions' own addresses.
    const exact = target.name.includes("debug_line");
    const end = returns ? labels.after(address) : labels.position(address, exact);
    const start = labels.position(Number(symbol.value));
    if (!end || !start) return labels.orNumber(undefined, Number(addend), "a relocation");
    return symbol.value === 0n ? end : difference(end, start);
  }

  #relocations(table: Section): Datum[] | undefined {
    const view = this.#view;
    const target = view.cubin.sections[table.info];
    if (!target?.index || isRelocationTable(target)) return undefined;

    const kernel = view.kernelIn.get(target.index);
    const relocations = readRelocations(table);
    // ptxas also stores each addend at the relocated place, except in data that it shares with Mercury's code.
    const inPlace = relocations.every(
      (relocation) => !relocation.addend || storedValue(target, relocation) === relocation.addend,
    );
    const order = view.numericOffsets ? undefined : orderOf(relocations);
    // Two relocations of one instruction stay `.relocation` lines, since in operands they would lose their order.
    const counts = groupBy(kernel?.relocations ?? [], ({ offset }) => offset);
    const left = relocations.filter((relocation) => {
      const addendOf = (): Expression => this.#addend(target, relocation, relocation.addend ?? 0n);
      const isAlone = counts.get(relocation.offset)?.length === 1;
      return !(kernel && order && isAlone && relocateOperand(view, kernel, table, relocation, addendOf));
    });
    if (order === "ascending" && left.length < relocations.length) this.ascending.add(table);
    return left.map((relocation): Datum => {
      const { offset, type, symbol, addend } = relocation;
      const pointee = view.kernelIn.get(view.cubin.symbols[symbol]?.section);
      const stored = kernel ? undefined : storedValue(target, relocation);
      if (pointee && inPlace && stored && stored === (addend ?? stored)) {
        const value = inKernel(pointee.lifted.name, this.#addend(target, relocation, stored));
        view.data(target).replaceWord(offset, DATA_RELOCATION_BYTES[type] ?? 0, value);
      }
      const rest = {
        kind: "relocation",
        type,
        symbol: view.symbol(symbol),
        addend: addend === undefined ? undefined : this.#addend(target, relocation, addend),
      } as const;
      if (!kernel)
        return {
          ...rest,
          place: target.type === SectionType.strtab ? literal(offset) : view.data(target).label(offset),
        };
      const within = offset % kernel.code.codec.frame.instructionBytes;
      const mark = kernel.labels.orNumber(
        kernel.labels.mark(offset - within),
        offset - within,
        "a relocation",
      );
      return { ...rest, place: within ? { terms: [...mark.terms, ...literal(within).terms] } : mark };
    });
  }
}
