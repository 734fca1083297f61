import type { Control } from "@warpsmith/core";

const FIELD = /^(--|[0-3][\da-f]):([1-6-]):([1-6-]):([y-]):([\da-f])$/i;

/** Reads `wait:read:write:yield:stall`. maxas counts barriers from 1. */
export function readControl(text: string): Control | undefined {
  const [, wait, read, write, yields, stall] = FIELD.exec(text) ?? [];
  if (wait === undefined) return undefined;
  const scoreboard = (digit: string): number | null => (digit === "-" ? null : +digit - 1);
  return {
    waitMask: wait === "--" ? 0 : Number.parseInt(wait, 16),
    readScoreboard: scoreboard(read),
    writeScoreboard: scoreboard(write),
    yield: yields !== "-",
    stall: Number.parseInt(stall, 16),
  };
}

export function controlText(control: Control): string {
  const barrier = (scoreboard: number | null): string => (scoreboard === null ? "-" : `${scoreboard + 1}`);
  return [
    control.waitMask ? control.waitMask.toString(16).padStart(2, "0") : "--",
    barrier(control.readScoreboard),
    barrier(control.writeScoreboard),
    control.yield ? "Y" : "-",
    control.stall.toString(16),
  ].join(":");
}
