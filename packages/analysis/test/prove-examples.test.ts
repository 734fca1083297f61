import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { briefly, proveTexts, textOf } from "./prove-helpers.ts";

const example = async (name) =>
  (await textOf(readFileSync(new URL(`../../../examples/${name}.cubin`, import.meta.url)))).replace(
    / +\/\/.*/g,
    "",
  );

function lineOf(text, part) {
  const at = text.split("\n").findIndex((line) => line.includes(part));
  if (at < 0) throw new Error(`no line has ${part}`);
  return at + 1;
}

function moveBefore(text, part, place) {
  const lines = text.split("\n");
  const [moved] = lines.splice(lineOf(text, part) - 1, 1);
  return lines.toSpliced(lineOf(lines.join("\n"), place) - 1, 0, moved).join("\n");
}

/** Leaves the control codes to the assembler, so that `check` has nothing to find. */
const retimed = (text) => text.replace(/\[B[^\]]*\]|\.reuse/g, "");
const move = (part, place) => (text) => retimed(moveBefore(text, part, place));
const replace = (old, edited) => (text) => text.replace(old, edited);

async function judges(name, edit, expected, message?) {
  const old = await example(name);
  const edited = edit(old);
  expect(edited).not.toBe(old);
  const verdict = await proveTexts(old, edited);
  expect(briefly(verdict)).toBe(expected);
  if (message) expect(verdict.reason.message).toMatch(message);
}

