// Has large documents linked on another thread, one at a time, since each takes a core and hundreds of megabytes.
import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import type { Linked, LinkRequest } from "@warpsmith/editor";
import type { Host } from "../host.ts";
import { startWorker } from "../workers/start-worker.ts";
import type { ServerSetup } from "./workspace.ts";

/** In ms. The thread is kept this long for the next save, and then ended to give its memory back. */
const LONGEST_IDLE = 120_000;

export class Linker {
  readonly #host: Host;
  readonly #setup: ServerSetup;
  #thread: Worker | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #earlier: Promise<unknown> = Promise.resolve();

  constructor(host: Host, setup: ServerSetup) {
    this.#host = host;
    this.#setup = setup;
  }

  link(request: LinkRequest): Promise<Linked> {
    const linked = this.#earlier.then(() => this.#ask(request));
    this.#earlier = linked.catch(() => this.#end());
    return linked;
  }

  async #ask(request: LinkRequest): Promise<Linked> {
    clearTimeout(this.#idleTimer);
    this.#thread ??= startWorker(this.#host, "link", this.#setup);
    this.#thread.postMessage(request);
    const [linked] = await once(this.#thread, "message");
    this.#idleTimer = setTimeout(() => this.#end(), LONGEST_IDLE);
    return linked;
  }

  #end(): void {
    void this.#thread?.terminate();
    this.#thread = undefined;
  }
}
