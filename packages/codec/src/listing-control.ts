import type { Control, ControlLayout } from "@warpsmith/core";

export function readControl(layout: ControlLayout, records: Uint32Array, index: number): Control {
  const word = records[index * 4 + (layout.stall >> 5)];
  const field = (bit: number, width: number): number => (word >>> (bit & 31)) & ((1 << width) - 1);
  const scoreboard = (bit: number): number | null => (field(bit, 3) === 7 ? null : field(bit, 3));
  return {
    stall: field(layout.stall, 4),
    yield: field(layout.yield, 1) === 0,
    writeScoreboard: scoreboard(layout.writeScoreboard),
    readScoreboard: scoreboard(layout.readScoreboard),
    waitMask: field(layout.waitMask, 6),
  };
}
