import { UsageError } from "./errors.ts";
import { type FileStatus, statusOf } from "./file-status.ts";
import { openInput } from "./input.ts";

export function readSourceFile(path: string): { name: string; text: string } {
  const input = openInput(path);
  try {
    return { name: input.name, text: input.text() };
  } finally {
    input.close();
  }
}

function statsOf(path: string): FileStatus | undefined {
  try {
    return statusOf(path);
  } catch {
    return undefined;
  }
}

/** Not a device or a pipe, which may never end. */
export function isRegularFile(path: string): boolean {
  return statsOf(path)?.isFile() ?? false;
}

/** For commands whose output is just the last file named, which is easy to get wrong. */
export function refuseOverwrite(inputs: readonly string[], output: string | undefined): void {
  const target = output === undefined || output === "-" ? undefined : statsOf(output);
  if (
    target?.isFile() &&
    inputs.map(statsOf).some((input) => input?.dev === target.dev && input.ino === target.ino)
  ) {
    throw new UsageError(`${output} is also an input`, "name a new file last");
  }
}
