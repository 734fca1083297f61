import {
  ByteWriter,
  CUDA_MACHINE,
  type ElfHeader,
  FIRST_RESERVED_INDEX,
  hasFileBytes,
  SEGMENT_HEADER_BYTES,
  SectionFlag,
  type SectionImage,
  SectionType,
  writeAttribute,
  writeElf,
  writeRelocations,
  writeSymbols,
} from "@warpsmith/cubin/format";
import { PER_FUNCTION } from "../facts/attribute-kinds.ts";
import { derivedRecords, parameterBytes, recordOf } from "../facts/derived-attributes.ts";
import { RELOCATION_TYPES } from "../facts/relocation-types.ts";
import { Prefix } from "../facts/standard-sections.ts";
import type { Argument, Line } from "../syntax/line.ts";
import { isRemoved, nameOf, spell } from "../syntax/names.ts";
import type { Problems } from "../syntax/problems.ts";
import { FILE_TYPES } from "../syntax/vocabulary.ts";
import { AttributeWriter } from "./attributes.ts";
import { Contents, type ContentsContext } from "./contents.ts";
import type { EncodedKernel } from "./encode.ts";
import type { Kernel } from "./kernel.ts";
import type { Module } from "./module.ts";
import { evaluate, fitted, type Scope, valuesOf } from "./scope.ts";
import { type OutputSection, SectionTable } from "./sections.ts";
import { StringTable } from "./strings.ts";
import { type OutputSymbol, SymbolTable } from "./symbols.ts";

export const MercuryFlag = { with: 2, without: 4 } as const;
export const BARRIERS_SHIFT = 20;
export const OS_ABI: Readonly<Record<number, number>> = { 7: 0x33, 8: 0x41 };
const NOTHING = new Uint8Array(0);
const RELOCATION_BYTES = 24;
const MAX_ALIGNMENT = 0x100000;

export interface LinkInput {
  readonly module: Module;
  readonly code: ReadonlyMap<Kernel, EncodedKernel>;
  /** The kernels that the layout does not mention. */
  readonly added: ReadonlySet<Kernel>;
  readonly keepMercury: boolean;
  readonly problems: Problems;
}

/** Numbers sections and symbols, fills in everything that refers to them, and writes the file. */
export class Linker {
  readonly sections: SectionTable;
  readonly symbols: SymbolTable;
  readonly #input: LinkInput;
  readonly #contents = new Map<OutputSection, Contents>();
  readonly #strings = new Map<OutputSection, StringTable>();
  /** The per-function attributes that `.entry` lines have written. */
  readonly #entries = new Set<string>();
  readonly #context: ContentsContext;

