import { statSync } from "node:fs";
import { type Diagnostic, formatDiagnostic } from "@warpsmith/core";
import { type SourceFile, toPtxPlus } from "@warpsmith/ptxplus";
import { PROGRAM } from "../diagnostics.ts";
import { UsageError } from "../errors.ts";
import { openInput } from "../input.ts";
import { printError, writeOutput } from "../output.ts";

interface Options {
  readonly output?: string;
  readonly compat?: boolean;
  readonly arch?: string;
  readonly source?: string;
}

function read(path: string): SourceFile {
  const input = openInput(path);
  try {
    return { name: input.name, text: input.text() };
  } finally {
    input.close();
  }
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => statSync(path, { throwIfNoEntry: false }));
  return first?.isFile() === true && first.dev === second?.dev && first.ino === second.ino;
}

export function ptxplus(files: readonly string[], options: Options): void {
  const namesOutput = files.length % 2 === 0;
  if (files.length > 4 || (namesOutput && options.output !== undefined)) {
    throw new UsageError(`${files.length} files are too many`, "name PTX SASS ELF OUT, or DUMP OUT");
  }
  const paths = namesOutput ? files.slice(0, -1) : files;
  const output = namesOutput ? files[files.length - 1] : options.output;
  const inputs = paths.map(read);
  if (namesOutput && paths.some((path) => isSameFile(path, output as string))) {
    throw new UsageError(`${output} is also an input`, "name a new file last");
  }
  const [ptx, sass, elf] = inputs;
  // Each warning marks a line that the simulator would get wrong, so none is left out.
  const report = (warning: Diagnostic): void => printError(`${formatDiagnostic(warning, PROGRAM)}\n`);
  writeOutput(output, [toPtxPlus(sass ? { ptx, sass, elf } : { dump: ptx }, { ...options, report })]);
}
