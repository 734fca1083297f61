import type { Section } from "@warpsmith/cubin";
import { hasFileBytes, hex } from "@warpsmith/cubin/format";
import { hexOf } from "../syntax/hex.ts";

const BYTES_PER_LINE = 32;

/** The order of lines that stand at one offset. */
export const Order = { close: 0, open: 1, label: 2, symbol: 3, note: 4, contents: 5 } as const;

interface Insertion {
  readonly offset: number;
  readonly order: number;
  readonly length: number;
  readonly text: string;
}

/** A section's bytes as `.hex` and `.zero`, with lines put between them or in their place. */
export class DataText {
  readonly #section: Section;
  readonly #insertions: Insertion[] = [];
  readonly #replaced = new Set<number>();
  /** The offsets inside a replacement, where nothing can be put. */
  readonly #inside = new Set<number>();
  readonly #labels = new Set<number>();

  constructor(section: Section) {
    this.#section = section;
  }

  /** Returns false if some of the bytes are already replaced. */
  replace(offset: number, length: number, text: string): boolean {
    if (offset + length > this.#section.data.length) return false;
    for (let at = offset; at < offset + length; at++) {
      if (this.#replaced.has(at) || (at > offset && this.#labels.has(at))) return false;
    }
    for (let at = offset; at < offset + length; at++) {
      this.#replaced.add(at);
      if (at > offset) this.#inside.add(at);
    }
    this.#insertions.push({ offset, order: Order.contents, length, text: `    ${text}` });
    return true;
  }

  insert(offset: number, order: number, text: string): boolean {
    if (offset < 0 || offset > this.#section.size || this.#inside.has(offset)) return false;
    this.#insertions.push({ offset, order, length: 0, text: order === Order.label ? text : `    ${text}` });
    return true;
  }

  /** The offset as a number, if no label can stand there. */
  label(offset: number): string {
    const name = `.D_${offset.toString(16)}`;
    if (!this.#labels.has(offset) && !this.insert(offset, Order.label, `${name}:`)) return hex(offset);
    this.#labels.add(offset);
    return name;
  }

  *#bytes(start: number, end: number): Iterable<string> {
    const { type, data } = this.#section;
    for (let at = start; at < end; ) {
      let zerosEnd = hasFileBytes(type) ? at : end;
      while (zerosEnd < end && data[zerosEnd] === 0) zerosEnd++;
      if (zerosEnd < end) zerosEnd -= (zerosEnd - at) % BYTES_PER_LINE;
      const next = zerosEnd > at ? zerosEnd : Math.min(end, at + BYTES_PER_LINE);
      yield zerosEnd > at ? `    .zero ${next - at}` : `    .hex ${hexOf(data.subarray(at, next))}`;
      at = next;
    }
  }

  *lines(): Iterable<string> {
    let end = 0;
    for (const { offset, length, text } of this.#insertions.sort(
      (a, b) => a.offset - b.offset || a.order - b.order,
    )) {
      yield* this.#bytes(end, offset);
      yield text;
      end = Math.max(end, offset + length);
    }
    yield* this.#bytes(end, this.#section.size);
  }
}
