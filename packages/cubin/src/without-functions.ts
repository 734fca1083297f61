// Cuts a cubin down, so that a question about one kernel does not pay for the hundreds beside it.
import { readAttributes, wordAt, writeAttribute } from "./attributes.ts";
import { ByteWriter } from "./bytes.ts";
import { type Cubin, readCubin } from "./cubin.ts";
import { FIRST_RESERVED_INDEX, type Section, SectionFlag, SectionType } from "./elf.ts";
import { type SectionImage, writeElf } from "./elf-writer.ts";
import { AttributeId, type CodeSection, companionSections, isCode } from "./kernels.ts";
import { isRelocationTable } from "./relocations.ts";
import { SymbolType, writeSymbols } from "./symbols.ts";

const DEBUG = /^\.(nv_)?debug_/;
/** The attributes in the file's own `.nv.info` that start with the symbol of the function that they describe. */
const PER_FUNCTION: readonly number[] = [AttributeId.registers, AttributeId.frameSize, AttributeId.stackSize];

function sectionsKept(cubin: Cubin, functions: readonly CodeSection[]): Section[] {
  const companions = companionSections(cubin);
  const owned = new Set(
    functions.flatMap(({ section }) => [section, ...(companions.get(section.index) ?? [])]),
  );
  const isCut = (section: Section | undefined): boolean =>
    section !== undefined &&
    (owned.has(section) ||
      (section.flags & SectionFlag.mercury) !== 0 ||
      section.type === SectionType.symtab_shndx ||
      DEBUG.test(section.name));
  return cubin.sections.filter(
    (section) => !isCut(section) && !(isRelocationTable(section) && isCut(cubin.sections[section.info])),
  );
}

function attributesKept(section: Section, symbolsCut: ReadonlySet<number>): Uint8Array {
  const writer = new ByteWriter();
  for (const attribute of readAttributes(section))
    if (!PER_FUNCTION.includes(attribute.id) || !symbolsCut.has(wordAt(attribute.payload, 0)))
      writeAttribute(writer, attribute);
  return writer.finish();
}

/**
 * The cubin without these functions, its debug data and its Mercury code. The result is for reading, not for loading.
 * Every symbol keeps its number, since attributes of unknown layout may hold one. Those of the sections that go
 * become external. A cubin that would keep 65,280 sections, or has a damaged alignment, comes back whole.
 */
export function withoutFunctions(cubin: Cubin, functions: readonly CodeSection[]): Cubin {
  const { header, symbols } = cubin;
  const kept = sectionsKept(cubin, functions);
  // So many sections need a second table for their symbols, and cutting would save little.
  if (kept.length >= FIRST_RESERVED_INDEX) return cubin;
  // Only a damaged header asks for more alignment than its offset has, and the padding might not fit in memory.
  if (kept.some(({ align, offset }) => align > Math.max(offset, 1))) return cubin;
  const indexes = new Map(kept.map(({ index }, at) => [index, at]));
  const renumbered = (index: number): number => indexes.get(index) ?? 0;
  const symbolsCut = new Set(functions.map(({ symbol }) => symbol));

  const dataOf = (section: Section): Uint8Array => {
    if (section.type === SectionType.info && section.info === 0) return attributesKept(section, symbolsCut);
    if (section.type !== SectionType.symtab) return section.data;
    return writeSymbols(
      symbols.map((symbol) => {
        if (symbol.section <= 0) return symbol;
        const section = renumbered(symbol.section);
        return section > 0 ? { ...symbol, section } : { ...symbol, section, type: SymbolType.notype };
      }),
    );
  };
  const sections = kept.map(
    (section): SectionImage => ({
      ...section,
      link: renumbered(section.link),
      // Code has its symbol there, and a symbol table a count.
      info: isCode(section) || section.type === SectionType.symtab ? section.info : renumbered(section.info),
      data: dataOf(section),
    }),
  );
  // From ABI version 8 on, the flags' top byte is the index of a note section.
  const flags =
    header.abiVersion < 8
      ? header.flags
      : renumbered(header.flags >>> 24) * 2 ** 24 + (header.flags & 0xffffff);
  const namesIndex = renumbered(header.namesIndex);
  return readCubin(writeElf({ header: { ...header, flags, namesIndex }, sections, segments: [] }));
}