  constructor(input: LinkInput) {
    const { module, added, keepMercury, problems } = input;
    this.#input = input;
    this.sections = new SectionTable(module, keepMercury, problems);
    this.symbols = new SymbolTable(module, this.sections, added, problems);
    this.#context = {
      kernels: module.kernels,
      budget: this.sections.budget,
      problems,
      linked: {
        ".entry": (line, contents) => {
          const [name, owner] = line.read("ATTRIBUTE, KERNEL", 2).values;
          const kernel = module.kernels.get(owner.name());
          if (kernel) this.#entry(name.name(), kernel, contents.writer);
        },
        ".pair": (line, contents) => this.#pair(line, contents.writer),
        ".relocation": (line, contents) => this.#relocation(line, contents),
      },
    };
  }

  #ownerOf({ key }: OutputSection, prefix: string): Kernel | undefined {
    return key.startsWith(prefix) ? this.#input.module.kernels.get(key.slice(prefix.length)) : undefined;
  }

  #encoded(kernel: Kernel): EncodedKernel {
    return (
      this.#input.code.get(kernel) ?? {
        bytes: NOTHING,
        changed: true,
        offsets: new Map(),
        registers: 0,
        barriers: 0,
      }
    );
  }

  #linked(section: OutputSection, field: "link" | "info"): number {
    const option = section.options[field];
    return option
      ? this.sections.numberOf(option)
      : (this.sections.byKey.get(section.standard[field] ?? "")?.index ?? 0);
  }

  #contentsOf(section: OutputSection): Contents {
    const known = this.#contents.get(section);
    if (known) return known;
    const { module, problems } = this.#input;
    const contents = new Contents(section, this.#context);
    this.#contents.set(section, contents);
    const kernel = section.body.some(({ directive }) => directive !== ".symbol")
      ? undefined
      : this.#ownerOf(section, Prefix.info);
    const bank = kernel?.parameters.length
      ? this.sections.byKey.get(Prefix.parameters + kernel.key)
      : undefined;
    const derived =
      kernel &&
      derivedRecords(
        {
          ...this.#encoded(kernel),
          entry: kernel.entry,
          parameters: kernel.parameters,
          parameterBase: kernel.parameterBase,
          abi: module.abi,
          bankSymbol: bank ? this.symbols.ofSection(bank).index : 0,
        },
        module.codec.target.conventions,
      );
    const lines = [...section.body, ...(kernel?.attributes ?? [])];
    const attributes = new AttributeWriter(
      { section, scope: contents.scopeIn(), symbols: this.symbols, problems, derived },
      lines,
    );
    contents.write(lines, attributes);
    for (const [name, records] of derived ?? []) {
      if (!attributes.mentioned.has(name))
        for (const record of records) writeAttribute(contents.writer, record);
    }
    if (section.key === ".nv.info") {
      for (const other of module.kernels.values()) {
        const names = this.#input.added.has(other) ? PER_FUNCTION : other.functionAttributes.keys();
        for (const name of names)
          if (!this.#entries.has(`${name} ${other.key}`)) this.#entry(name, other, contents.writer);
      }
    }
    return contents;
  }

  #entry(name: string, kernel: Kernel, writer: ByteWriter): void {
    const value = name === "REGCOUNT" ? this.#encoded(kernel).registers : kernel.functionAttributes.get(name);
    this.#entries.add(`${name} ${kernel.key}`);
    if (value !== undefined)
      writeAttribute(writer, recordOf(name, [this.symbols.find(kernel.key, kernel)?.index ?? 0, value]));
  }

  #stringsOf(section: OutputSection | undefined): StringTable {
    const table =
      (section && this.#strings.get(section)) ??
      new StringTable(section ? this.#contentsOf(section).writer.finish() : NOTHING);
    if (section) this.#strings.set(section, table);
    return table;
  }

  #symbolNames(): StringTable {
    const table = this.sections.list.find(({ type }) => type === SectionType.symtab);
    return this.#stringsOf(table && this.sections.list[this.#linked(table, "link") - 1]);
  }

  /** An edge of the call graph or a prototype. It goes with a function that is gone, and is repeated for a copy. */
  #pair(line: Line, writer: ByteWriter): void {
    const { values, options } = line.read('SYMBOL, SYMBOL [prototype="TEXT"]', 1, 2);
    const word = (value: Argument): number | undefined =>
      value.isNumber ? Number(fitted(value, value.big(), 4)) : this.symbols.find(value.name())?.index;
    const second = options.prototype
      ? this.#symbolNames().offsetOf(options.prototype.name())
      : word(values[1] ?? values[0]);
    const copies = values[0].isNumber ? [] : (this.#input.module.kernels.get(values[0].name())?.copies ?? []);
    for (const first of [word(values[0]), ...copies.map(({ key }) => this.symbols.find(key)?.index)]) {
      if (first !== undefined && second !== undefined) writer.u32(first).u32(second);
    }
  }

  #scopeOf(section: OutputSection | undefined): Scope {
    if (!section) return () => undefined;
    return this.#ownerOf(section, Prefix.text)?.scope ?? this.#contentsOf(section).scopeIn();
  }

  #relocation(line: Line, { section, writer }: Contents): void {
    const hasAddend = section.type === SectionType.rela;
    const [place, type, name, addend] = line.read(
      `PLACE, TYPE, SYMBOL${hasAddend ? ", ADDEND" : ""}`,
      3,
      hasAddend ? 4 : 3,
    ).values;
    const target = this.sections.list[this.#linked(section, "info") - 1];
    if (!target)
      throw line.error(
        "unknown-section",
        `${spell(section.key)} relocates no section`,
        "name it .rela followed by the section's name",
      );
    if (this.#contentsOf(target).dropped.has(place.text)) return;
    const debug = !(target.flags & SectionFlag.alloc);
    if (debug && !name.isNumber && isRemoved(name.name())) return;
    const symbol = name.isNumber ? undefined : this.symbols.require(name, section.kernel);
    const scope = this.#scopeOf(target);
    const offsets = this.#ownerOf(target, Prefix.text) ? valuesOf(place, scope) : [evaluate(place, scope)];
    const symbolScope = this.#scopeOf(symbol?.section);
    const lost = offsets ? debug && addend && !valuesOf(addend, symbolScope) && addend : place;
    if (lost) {
      const message = `${lost.text} is gone, so its relocation is left out`;
      this.#input.problems.warn(
        lost.place,
        "mark-gone",
        message,
        "restore the name if the instruction is still there, or delete this line",
      );
      return;
    }
    this.sections.budget.spend(line, (offsets?.length ?? 0) * RELOCATION_BYTES);
    const fields = {
      type: type.choice(RELOCATION_TYPES),
      symbol: symbol?.index ?? name.number(),
      addend: hasAddend ? (addend ? fitted(addend, evaluate(addend, symbolScope), 8) : 0n) : undefined,
    };
    writer.bytes(
      writeRelocations(
        (offsets ?? []).map((offset) => ({ ...fields, offset: Number(fitted(place, offset, 4)) })),
      ),
    );
  }

  #symbolRecord(symbol: OutputSymbol, names: StringTable): Parameters<typeof writeSymbols>[0][number] {
    const { key, section, line, options } = symbol;
    const field = (option: Argument | undefined, usual: number): bigint =>
      option ? fitted(option, evaluate(option, this.#scopeOf(section)), 8) : BigInt(usual);
    const position = line && section && this.#contentsOf(section).positions.get(line);
    return {
      ...symbol,
      nameOffset: names.offsetOf(nameOf(key), options.nameat?.number()),
      section: options.section?.number(0, -0xffff) ?? section?.index ?? 0,
      value: field(options.value, position ?? symbol.value),
      size: field(options.size, symbol.size),
    };
  }

  /** Sections that are given no lines get their contents from the kernels and the symbols. */
  #body(section: OutputSection): { data: Uint8Array; size?: number; align?: number } {
    const { module, problems } = this.#input;
    const contents = this.#contentsOf(this.sections.aliasOf(section) ?? section);
    const text = this.#ownerOf(section, Prefix.text);
    if (text && contents.written)
      throw section.body[0].error(
        "data-in-code",
        "a code section holds only its kernel's instructions",
        "write a bare word among them as .inst 0x…",
      );
    if (text) return { data: this.#encoded(text).bytes };
    const shared = this.#ownerOf(section, Prefix.shared)?.shared;
    if (shared) {
      const reserved =
        shared.reserved ?? (module.relocatable ? 0 : module.codec.target.conventions.reservedShared);
      return { data: NOTHING, size: shared.size + reserved, align: shared.align };
    }
    if (contents.written) return { data: contents.writer.finish(), size: contents.size };
    const bank = this.#ownerOf(section, Prefix.parameters);
    if (bank) return { data: new Uint8Array(bank.parameterBase + parameterBytes(bank.parameters)) };
    if (section.type === SectionType.symtab_shndx) {
      const writer = new ByteWriter().u32(0);
      for (const { section: home } of this.symbols.list)
        writer.u32(home && home.index >= FIRST_RESERVED_INDEX ? home.index : 0);
      return { data: writer.finish() };
    }
    if (section.type !== SectionType.symtab) return { data: contents.writer.finish() };
    const names = this.#symbolNames();
    const blank = { nameOffset: 0, type: 0, binding: 0, other: 0, section: 0, value: 0n, size: 0n };
    return {
      data: writeSymbols([
        blank,
        ...this.symbols.list.map(
          (symbol) => problems.attempt(() => this.#symbolRecord(symbol, names)) ?? blank,
        ),
      ]),
    };
  }

  #image(section: OutputSection, names: StringTable): SectionImage {
    const { key, type, options, standard } = section;
    const { abi, codec } = this.#input.module;
    const { data, size = data.length, align = standard.align } = this.#body(section);
    const kernel = this.#ownerOf(section, Prefix.text);
    let { flags } = section;
    let info = this.#linked(section, "info");
    if (type === SectionType.symtab && !options.info) info = this.symbols.firstGlobal;
    if (kernel) {
      const { registers, barriers } = this.#encoded(kernel);
      const counted = kernel.options.header_count?.number(1) ?? codec.target.conventions.registersInHeader;
      if (abi < 8) flags += barriers << BARRIERS_SHIFT;
      if (!options.info)
        info = (this.symbols.find(kernel.key, kernel)?.index ?? 0) + (counted ? registers * 2 ** 24 : 0);
    }
    return {
      nameOffset: names.offsetOf(nameOf(key), options.nameat?.number()),
      type,
      flags,
      address: options.address?.number(Number.MAX_SAFE_INTEGER) ?? 0,
      size,
      link: this.#linked(section, "link"),
      info,
      align: options.align ? this.sections.budget.take(options.align, MAX_ALIGNMENT) : align,
      entrySize: options.entsize?.number(Number.MAX_SAFE_INTEGER) ?? standard.entsize,
      data: hasFileBytes(type) ? data : NOTHING,
    };
  }

  #header(): ElfHeader {
    const { module, keepMercury } = this.#input;
    const { abi, elf = {} } = module;
    let flags =
      (elf.flags?.number() ?? 0) + (elf.note ? this.sections.numberOf(elf.note) % 256 : 0) * 2 ** 24;
    if (!keepMercury && abi >= 8 && flags & MercuryFlag.with)
      flags = ((flags & ~MercuryFlag.with) | MercuryFlag.without) >>> 0;
    return {
      osAbi: elf.osabi?.number(255) ?? OS_ABI[abi],
      abiVersion: abi,
      type: elf.type?.choice(FILE_TYPES) ?? FILE_TYPES.executable,
      machine: elf.machine?.number(0xffff) ?? CUDA_MACHINE,
      version: elf.version?.number() ?? 1,
      entry: elf.entry?.number(Number.MAX_SAFE_INTEGER) ?? 0,
      flags,
      namesIndex: elf.names
        ? this.sections.numberOf(elf.names)
        : (this.sections.byKey.get(".shstrtab")?.index ?? 0),
      segmentHeaderBytes: elf.phentsize?.number(0xffff) ?? SEGMENT_HEADER_BYTES,
    };
  }

  link(): Uint8Array | undefined {
    const { problems } = this.#input;
    const { list } = this.sections;
    const header = problems.attempt(() => this.#header());
    if (!header) return undefined;
    // Relocations and attributes may make section symbols, so they come before the symbol table.
    for (const section of list) this.#contentsOf(section);
    const names = this.#stringsOf(list[header.namesIndex - 1]);
    const link = header.namesIndex >= FIRST_RESERVED_INDEX ? header.namesIndex : 0;
    const blank = {
      nameOffset: 0,
      type: 0,
      flags: 0,
      address: 0,
      size: 0,
      link,
      info: 0,
      align: 0,
      entrySize: 0,
      data: NOTHING,
    };
    const images = list.map((section) => problems.attempt(() => this.#image(section, names)) ?? blank);
    for (const [section, table] of this.#strings)
      images[section.index - 1] = { ...images[section.index - 1], data: table.finish() };
    const layout = this.sections.placements(({ index }) => images[index - 1].data.length > 0);
    const segments = this.sections.segments();
    return problems.failed ? undefined : writeElf({ header, sections: [blank, ...images], segments, layout });
  }
}
