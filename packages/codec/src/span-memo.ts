const WORDS_PER_SLOT = 8;
/** Longer spans are not remembered. */
const MAX_SPAN = 256;
const NOT_ASCII = 0x80808080 | 0;

/** One byte for each character. Those beyond ASCII all become 0xff. */
export function charactersOf(text: string): DataView {
  // Spans are read in whole words, so the last may reach past the end.
  const bytes = new Uint8Array(text.length + 4);
  const { read, written } = new TextEncoder().encodeInto(text, bytes);
  if (read !== text.length || written !== text.length) {
    for (let at = 0; at < text.length; at++)
      bytes[at] = text.charCodeAt(at) < 128 ? text.charCodeAt(at) : 0xff;
  }
  return new DataView(bytes.buffer);
}

/** Remembers a few words for each span of ASCII text, and compares spans four characters at a time. */
export class SpanMemo {
  /** Each entry is its value, its span's length and its span's characters. */
  readonly pool: Int32Array;
  private readonly valueWords: number;
  /** Where each hash's latest entry starts in the pool, or 0. */
  private readonly slots: Int32Array;
  private used = 1;
  private slot = -1;

  /** It has 2 ** `slotBits` slots, and starts afresh when their pool is full. */
  constructor(valueWords: number, slotBits: number) {
    this.slots = new Int32Array(1 << slotBits);
    this.pool = new Int32Array(WORDS_PER_SLOT << slotBits);
    this.valueWords = valueWords;
  }

  /** Where the span's value starts in `pool`, or 0. */
  find(characters: DataView, start: number, end: number): number {
    const { pool, valueWords } = this;
    const length = end - start;
    this.slot = -1;
    if (length <= 0 || length > MAX_SPAN) return 0;
    if (this.used + valueWords + MAX_SPAN > pool.length) {
      this.slots.fill(0);
      this.used = 1;
    }
    // The span is copied to where its entry would go.
    const key = this.used + valueWords;
    const last = key + ((length + 3) >> 2);
    let hash = length;
    let seen = 0;
    pool[key] = length;
    for (let to = key + 1, at = start; to <= last; to++, at += 4) {
      const word = characters.getInt32(at, true) << (to === last ? (-length & 3) * 8 : 0);
      pool[to] = word;
      seen |= word;
      hash = Math.imul(hash ^ word, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    if (seen & NOT_ASCII) return 0;
    this.slot = hash & (this.slots.length - 1);
    const entry = this.slots[this.slot];
    if (entry === 0) return 0;
    for (let at = key, other = entry + valueWords; at <= last; at++, other++)
      if (pool[at] !== pool[other]) return 0;
    return entry;
  }

  /** Adds the span that `find` last missed. Returns where to write its value in `pool`, or 0. */
  add(): number {
    if (this.slot < 0) return 0;
    const entry = this.used;
    this.slots[this.slot] = entry;
    this.used += this.valueWords + 1 + ((this.pool[entry + this.valueWords] + 3) >> 2);
    this.slot = -1;
    return entry;
  }
}
