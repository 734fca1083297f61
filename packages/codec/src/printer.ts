import type { Words } from "./bits.ts";
import { ByteSink, packText } from "./byte-sink.ts";
import { type Field, wide } from "./field.ts";
import { floatText } from "./float.ts";
import type { Variant } from "./variant.ts";

/** More than any instruction's text. */
export const MAX_TEXT = 1024;

const MAX_FLOAT_TEXTS = 1 << 14;
const HEX_PREFIX = packText("0x");
const MINUS = "-".charCodeAt(0);

export function registerName(field: Field, index: number): string {
  return index === field.constantIndex ? (field.registers?.constant?.name ?? "") : `${field.file}${index}`;
}

function writeFloat(sink: ByteSink, field: Field, format: NonNullable<Field["float"]>): void {
  const { low, high } = wide;
  const texts = field.floatTexts;
  let key: number | string = low;
  if (format === "f64") key = low === 0 ? high : `${high}:${low}`;
  let text = texts.get(key);
  if (text === undefined) {
    if (texts.size === MAX_FLOAT_TEXTS) texts.clear();
    text = packText(floatText(format, low, high));
    texts.set(key, text);
  }
  sink.packed(text);
}

function writeInteger(sink: ByteSink, signed: boolean): void {
  let { low, high } = wide;
  if (signed && high < 0) {
    sink.byte(MINUS);
    high = low === 0 ? -high | 0 : ~high;
    low = -low | 0;
  }
  sink.packed(HEX_PREFIX);
  if (high === 0) sink.hex(low, 1);
  else {
    sink.hex(high, 1);
    sink.hexWord(low);
  }
}

function writeValue(sink: ByteSink, field: Field, words: Words, base: number, address: number): void {
  const low = field.read(words, base, address);
  if (field.file !== undefined) {
    field.names[low] ??= packText(registerName(field, low));
    sink.packed(field.names[low]);
  } else if (field.float !== undefined) writeFloat(sink, field, field.float);
  else if (field.decimal) sink.packed(packText(String(low)));
  else writeInteger(sink, field.signed);
}

/** Writes the mnemonic and operands. The sink has room for `MAX_TEXT`. */
export function writeBody(
  sink: ByteSink,
  variant: Variant,
  words: Words,
  base: number,
  address: number,
): void {
  const { fields, packedPieces } = variant;
  for (let index = 0; index < fields.length; index++) {
    sink.packed(packedPieces[index]);
    writeValue(sink, fields[index], words, base, address);
  }
  sink.packed(packedPieces[fields.length]);
}

const scratch = new ByteSink(MAX_TEXT);

export function valueText(field: Field, words: Words, base: number, address: number): string {
  scratch.length = 0;
  writeValue(scratch, field, words, base, address);
  return scratch.toString();
}

/** The guard, mnemonic and operands, with `replacements` in place of the fields at those positions. */
export function instructionText(
  variant: Variant,
  words: Words,
  base: number,
  address: number,
  replacements?: ReadonlyMap<number, string>,
): string {
  scratch.length = 0;
  scratch.packed(variant.packedGuard);
  variant.fields.forEach((field, index) => {
    scratch.packed(variant.packedPieces[index]);
    const replacement = replacements?.get(index);
    if (replacement === undefined) writeValue(scratch, field, words, base, address);
    else {
      scratch.text(replacement);
      scratch.reserve(MAX_TEXT);
    }
  });
  scratch.packed(variant.packedPieces[variant.fields.length]);
  return scratch.toString();
}
