import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError, type Toolkit } from "../corpus.ts";
import { textsOf } from "./listing.ts";
import { type Layout, layoutOf, type Word } from "./words.ts";

/** nvdisasm prints some illegal words, with a mark in place of the bad part. */
export function isClean(text: string | undefined): text is string {
  return text !== undefined && !/INVALID|\?\?\?/.test(text);
}

/** Asks `nvdisasm -b` about bare words. */
export class WordOracle {
  readonly layout: Layout;
  readonly #toolkit: Toolkit;
  readonly #chip: string;
  readonly #file: string;
  /** Some word that nvdisasm has refused by its address. */
  #illegalWord: Word | undefined;

  constructor(toolkit: Toolkit, target: string, scratch: string) {
    this.layout = layoutOf(target);
    this.#toolkit = toolkit;
    // nvdisasm has no name for an `f` target, and reads its code as the `a` target's.
    this.#chip = target.replace("sm_", "SM").replace(/f$/, "a");
    this.#file = join(scratch, "words.bin");
  }

  /** Each word's text at its own address, or undefined where nvdisasm refuses or skips it. */
  texts(words: readonly Word[]): (string | undefined)[] {
    const refused = new Set<number>();
    for (;;) {
      // One illegal word empties the output, so it gives way to a NOP.
      const rest = words.map((word, index) => (refused.has(index) ? this.layout.nop : word));
      const { listing, illegal } = this.#ask(rest);
      if (listing !== undefined) {
        const texts = textsOf(listing);
        return words.map((_, index) =>
          refused.has(index) ? undefined : texts.get(this.layout.addressOf(index)),
        );
      }
      this.#illegalWord ??= rest[illegal[0]];
      const known = refused.size;
      for (const index of illegal.length > 0 ? illegal : this.#fatalWords(rest)) refused.add(index);
      if (refused.size === known) refused.add(this.#bisect(rest));
    }
  }

  #ask(words: readonly Word[]): { listing: string | undefined; illegal: number[]; fatal: boolean } {
    writeFileSync(this.#file, this.layout.pack(words));
    const { status, stdout, stderr, error } = spawnSync(
      this.#toolkit.tool("nvdisasm"),
      ["-b", this.#chip, this.#file],
      {
        encoding: "latin1",
        maxBuffer: 2 ** 29,
      },
    );
    if (error || stderr.includes("for option")) throw new SetupError(`nvdisasm: ${error?.message ?? stderr}`);
    // A fatal error ends the run, and names address 0 wherever its word is.
    const addresses = new Set(
      Array.from(stderr.matchAll(/nvdisasm error.* at address 0x(\w+)/g), (match) =>
        Number.parseInt(match[1], 16),
      ),
    );
    return {
      listing: status === 0 ? stdout : undefined,
      illegal: [...words.keys()].filter((index) => addresses.has(this.layout.addressOf(index))),
      fatal: status === null || stderr.includes("nvdisasm fatal"),
    };
  }

  /** With an illegal word before each, the last complaint shows how far nvdisasm came. */
  #fatalWords(words: readonly Word[]): number[] {
    const sentinel = this.#illegalWord;
    const found: number[] = [];
    for (let start = 0; sentinel !== undefined && start < words.length; start = found[found.length - 1] + 1) {
      const { illegal, fatal } = this.#ask([
        ...words.slice(start).flatMap((word) => [sentinel, word]),
        sentinel,
      ]);
      const index = start + (illegal[illegal.length - 1] >> 1);
      if (!fatal || illegal.length === 0 || index === words.length) break;
      found.push(index);
    }
    return found;
  }

  /** The first word at which nvdisasm fails. */
  #bisect(words: readonly Word[]): number {
    let [good, bad] = [0, words.length];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (this.#ask(words.slice(0, middle)).listing === undefined) bad = middle;
      else good = middle;
    }
    if (words[good] === this.layout.nop) throw new SetupError("nvdisasm fails even on a NOP.");
    return good;
  }
}
