import { type ArchPlugin, type EncodingTable, InputError, type Target } from "@warpsmith/core";

/** `table` with all that it inherits from `parent`, which is itself resolved. */
export function extendTable(parent: EncodingTable, table: EncodingTable): EncodingTable {
  const replaced = new Set([...(table.removes ?? []), ...table.opcodes.map(({ pattern }) => pattern)]);
  return {
    format: table.format,
    target: table.target,
    learnedFrom: table.learnedFrom,
    fields: { ...parent.fields, ...table.fields },
    choices: { ...parent.choices, ...table.choices },
    opcodes: [...parent.opcodes.filter(({ pattern }) => !replaced.has(pattern)), ...table.opcodes],
  };
}

async function resolveTable(plugin: ArchPlugin, name: string, children: string[]): Promise<EncodingTable> {
  const table = await plugin.loadTable(name);
  if (table.format !== 1) {
    throw new InputError({
      code: "table-format",
      message: `the table for ${name} has format ${table.format}, and this version reads format 1`,
      hint: "upgrade warpsmith",
    });
  }
  if (table.extends === undefined) return table;
  if (children.includes(name)) {
    throw new InputError({
      code: "table-cycle",
      message: `the table for ${name} extends itself`,
      hint: "regenerate the table with `warpsmith learn`",
    });
  }
  return extendTable(await resolveTable(plugin, table.extends, [...children, name]), table);
}

/** Loads one target's table, and those that it extends. */
export async function loadTarget(plugin: ArchPlugin, name: string): Promise<Target> {
  const architecture = plugin.architectures.find((candidate) => candidate.name === name);
  if (!architecture) {
    throw new InputError({
      code: "unknown-target",
      message: `this plugin has no target ${name}`,
      hint: `it has ${plugin.architectures.map((known) => known.name).join(", ")}`,
    });
  }
  return { ...architecture, table: await resolveTable(plugin, name, []) };
}
