import type { Assembled } from "@warpsmith/asm";
import type { Report } from "@warpsmith/core";
import type { Context } from "./context.ts";
import type { Input } from "./input.ts";
import { withOtherTargets } from "./other-targets.ts";

/** Assembles `.wsass` or `.cuasm` text. Gives undefined after reporting every error. */
export async function assembleInput(
  input: Input,
  dialect: "wsass" | "cuasm",
  context: Context,
): Promise<Assembled | undefined> {
  const text = input.text();
  const { assembleSource, sourceTarget } = await (dialect === "cuasm"
    ? import("@warpsmith/asm/cuasm").then((cuasm) => ({
        assembleSource: cuasm.assembleCuasm,
        sourceTarget: cuasm.cuasmTarget,
      }))
    : import("@warpsmith/asm"));
  const codec = await context.plugins.codec(sourceTarget(text));
  return withOtherTargets(input.name, codec, context, (report: Report) =>
    assembleSource(text, codec, { report }),
  );
}
