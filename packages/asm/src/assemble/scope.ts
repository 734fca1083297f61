import type { Argument, Term } from "../syntax/line.ts";
import { spell } from "../syntax/names.ts";

/** The offsets that a name stands for: one for a label, and one for each instruction that carries a mark. */
export type Scope = (term: Term) => readonly number[] | undefined;

/** One value for each place that the first term stands for. Undefined if a name is missing. */
export function valuesOf({ terms }: Argument, scope: Scope): bigint[] | undefined {
  const values: bigint[] = [];
  for (let position = 0; position < terms.length; position++) {
    const term = terms[position];
    const found = typeof term.value === "bigint" ? [term.value] : scope(term);
    if (!found || (position > 0 && found.length > 1)) return undefined;
    if (position === 0) for (let at = 0; at < found.length; at++) values.push(signed(term, found[at]));
    else for (let at = 0; at < values.length; at++) values[at] += signed(term, found[0]);
  }
  return values;
}

function signed({ negative }: Term, value: number | bigint): bigint {
  return negative ? -BigInt(value) : BigInt(value);
}

function onlyOffset(argument: Argument, term: Term, scope: Scope): number {
  const found = scope(term);
  if (found && found.length <= 1) return found[0] ?? 0;
  const name = spell(String(term.value)) + (term.suffix ? `@${term.suffix}` : "");
  if (!found) {
    const hint = "define it as a label, or check its spelling";
    throw argument.error("unknown-label", `${name} is not defined`, hint);
  }
  const message = `${name} marks ${found.length} instructions, but one address is needed here`;
  throw argument.error("ambiguous-mark", message, "give each copy a mark of its own");
}

export function evaluate(argument: Argument, scope: Scope): bigint {
  let sum = 0n;
  for (let position = 0; position < argument.terms.length; position++) {
    const term = argument.terms[position];
    sum += signed(term, typeof term.value === "bigint" ? term.value : onlyOffset(argument, term, scope));
  }
  return sum;
}

/** Signed and unsigned values both fit. */
export function fitted(argument: Argument, value: bigint, bytes: number): bigint {
  if (BigInt.asUintN(bytes * 8, value) === value) return value;
  const bits = BigInt(bytes * 8);
  if (value >= -(1n << (bits - 1n)) && value < 1n << bits) return BigInt.asUintN(bytes * 8, value);
  throw argument.error(
    "number-range",
    `${argument.text} does not fit in ${bits} bits`,
    "use a smaller value",
  );
}
