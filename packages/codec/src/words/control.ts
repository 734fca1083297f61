import type { Architecture, Control, ControlLayout } from "@warpsmith/core";
import { maskOf, type Words } from "./bits.ts";

/*
 * Inside the codec a control code is one number, whatever its place in the record:
 * stall in bits 0-3, "do not yield" in 4, the write and read scoreboards in 5-7 and 8-10, and the
 * wait mask in 11-16.
 */
export const STALL_MASK = 15;
export const NO_YIELD = 1 << 4;
export const WRITE_SHIFT = 5;
export const READ_SHIFT = 8;
export const WAIT_SHIFT = 11;
export const NO_SCOREBOARD = 7;
/** The places in the text of a wait mask, `B0-2---`. A chip may have fewer scoreboards, or none. */
export const WAIT_PLACES = 6;
export const NO_SCOREBOARDS: number = (NO_SCOREBOARD << WRITE_SHIFT) | (NO_SCOREBOARD << READ_SHIFT);

const ONLY_STALL: Omit<ControlLayout, "stall"> = {
  yield: -1,
  writeScoreboard: -1,
  readScoreboard: -1,
  waitMask: -1,
  reuse: 0,
  reuseBits: 0,
  stallsNeedingYield: [],
  yieldHidesReuse: false,
  dualIssue: false,
};

/** Fills in the members that a plugin's layout omits. A layout with no reuse field gets no reuse flags. */
function completed(layout: ControlLayout): ControlLayout {
  if (layout.reuse >= 0 && Object.keys(ONLY_STALL).every((member) => member in layout)) return layout;
  return { ...ONLY_STALL, ...layout, ...(!(layout.reuse >= 0) && { reuse: 0, reuseBits: 0 }) };
}

/** Reads and writes control codes where an architecture keeps them. A field that it lacks reads as unused. */
export class ControlBits {
  readonly layout: ControlLayout;
  /** The control code's bits in a record. The reuse flags are not among them, since they belong to the operands. */
  readonly mask: Int32Array;
  readonly reuseMask: Int32Array;
  /** How many scoreboards a control code can name. */
  readonly scoreboards: number;
  readonly hasYield: boolean;
  private readonly word: number;
  /** The bits of a control code that the record has a place for, and what the others read as. */
  private readonly stored: number;
  private readonly implied: number;

  constructor({ control, registers }: Pick<Architecture, "control" | "registers">) {
    const layout = completed(control);
    const hasScoreboards = Math.min(layout.writeScoreboard, layout.readScoreboard, layout.waitMask) >= 0;
    this.layout = layout;
    this.scoreboards = hasScoreboards ? Math.min(registers.SB?.count ?? WAIT_PLACES, WAIT_PLACES) : 0;
    this.hasYield = layout.yield >= 0;
    const waits = ((1 << this.scoreboards) - 1) << WAIT_SHIFT;
    this.stored = STALL_MASK | (this.hasYield ? NO_YIELD : 0) | (hasScoreboards ? NO_SCOREBOARDS | waits : 0);
    this.implied = (NO_YIELD | NO_SCOREBOARDS) & ~this.stored;
    this.word = layout.stall >> 5;
    this.mask = new Int32Array(4);
    this.write(this.mask, 0, -1);
    this.reuseMask = maskOf(Array.from({ length: layout.reuseBits }, (_, slot) => layout.reuse + slot));
  }

  read(words: Words, base: number): number {
    const word = words[base + this.word];
    const layout = this.layout;
    const fields =
      ((word >>> layout.stall) & STALL_MASK) |
      (((word >>> layout.yield) & 1) * NO_YIELD) |
      (((word >>> layout.writeScoreboard) & 7) << WRITE_SHIFT) |
      (((word >>> layout.readScoreboard) & 7) << READ_SHIFT) |
      (((word >>> layout.waitMask) & 63) << WAIT_SHIFT);
    return (fields & this.stored) | this.implied;
  }

