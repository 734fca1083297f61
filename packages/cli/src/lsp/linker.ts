// Has large documents linked on another thread, one at a time, since each takes a core and hundreds of megabytes.
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { Linked, LinkRequest } from "@warpsmith/editor";
import type { Host } from "../host.ts";
import { startWorker } from "../workers/start-worker.ts";
import type { LinkMessage } from "./link-thread.ts";
import type { ServerSetup } from "./workspace.ts";

/** In ms. The thread is kept this long for the next save, and then ended to give its memory back. */
const LONGEST_IDLE = 120_000;

/** A part at a time. The whole text in one string would hold up a keystroke, and set off a full garbage collection. */
async function send(thread: Worker, { parts, ...document }: LinkRequest): Promise<void> {
  for (const lines of parts) {
    thread.postMessage(lines.join("\n") satisfies LinkMessage);
    await setImmediate();
  }
  thread.postMessage(document satisfies LinkMessage);
}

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
    const [[linked]] = await Promise.all([once(this.#thread, "message"), send(this.#thread, request)]);
    this.#idleTimer = setTimeout(() => this.#end(), LONGEST_IDLE);
    return linked;
  }

  #end(): void {
    void this.#thread?.terminate();
    this.#thread = undefined;
  }
}
