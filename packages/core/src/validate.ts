import { Ajv } from "ajv";
import type { Diagnostic } from "./diagnostics.ts";
import { tableSchema } from "./table-schema.ts";

export { tableSchema };

const matchesSchema = new Ajv({ allErrors: true }).compile(tableSchema);

/** Checks a stored table against the schema. Apart from the main entry, because ajv is slow to load. */
export function validateTable(table: unknown): Diagnostic[] {
  if (matchesSchema(table)) return [];
  return (matchesSchema.errors ?? []).map((error) => ({
    severity: "error",
    code: "table-schema",
    message: `${error.instancePath || "/"} ${error.message}`,
    hint: "regenerate the table with `warpsmith learn`",
  }));
}
