// Records what nvdisasm prints for random words of our own making, so that tests need only Node.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { sampleWords } from "./conformance/random-sample.ts";
import { TARGETS } from "./conformance/random-words.ts";
import { randomStream } from "./conformance/run.ts";
import { isClean, WordOracle } from "./conformance/word-oracle.ts";
import { corpusFolder, REPOSITORY, runTool, Toolkit, toolkitVersionFor } from "./corpus.ts";

/** Not a seed that the conformance suite or the learner uses. */
const SEED = 77;
const WORDS_PER_OPCODE = 2;

await runTool(() => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { corpus: { type: "string" } },
  });
  const scratch = mkdtempSync(join(tmpdir(), "warpsmith-"));
  for (const target of positionals.length > 0 ? positionals : TARGETS) {
    const toolkit = new Toolkit(corpusFolder(values.corpus), toolkitVersionFor(target)).install([]);
    const oracle = new WordOracle(toolkit, target, scratch);
    const { layout } = oracle;
    const { words } = sampleWords(oracle, WORDS_PER_OPCODE * layout.perGroup, randomStream(SEED, target));
    const lines = oracle
      .texts(words)
      .flatMap((text, index) =>
        isClean(text) ? [`${words[index].toString(16)}\t${layout.addressOf(index)}\t${text}\n`] : [],
      );
    writeFileSync(
      join(REPOSITORY, "packages", "codec", "test", "recorded", `${target}.tsv.gz`),
      gzipSync(lines.join("")),
    );
  }
  rmSync(scratch, { recursive: true });
});
