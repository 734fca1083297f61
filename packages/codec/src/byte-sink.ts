/** ASCII text, eight characters to an element, after an element that holds its length. No such double is a NaN. */
export type PackedText = readonly number[];

const packing = new DataView(new ArrayBuffer(8));

export function packText(text: string): PackedText {
  // Made with a fraction, so that the engine stores all such arrays alike.
  const packed = [0.5];
  packed[0] = text.length;
  for (let at = 0; at < text.length; at += 8) {
    // Past the end, charCodeAt gives NaN, which counts as 0.
    for (let byte = 0; byte < 8; byte++) packing.setUint8(byte, text.charCodeAt(at + byte));
    packed.push(packing.getFloat64(0, true));
  }
  return packed;
}

const HEX_DIGITS = Uint8Array.from("0123456789abcdef", (digit) => digit.charCodeAt(0));
const HEX_PAIRS = Uint16Array.from({ length: 256 }, (_, n) => HEX_DIGITS[n >> 4] | (HEX_DIGITS[n & 15] << 8));
const EIGHT_SPACES = packText(" ".repeat(8))[1];

/**
 * A growing buffer of text, written several bytes at a time. Only `reserve` and `text` make room,
 * so that the other writers need no check; they may overshoot by seven bytes.
 */
export class ByteSink {
  bytes: Uint8Array;
  view: DataView;
  length = 0;

  constructor(capacity: number) {
    this.bytes = new Uint8Array(capacity);
    this.view = new DataView(this.bytes.buffer);
  }

  reserve(count: number): void {
    if (this.length + count + 8 <= this.bytes.length) return;
    const bytes = new Uint8Array(2 * (this.length + count + 8));
    bytes.set(this.bytes);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }

  byte(value: number): void {
    this.bytes[this.length++] = value;
  }

  packed(text: PackedText): void {
    const view = this.view;
    for (let from = 1, to = this.length; from < text.length; from++, to += 8)
      view.setFloat64(to, text[from], true);
    this.length += text[0] | 0;
  }

  copy(source: DataView, start: number, end: number): void {
    const view = this.view;
    for (let from = start, to = this.length; from < end; from += 8, to += 8) {
      view.setFloat64(to, source.getFloat64(from, true), true);
    }
    this.length += end - start;
  }

  spaces(count: number): void {
    if (count <= 0) return;
    const end = this.length + count;
    for (let to = this.length; to < end; to += 8) this.view.setFloat64(to, EIGHT_SPACES, true);
    this.length = end;
  }

  /** At least `minimum` digits. */
  hex(value: number, minimum: number): void {
    const digits = Math.max(minimum, (35 - Math.clz32(value)) >> 2);
    for (let to = this.length + digits - 1, rest = value; to >= this.length; to--, rest >>>= 4) {
      this.bytes[to] = HEX_DIGITS[rest & 15];
    }
    this.length += digits;
  }

  /** Exactly eight digits. */
  hexWord(value: number): void {
    this.view.setInt32(this.length, HEX_PAIRS[value >>> 24] | (HEX_PAIRS[(value >>> 16) & 255] << 16), true);
    this.view.setInt32(
      this.length + 4,
      HEX_PAIRS[(value >>> 8) & 255] | (HEX_PAIRS[value & 255] << 16),
      true,
    );
    this.length += 8;
  }

  /** Any text, as UTF-8. */
  text(text: string): void {
    this.reserve(text.length * 3);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  toString(start = 0, end = this.length): string {
    return decoder.decode(this.bytes.subarray(start, end));
  }
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
