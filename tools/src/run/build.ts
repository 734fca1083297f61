import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedFolder, REPOSITORY, SetupError, type Toolkit } from "../corpus.ts";

const KERNELS = join(REPOSITORY, "tools", "kernels");

/** A file of kernels that include harness.h. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

const read = (file: string): string => readFileSync(join(KERNELS, file), "utf8");

export function writtenSources(): Source[] {
  return readdirSync(KERNELS)
    .filter((file) => file.endsWith(".cu"))
    .map((file) => ({ name: basename(file, ".cu"), text: read(file) }));
}

/** A folder that `fill` makes once for these inputs, with the source in it as kernels.cu. */
function built(
  corpus: string,
  source: Source,
  inputs: readonly (string | Uint8Array)[],
  fill: (folder: string) => void,
): string {
  const hash = createHash("sha256");
  for (const input of [source.text, read("harness.h"), ...inputs]) hash.update(input);
  return cachedFolder(join(corpus, "run", `${source.name}-${hash.digest("hex").slice(0, 16)}`), (folder) => {
    writeFileSync(join(folder, "kernels.cu"), source.text);
    fill(folder);
  });
}

/** The path of the source's cubin. Neither compiler may fuse a multiply and an add on its own. */
export function deviceBuild(
  toolkit: Toolkit,
  source: Source,
  target: string,
  flags: readonly string[],
): string {
  const args = ["-cubin", `-arch=${target}`, "-fmad=false", "-w", ...flags, "kernels.cu"];
  const folder = built(toolkit.corpus, source, [toolkit.version, ...args], (scratch) =>
    toolkit.run("nvcc", [...args, "-I", KERNELS], scratch),
  );
  return join(folder, "kernels.cubin");
}

/** A folder with each kernel's output, NAME.out and NAME.txt, as the host computes it. */
export function hostResults(corpus: string, source: Source, target: string, input: Uint8Array): string {
  const levels = Array.from(source.text.matchAll(/#if SINCE\((\d+)\)/g), ([, sm]) => Number(sm));
  const level = Math.max(0, ...levels.filter((sm) => sm <= Number.parseInt(target.slice(3), 10)));
  const flags = ["-std=c++17", "-w", "-fwrapv", "-ffp-contract=off", "-frounding-math", `-DHOST_SM=${level}`];
  return built(corpus, source, [read("host.h"), read("host-intrinsics.h"), ...flags, input], (cwd) => {
    const steps = [["g++", ...flags, "-I", KERNELS, "-x", "c++", "kernels.cu", "-o", "host"], ["./host"]];
    for (const [program, ...args] of steps) {
      const { status, error, stderr } = spawnSync(program, args, { cwd, input: args.length ? "" : input });
      if (status !== 0)
        throw new SetupError(`${program} failed on ${source.name}: ${error?.message ?? stderr}`);
    }
  });
}
