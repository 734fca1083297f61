import { readFileSync } from "node:fs";
import { join } from "node:path";
import ampereAdaHopper from "@warpsmith/arch-ampere-ada-hopper";
import blackwell from "@warpsmith/arch-blackwell";
import maxwellPascal from "@warpsmith/arch-maxwell-pascal";
import voltaTuring from "@warpsmith/arch-volta-turing";
import type { Architecture, ArchPlugin } from "@warpsmith/core";
import { REPOSITORY, SetupError } from "../corpus.ts";

const PLUGINS: Record<string, ArchPlugin> = {
  "maxwell-pascal": maxwellPascal,
  "volta-turing": voltaTuring,
  "ampere-ada-hopper": ampereAdaHopper,
  blackwell,
};

export interface Job {
  readonly architecture: Architecture;
  /** Reads its tables from the checkout each time, since they are being rewritten. */
  readonly plugin: ArchPlugin;
  readonly path: string;
}

export const JOBS: readonly Job[] = Object.entries(PLUGINS).flatMap(([folder, installed]) => {
  const pathOf = (target: string): string =>
    join(REPOSITORY, "arch-plugins", folder, "data", `${target}.json`);
  const plugin: ArchPlugin = {
    ...installed,
    loadTable: async (target) => JSON.parse(readFileSync(pathOf(target), "utf8")),
  };
  return plugin.architectures.map((architecture) => ({
    architecture,
    plugin,
    path: pathOf(architecture.name),
  }));
});

export function jobFor(target: string): Job {
  const job = JOBS.find(({ architecture }) => architecture.name === target);
  if (!job) throw new SetupError(`No plugin has ${target}.`);
  return job;
}
