import { unlessBadInput } from "@warpsmith/core";
import { splitLines } from "./parts.ts";
import type { Host } from "./workspace.ts";

const INCLUDED_NAME = /^\s*\.include\s*"([^"]+)"/i;

/** The file that a line of the file `from` includes. Undefined for another kind of line, or a file that cannot be read. */
export function includedAt(
  line: string,
  from: string,
  host: Host,
): { file: string; lines: string[] } | undefined {
  const name = INCLUDED_NAME.exec(line)?.[1];
  const found = name === undefined ? undefined : unlessBadInput(() => host.include?.(name, from));
  return found && { file: found.file, lines: splitLines(found.text) };
}
