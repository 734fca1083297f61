import { describe, expect, test } from "vitest";
import { assemble, codecFor, RECORDED_TARGETS, recordedWords } from "./helpers.ts";

const tidy = (text) => text?.replace(/\s+|;\s*$/g, "");

describe.each(RECORDED_TARGETS)("%s", (target) => {
  const rows = recordedWords(target);

  test("words print as nvdisasm prints them, or are refused", async () => {
    const codec = await codecFor(target);
    const printed = rows.map(({ words, address, text }) => ({ text, ours: codec.text(words, 0, address) }));
    expect(printed.filter(({ text, ours }) => ours !== undefined && tidy(ours) !== tidy(text))).toEqual([]);
    expect(printed.filter(({ ours }) => ours !== undefined).length / rows.length).toBeGreaterThan(0.995);
  });

  test("nvdisasm's text assembles to a word with that text", async () => {
    const codec = await codecFor(target);
    const changed = rows
      .filter(({ words, address }) => codec.text(words, 0, address) !== undefined)
      .filter(({ text, address }) => {
        const { words } = assemble(codec, text, { mode: "raw", address });
        return !words || tidy(codec.text(words, 0, address)) !== tidy(text);
      });
    expect(changed.map(({ text }) => text)).toEqual([]);
  });

  test("the editable line gives back every bit", async () => {
    const codec = await codecFor(target);
    const lines = rows.map(({ words, address }) => ({
      words,
      address,
      ...codec.editableLine(words, 0, address),
    }));
    const lost = lines.filter(
      ({ words, address, text }) => String(assemble(codec, text, { address }).words) !== String(words),
    );
    expect(lost).toEqual([]);
    // The others have a misaligned register, which `asm` refuses in a whole file.
    expect(lines.filter(({ raw }) => !raw).length / rows.length).toBeGreaterThan(0.4);
  });
});
