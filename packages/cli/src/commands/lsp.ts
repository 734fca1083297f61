// Runs the language server on a thread of its own, since only a new thread's heap can be sized: see `expectKeystrokes`.
import { once } from "node:events";
import { finished } from "node:stream/promises";
import { definitions, type SourceOptions } from "../assembling/authoring.ts";
import type { Context } from "../context.ts";
import type { ServerSetup } from "../lsp/workspace.ts";
import { expectKeystrokes } from "../start/tuning.ts";
import { startWorker } from "../workers/start-worker.ts";

/** Ends the process, with the status that the protocol asks for, when the server ends. */
export async function lsp(
  { define = [], includeDir = [], arch }: SourceOptions & { arch?: string },
  { host, plugins: { tablesFolder } }: Context,
): Promise<void> {
  const setup: ServerSetup = { defines: definitions(define), includeDir, architecture: arch, tablesFolder };
  await expectKeystrokes();
  const server = startWorker(host, "lsp", setup, {
    stdin: true,
    stderr: false,
    // The protocol's library looks for --clientProcessId there.
    argv: process.argv.slice(2),
  });
  // Not a pipe, which would pass a large document on 64 KB at a time, with a kernel's analysis between any two.
  process.stdin.on("data", (chunk) => server.stdin?.write(chunk)).on("end", () => server.stdin?.end());
  // An editor that no longer reads has gone.
  server.stdout.pipe(process.stdout).on("error", () => process.exit(1));
  try {
    const [[status]] = await Promise.all([once(server, "exit"), finished(server.stdout)]);
    process.exit(status);
  } finally {
    process.stdin.destroy();
  }
}
