import { readFileSync } from "node:fs";
import { programsOf } from "@warpsmith/analysis";
import plugin from "@warpsmith/arch-maxwell-pascal";
import { Codec, loadTarget } from "@warpsmith/codec";
import { readCubin } from "@warpsmith/cubin";
import { insertKernel } from "@warpsmith/maxas";
import { loadMachine } from "@warpsmith/schedule";

const machines = new Map();

export function machineFor(target) {
  if (!machines.has(target))
    machines.set(
      target,
      loadTarget(plugin, target).then((loaded) => loadMachine(plugin, new Codec(loaded))),
    );
  return machines.get(target);
}

export const example = (name) =>
  readCubin(readFileSync(new URL(`../../../examples/cubins/${name}.cubin`, import.meta.url)));

/** Puts a source in the place of saxpy. `lines` are its instructions, up to the EXIT that is added. */
export async function insert(body, options = {}) {
  const machine = await machineFor("sm_52");
  const warnings = [];
  const source = { name: "k.sass", text: `# Kernel: saxpy\n${body}\n--:-:-:-:5 EXIT;\n` };
  const report = (warning) => warnings.push(warning);
  const result = await insertKernel(source, example("saxpy.sm_52"), machine, { report, ...options });
  const [{ program }] = programsOf(machine.codec, readCubin(result.bytes));
  const texts = program.facts.map((_, index) => program.text(index));
  return { ...result, warnings, program, lines: texts.slice(0, texts.indexOf("EXIT")) };
}
