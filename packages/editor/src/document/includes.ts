import { unlessBadInput } from "@warpsmith/core";
import { cached, type Part, splitLines } from "./parts.ts";
import type { Host } from "./workspace.ts";

const INCLUDED_NAME = /^\s*\.include\s*"([^"]+)"/i;

const includedNames = cached(({ lines }) => lines.flatMap((line) => INCLUDED_NAME.exec(line)?.[1] ?? []));

/** By URI, each file that these parts of the file `uri` include, directly or through others, as a part. */
export function includedBy(parts: readonly Part[], uri: string, host: Host): Map<string, Part> {
  const files = new Map<string, Part>();
  const follow = (part: Part, from: string): void => {
    for (const name of includedNames(part)) {
      const found = unlessBadInput(() => host.include?.(name, from));
      if (found && found.file !== uri && !files.has(found.file))
        files.set(found.file, { lines: splitLines(found.text), kernel: undefined, endsInComment: false });
    }
  };
  for (const part of parts) follow(part, uri);
  // The iterator also visits what is added on the way.
  for (const [from, part] of files) follow(part, from);
  return files;
}
