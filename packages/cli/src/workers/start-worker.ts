import { Worker, type WorkerOptions } from "node:worker_threads";
import type { Host } from "../host.ts";

/** Starts a thread that loads the bundle as the command did, and calls the named entry's `serve(host, setup)`. */
export function startWorker(
  { launcher, binUrl }: Host,
  name: string,
  setup: unknown,
  options: WorkerOptions = {},
): Worker {
  const script = `const { workerData } = require("node:worker_threads");
    require(workerData.launcher).work(workerData.binUrl, workerData.name, workerData.setup);`;
  // Piping a worker's stdout would make the process's own non-blocking, and so slow down every write to a
  // pipe.
  return new Worker(script, {
    eval: true,
    stdout: true,
    stderr: true,
    ...options,
    workerData: { launcher, binUrl, name, setup },
  });
}
