// What the thread of linker.ts runs.
import { parentPort } from "node:worker_threads";
import { type LinkRequest, link } from "@warpsmith/editor";
import type { Host } from "../host.ts";
import { type ServerSetup, workspaceOf } from "./workspace.ts";

/** The text of each part, and then the rest of the request. */
export type LinkMessage = string | Omit<LinkRequest, "parts">;

export function serve(host: Host, setup: ServerSetup): void {
  const workspace = workspaceOf(host, setup);
  const parts: string[][] = [];
  parentPort?.on("message", async (message: LinkMessage) => {
    if (typeof message === "string") parts.push([message]);
    else parentPort?.postMessage(await link({ ...message, parts: parts.splice(0) }, workspace));
  });
}
