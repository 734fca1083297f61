import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type ArchPlugin, type EncodingTable, InputError } from "@warpsmith/core";
import { validateTable } from "@warpsmith/core/validate";
import { onFile } from "./errors.ts";
import { openInput } from "./input.ts";

const HINT = "write the table again with `warpsmith learn`";

function readTable(path: string, target: string): EncodingTable {
  let table: EncodingTable;
  try {
    table = JSON.parse(openInput(path).text());
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new InputError({ code: "table-syntax", message: `${path}: ${error.message}`, hint: HINT });
  }
  const problems = validateTable(table);
  if (problems.length > 0) {
    throw new InputError(problems.map((problem) => ({ ...problem, message: `${path}: ${problem.message}` })));
  }
  if (table.target !== target) {
    const message = `${path} holds the table of ${table.target}`;
    throw new InputError({ code: "table-target", message, hint: `name it ${table.target}.json` });
  }
  return table;
}

/** The plugin with `folder/TARGET.json`, where there is one, in place of its own table. */
export function withUserTables(plugin: ArchPlugin, folder: string): ArchPlugin {
  const files = onFile("read", folder, () => readdirSync(folder)).filter((file) => file.endsWith(".json"));
  if (files.length === 0) {
    const hint = "name the folder that `warpsmith learn -o` wrote";
    throw new InputError({ code: "no-tables", message: `${folder} holds no tables`, hint });
  }
  return {
    ...plugin,
    loadTable: async (target) =>
      files.includes(`${target}.json`)
        ? readTable(join(folder, `${target}.json`), target)
        : plugin.loadTable(target),
  };
}
