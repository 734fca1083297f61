// What the language server's thread runs. commands/lsp.ts says why it has one.
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Workspace } from "@warpsmith/editor";
import { createConnection } from "vscode-languageserver/node";
import { readIncluded } from "../assembling/authoring.ts";
import type { Host } from "../host.ts";
import { Plugins } from "../plugins/plugins.ts";
import { answerEditor } from "./server.ts";

export interface ServerSetup {
  readonly defines: Readonly<Record<string, string>>;
  readonly includeDir: readonly string[];
  readonly architecture: string | undefined;
  readonly tablesFolder: string | undefined;
}

/** Returns at once. The connection ends the thread when the editor says so, or goes away. */
export function serve(host: Host, { defines, includeDir, architecture, tablesFolder }: ServerSetup): void {
  // The main thread has shown the plugins' warnings already.
  const plugins = new Plugins(host, tablesFolder, () => {});
  const workspace = new Workspace({
    plugin: (target) => plugins.plugin(target),
    architectures: () => plugins.architectures(),
    include(name, from) {
      const beside = from.startsWith("file:") ? [dirname(fileURLToPath(from))] : [];
      const found = readIncluded(name, [...beside, ...includeDir]);
      return found && { file: pathToFileURL(resolve(found.file)).href, text: found.text };
    },
    defines,
    architecture,
  });
  answerEditor(createConnection(process.stdin, process.stdout), workspace);
}
