import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "@warpsmith/core";
import type { Context } from "../context.ts";
import { onFile, UsageError } from "../errors.ts";
import { statusIfAny } from "../file-status.ts";
import { type Input, inputName, openInput } from "../input.ts";
import { makeFolder, print, writeOutput } from "../output.ts";
import { recognise } from "../recognise.ts";
import { type Narrowing, visitCubins } from "../selection.ts";

function refuseToReplace(input: Input, path: string): void {
  const existing = statusIfAny(path);
  if (!existing || existing.dev !== input.stats?.dev || existing.ino !== input.stats.ino) return;
  throw new InputError({
    code: "output-is-input",
    message: `${path} is the input`,
    hint: "name another folder",
  });
}

export async function extract(
  file: string,
  options: Narrowing & { output: string },
  context: Context,
): Promise<void> {
  const { output } = options;
  if (output === "-") throw new UsageError("extract writes several files", "name a folder with -o");
  await context.diagnostics.inFile(inputName(file), async () => {
    const input = openInput(file);
    // As cuobjdump names them. Nothing that is stored in the file has a say in where it goes.
    const stem = file === "-" ? "stdin" : basename(file).replace(/(?<=.)\.[^.]*$/, "");
    const names: string[] = [];
    let staging: string | undefined;
    try {
      await visitCubins(input, await recognise(input), options, context, {
        needsPlugin: false,
        showProgress: true,
        cubin({ cubin, entry }) {
          if (staging === undefined) makeFolder(output);
          staging ??= onFile("write", output, () => mkdtempSync(join(output, ".warpsmith-")));
          const target = entry?.target.endsWith("a") ? entry.target : cubin.target;
          const name = `${stem}.${entry?.number ?? 1}.${target}.cubin`;
          refuseToReplace(input, join(output, name));
          writeOutput(join(staging, name), [cubin.bytes]);
          names.push(name);
        },
      });
      if (staging === undefined || context.diagnostics.errors > 0) return;
      for (const name of names) {
        const [from, to] = [join(staging, name), join(output, name)];
        onFile("write", to, () => renameSync(from, to));
      }
      print(names.map((name) => `${join(output, name)}\n`).join(""));
    } finally {
      if (staging !== undefined) rmSync(staging, { recursive: true, force: true });
    }
  });
}
