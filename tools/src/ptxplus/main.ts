import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Diagnostic, InputError, type TextPlace } from "@warpsmith/core";
import { FAULTS, type SourceFile, toPtxPlus } from "@warpsmith/ptxplus";
import { Scoreboard } from "../conformance/scoreboard.ts";
import { randomModule } from "./random-listing.ts";

const USAGE = `usage: npm run ptxplus -- [--samples FOLDER] [--converter PROGRAM [--count N]]
  --samples    folders that each hold input.ptx, input.sass, input.elf and maybe reference.ptxplus
  --converter  GPGPU-Sim's own cuobjdump_to_ptxplus, to compare --compat with on random instructions`;
const PARTS = ["ptx", "sass", "elf"] as const;

type Module = Record<(typeof PARTS)[number], SourceFile>;

/** The lines of `text` that `other` lacks, but for register declarations, which follow from the rest. */
function linesOnlyIn(text: string, other: string): string[] {
  const counts = new Map<string, number>();
  for (const line of other.split("\n")) counts.set(line, (counts.get(line) ?? 0) + 1);
  return text.split("\n").filter((line) => {
    counts.set(line, (counts.get(line) ?? 0) - 1);
    return (counts.get(line) ?? 0) < 0 && !/^\s*(\.reg |$)/.test(line);
  });
}

function checkSamples(folder: string): boolean {
  const columns = ["references", "identical", "lines changed", "lines warned of", "unexplained"] as const;
  const board = new Scoreboard("Samples: --compat against the reference, then the default", columns, 5);
  for (const name of readdirSync(folder).filter((name) => existsSync(join(folder, name, "input.sass")))) {
    const read = (file: string): SourceFile => ({
      name: file,
      text: readFileSync(join(folder, name, file), "utf8"),
    });
    const module = { ptx: read("input.ptx"), sass: read("input.sass"), elf: read("input.elf") };
    const warnings: Diagnostic[] = [];
    const compat = toPtxPlus(module, { compat: true, report: (warning) => warnings.push(warning) });
    const corrected = toPtxPlus(module);
    const places = warnings.filter(({ code }) => code in FAULTS).map(({ at }) => at as TextPlace);
    const row = board.row(name);
    row.references = Number(existsSync(join(folder, name, "reference.ptxplus")));
    row.identical = Number(row.references === 1 && read("reference.ptxplus").text === compat);
    row["lines changed"] = linesOnlyIn(compat, corrected).length;
    row["lines warned of"] = new Set(places.map(({ file, line }) => `${file}:${line}`)).size;
    const differsUnwarned = places.length === 0 && compat !== corrected;
    row.unexplained = Math.max(Number(differsUnwarned), row["lines changed"] - row["lines warned of"]);
  }
  return board.print((row) => row.identical === row.references && row.unexplained === 0);
}

function runConverter(program: string, module: Module, cwd: string): string | undefined {
  for (const part of PARTS) writeFileSync(join(cwd, part), module[part].text);
  const { status, error } = spawnSync(program, [...PARTS, "out"], { cwd, stdio: "ignore" });
  if (error) throw error;
  return status === 0 ? readFileSync(join(cwd, "out"), "utf8") : undefined;
}

function checkConverter(program: string, count: number): boolean {
  const columns = ["instructions", "it converts", "identical", "refused by us", "different"] as const;
  const board = new Scoreboard("Random instructions: --compat against GPGPU-Sim's converter", columns, 30);
  const row = board.row("sm_13");
  const scratch = mkdtempSync(join(tmpdir(), "warpsmith-ptxplus-"));
  try {
    for (; row.instructions < count; row.instructions++) {
      const module = randomModule(row.instructions);
      const expected = runConverter(program, module, scratch);
      if (expected === undefined) continue;
      row["it converts"]++;
      try {
        const actual = toPtxPlus(module, { compat: true });
        row[actual === expected ? "identical" : "different"]++;
        const detail = `${linesOnlyIn(expected, actual)} | ${linesOnlyIn(actual, expected)}`;
        if (actual !== expected) board.example("sm_13", "different", module.line, detail);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        row["refused by us"]++;
        board.example("sm_13", "refused", error.message, module.line);
      }
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return board.print((row) => row.identical > 0 && row.different === 0);
}

const { samples, converter, count } = parseArgs({
  options: {
    samples: { type: "string" },
    converter: { type: "string" },
    count: { type: "string", default: "3000" },
  },
}).values;
const results = [
  ...(samples ? [checkSamples(samples)] : []),
  ...(converter ? [checkConverter(resolve(converter), Number(count))] : []),
];
if (results.length === 0) console.error(USAGE);
process.exitCode = results.length === 0 ? 2 : Number(results.includes(false));
