import { NEVER } from "@warpsmith/codec";
import type { Program } from "@warpsmith/core";

/** What an instruction waits for by its operands. `DEPBAR.LE SB0, 0x2, {3}` lets two stay on SB0, and none on SB3. */
export interface OperandWait {
  /** A bit for each scoreboard that must fall to zero. */
  readonly zeroed: number;
  /** The scoreboard that must fall to `count`. That is undefined if a register holds it. */
  readonly counted: { readonly scoreboard: number; readonly count: number | undefined } | undefined;
}

/** Undefined for an instruction whose operands name no scoreboard, and for one under `@!PT`. */
export function operandWaitOf(program: Program, index: number): OperandWait | undefined {
  const { scoreboards } = program.facts[index];
  if (!scoreboards || program.guard[index] === NEVER) return undefined;
  const { listed, field, countField } = scoreboards;
  if (field < 0) return { zeroed: listed, counted: undefined };
  const count = countField < 0 ? undefined : program.value(index, countField);
  return { zeroed: listed, counted: { scoreboard: program.value(index, field), count } };
}
