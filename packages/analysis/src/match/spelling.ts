import type { Codec } from "@warpsmith/codec";
import { nodeOf, type PatternLike } from "./builders.ts";
import { globOf } from "./instruction.ts";
import { testsOf } from "./pattern.ts";

/**
 * The opcodes and modifiers of a pattern that a target does not have, such as "LDLL" or "IMAD.WIDEE".
 * Such a word never matches, so an assertion of its absence would always hold.
 */
export function unknownWords(pattern: PatternLike, codec: Codec): string[] {
  const mnemonics = codec.mnemonics();
  return testsOf(nodeOf(pattern)).flatMap(({ spec: { opcode = "*", modifiers = [] } }) => {
    const meant = mnemonics.filter((mnemonic) => globOf(opcode).test(mnemonic));
    if (meant.length === 0) return opcode;
    if (modifiers.length === 0) return [];
    const forms = meant.flatMap((mnemonic) => codec.instructions.formsOf(mnemonic));
    const choices = new Set(forms.flatMap((form) => form.opcode.modifiers));
    const known = [...choices].flatMap(({ texts }) => texts.flatMap((text) => text.split(".")));
    return modifiers
      .map((modifier) => modifier.replace(/^!/, ""))
      .filter((modifier) => modifier !== "*" && !known.some((text) => globOf(modifier).test(text)))
      .map((modifier) => `${opcode}.${modifier}`);
  });
}
