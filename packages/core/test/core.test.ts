import { expect, test } from "vitest";
import { formatDiagnostic } from "../dist/index.js";
import { validateTable } from "../dist/validate.js";

const problem = {
  severity: "error",
  code: "register-range",
  message: "R300 does not exist",
  hint: "use R0 to R254",
};

test("a text diagnostic has its place, the line, a caret and the hint", () => {
  const at = { line: 3, column: 6, length: 4, source: "\tMOV R300, RZ ;" };
  expect(formatDiagnostic({ ...problem, at }, "k.wsass").split("\n")).toEqual([
    "k.wsass:3:6: error: R300 does not exist",
    "\tMOV R300, RZ ;",
    "\t    ^~~~",
    "hint: use R0 to R254",
  ]);
});

test("a binary diagnostic names the section and offset", () => {
  const text = formatDiagnostic({ ...problem, at: { section: ".text.k", offset: 32 } }, "k.cubin");
  expect(text).toContain("k.cubin:.text.k+0x20: error:");
});

test("escape sequences in the input do not reach the terminal", () => {
  const at = { line: 1, column: 1, source: "\u001b[2J" };
  expect(formatDiagnostic({ ...problem, message: "\u001b[31m", at }, "k")).not.toContain("\u001b");
});

test("an invalid table is reported with its JSON path", () => {
  const table = { format: 1, target: "sm_86", learnedFrom: "a test", fields: {}, choices: {}, opcodes: [] };
  expect(validateTable(table)).toEqual([]);
  const [found] = validateTable({ ...table, fields: { a: { type: "R", bits: "16 to 23" } } });
  expect(found.message).toContain("/fields/a/bits");
});
