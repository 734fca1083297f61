import type { Report } from "@warpsmith/core";
import type { Context } from "./context.ts";
import type { Input } from "./input.ts";
import { withOtherTargets } from "./other-targets.ts";

/** Assembles `.wsass` or `.cuasm` text. Gives undefined after reporting every error. */
export async function assembleInput(
  input: Input,
  dialect: "wsass" | "cuasm",
  context: Context,
): Promise<Uint8Array | undefined> {
  const text = input.text();
  const { assemble, sourceTarget } = await (dialect === "cuasm"
    ? import("@warpsmith/asm/cuasm").then((cuasm) => ({
        assemble: cuasm.assembleCuasm,
        sourceTarget: cuasm.cuasmTarget,
      }))
    : import("@warpsmith/asm"));
  const codec = await context.plugins.codec(sourceTarget(text));
  return withOtherTargets(input.name, codec, context, (report: Report) => assemble(text, codec, { report }));
}
