// What the thread of linker.ts runs.
import { parentPort } from "node:worker_threads";
import { type LinkRequest, link } from "@warpsmith/editor";
import type { Host } from "../host.ts";
import { type ServerSetup, workspaceOf } from "./workspace.ts";

export function serve(host: Host, setup: ServerSetup): void {
  const workspace = workspaceOf(host, setup);
  parentPort?.on("message", async (request: LinkRequest) =>
    parentPort?.postMessage(await link(request, workspace)),
  );
}
