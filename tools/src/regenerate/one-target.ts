// Learns one target in a process of its own: arguments are the corpus folder and the target.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Codec, loadTarget } from "@warpsmith/codec";
import type { Architecture } from "@warpsmith/core";
import {
  learnTable,
  mergedOracle,
  type Oracle,
  openOracle,
  serializeTable,
  storedTable,
} from "@warpsmith/learn";
import { runTool, Toolkit, type ToolkitVersion, toolkitVersionFor } from "../corpus.ts";
import { jobFor } from "./plugins.ts";
import { precedentsFor } from "./precedents.ts";

const [corpus, target] = process.argv.slice(2);

/** 12.9 prints more of a word. 13.2 alone knows sm_88, sm_110, the `f` targets and a few Blackwell instructions. */
function oracleFor(architecture: Architecture): Oracle {
  const { name } = architecture;
  const open = (version: ToolkitVersion, chip = architecture): Oracle =>
    openOracle(new Toolkit(corpus, version).tool("nvdisasm"), chip, join(corpus, "answers"));
  if (toolkitVersionFor(name) === "13.2") return open("13.2");
  if (!/^sm_1\d\d/.test(name)) return open("12.9");
  // 12.9 reads an `f` target's code as the `a` target's.
  const older = open("12.9", jobFor(name.replace(/f$/, "a")).architecture);
  return mergedOracle(older, open("13.2"), architecture);
}

await runTool(async () => {
  const started = Date.now();
  const job = jobFor(target);
  const { architecture } = job;
  const { sibling } = architecture.learning;
  const parent = sibling ? await loadTarget(job.plugin, sibling) : undefined;
  const { table, misses } = learnTable({
    architecture,
    oracle: oracleFor(architecture),
    precedents: precedentsFor(corpus, job),
    scope: "all",
    base: parent?.table,
    habitsFrom: parent?.table,
    askStricter: /^sm_7[02]$/.test(target) ? oracleFor(jobFor("sm_75").architecture).ask : undefined,
    askBase: parent && ((words) => oracleFor(parent).ask(words)),
  });
  const stored = storedTable(table, parent?.table);
  writeFileSync(`${job.path}.partial`, serializeTable(stored));
  renameSync(`${job.path}.partial`, job.path);

  const seconds = Math.round((Date.now() - started) / 1000);
  console.error(
    `${target}: ${table.opcodes.length} opcodes, ${stored.opcodes.length} of them its own, in ${seconds} s`,
  );
  const codec = new Codec({ ...architecture, table });
  for (const { word, bits } of misses.toSorted((a, b) => b.count - a.count).slice(0, 8)) {
    console.error(
      `  text does not fix ${bits.length > 0 ? `bits ${bits}` : "the form"}: ${codec.text(new Uint32Array(word), 0, 0)}`,
    );
  }
});
