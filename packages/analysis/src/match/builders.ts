import { type InstructionSpec, InstructionTest } from "./instruction.ts";
import type { NamesOf } from "./operands.ts";
import { parsePattern } from "./parse.ts";
import { gap, MOST_UNORDERED, type Pattern, type PatternNode } from "./pattern.ts";

/** Wherever a pattern is taken, its text will do. */
export type PatternLike = string | Pattern;

type Built<Parts extends readonly PatternLike[]> = Pattern<NamesOf<Parts[number]>>;
type SpecNames<Spec> =
  | (Spec extends { operands: readonly (infer Operand)[] } ? NamesOf<Operand> : never)
  | (Spec extends { guard: infer Guard } ? NamesOf<Guard & string> : never);

export function nodeOf(like: PatternLike): PatternNode {
  return typeof like === "string" ? parsePattern(like) : like;
}

export function instruction<const Spec extends InstructionSpec>(spec: Spec): Pattern<SpecNames<Spec>> {
  return { kind: "instruction", test: new InstructionTest(spec), negated: false };
}

/** Any one instruction that does not match. */
export function except(like: PatternLike): Pattern<never> {
  const node = nodeOf(like);
  if (node.kind !== "instruction") throw new TypeError("`except` takes the pattern of one instruction");
  return { kind: "instruction", test: node.test, negated: !node.negated };
}

/** One directly after the other. */
export function sequence<const Parts extends readonly PatternLike[]>(...parts: Parts): Built<Parts> {
  return { kind: "sequence", parts: parts.map(nodeOf) };
}

/** In this order, with anything between. */
export function inOrder<const Parts extends readonly PatternLike[]>(...parts: Parts): Built<Parts> {
  return { kind: "sequence", parts: parts.flatMap((part) => [gap, nodeOf(part)]).slice(1) };
}

function anyOrder(parts: readonly PatternLike[], gaps: boolean): PatternNode {
  if (parts.length > MOST_UNORDERED)
    throw new RangeError(`at most ${MOST_UNORDERED} parts can come in any order`);
  return { kind: "unordered", parts: parts.map(nodeOf), gaps };
}

/** Next to each other, in any order. */
export function unordered<const Parts extends readonly PatternLike[]>(...parts: Parts): Built<Parts> {
  return anyOrder(parts, false);
}

/** In any order, with anything between. */
export function allOf<const Parts extends readonly PatternLike[]>(...parts: Parts): Built<Parts> {
  return anyOrder(parts, true);
}

/** The first that matches. What the others would capture stays unset. */
export function anyOf<const Parts extends readonly PatternLike[]>(...parts: Parts): Built<Parts> {
  return { kind: "alternatives", parts: parts.map(nodeOf) };
}

/** As often as it can within the bounds, or exactly `count` times. */
export function repeated<const Part extends PatternLike>(
  part: Part,
  count: number | { readonly min?: number; readonly max?: number } = {},
): Pattern<NamesOf<Part>> {
  const { min = 1, max = Infinity } = typeof count === "number" ? { min: count, max: count } : count;
  if (!(min >= 0 && max >= min)) throw new RangeError(`nothing repeats from ${min} to ${max} times`);
  return { kind: "repeat", part: nodeOf(part), min, max };
}
