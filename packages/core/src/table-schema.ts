export const text = { type: "string" } as const;
const texts = { type: "array", items: text } as const;
const hex = { type: "string", pattern: "^[0-9a-f]{1,32}$" } as const;
export const targetName = { type: "string", pattern: "^[A-Za-z0-9_]+$" } as const;
const pattern = { type: "string", pattern: "^[01x]{1,16}$" } as const;
const RANGES = "\\d+(-\\d+)?(,\\d+(-\\d+)?)*";

export const ranges = { type: "string", pattern: `^${RANGES}$` } as const;

export function record(values: object): object {
  return { type: "object", additionalProperties: values };
}

function object(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return {
    type: "object",
    required: Object.keys(required),
    properties: { ...required, ...optional },
    additionalProperties: false,
  };
}

const field = object(
  {
    type: { enum: ["R", "UR", "P", "UP", "B", "SB", "int", "f16", "bf16", "f32", "f64"] },
    bits: { type: "string", pattern: `^(${RANGES})?$` },
  },
  {
    signed: { const: true },
    invert: { type: "integer", minimum: 1, maximum: 0xffffffff },
    shift: { type: "integer", minimum: 1, maximum: 63 },
    add: { type: "integer" },
    relative: { const: true },
    decimal: { const: true },
  },
);

const choice = object({
  on: { type: "array", items: { type: "string", pattern: `^${RANGES}(=0x[0-9a-f]+(\\|0x[0-9a-f]+)*)?$` } },
  rows: record(ranges),
});

const form = object(
  { text },
  {
    fill: hex,
    fills: record(hex),
    rank: { type: "integer", minimum: 1 },
    hidden: record(text),
    varies: ranges,
    access: text,
    implicit: text,
  },
);

const opcode = object({
  pattern,
  guard: text,
  modifiers: texts,
  requires: texts,
  select: text,
  forms: { type: "array", items: form, minItems: 1 },
});

/** The JSON schema of `EncodingTable`. */
export const tableSchema: object = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "warpsmith encoding table",
  ...object(
    {
      format: { const: 1 },
      target: targetName,
      learnedFrom: text,
      fields: record(field),
      choices: record(choice),
      opcodes: { type: "array", items: opcode },
    },
    { extends: targetName, removes: { type: "array", items: pattern } },
  ),
};
