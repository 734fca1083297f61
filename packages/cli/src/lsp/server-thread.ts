// What the language server's thread runs. commands/lsp.ts says why it has one.
import { once } from "node:events";
import type { Linked, LinkRequest } from "@warpsmith/editor";
import { createConnection } from "vscode-languageserver/node";
import type { Host } from "../host.ts";
import { startWorker } from "../workers/start-worker.ts";
import type { LinkSetup } from "./link-thread.ts";
import { answerEditor } from "./server.ts";
import { type ServerSetup, workspaceOf } from "./workspace.ts";

/** Returns at once. The connection ends the thread when the editor says so, or goes away. */
export function serve(host: Host, setup: ServerSetup): void {
  // A new thread each time, so that the memory of a whole module is given back.
  const link = async (request: LinkRequest): Promise<Linked> => {
    const [linked] = await once(startWorker(host, "link", { setup, request } satisfies LinkSetup), "message");
    return linked;
  };
  answerEditor(createConnection(process.stdin, process.stdout), workspaceOf(host, setup, link));
}
