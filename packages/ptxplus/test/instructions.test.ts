import { describe, expect, test } from "vitest";
import { FAULTS, MNEMONICS } from "../dist/index.js";
import { ADDED, INSTRUCTIONS } from "./cases.ts";
import { convert, errorsOf } from "./helpers.ts";

const faultsIn = ({ codes }) => codes.filter((code) => code in FAULTS && code !== "undeclared-register");

test.each(INSTRUCTIONS)("%s", (sass, reference, corrected = reference, fault = undefined) => {
  const compat = convert(sass, { compat: true });
  expect(compat.body).toBe(reference);
  expect(faultsIn(compat)).toEqual(fault ? [fault] : []);
  expect(convert(sass).body).toBe(corrected);
});

test.each(ADDED)("%s, which the reference refuses", (sass, corrected) => {
  expect(convert(sass)).toMatchObject({ body: corrected, codes: [] });
  expect(convert(sass, { compat: true })).toMatchObject({ body: corrected, codes: ["no-output"] });
});

test("every mnemonic has a case", () => {
  const names = [...INSTRUCTIONS, ...ADDED]
    .flatMap(([sass]) => sass.split("; "))
    .map((line) => line.split(" ")[0]);
  const longestFirst = [...MNEMONICS.keys()].sort((a, b) => b.length - a.length);
  const spellingOf = (name) =>
    longestFirst.find((spelling) => `${name.replace(/Y\d/, "Y")}.`.startsWith(`${spelling}.`));
  expect(new Set(names.map(spellingOf))).toEqual(new Set(longestFirst));
});

describe("a break", () => {
  const breaks = (code, options) => convert(code, options).body.match(/(?<=\.ne bra l0x0*)[1-9a-f]\w*/g);

  test("leaves the outer loop once the inner one has ended", () => {
    const code = "PBK 0x30; PBK 0x20; BRK C0.NE; BRA 0x10; BRK C0.NE; BRA 0x8; RET";
    expect(breaks(code, {})).toEqual(["20", "30"]);
    expect(breaks(code, { compat: true })).toEqual(["20", "20"]);
    expect(faultsIn(convert(code, { compat: true }))).toEqual(["break-target"]);
  });

  test("belongs to its loop when its block is laid out after the loop's end", () => {
    expect(breaks("PBK 0x18; BRA C1.EQ, 0x20; BRA 0x8; RET; BRK C0.NE; BRA 0x8", {})).toEqual(["18"]);
  });

  test("is not misled by a loop in a subroutine", () => {
    const code = "PBK 0x20; CAL 0x28; BRK C0.NE; BRA 0x8; RET; PBK 0x40; BRK C0.NE; BRA 0x30; RET";
    expect(breaks(code, {})).toEqual(["20", "40"]);
  });

  test("may leave by the kernel's end", () => {
    expect(convert("PBK 0x10; BRK").body).toBe("nop; bra l0x00000010; l0x00000010:");
  });
});

test("a translation that changes its own guard is branched around", () => {
  const { body } = convert("IMAD.U16.C0 R1 (C0.EQ), R2L, R3L, R4; RET C0.NE");
  expect(body).toMatch(/^@\$p0.eq bra (\w+)_run; bra \1_skip; \1_run: mad[^@]*\1_skip: @\$p0.ne retp;$/);
});

test("a label survives an instruction that never runs", () => {
  expect(convert("MOV R1 (C0.FALSE), R2; BRA 0x0").body).toBe("l0x00000000: nop; bra l0x00000000;");
});

test("flags are followed through branches, and not past their next writer", () => {
  const compare = "FSET.C0 o [0x7f], R1, R2, LT";
  expect(convert(`${compare}; BRA 0x18; RET; RET C0.SIGN`).body).toContain("set.lt.u32.f32");
  expect(convert(`${compare}; IADD.C0 R1, R2, R3; RET C0.SIGN`).body).toContain("set.lt.f32.f32");
});

test.each([
  ["DFMA.FLOOR R0, R2, R4, R6", "simulator-rounding"],
  ["F2F.F32.F64.TRUNC R0, R2", "simulator-rounding"],
  ["I2F.F64.S64 R0, R2", "simulator-range"],
  ["S2R R1, SR0; SHR R1, R1, 0x8", "physical-id"],
  ["BRX R1", "indirect-branch"],
  ["MOV R1, g [0x1]", "launch-values"],
])("%s draws a warning", (sass, code) => expect(convert(sass).codes).toEqual([code]));

test.each([
  ["FCMP R1, R2, R3, R4", "unknown-opcode", "FCMP"],
  ["LOP.NAND R1, R2, R3", "unknown-opcode", "LOP.NAND"],
  ["MOV R1, q [0x1]", "unknown-operand", "q [0x1]"],
  ["MOV R1, R300", "register-range", "R300"],
  ["MVI R1, 0x100000000", "value-range", "0x100000000"],
  ["MOV R1 (C0.MAYBE), R2", "unknown-condition", "(C0.MAYBE)"],
  ["MOV R1, R2, R3", "operand-count", "R3"],
  ["GLD.U32 R1, R2", "operand-kind", "R2"],
  ["MVC R1, c [0xe] [0x5]", "unknown-global", "c [0xe] [0x5]"],
  ["TEX R0, 0x7, 0x7, 0x0, RXXX, 0x0", "unknown-texture", "0x7"],
  ["BRA 0x400", "unknown-target", "0x400"],
  ["BRK", "break-without-target", "BRK"],
  ["BRA C0.NE, 0x10; PBK 0x18; BRK; RET", "untranslatable", "BRK"],
  ["MVC R1, c [0x2] [0x0]", "untranslatable", "c [0x2] [0x0]"],
  ["IADD.X R1, R2, R3", "untranslatable", "IADD.X"],
  ["GLD.E.U32 R1, global14 [R2]", "untranslatable", "GLD.E.U32"],
  ["IADD.SAT R1, R2, R3", "untranslatable", "IADD.SAT"],
  ["DADD.C0 R0, R2, R4", "untranslatable", "DADD.C0"],
  ["S2R R1, SR4", "untranslatable", "SR4"],
  ["BAR.ARV.WAIT b0, 0x2", "untranslatable", "0x2"],
])("%s is refused", (sass, code, culprit) => {
  const [{ at, ...error }, ...others] = errorsOf(() => convert(sass));
  expect([error.code, at.file, at.source.substr(at.column - 1, at.length)]).toEqual([
    code,
    "in.sass",
    culprit,
  ]);
  expect(others).toEqual([]);
});

test("compat writes what has no faithful translation, with a warning", () => {
  expect(convert("MVC R1, c [0x2] [0x1]; BRK", { compat: true })).toMatchObject({
    body: "mov.u32 $r1, constant1k[0x0004]; bra ;",
    codes: ["untranslatable", "break-without-target"],
  });
});
