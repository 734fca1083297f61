import { Codec } from "@warpsmith/codec";
import { describe, expect, test } from "vitest";
import { diffTables, largestBump, learnTable, tableFaults } from "../dist/index.js";
import { toyChip, toyOracle } from "./toy-chip.ts";

const learn = (oracle) =>
  learnTable({ architecture: toyChip, oracle, precedents: { own: [] }, scope: "all" }).table;
const table = learn(toyOracle());
const older = learn(toyOracle({ withShift: false }));
const bump = (old, current) => largestBump(diffTables(old, current).map((change) => change.bump));

function edited(edit) {
  const copy = structuredClone(table);
  const shift = copy.opcodes.find(({ pattern }) => pattern === "0100");
  edit({ ...copy, shift, form: shift.forms[0], modifier: copy.choices[shift.modifiers[0]] });
  return copy;
}

describe("diffTables", () => {
  test("finds nothing between equal tables", () => {
    expect(diffTables(table, structuredClone(table))).toEqual([]);
  });

  test("a new form is minor, and a lost one major", () => {
    const form = expect.stringMatching(/^SHIFT/);
    expect(diffTables(older, table)).toMatchObject([{ change: "added", form, bump: "minor" }]);
    expect(diffTables(table, older)).toMatchObject([{ change: "removed", form, bump: "major" }]);
  });

  test("a new modifier is minor, and a lost one major", () => {
    const fewer = edited(({ modifier }) => delete modifier.rows[".L"]);
    expect([bump(fewer, table), bump(table, fewer)]).toEqual(["minor", "major"]);
  });

  test.each([
    ["a role", "patch", ({ form }) => Object.assign(form, { access: "rw1 -" })],
    ["a fill", "major", ({ form }) => Object.assign(form, { fill: "1" })],
    ["a field behind the same name", "major", ({ fields }) => Object.assign(fields["R@16-23"], { add: 1 })],
    ["a new restriction", "major", ({ shift }) => shift.requires.push(shift.modifiers[0])],
  ])("%s is %s", (_, expected, edit) => {
    expect(bump(table, edited(edit))).toBe(expected);
  });
});

describe("tableFaults", () => {
  const faults = (checked) => tableFaults(new Codec({ ...toyChip, table: checked })).join("\n");

  test("names operands without roles, overlapping opcodes and an empty table", () => {
    expect(faults(table)).toMatch(/an operand of SHIFT.* has no role/);
    expect(faults(table)).not.toMatch(/overlap|does not assemble/);
    expect(faults(edited(({ shift }) => Object.assign(shift, { pattern: "0xxx" })))).toMatch(/overlap/);
    expect(faults({ ...table, opcodes: [] })).toBe("the table has no opcodes");
  });

  test("names a form whose text does not come back", () => {
    const garbled = edited(({ form }) => Object.assign(form, { text: `${form.text}, 0x5` }));
    expect(faults(garbled)).toMatch(/SHIFT.* does not assemble/);
  });
});
