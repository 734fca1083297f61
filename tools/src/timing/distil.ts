import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { codeSections, readCubin } from "@warpsmith/cubin";
import { Novelty } from "@warpsmith/learn/timing";
import { TOOLKIT_VERSIONS, Toolkit } from "../corpus.ts";
import { jobFor } from "../regenerate/plugins.ts";

const MINED_LIBRARIES = ["curand", "cublas", "cublasLt"];

/** Cubins by their path in the corpus, each with the indexes of its code sections that are kept. */
export type Selection = Record<string, number[]>;

/** The kernels of a target that are worth mining. They are chosen once. */
export function distilled(corpus: string, target: string): Selection {
  const cache = join(corpus, "timing", `kernels-1.${target}.json`);
  if (existsSync(cache)) return JSON.parse(readFileSync(cache, "utf8"));
  const selection: Selection = {};
  const novelty = new Novelty(jobFor(target).architecture);
  for (const library of MINED_LIBRARIES) {
    for (const version of TOOLKIT_VERSIONS) {
      const toolkit = new Toolkit(corpus, version).install(["libcurand", "libcublas"]);
      for (const { path } of toolkit.cubins(library).filter((cubin) => cubin.target === target)) {
        const kept = codeSections(readCubin(readFileSync(path))).flatMap(({ code }, index) =>
          novelty.admits(code) ? [index] : [],
        );
        if (kept.length > 0) selection[relative(corpus, path)] = kept;
      }
    }
  }
  mkdirSync(dirname(cache), { recursive: true });
  writeFileSync(`${cache}.${process.pid}`, JSON.stringify(selection));
  renameSync(`${cache}.${process.pid}`, cache);
  return selection;
}
