import type { AddressTerms, Control, Guard, Instruction, Operand, Value } from "@warpsmith/core";
import { wide } from "./field.ts";
import { floatValue } from "./float.ts";
import type { Variant } from "./variant.ts";

function valuesOf(variant: Variant, words: Uint32Array, base: number, address: number): Value[] {
  return variant.fields.map((field, index): Value => {
    const value = field.value(words, base, address);
    if (field.file) {
      const access = variant.access[index];
      const register = Number(value);
      return {
        kind: "register",
        file: field.file,
        index: register,
        constant: register === field.constantIndex,
        ...(access && { access }),
      };
    }
    if (field.float) {
      return {
        kind: "float",
        format: field.float,
        value: floatValue(field.float, wide.low, wide.high),
        bits: value,
      };
    }
    return field.relative ? { kind: "target", address: Number(value) } : { kind: "integer", value };
  });
}

const suffixesOf = (text: string): string[] => text.match(/(?<=\.)\w+/g) ?? [];

/** `text` has `#` for each of `values`, which it consumes. */
function operandOf(text: string, values: Value[]): Operand {
  const [prefix] = /^[-!~|]*/.exec(text) ?? [""];
  const body = text.slice(prefix.length).replaceAll("|", "");
  const decorations = {
    negated: prefix.includes("-"),
    inverted: /[!~]/.test(prefix),
    absolute: prefix.includes("|"),
  };
  const take = (): Value => values.shift() as Value;

  if (body.includes("[")) {
    const brackets = Array.from(
      body.matchAll(/\[([^\]]*)\]/g),
      ([, terms]): AddressTerms =>
        terms
          .split("#")
          .slice(1)
          .map((term) => ({ ...take(), suffixes: suffixesOf(term) })),
    );
    const suffixes = suffixesOf(body.slice(body.lastIndexOf("]")));
    return { kind: "memory", space: body.slice(0, body.indexOf("[")), brackets, ...decorations, suffixes };
  }
  if (body.includes("#")) return { ...take(), ...decorations, suffixes: suffixesOf(body) };
  return { kind: "name", name: body, ...decorations, suffixes: [] };
}

function guardOf(text: string, constantIndex: number): Guard | null {
  if (text === "") return null;
  const index = text.endsWith("T") ? constantIndex : Number(text.at(-1));
  return { file: text.includes("U") ? "UP" : "P", index, negated: text.includes("!") };
}

/** The typed view of a decoded word. */
export function instructionOf(
  variant: Variant,
  words: Uint32Array,
  base: number,
  address: number,
  control: Control,
  truePredicate: number,
): Instruction {
  const values = valuesOf(variant, words, base, address);
  const text = variant.pieces.join("#").slice(variant.name.length).replaceAll("] [", "][");
  const operands = text.match(/\{[^}]*\}|[^\s,]+/g) ?? [];
  return {
    control,
    guard: guardOf(variant.guard, truePredicate),
    opcode: variant.form.mnemonic,
    modifiers: suffixesOf(variant.modifiers),
    operands: operands.map((operand) => operandOf(operand, values)),
  };
}
