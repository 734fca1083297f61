/*
 * The level below `Codec`, for programs that build encoding tables or ask them what an `Instruction` does not say:
 * an opcode's forms, their bit fields, and the arithmetic of records. The learner is written on it.
 *
 *     const [form] = codec.instructions.formsOf("FFMA");
 *     const destinationBits = formatRanges(form.fields[0].bits);
 */

export { Encoder } from "../assembler/encoder.ts";
export { ByteSink } from "../text/byte-sink.ts";
export { rawWordText } from "../text/editable.ts";
export { instructionText } from "../text/printer.ts";
export { ProvenLines } from "../text/proven-lines.ts";
export { Literal, Scanner } from "../text/scanner.ts";
export { NUMBER_HOLE, REGISTER_FILES } from "../text/skeleton.ts";
export {
  addMask,
  bitAt,
  bitsOf,
  countBits,
  flipBit,
  formatRanges,
  gather,
  halvesOf,
  lowestBit,
  maskOf,
  overlaps,
  parseRanges,
  RECORD_WORDS,
  recordToHex,
  scatter,
  signedWords,
  type Words,
} from "../words/bits.ts";
export {
  ControlBits,
  NO_SCOREBOARD,
  NO_SCOREBOARDS,
  NO_YIELD,
  READ_SHIFT,
  STALL_MASK,
  WAIT_SHIFT,
  WRITE_SHIFT,
} from "../words/control.ts";
export { Field, wide } from "../words/field.ts";
export { floatBits, floatText, floatValue } from "../words/float.ts";
export { Choice, Input, inputNamed, rowCount, rowOf } from "./choice.ts";
export { modifierTokens } from "./form-syntax.ts";
export { nearestWord, plainRecord, wordsOfForm } from "./form-words.ts";
export { InstructionSet } from "./instruction-set.ts";
export { choicesOf, Form, Opcode, patternBits } from "./opcode.ts";
export { syntaxOf } from "./roles.ts";
export { indexTable, openTable, type TableIndex } from "./table-index.ts";
export { mnemonicOf, patternKeys } from "./table-reader.ts";
export { type Variant, VariantMap } from "./variant.ts";
