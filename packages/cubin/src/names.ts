import { ByteReader } from "./bytes.ts";
import { Limits, requireWithin } from "./limits.ts";

/** Reads names from a string table. */
export function nameReader(table: Uint8Array, place: string): (offset: number) => string {
  const reader = new ByteReader(table, place);
  let total = 0;
  return (offset) => {
    reader.offset = offset;
    total += table.indexOf(0, offset) - offset;
    if (total > Limits.nameBytes)
      requireWithin(total, Limits.nameBytes, "bytes of names", { section: place, offset });
    return reader.string();
  };
}
