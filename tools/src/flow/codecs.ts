import ampere from "@warpsmith/arch-ampere-ada-hopper";
import blackwell from "@warpsmith/arch-blackwell";
import maxwell from "@warpsmith/arch-maxwell-pascal";
import volta from "@warpsmith/arch-volta-turing";
import { Codec, loadTarget } from "@warpsmith/codec";
import type { ArchPlugin } from "@warpsmith/core";
import { SetupError } from "../corpus.ts";

const codecs = new Map<string, Codec>();

export function pluginOf(target: string): ArchPlugin {
  const plugin = [maxwell, volta, ampere, blackwell].find(({ architectures }) =>
    architectures.some(({ name }) => name === target),
  );
  if (!plugin) throw new SetupError(`No plugin has the target ${target}.`);
  return plugin;
}

export async function codecOf(target: string): Promise<Codec> {
  const codec = codecs.get(target) ?? new Codec(await loadTarget(pluginOf(target), target));
  codecs.set(target, codec);
  return codec;
}