describe("the tensor-core GEMM", () => {
  const name = "tensor/gemm_cp_async.sm_80";

  test.each([
    ["products of different sums change places", move("F32 R36, R20.reuse, R18", "F32 R40, R20.reuse, R16")],
    ["loads change places", move("LDSM.16.MT88.4 R8, [R76]", "LDSM.16.MT88.4 R16, [R52]")],
    [
      "a load passes the closing of a group",
      move("LDSM.16.MT88.4 R52, [R52+0x800]", "F32 R40, R20.reuse, R16"),
    ],
    ["an address is made after the barrier", move("IMAD R52, R69, 0x10, R66", "IMAD R76, R67")],
    [
      "a constant is loaded before the loop",
      (text) => retimed(text.replace(/(\.L_9b0:.*)^[^\n]*(ULDC UR10, [^\n]*\n)/ms, "$2$1")),
    ],
    ["a wait is made stricter", replace("DEPBAR.LE SB0, 0x1", "DEPBAR.LE SB0, 0x0")],
    [
      "a load is hoisted into registers of its own",
      (text) =>
        move(
          "R16, [R76+0x800]",
          "F32 R24, R12, R16",
        )(text)
          .replace("R16, [R76+0x800]", "R80, [R76+0x800]")
          .replace(/(F32 R(?:32, R56|48, R20)), R16/g, "$1, R80")
          .replace(/(F32 R(?:28, R56|4, R20)), R18/g, "$1, R82"),
    ],
  ])("is proved when %s", (_, edit) => judges(name, edit, "proved"));

  test("a load above the last reader of its registers names both writers", async () => {
    const old = await example(name);
    const [load, reader] = ["LDSM.16.MT88.4 R52, [R52+0x800]", "LDSM.16.MT88.4 R16, [R52]"];
    const edited = move(load, reader)(old);
    const { outcome, reason } = await proveTexts(old, edited);
    expect(outcome).toBe("different");
    expect(reason.message).toBe(
      `this LDSM now reads the R52 of line ${lineOf(edited, load)}; it read that of line ${lineOf(old, "IMAD R52, R9")}`,
    );
    expect(reason.culprit.at.line).toBe(lineOf(edited, reader));
    expect(reason.new.map(({ text }) => text.split(".")[0])).toEqual(["STG", "HMMA", "HMMA", "LDSM", "LDSM"]);
  });

  test.each([
    [
      "a product reads the next slice",
      move("F32 R28, R20, R10", "F32 R40, R56.reuse, R52"),
      "different operand",
      /^this HMMA now reads the R20 of line \d+; it read that of line \d+$/,
    ],
    [
      "a product takes the other half of a load",
      (text) => retimed(text).replace("R4, R12, R10, R4", "R4, R12, R8, R4"),
      "different operand",
      /^this HMMA now reads the R8 /,
    ],
    [
      "the wait lets one more group stay",
      replace("DEPBAR.LE SB0, 0x1", "DEPBAR.LE SB0, 0x2"),
      "different copy-group",
      /^this BAR may now run with 2 groups .* at most 1$/,
    ],
    [
      "the wait comes after the barrier",
      move("BAR.SYNC", "DEPBAR.LE"),
      "different copy-group",
      /^this BAR may now run/,
    ],
    [
      "the barrier is gone",
      replace(/.*BAR\.SYNC.*\n/, ""),
      "different missing",
      /^the BAR of line \d+ is gone/,
    ],
    [
      "a copy joins the next group",
      move("[R41+0x3000], [R12.64]", "[R25+0x1000], [R4.64+0x40]"),
      "different order",
      /^this LDGDEPBAR now comes before the LDGSTS/,
    ],
    [
      "a load loses its transposition",
      replace("LDSM.16.MT88.4 R8", "LDSM.16.M88.4 R8"),
      "different instruction",
      /^this is now `LDSM.16.M88.4 R8, \[R76\]`; it was/,
    ],
    [
      "a product loses its wait",
      replace(/\[B--2---(.*R32, R20)/, "[B------$1"),
      "different hazard",
      /HMMA.* at line \d+ reads R8 while LDSM/,
    ],
    [
      "a stride changes",
      replace("R63, R63, 0x1000", "R63, R63, 0x800"),
      "different instruction",
      /^this is now `IADD3 R63, R63, 0x800, RZ`/,
    ],
    [
      "shared memory shrinks",
      replace(".shared 24576", ".shared 16384"),
      "different declaration",
      /from 24576 bytes to 16384/,
    ],
    [
      "stores through two pointers change places",
      move("[R12.64+0x40], R50", "[R10.64+0x40], R48"),
      "unproved aliasing",
      /may touch the same bytes/,
    ],
  ])("is not proved when %s", (_, edit, expected, message) => judges(name, edit, expected, message));
});

describe("the GEMM with wgmma and TMA", () => {
  test.each([
    [
      "a register is renamed across the hand-over of registers",
      (text) => text.replace(/\bP1\b/g, "P3").replace(/\bR8\b/g, "R12"),
      "proved",
    ],
    ["the sums are stored before the last wait", replace("gsb0, 0x0", "gsb0, 0x1"), "different instruction"],
    [
      "a sum is copied while the products run",
      (text) =>
        retimed(text)
          .replace("WARPGROUP.DEPBAR.LE gsb0, 0x0", "MOV R60, R24 ;\nMOV R61, R25 ;\n$&")
          .replace("[R2.64], R24", "[R2.64], R60"),
      "different hazard",
    ],
    [
      "a descriptor's last word changes",
      replace("UMOV UR11, 0x80000020", "UMOV UR11, 0x40000020"),
      "different instruction",
    ],
    ["a box's row changes", replace("UR15, UR15, 0x7", "UR15, UR15, 0x6"), "different instruction"],
  ])("%s", (_, edit, expected) => judges("tensor/gemm_wgmma.sm_90a", edit, expected));
});

describe("one kernel of several", () => {
  const code = (number) =>
    `[B------:R-:W-:Y:S13] MOV R4, ${number} ;\n[B------:R0:W-:Y:S13] STS [RZ], R4 ;\n[B------:R-:W-:Y:S13] EXIT ;`;
  const pair = (a, b) =>
    `.wsass 2\n.target sm_86\n.kernel a\n.shared 4\n${code(a)}\n.kernel b\n.shared 4\n${code(b)}\n`;

  test.each([
    ["a", "proved"],
    ["b", "different instruction"],
  ])("is judged by its own code (%s)", async (kernel, expected) =>
    expect(briefly(await proveTexts(pair(1, 2), pair(1, 3), { kernels: [kernel] }))).toBe(expected),
  );

  test.each([
    ["a", "different declaration"],
    ["b", "proved"],
  ])("is judged by its own declarations (%s)", async (kernel, expected) => {
    const edited = pair(1, 2).replace(".shared 4", ".shared 8");
    expect(briefly(await proveTexts(pair(1, 2), edited, { kernels: [kernel] }))).toBe(expected);
  });

  test("is not proved if a function that it may call has changed, where another kernel is left out", async () => {
    const old = `${await example("cubins/function_pointers.sm_86.rdc")}\n.kernel other\n${code(1)}\n`;
    const edited = old.replace(/(^\.function _Z8multiplyii[\s\S]*?IMAD R4, R\d, R\d), RZ/m, "$1, R5");
    const chosen = { kernels: ["function_pointers"] };
    expect(briefly(await proveTexts(old, edited, chosen))).toBe("unproved callee");
    expect(briefly(await proveTexts(old, old.replace("MOV R4, 1 ;", "MOV R4, 2 ;"), chosen))).toBe("proved");
  });

  test.each([[{ kernels: ["printf_assert"] }], [{}]])(
    "is not proved if a kernel that it may launch has changed (%j)",
    async (options) => {
      const parent = (await example("cubins/printf_assert.sm_75.cuda13.rdc")).replace(
        /32@lo\(\$str\)/,
        "32@lo(child)",
      );
      const [old, edited] = [1, 2].map((number) => `${parent}\n.kernel child\n.shared 4\n${code(number)}\n`);
      expect((await proveTexts(old, edited, options)).reason.message).toBe(
        "it may launch child, which is not proved",
      );
    },
  );

  test("repeats what the proof of a function that it may call assumes", async () => {
    const parent = (await example("cubins/printf_assert.sm_75.cuda13.rdc")).replace(
      /32@lo\(\$str\)/,
      "32@lo(child)",
    );
    const text = `${parent}\n.kernel child\n.param x, ptr\n.param y, ptr\n.shared 4\n${code(1)}\n`;
    const { assumptions } = await proveTexts(text, text, {
      kernels: ["printf_assert"],
      disjoint: [["x", "y"]],
    });
    expect(assumptions).toEqual(["in child, x and y do not overlap"]);
  });

  test("is not proved if a function that it may call has changed", async () => {
    const old = await example("cubins/function_pointers.sm_86.rdc");
    const edited = old.replace(/(^\.function _Z8multiplyii[\s\S]*?IMAD R4, R\d, R\d), RZ/m, "$1, R5");
    expect(briefly(await proveTexts(old, edited, { kernels: ["function_pointers"] }))).toBe(
      "unproved callee",
    );
  });
});

describe("what lies beside the instructions", () => {
  test("another relocation is named", () =>
    judges(
      "cubins/printf_assert.sm_75.cuda13.rdc",
      replace("32@lo($str)", "32@lo(vprintf)"),
      "different instruction",
      /its relocation now names vprintf; it named \$str$/,
    ));

  const nop = replace(/^.*S2R/m, "[B------:R-:W-:-:S01] NOP ;\n$&");
  const unknown = replace(/^.*S2R/m, ".inst 0x000fc000000000000000000000007ffe ;\n$&");

  test.each([
    ["a jump table follows its code", "jump_table.sm_86", nop, "proved"],
    [
      "an entry of a jump table",
      "jump_table.sm_86",
      replace(".word .L_190", ".word .L_1b0"),
      "different declaration",
    ],
    ["return addresses follow their calls", "calls.sm_86.lineinfo", nop, "proved"],
    [
      "a return address in another spelling",
      "calls.sm_86.lineinfo",
      (text) => retimed(text).replace("MOV R6, `", "IMAD.MOV.U32 R6, RZ, RZ, `"),
      "proved",
    ],
    ["function pointers follow their functions", "function_pointers.sm_86", nop, "proved"],
    ["relocations follow their instructions", "printf_assert.sm_75.cuda13.rdc", nop, "proved"],
    ["a call through an absolute address may move", "printf_assert.sm_52", nop, "proved"],
    [
      "a parameter's flags",
      "saxpy.sm_86",
      replace(/^ *\.param .*/m, "$& flags=0x1f001"),
      "different declaration",
    ],
    [
      "shared variables that the linker has yet to place",
      "printf_assert.sm_75.cuda13.rdc",
      (text) => `${text}\n.section .nv_debug.shared type=shared flags=0x3 align=4\n.zero 16\n`,
      "different declaration",
    ],
    [
      "an argument of printf",
      "printf_assert.sm_90",
      replace(/^.*CALL\.ABS/m, "[B012345:R-:W-:Y:S13] MOV R6, RZ ;\n$&"),
      "unproved implicit",
    ],
    ["a constant", "variables.sm_86", replace(".hex 0000003e", ".hex 0000003f"), "different declaration"],
    [
      "a variable's first value",
      "variables.sm_86",
      replace(".hex 0000803f", ".hex 0000803e"),
      "different declaration",
    ],
    [
      "another variable's address",
      "variables.sm_86",
      replace("R_CUDA_G64, offsets, 4", "R_CUDA_G64, offsets, 8"),
      "different declaration",
    ],
    ["an unknown word", "saxpy.sm_86", unknown, "unproved unknown-word"],
  ])("%s", (_, name, edit, expected) => judges(`cubins/${name}`, edit, expected));
});
