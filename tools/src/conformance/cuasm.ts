import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { SetupError, Toolkit } from "../corpus.ts";
import { readElf } from "./elf.ts";
import { bare, textsOf } from "./listing.ts";
import type { Suite } from "./run.ts";
import { Scoreboard } from "./scoreboard.ts";

const COLUMNS = ["lines", "nvdisasm lines", "sections", "same", "identical"] as const;

/** Assembles every `.cuasm` file in a folder, and compares it with the cubin beside it, if there is one. */
export const cuasm: Suite = async (run) => {
  const folder = run.cuasmFolder;
  if (folder === undefined) throw new SetupError("The cuasm suite needs --cuasm FOLDER.");
  const toolkit = new Toolkit(run.corpus, "12.9").install([]);
  const board = new Scoreboard(".cuasm files", COLUMNS, run.examples);
  const output = join(run.scratch, "cuasm.cubin");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".cuasm"),
  );
  for (const path of files.map((file) => join(folder, file))) {
    const row = board.row(basename(path));
    row.lines = readFileSync(path, "utf8").match(/^\s*\[[-\w:]+\](?!.*\bNOP\b)/gm)?.length ?? 0;
    const result = run.product.command("asm", path, "-o", output);
    if (result.status !== 0) {
      board.example(basename(path), "refused", "asm", `${result.stderr}`.split("\n")[0]);
      continue;
    }
    const sections = toolkit
      .run("nvdisasm", ["-c", output])
      .toString()
      .split(/\.section\s/);
    row["nvdisasm lines"] = sections
      .flatMap((text) => [...textsOf(text).values()])
      .filter((text) => !/\bNOP\b/.test(bare(text))).length;

    const reference = path.replace(/cuasm$/, "cubin");
    if (!existsSync(reference)) continue;
    const [theirs, ours] = [reference, output].map((file) => readFileSync(file));
    const built = readElf(ours).sections;
    for (const { name, data } of readElf(theirs).sections.values()) {
      row.sections++;
      if (built.get(name)?.data.equals(data)) row.same++;
      else board.example(basename(path), "differs", name, "");
    }
    row.identical = theirs.equals(ours) ? 1 : 0;
  }
  return board.print((row) => row.lines === row["nvdisasm lines"] && row.same === row.sections);
};
