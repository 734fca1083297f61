import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomStream } from "../conformance/run.ts";
import { cachedFolder, SetupError, type Toolkit } from "../corpus.ts";
import { idiomKernels, printingKernels } from "./probe-idioms.ts";
import { kernelText, type Menu, MODULE_VARIABLES, ProbeKernel, type Style } from "./probe-kernel.ts";
import { ASYNCHRONOUS, ORDINARY } from "./probe-operations.ts";

/** For each style, the kernels of one module and the steps of one kernel. */
const SIZES: Readonly<Record<Style, readonly [kernels: number, steps: number]>> = {
  chain: [24, 40],
  overwrite: [40, 20],
  matrix: [16, 12],
  uniform: [80, 3],
  asynchronous: [16, 12],
  bursts: [8, 30],
  scalar: [12, 20],
};

function header({ version }: Toolkit, target: string): string {
  return `.version ${version === "12.9" ? "8.8" : "9.0"}\n.target ${target}\n.address_size 64\n${MODULE_VARIABLES}\n`;
}

/** Every way to make an operation's choices. */
function spellingsOf(operation: string): string[] {
  const choice = /\(([^)]*)\)/.exec(operation);
  if (!choice) return [operation.replaceAll("\n", " ")];
  return choice[1].split("|").flatMap((one) => spellingsOf(operation.replace(choice[0], () => one)));
}

/** Gives ptxas all operations, one a line, and keeps those that it does not complain of. */
function menuOf(toolkit: Toolkit, target: string): Menu {
  const groups = Object.entries({ ...ORDINARY, ...ASYNCHRONOUS }).map(
    ([group, operations]) => [group, operations.flatMap(spellingsOf)] as const,
  );
  const all = groups.flatMap(([, operations]) => operations);
  const lines = all.map(
    (operation, at) =>
      `${operation.replace(/\$(\w)/g, (_, letter: string) => `%${letter.toLowerCase().replace("s", "r")}0`)}${operation.startsWith("{") ? "" : ";"} // ${at}`,
  );
  const source = header(toolkit, target) + kernelText("menu", 3, lines);
  const args = [`-arch=${target}`, "--input-as-string", source, "-o", "/dev/null"];
  const stderr = `${spawnSync(toolkit.tool("ptxas"), args).stderr}`;
  if (/Parsing error/.test(stderr)) throw new SetupError(`A probe operation is no PTX:\n${stderr}`);
  const refused = new Set(
    Array.from(
      stderr.matchAll(/line (\d+); error/g),
      ([, line]) => all[Number(source.split("\n")[Number(line) - 1].split("// ")[1])],
    ),
  );
  return Object.fromEntries(groups.map(([group, own]) => [group, own.filter((one) => !refused.has(one))]));
}

function kernelsOf(menu: Menu, target: string, seed: number): string[] {
  const random = randomStream("probe", seed, target);
  return Object.entries(SIZES).flatMap(([style, [kernels, steps]]) =>
    Array.from({ length: kernels }, (_, at) =>
      new ProbeKernel(menu, random).text(`${style}${at}`, style as Style, steps),
    ),
  );
}

/** Now and then random code trips ptxas. The kernels are then halved until the one at fault can be left out. */
function compile(toolkit: Toolkit, target: string, kernels: readonly string[], path: string): void {
  writeFileSync(`${path}.ptx`, header(toolkit, target) + kernels.join("\n"));
  const { status, stderr } = spawnSync(toolkit.tool("ptxas"), [
    `-arch=${target}`,
    `${path}.ptx`,
    "-o",
    `${path}.cubin`,
  ]);
  rmSync(`${path}.ptx`);
  if (status === 0) return;
  if (/line \d+; error/.test(`${stderr}`)) throw new SetupError(`ptxas refuses a probe:\n${stderr}`);
  if (existsSync(`${path}.cubin`)) rmSync(`${path}.cubin`);
  if (kernels.length === 1) return;
  const half = kernels.length >> 1;
  compile(toolkit, target, kernels.slice(0, half), `${path}0`);
  compile(toolkit, target, kernels.slice(half), `${path}1`);
}

function compiledOnce(toolkit: Toolkit, target: string, kernels: readonly string[], label: string): string[] {
  const digest = createHash("sha256").update(kernels.join("\n")).digest("hex").slice(0, 12);
  const name = `probe-${toolkit.version}-${digest}.${target}`;
  const folder = cachedFolder(join(toolkit.corpus, "timing", name), (scratch) =>
    compile(toolkit, target, kernels, join(scratch, `probe-${label}-`)),
  );
  return readdirSync(folder)
    .sort()
    .map((file) => join(folder, file));
}

/** The paths of the cubins of one seed's probe kernels. They are compiled once. */
export function probeCubins(toolkit: Toolkit, target: string, seed: number): string[] {
  return compiledOnce(toolkit, target, kernelsOf(menuOf(toolkit, target), target, seed), `${seed}`);
}

export function idiomCubins(toolkit: Toolkit, target: string): string[] {
  return [
    ...compiledOnce(toolkit, target, idiomKernels(), "idioms"),
    ...compiledOnce(toolkit, target, [printingKernels()], "printing"),
  ];
}
