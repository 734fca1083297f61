import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Workspace } from "@warpsmith/editor";
import { createConnection } from "vscode-languageserver/node";
import { definitions, readIncluded, type SourceOptions } from "../assembling/authoring.ts";
import type { Context } from "../context.ts";
import { serve } from "../lsp/server.ts";
import { expectKeystrokes } from "../start/tuning.ts";

/** Returns at once. The connection ends the process when the editor says so, or goes away. */
export async function lsp(
  { define = [], includeDir = [], arch }: SourceOptions & { arch?: string },
  { plugins }: Context,
): Promise<void> {
  await expectKeystrokes();
  const workspace = new Workspace({
    plugin: (target) => plugins.plugin(target),
    architectures: () => plugins.architectures(),
    include(name, from) {
      const beside = from.startsWith("file:") ? [dirname(fileURLToPath(from))] : [];
      const found = readIncluded(name, [...beside, ...includeDir]);
      return found && { file: pathToFileURL(resolve(found.file)).href, text: found.text };
    },
    defines: definitions(define),
    architecture: arch,
  });
  serve(createConnection(process.stdin, process.stdout), workspace);
}
