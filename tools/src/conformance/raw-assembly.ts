import type { Diagnostic } from "@warpsmith/core";
import { bare } from "./listing.ts";
import type { TargetProduct } from "./product.ts";
import { controlField, type Layout, type Word } from "./words.ts";

export interface Assembled {
  /** Undefined when the text was refused. */
  readonly word: Word | undefined;
  /** The error, or else a warning, on its line. */
  readonly message: string | undefined;
}

/**
 * Gives NVIDIA's texts to `asm --raw`, each behind the control field of its original word.
 * A line that is refused, or has no text, becomes a NOP, so that the others keep their addresses.
 */
export function assembleTexts(
  product: TargetProduct,
  layout: Layout,
  originals: readonly Word[],
  texts: readonly (string | undefined)[],
): Assembled[] {
  const filler = `${controlField(layout, layout.nop)} NOP ;`;
  const lines = texts.map((text, index) =>
    text === undefined ? filler : `${controlField(layout, originals[index])} ${bare(text)} ;`,
  );
  const refusals = new Map<number, string>();
  const byIndex = (diagnostics: readonly Diagnostic[], severity: string): [number, string][] =>
    diagnostics.flatMap((diagnostic): [number, string][] =>
      diagnostic.severity === severity && diagnostic.at && "line" in diagnostic.at
        ? [[diagnostic.at.line - 1, diagnostic.message]]
        : [],
    );
  for (;;) {
    const { result, diagnostics } = product.asmRaw(lines.join("\n"));
    if (result) {
      const words = layout.unpack(result);
      const warnings = new Map(byIndex(diagnostics, "warning"));
      return lines.map((_, index) => ({
        word: refusals.has(index) ? undefined : words[index],
        message: refusals.get(index) ?? warnings.get(index),
      }));
    }
    const refused = byIndex(diagnostics, "error").filter(([index]) => !refusals.has(index));
    if (refused.length === 0) return lines.map(() => ({ word: undefined, message: diagnostics[0]?.message }));
    for (const [index, message] of refused) {
      refusals.set(index, message);
      lines[index] = filler;
    }
  }
}
