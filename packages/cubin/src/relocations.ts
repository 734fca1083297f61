import { ByteReader, ByteWriter } from "./bytes.ts";
import { type Section, SectionType } from "./elf.ts";

export interface Relocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: number;
  /** Absent in a REL table, where it is stored at the relocated place. */
  readonly addend?: bigint;
}

export function isRelocationTable({ type }: { readonly type: number }): boolean {
  return type === SectionType.rel || type === SectionType.rela;
}

export function readRelocations(table: Section): Relocation[] {
  const reader = new ByteReader(table.data, table.name);
  const relocations: Relocation[] = [];
  while (reader.remaining > 0) {
    const [offset, type, symbol] = [reader.u64(), reader.u32(), reader.u32()];
    const addend = table.type === SectionType.rela ? BigInt.asIntN(64, reader.big()) : undefined;
    relocations.push({ offset, type, symbol, addend });
  }
  return relocations;
}

export function writeRelocations(relocations: readonly Relocation[]): Uint8Array {
  const writer = new ByteWriter();
  for (const { offset, type, symbol, addend } of relocations) {
    writer.u64(offset).u32(type).u32(symbol);
    if (addend !== undefined) writer.u64(addend);
  }
  return writer.finish();
}