  write(words: Words, base: number, code: number): void {
    const control = code & this.stored;
    const layout = this.layout;
    words[base + this.word] =
      (words[base + this.word] & ~this.mask[this.word]) |
      ((control & STALL_MASK) << layout.stall) |
      ((control & NO_YIELD ? 1 : 0) << layout.yield) |
      (((control >> WRITE_SHIFT) & 7) << layout.writeScoreboard) |
      (((control >> READ_SHIFT) & 7) << layout.readScoreboard) |
      (((control >> WAIT_SHIFT) & 63) << layout.waitMask);
  }

  /** Whether the code uses only fields that the record has. */
  holds(control: number): boolean {
    return (control & ~this.stored) === this.implied;
  }

  hasReuse(words: Words, base: number): boolean {
    return (words[base + this.word] & this.reuseMask[this.word]) !== 0;
  }

  /** Whether a record's stall may go with its yield flag and its reuse flags. */
  isLegal(record: Words): boolean {
    const code = this.read(record, 0);
    if (code & NO_YIELD) return !this.layout.stallsNeedingYield.includes(code & STALL_MASK);
    return (code & STALL_MASK) > 0 || !this.layout.yieldHidesReuse || !this.hasReuse(record, 0);
  }

  isDualIssue(control: number): boolean {
    return this.layout.dualIssue && (control & (NO_YIELD | STALL_MASK)) === NO_YIELD;
  }
}

/** Every packed control code is below this. */
export const CONTROL_CODES: number = 1 << (WAIT_SHIFT + WAIT_PLACES);

/** NVIDIA's text has a space before the semicolon unless there is no scheduling at all. */
export function hasScheduling(control: number): boolean {
  return (control & ~NO_SCOREBOARDS) !== 0;
}

export function unpackControl(control: number): Control {
  const scoreboard = (shift: number): number | null => {
    const index = (control >> shift) & 7;
    return index === NO_SCOREBOARD ? null : index;
  };
  return {
    stall: control & STALL_MASK,
    yield: (control & NO_YIELD) === 0,
    writeScoreboard: scoreboard(WRITE_SHIFT),
    readScoreboard: scoreboard(READ_SHIFT),
    waitMask: control >> WAIT_SHIFT,
  };
}

const isBelow = (value: number, limit: number): boolean => value >>> 0 === value && value < limit;

/** Undefined if a part is out of range. */
export function packControl(control: Control): number | undefined {
  const { stall, waitMask, writeScoreboard, readScoreboard } = control;
  const scoreboardsExist =
    (writeScoreboard === null || isBelow(writeScoreboard, NO_SCOREBOARD)) &&
    (readScoreboard === null || isBelow(readScoreboard, NO_SCOREBOARD));
  if (!scoreboardsExist || !isBelow(stall, STALL_MASK + 1) || !isBelow(waitMask, 1 << WAIT_PLACES))
    return undefined;
  return (
    stall |
    (control.yield ? 0 : NO_YIELD) |
    ((writeScoreboard ?? NO_SCOREBOARD) << WRITE_SHIFT) |
    ((readScoreboard ?? NO_SCOREBOARD) << READ_SHIFT) |
    (waitMask << WAIT_SHIFT)
  );
}

/** Such as `[B0-2---:R-:W3:Y:S04]`. */
export function formatControl(control: Control): string {
  let waits = "";
  for (let index = 0; index < WAIT_PLACES; index++) waits += (control.waitMask >> index) & 1 ? index : "-";
  const scoreboards = `R${control.readScoreboard ?? "-"}:W${control.writeScoreboard ?? "-"}`;
  return `[B${waits}:${scoreboards}:${control.yield ? "Y" : "-"}:S${String(control.stall).padStart(2, "0")}]`;
}

const controlTexts = new Map<number, string>();

export function controlText(control: number): string {
  let text = controlTexts.get(control);
  if (text === undefined) {
    text = formatControl(unpackControl(control));
    controlTexts.set(control, text);
  }
  return text;
}
