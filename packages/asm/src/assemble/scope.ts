import type { Argument, Term } from "../syntax/line.ts";
import { spell } from "../syntax/names.ts";

/** The offsets that a name stands for: one for a label, and one for each instruction that carries a mark. */
export type Scope = (term: Term) => readonly number[] | undefined;

/** One value for each place that the first term stands for. Undefined if a name is missing. */
export function valuesOf({ terms }: Argument, scope: Scope): bigint[] | undefined {
  let values = [0n];
  for (const [position, term] of terms.entries()) {
    const found = typeof term.value === "bigint" ? [term.value] : scope(term);
    if (!found || (position > 0 && found.length > 1)) return undefined;
    const signed = found.map((value) => (term.negative ? -BigInt(value) : BigInt(value)));
    values = position === 0 ? signed : values.map((value) => value + signed[0]);
  }
  return values;
}

export function evaluate(argument: Argument, scope: Scope): bigint {
  for (const term of argument.terms) {
    if (typeof term.value === "bigint") continue;
    const [name, found] = [spell(term.value) + (term.suffix ? `@${term.suffix}` : ""), scope(term)];
    if (!found)
      throw argument.error(
        "unknown-label",
        `${name} is not defined`,
        "define it as a label, or check its spelling",
      );
    if (found.length > 1) {
      const message = `${name} marks ${found.length} instructions, but one address is needed here`;
      throw argument.error("ambiguous-mark", message, "give each copy a mark of its own");
    }
  }
  return valuesOf(argument, scope)?.[0] ?? 0n;
}

/** Signed and unsigned values both fit. */
export function fitted(argument: Argument, value: bigint, bytes: number): bigint {
  const bits = BigInt(bytes * 8);
  if (value >= -(1n << (bits - 1n)) && value < 1n << bits) return BigInt.asUintN(bytes * 8, value);
  throw argument.error(
    "number-range",
    `${argument.text} does not fit in ${bits} bits`,
    "use a smaller value",
  );
}
