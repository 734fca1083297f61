// Links one large document, while the server's thread goes on answering keystrokes.
import { parentPort } from "node:worker_threads";
import { type LinkRequest, link } from "@warpsmith/editor";
import type { Host } from "../host.ts";
import { type ServerSetup, workspaceOf } from "./workspace.ts";

export interface LinkSetup {
  readonly setup: ServerSetup;
  readonly request: LinkRequest;
}

export async function serve(host: Host, { setup, request }: LinkSetup): Promise<void> {
  parentPort?.postMessage(await link(request, workspaceOf(host, setup)));
}
