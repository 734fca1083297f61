import { ByteReader, type ByteWriter, damaged, viewOf } from "./bytes.ts";
import type { Section } from "./elf.ts";

export const AttributeFormat = { flag: 1, byte: 2, half: 3, payload: 4 } as const;

/** One record of `.nv.info` or `.nv.compat`. */
export interface Attribute {
  readonly format: number;
  readonly id: number;
  /** The 16 bits after the id: the value, or the payload's length. */
  readonly value: number;
  readonly payload: Uint8Array;
}

export function readAttributes(section: Pick<Section, "name" | "data">): (Attribute & { offset: number })[] {
  const reader = new ByteReader(section.data, section.name);
  const attributes = [];
  while (reader.remaining > 0) {
    const [offset, format, id, value] = [reader.offset, reader.u8(), reader.u8(), reader.u16()];
    if (format < AttributeFormat.flag || format > AttributeFormat.payload) {
      throw damaged(section.name, offset, `an attribute has format ${format}; the formats are 1 to 4`);
    }
    const payload = reader.take(format === AttributeFormat.payload ? value : 0);
    attributes.push({ offset, format, id, value, payload });
  }
  return attributes;
}

export function writeAttribute(writer: ByteWriter, { format, id, value, payload }: Attribute): void {
  writer.u8(format).u8(id).u16(value).bytes(payload);
}

export function wordsOf(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length >> 2 }, (_, index) => view.getUint32(index * 4, true));
}
