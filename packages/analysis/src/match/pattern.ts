import type { InstructionTest } from "./instruction.ts";

export type PatternNode =
  | { readonly kind: "instruction"; readonly test: InstructionTest; readonly negated: boolean }
  | { readonly kind: "gap" }
  | { readonly kind: "sequence" | "alternatives"; readonly parts: readonly PatternNode[] }
  | { readonly kind: "unordered"; readonly parts: readonly PatternNode[]; readonly gaps: boolean }
  | { readonly kind: "repeat"; readonly part: PatternNode; readonly min: number; readonly max: number };

/** `names` is for the type checker alone. */
export type Pattern<Names extends string = string> = PatternNode & { readonly names?: Names };

/** Skips as few instructions as it can. */
export const gap: Pattern<never> = { kind: "gap" };

/** Every order is tried, so the work doubles with each part. */
export const MOST_UNORDERED = 12;

/** In the notation that `parsePattern` reads. */
export function describePattern(node: PatternNode): string {
  const nested = (part: PatternNode): string =>
    "parts" in part ? `(${describePattern(part)})` : describePattern(part);
  switch (node.kind) {
    case "instruction":
      return (node.negated ? "!" : "") + node.test.description;
    case "gap":
      return "...";
    case "sequence":
      return node.parts.map(nested).join("; ");
    case "alternatives":
      return node.parts.map(nested).join(" | ");
    case "unordered":
      return node.parts.map(nested).join(" & ") + (node.gaps ? " & ..." : "");
    case "repeat":
      return `(${describePattern(node.part)}){${node.min},${node.max === Infinity ? "" : node.max}}`;
  }
}

export function testsOf(node: PatternNode): InstructionTest[] {
  if (node.kind === "instruction") return [node.test];
  if (node.kind === "gap") return [];
  return node.kind === "repeat" ? testsOf(node.part) : node.parts.flatMap(testsOf);
}
