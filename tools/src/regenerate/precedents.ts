import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Frame, RECORD_WORDS } from "@warpsmith/codec";
import { codeSections, readCubin } from "@warpsmith/cubin";
import { type Precedents, RealCode, type Word } from "@warpsmith/learn";
import { canCompile, compiled, FAMILY_TARGETS, KERNELS } from "../conformance/samples.ts";
import { smNumber } from "../conformance/words.ts";
import { cachedFolder, TOOLKIT_VERSIONS, Toolkit } from "../corpus.ts";
import { JOBS, type Job } from "./plugins.ts";

/** nvJPEG and NPP are for measuring, and must never be added here. */
const LIBRARIES = ["curand", "cublas", "cublasLt"];

function learningCubins(corpus: string): { target: string; path: string }[] {
  return TOOLKIT_VERSIONS.flatMap((version) => {
    const toolkit = new Toolkit(corpus, version).install(["libcurand", "libcublas"]);
    const kernels = readdirSync(KERNELS)
      .sort()
      .map((file) => basename(file, ".cu"));
    const ours = FAMILY_TARGETS.filter((target) => canCompile(toolkit, target)).flatMap((target) =>
      kernels.flatMap((kernel) =>
        (["", ".rdc", ".G"] as const).map((variant) => ({
          target,
          path: compiled(toolkit, kernel, target, variant),
        })),
      ),
    );
    return [...ours, ...LIBRARIES.flatMap((library) => toolkit.cubins(library))];
  });
}

/** Boils the learning corpus down to a file of words for each target, once. */
export function distilCorpus(corpus: string): string {
  return cachedFolder(join(corpus, "words-2"), (folder) => {
    const cubins = learningCubins(corpus);
    for (const { architecture } of JOBS) {
      const own = cubins.filter(({ target }) => target === architecture.name);
      if (own.length === 0) continue;
      console.error(`${architecture.name}: reading ${own.length} cubins`);
      const frame = new Frame(architecture.framing);
      const real = new RealCode(architecture);
      for (const { path } of own) {
        for (const { code } of codeSections(readCubin(readFileSync(path)))) real.add(frame.unpack(code));
      }
      const bytesOf = (words: readonly Word[]): Buffer =>
        Buffer.concat(words.map((word) => new Uint8Array(word.buffer)));
      writeFileSync(join(folder, architecture.name), bytesOf(real.words));
      writeFileSync(join(folder, `${architecture.name}.flagged`), bytesOf(real.flagged));
    }
  });
}

function wordsOf(folder: string, target: string): Word[] {
  if (!existsSync(join(folder, target))) return [];
  const all = new Int32Array(new Uint8Array(readFileSync(join(folder, target))).buffer);
  return Array.from({ length: all.length / RECORD_WORDS }, (_, index) =>
    all.slice(index * RECORD_WORDS, (index + 1) * RECORD_WORDS),
  );
}

export function precedentsFor(corpus: string, { architecture, plugin }: Job): Precedents {
  const folder = distilCorpus(corpus);
  const generation = (target: string): number => Math.floor(smNumber(target) / 10);
  // A later chip may give a meaning to bits that this one ignores.
  const others = plugin.architectures
    .map(({ name }) => name)
    .filter((name) => name !== architecture.name && smNumber(name) <= smNumber(architecture.name));
  const isClose = (target: string): boolean => generation(target) === generation(architecture.name);
  return {
    own: wordsOf(folder, architecture.name),
    flagged: [architecture.name, ...others.filter(isClose)].flatMap((target) =>
      wordsOf(folder, `${target}.flagged`),
    ),
    close: others.filter(isClose).flatMap((target) => wordsOf(folder, target)),
    distant: others.filter((target) => !isClose(target)).flatMap((target) => wordsOf(folder, target)),
  };
}
