import type { Host } from "../host.ts";

interface WorkerEntry {
  serve(host: Host, setup: never): unknown;
}

/** What a worker thread may run, by name. */
export const WORKER_ENTRIES: Readonly<Record<string, () => Promise<WorkerEntry>>> = {
  dis: () => import("../jobs/dis.ts"),
  job: () => import("./worker.ts"),
  link: () => import("../lsp/link-thread.ts"),
  lsp: () => import("../lsp/server-thread.ts"),
  run: () => import("../launch/worker.ts"),
};
