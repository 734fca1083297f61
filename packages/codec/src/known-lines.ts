import { RECORD_WORDS } from "./bits.ts";
import { type ControlBits, STALL_MASK, STAY } from "./control.ts";
import { CONTROL_LENGTH, parseControl } from "./control-parser.ts";
import { charactersOf, SpanMemo } from "./span-memo.ts";

const CONTROL_SLOT_BITS = 13;
const MAX_SLOT_BITS = 18;
const USUAL_LINE_LENGTH = 64;

/** The records of one long text's lines. Most instructions recur, with one control field or another. */
export class KnownLines {
  readonly source: string;
  private readonly control: ControlBits;
  private readonly characters: DataView;
  private readonly controls = new SpanMemo(1, CONTROL_SLOT_BITS);
  private readonly instructions: SpanMemo;
  private missed = false;

  constructor(source: string, control: ControlBits) {
    this.source = source;
    this.control = control;
    this.characters = charactersOf(source);
    const lineBits = Math.ceil(Math.log2(source.length / USUAL_LINE_LENGTH));
    this.instructions = new SpanMemo(RECORD_WORDS, Math.min(lineBits, MAX_SLOT_BITS));
  }

  /** Writes the line's record at `base`, if it is known. */
  recall(start: number, end: number, records: Uint32Array, base: number): boolean {
    const { characters, instructions } = this;
    this.missed = false;
    const control = end - start > CONTROL_LENGTH ? this.controlAt(start) : -1;
    // Whether a drain is legal depends on the instruction.
    if (control < 0 || (control & (STAY | STALL_MASK)) === 0) return false;
    const entry = instructions.find(characters, start + CONTROL_LENGTH, end);
    this.missed = entry === 0;
    if (entry === 0) return false;
    for (let word = 0; word < RECORD_WORDS; word++) records[base + word] = instructions.pool[entry + word];
    this.control.write(records, base, control);
    return true;
  }

  /** Keeps the record of the line that `recall` has just missed. It must follow from the text alone. */
  remember(record: Uint32Array): void {
    const entry = this.missed ? this.instructions.add() : 0;
    for (let word = 0; entry > 0 && word < RECORD_WORDS; word++)
      this.instructions.pool[entry + word] = record[word];
  }

  /** -1 unless a well-formed control field starts there. */
  private controlAt(start: number): number {
    const { controls, source } = this;
    const known = controls.find(this.characters, start, start + CONTROL_LENGTH);
    if (known > 0) return controls.pool[known];
    const parsed =
      source[start] === "[" && parseControl(source, start, start + CONTROL_LENGTH, this.control.layout);
    if (typeof parsed !== "number") return -1;
    const entry = controls.add();
    if (entry > 0) controls.pool[entry] = parsed;
    return parsed;
  }
}
