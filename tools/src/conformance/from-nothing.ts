import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Toolkit } from "../corpus.ts";
import { attributesOf, readElf } from "./elf.ts";
import { firstError } from "./product.ts";
import { type Suite, status } from "./run.ts";
import { canCompile, compiled } from "./samples.ts";
import { Scoreboard } from "./scoreboard.ts";

const TARGETS =
  `sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_90a
  sm_100 sm_100a sm_101 sm_103 sm_110 sm_120 sm_120a sm_121`.split(/\s+/);
const PARAMETERS = [".param n, i32", ".param a, f32", ".param x, ptr", ".param y, ptr"];
const PARAMETER_BANK = 0x0a;
const TOOL_RUNS = [["nvdisasm"], ["cuobjdump", "-elf"], ["cuobjdump", "-sass"], ["cuobjdump", "-res-usage"]];

/** Every attribute in order, with symbols by name, and the bytes of all that the driver loads. */
function factsOf(cubin: Buffer): string[] {
  const { sections, symbols } = readElf(cubin);
  return [...sections.values()]
    .sort((a, b) => a.name.localeCompare(b.name))
    .flatMap(({ name, data }) => {
      if (/^\.(text|nv\.constant)/.test(name)) return `${name} ${data.toString("hex")}`;
      if (!/^\.nv\.(info|compat)/.test(name)) return [];
      return attributesOf(data).map(({ id, words }) => {
        const hasSymbol = name === ".nv.info" || (id === PARAMETER_BANK && name !== ".nv.compat");
        const shown = hasSymbol ? [symbols[words[0]]?.name, ...words.slice(1)] : words;
        return `${name} 0x${id.toString(16)} ${shown.join(" ")}`;
      });
    });
}

function complaintOf(toolkit: Toolkit, path: string): string | undefined {
  for (const [tool, ...args] of TOOL_RUNS) {
    const { status, stdout, stderr } = spawnSync(toolkit.tool(tool), [...args, path], { encoding: "utf8" });
    if (status !== 0 || stderr !== "" || !stdout.includes("saxpy"))
      return `${tool} ${args.join(" ")}: ${stderr}`;
  }
  return undefined;
}

/** Takes only the instructions of nvcc's saxpy, and has `asm` make up the rest of the cubin. */
export const fromNothing: Suite = async (run) => {
  const board = new Scoreboard(
    "saxpy from nothing, against nvcc's",
    ["cubins", "clean", "same"],
    run.examples,
  );
  const path = join(run.scratch, "from-nothing.cubin");
  for (const toolkit of run.toolkits) {
    for (const target of (run.targets ?? TARGETS).filter((name) => canCompile(toolkit, name))) {
      status(`${toolkit.version} ${target}`);
      const [row, product] = [board.row(target), await run.product.on(target)];
      const theirs = readFileSync(compiled(toolkit.install([]), "saxpy", target));
      // On sm_70 the compiler lists a warp-wide instruction, which is the author's to declare.
      const code =
        product.dis(new Uint8Array(theirs)).result?.match(/^( +\[B|\.L_| +\.attribute INT_WARP_WIDE).*/gm) ??
        [];
      const head = [".wsass 1", `.target ${target}`, `.toolkit ${toolkit.version}`, ".kernel saxpy"];
      const ours = product.asm([...head, ...PARAMETERS, ...code].join("\n"));
      row.cubins++;
      if (!ours.result) {
        board.example(target, "refused", toolkit.version, firstError(ours));
        continue;
      }
      writeFileSync(path, ours.result);
      const complaint = ours.diagnostics[0]?.message ?? complaintOf(toolkit, path);
      if (complaint) board.example(target, "not clean", toolkit.version, complaint);
      else row.clean++;
      const [expected, found] = [factsOf(theirs), factsOf(Buffer.from(ours.result))];
      const at = [...expected, undefined].findIndex((fact, index) => fact !== found[index]);
      if (at < 0) row.same++;
      else
        board.example(
          target,
          "differs",
          toolkit.version,
          `${expected[at]?.slice(0, 100)} is ${found[at]?.slice(0, 100)}`,
        );
    }
  }
  status("");
  return board.print((row) => row.clean === row.cubins && row.same === row.cubins);
};
