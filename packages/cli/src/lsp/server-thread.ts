// What the language server's thread runs. commands/lsp.ts says why it has one.
import { createConnection } from "vscode-languageserver/node";
import type { Host } from "../host.ts";
import { Linker } from "./linker.ts";
import { answerEditor } from "./server.ts";
import { type ServerSetup, workspaceOf } from "./workspace.ts";

/** Returns at once. The connection ends the thread when the editor says so, or goes away. */
export function serve(host: Host, setup: ServerSetup): void {
  const linker = new Linker(host, setup);
  const workspace = workspaceOf(host, setup, (request) => linker.link(request));
  answerEditor(createConnection(process.stdin, process.stdout), workspace);
}
