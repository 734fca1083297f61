import { programsOf } from "@warpsmith/analysis";
import { type Assembled, checkStructure } from "@warpsmith/asm";
import type { Diagnostic } from "@warpsmith/core";
import type { Cubin } from "@warpsmith/cubin";
import { checkerFor } from "./checkers.ts";
import type { Context } from "./context.ts";

/** The compiler itself reads registers that it never wrote, so an untouched cubin would draw that warning. */
const QUIET_RULES = ["uninitialised"];

/** What is wrong with a cubin that was just assembled, at the lines of its text. Advice is left to `check`. */
export async function checkAssembled(
  cubin: Cubin,
  placeOf: Assembled["placeOf"],
  context: Context,
): Promise<Diagnostic[]> {
  const codec = await context.plugins.codec(cubin.target);
  const found = checkStructure(cubin, codec).map((finding): Diagnostic => {
    const { at } = finding;
    const line = at && "section" in at ? placeOf(at.section.replace(/^\.text\./, ""), at.offset) : undefined;
    return { ...finding, severity: "error", at: line ?? at };
  });
  const checker = await checkerFor(codec, context);
  if (!checker) {
    const message = `hazards were not searched for: the plugin for ${cubin.target} has no verifier`;
    return [
      ...found,
      { severity: "warning", code: "no-verifier", message, hint: "--no-check silences this" },
    ];
  }
  for (const { kernel, program } of programsOf(codec, cubin)) {
    const { findings } = checker.check(program, kernel, { notesPerRule: 0 });
    for (const { severity, rule, offset, message, hint } of findings) {
      if (QUIET_RULES.includes(rule)) continue;
      const at = placeOf(kernel.name, offset) ?? { section: kernel.section.name, offset };
      found.push({ severity, code: rule, message: `${message} [${rule}]`, hint, at });
    }
  }
  return found;
}
