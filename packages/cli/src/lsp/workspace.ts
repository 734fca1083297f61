import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type Host as EditorHost, Workspace } from "@warpsmith/editor";
import { readIncluded } from "../assembling/authoring.ts";
import type { Host } from "../host.ts";
import { Plugins } from "../plugins/plugins.ts";

/** The command's flags, as a thread gets them. */
export interface ServerSetup {
  readonly defines: Readonly<Record<string, string>>;
  readonly includeDir: readonly string[];
  readonly architecture: string | undefined;
  readonly tablesFolder: string | undefined;
}

export function workspaceOf(
  host: Host,
  { defines, includeDir, architecture, tablesFolder }: ServerSetup,
  link?: EditorHost["link"],
): Workspace {
  // The main thread has shown the plugins' warnings already.
  const plugins = new Plugins(host, tablesFolder, () => {});
  return new Workspace({
    plugin: (target) => plugins.plugin(target),
    architectures: () => plugins.architectures(),
    include(name, from) {
      const beside = from.startsWith("file:") ? [dirname(fileURLToPath(from))] : [];
      const found = readIncluded(name, [...beside, ...includeDir]);
      return found && { file: pathToFileURL(resolve(found.file)).href, text: found.text };
    },
    link,
    defines,
    architecture,
  });
}
