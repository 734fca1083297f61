import ampere from "@warpsmith/arch-ampere-ada-hopper";
import blackwell from "@warpsmith/arch-blackwell";
import maxwell from "@warpsmith/arch-maxwell-pascal";
import volta from "@warpsmith/arch-volta-turing";
import { Codec, loadTarget } from "@warpsmith/codec";
import { SetupError } from "../corpus.ts";

const codecs = new Map<string, Codec>();

export async function codecOf(target: string): Promise<Codec> {
  const plugin = [maxwell, volta, ampere, blackwell].find(({ architectures }) =>
    architectures.some(({ name }) => name === target),
  );
  if (!plugin) throw new SetupError(`No plugin has the target ${target}.`);
  const codec = codecs.get(target) ?? new Codec(await loadTarget(plugin, target));
  codecs.set(target, codec);
  return codec;
}
