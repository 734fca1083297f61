import { readCubin } from "@warpsmith/cubin";
import { readAttributes, viewOf } from "@warpsmith/cubin/format";
import { expect, test } from "vitest";
import { checkStructure } from "../dist/index.js";
import { codecOf, fixture, kernel, section } from "./helpers.ts";

const add = (bytes, offset, amount) =>
  viewOf(bytes).setInt32(offset, viewOf(bytes).getInt32(offset, true) + amount, true);
const inAttribute = (name, id, word, amount) => (cubin) => {
  const table = section(cubin, name);
  add(table.data, readAttributes(table).find((record) => record.id === id).offset + 4 + word * 4, amount);
};
/** From sm_70 to sm_89 an immediate or a branch's distance starts at bit 32. */
const inInstruction = (address, amount) => (cubin) =>
  add(kernel(cubin, cubin.symbols.findLast(({ other }) => other === 16).name).code, address + 4, amount);

test.each([
  [
    "a stale EXIT offset",
    "saxpy.sm_86",
    inAttribute(".nv.info.saxpy", 0x1c, 0, 16),
    ["listed-offset", "unlisted-offset"],
  ],
  [
    "an offset that names a control word",
    "saxpy.sm_52",
    inAttribute(".nv.info.saxpy", 0x1c, 1, -8),
    ["listed-offset", "unlisted-offset"],
  ],
  ["a stale spill", "spills.sm_90", inAttribute(".nv.info.spills", 0x55, 1, 8), ["listed-offset"]],
  [
    "a stale BRX offset",
    "jump_table.sm_86",
    inAttribute(".nv.info.jump_table", 0x34, 0, -16),
    ["listed-offset"],
  ],
  [
    "a stale jump table",
    "jump_table.sm_86",
    (cubin) => add(section(cubin, ".nv.constant2.jump_table").data, 4, 16),
    ["jump-table"],
  ],
  ["a stale BRX immediate", "jump_table.sm_86", inInstruction(0x180, 16), ["jump-base"]],
  ["a stale return address", "function_pointers.sm_86", inInstruction(0x110, 16), ["return-address"]],
  ["a stale RET", "function_pointers.sm_86", inInstruction(0x1c0, 16), ["jump-base"]],
  [
    "a stale relocated return address",
    "function_pointers.sm_86.rdc",
    (cubin) => add(section(cubin, ".rela.text.function_pointers").data, 16, 16),
    ["return-address"],
  ],
  ["a branch out of the code", "saxpy.sm_86", inInstruction(0xf0, -0x1000), ["branch-target"]],
  [
    "a stale symbol size",
    "saxpy.sm_86",
    (cubin) => add(section(cubin, ".symtab").data, kernel(cubin).symbol * 24 + 16, -16),
    ["symbol-extent"],
  ],
  ["too few registers", "saxpy.sm_86", inAttribute(".nv.info", 0x2f, 1, -3), ["register-count"]],
  [
    "too few barriers",
    "reduce.sm_86",
    (cubin) => add(cubin.bytes, cubin.sectionTableOffset + kernel(cubin).section.index * 64 + 8, -0x100000),
    ["barrier-count"],
  ],
])("%s is found", async (_, name, damage, codes) => {
  const cubin = fixture(name);
  damage(cubin);
  const found = checkStructure(readCubin(cubin.bytes), await codecOf(cubin.target));
  expect(found.map(({ code }) => code)).toEqual(codes);
  expect(found[0].at.section).toMatch(/^\.text\./);
});
