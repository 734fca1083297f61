import { ranges, record, targetName, text } from "./table-schema.ts";

const count = { type: "integer", minimum: 0 } as const;
const flag = { type: "boolean" } as const;
const list = { type: "array" } as const;
const anyObject = { type: "object" } as const;

/** Other members are allowed, since a later release may add some. */
function having(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: "object", required: Object.keys(required), properties: { ...required, ...optional } };
}

const bit = { ...count, maximum: 127 };

const bitOrNone = { ...bit, minimum: -1 };
const SCOREBOARD_FIELDS = ["writeScoreboard", "readScoreboard", "waitMask"];

const architecture = having(
  {
    name: targetName,
    framing: having({ instructionBytes: { enum: [8, 16] } }),
    control: {
      ...having(
        { stall: bit },
        {
          yield: bitOrNone,
          writeScoreboard: bitOrNone,
          readScoreboard: bitOrNone,
          waitMask: bitOrNone,
          reuse: bitOrNone,
          reuseBits: count,
          stallsNeedingYield: { ...list, items: count },
          yieldHidesReuse: flag,
          dualIssue: flag,
        },
      ),
      dependencies: {
        reuse: ["reuseBits"],
        ...Object.fromEntries(SCOREBOARD_FIELDS.map((name) => [name, SCOREBOARD_FIELDS])),
      },
    },
    opcodeBits: ranges,
    registers: record(having({ count })),
    hiddenOperands: { ...list, items: having({ name: text, revealBit: bit, loadedBy: text, usual: text }) },
    conventions: having({
      alignment: count,
      sizeMultiple: count,
      ending: text,
      padding: text,
      roles: anyObject,
      derivedAttributes: list,
      parameterBase: count,
      moduleLines: list,
      toolkits: { ...list, minItems: 1 },
    }),
    flow: having({ transfers: list, implicit: list, padding: anyObject }),
    learning: having({ variableLengthOpcodes: flag, fatalOpcodes: list, exit: text, unchartable: anyObject }),
  },
  { onceHiddenBits: { ...list, items: having({ name: anyObject, bit }) } },
);

/** The JSON schema of the data in an `ArchPlugin`. */
export const pluginSchema: object = having({
  apiVersion: { const: 1 },
  architectures: { ...list, items: architecture, minItems: 1 },
});
