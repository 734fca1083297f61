import type { TimingTable } from "@warpsmith/core";

/** One entry a line, so that a change of figures reads as a diff. */
export function serializeTiming(table: TimingTable): string {
  const joined = (_: string, items: string): string => `[${items.trim().split(/,\s+/).join(", ")}]`;
  return `${JSON.stringify(table, null, 1).replace(/\[([\d,\s]+)\]/g, joined)}\n`;
}
