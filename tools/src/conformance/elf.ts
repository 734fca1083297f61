// The judges' own ELF reader. It shares nothing with packages/cubin.

export interface ElfSection {
  readonly name: string;
  readonly type: number;
  readonly mercury: boolean;
  readonly info: number;
  readonly data: Buffer;
}

export interface ElfSymbol {
  readonly name: string;
  readonly isFunction: boolean;
  /** Its section's name, or "" for an external symbol. */
  readonly section: string;
  readonly value: number;
  readonly size: number;
}

export interface ElfRelocation {
  /** The section that it changes. */
  readonly section: string;
  readonly offset: number;
  readonly type: number;
  readonly symbol: ElfSymbol;
  /** Undefined in a REL table. */
  readonly addend: number | undefined;
}

export interface Elf {
  /** Without Mercury's. */
  readonly sections: ReadonlyMap<string, ElfSection>;
  readonly hasMercury: boolean;
  readonly symbols: readonly ElfSymbol[];
  readonly relocations: readonly ElfRelocation[];
}

const [RELA, REL] = [4, 9];
const WITHOUT_BYTES = [8, 0x70000007, 0x70000009, 0x7000000a, 0x70000015];

function records(data: Buffer, size: number): Buffer[] {
  return Array.from({ length: data.length / size }, (_, index) =>
    data.subarray(index * size, (index + 1) * size),
  );
}

export function wordsOf(data: Buffer): number[] {
  return records(data, 4).map((word) => word.readUInt32LE());
}

function nameAt(strings: Buffer, offset: number): string {
  return strings.toString("latin1", offset, strings.indexOf(0, offset));
}

export function readElf(file: Buffer): Elf {
  const start = file.readUInt32LE(0x28);
  const headers = records(file.subarray(start, start + 64 * file.readUInt16LE(0x3c)), 64);
  const dataOf = (header: Buffer): Buffer => {
    const size = WITHOUT_BYTES.includes(header.readUInt32LE(4)) ? 0 : header.readUInt32LE(32);
    return file.subarray(header.readUInt32LE(24), header.readUInt32LE(24) + size);
  };
  const all = headers.map((header) => ({
    name: nameAt(dataOf(headers[file.readUInt16LE(0x3e)]), header.readUInt32LE(0)),
    type: header.readUInt32LE(4),
    mercury: (header.readUInt32LE(8) & 0x10000000) !== 0,
    info: header.readUInt32LE(44),
    data: dataOf(header),
  }));
  const sections = new Map(all.filter(({ mercury }) => !mercury).map((section) => [section.name, section]));
  const empty = Buffer.alloc(0);
  const symbols = records(sections.get(".symtab")?.data ?? empty, 24).map((symbol) => ({
    name: nameAt(sections.get(".strtab")?.data ?? empty, symbol.readUInt32LE(0)),
    isFunction: (symbol[4] & 15) === 2,
    section: all[symbol.readUInt16LE(6)]?.name ?? "",
    value: symbol.readUInt32LE(8),
    size: symbol.readUInt32LE(16),
  }));
  const relocations = [...sections.values()]
    .filter(({ type }) => type === REL || type === RELA)
    .flatMap(({ type, info, data }) =>
      records(data, type === RELA ? 24 : 16).map((entry) => ({
        section: all[info].name,
        offset: entry.readUInt32LE(0),
        type: entry.readUInt32LE(8),
        symbol: symbols[entry.readUInt32LE(12)],
        addend: type === RELA ? entry.readInt32LE(16) : undefined,
      })),
    );
  return { sections, hasMercury: all.some(({ mercury }) => mercury), symbols, relocations };
}

/** The records of a `.nv.info` section. A value without a payload is its only word. */
export function attributesOf(data: Buffer): { id: number; words: number[] }[] {
  const attributes = [];
  for (let at = 0; at < data.length; ) {
    const [hasPayload, id, field] = [data[at] === 4, data[at + 1], data.readUInt16LE(at + 2)];
    attributes.push({ id, words: hasPayload ? wordsOf(data.subarray(at + 4, at + 4 + field)) : [field] });
    at += 4 + (hasPayload ? field : 0);
  }
  return attributes;
}
