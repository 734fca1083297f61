import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { EncodingTable } from "@warpsmith/core";
import { REPOSITORY, Toolkit } from "../corpus.ts";
import type { Suite } from "./run.ts";
import { compiled } from "./samples.ts";
import { Scoreboard } from "./scoreboard.ts";

const TARGET = "sm_80";
const FORGOTTEN = /^(FFMA|MUFU)</;

/** Takes two instructions out of a table. `learn` must bring them back from a listing that uses them. */
export const learning: Suite = async ({ corpus, scratch, product, examples }) => {
  const board = new Scoreboard("learn, from a listing", ["missed before", "missed after"], examples);
  const toolkit = new Toolkit(corpus, "12.9").install([]);
  const [before, after, listing] = ["before", "after", "listing.txt"].map((name) => join(scratch, name));
  const path = join(REPOSITORY, "arch-plugins", "ampere-ada-hopper", "data", `${TARGET}.json`);
  const table: EncodingTable = JSON.parse(readFileSync(path, "utf8"));
  const opcodes = table.opcodes.filter(({ forms }) => !FORGOTTEN.test(forms[0].text));
  mkdirSync(before);
  writeFileSync(join(before, `${TARGET}.json`), JSON.stringify({ ...table, opcodes }));
  writeFileSync(listing, toolkit.run("cuobjdump", ["-sass", compiled(toolkit, "double_math", TARGET)]));

  const misses = (tables: string): number =>
    JSON.parse(`${product.command("verify", listing, "--json", "--tables", tables).stdout}`).misses;
  const row = board.row(TARGET);
  row["missed before"] = misses(before);
  const oracle = ["--nvdisasm", toolkit.tool("nvdisasm"), "--cache", join(corpus, "answers")];
  const { status, stderr } = product.command(
    "learn",
    "--arch",
    TARGET,
    listing,
    "--tables",
    before,
    "-o",
    after,
    ...oracle,
  );
  if (status !== 0) board.example(TARGET, "learn fails", "", `${stderr}`);
  row["missed after"] = status === 0 ? misses(after) : row["missed before"];
  return board.print((counts) => counts["missed before"] > 0 && counts["missed after"] === 0);
};
