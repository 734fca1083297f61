import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { corpusFolder, runTool, SetupError } from "./corpus.ts";
import { JOBS, type Job, jobFor } from "./regenerate/plugins.ts";
import { distilCorpus } from "./regenerate/precedents.ts";

const USAGE = `Usage: npm run regenerate -- [--corpus DIR] [--jobs N] [TARGET…]

Learns every table, or those of the targets named, and writes them into arch-plugins/*/data.
nvdisasm's answers are kept in the corpus folder, so an interrupted run resumes.`;

async function learnInChild(corpus: string, target: string): Promise<void> {
  const script = fileURLToPath(new URL("./regenerate/one-target.js", import.meta.url));
  const child = spawn(process.execPath, ["--max-old-space-size=6000", script, corpus, target], {
    stdio: "inherit",
  });
  const [status] = await once(child, "exit");
  if (status !== 0) throw new SetupError(`Learning ${target} failed.`);
}

/** Runs up to `limit` at a time, each after the sibling whose table it extends. */
async function learnAll(corpus: string, jobs: readonly Job[], limit: number): Promise<void> {
  const waiting = new Map(
    jobs.map(({ architecture }) => [architecture.name, architecture.learning.sibling ?? ""]),
  );
  const running = new Map<string, Promise<unknown>>();
  const descendants = (target: string): number =>
    [...waiting].reduce(
      (count, [name, sibling]) => count + (sibling === target ? 1 + descendants(name) : 0),
      0,
    );
  while (waiting.size + running.size > 0) {
    const ready = [...waiting]
      .filter(([, sibling]) => !waiting.has(sibling) && !running.has(sibling))
      .map(([name]) => name);
    for (const target of ready
      .sort((a, b) => descendants(b) - descendants(a))
      .slice(0, limit - running.size)) {
      waiting.delete(target);
      running.set(
        target,
        learnInChild(corpus, target).then(() => running.delete(target)),
      );
    }
    await Promise.race(running.values());
  }
}

await runTool(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { corpus: { type: "string" }, jobs: { type: "string" }, help: { type: "boolean" } },
  });
  if (values.help) return console.log(USAGE);
  const limit = Number(values.jobs ?? Math.min(4, availableParallelism()));
  if (!Number.isInteger(limit) || limit < 1) throw new SetupError("--jobs takes a whole number from 1.");
  const jobs = positionals.length > 0 ? positionals.map(jobFor) : JOBS;
  const corpus = corpusFolder(values.corpus);
  const started = Date.now();
  distilCorpus(corpus);
  await learnAll(corpus, jobs, limit);
  console.error(`Learned ${jobs.length} tables in ${Math.round((Date.now() - started) / 1000)} s.`);
});
