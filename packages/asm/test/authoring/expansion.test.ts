import { formatDiagnostic } from "@warpsmith/core";
import { describe, expect, test } from "vitest";
import { needsAuthoring } from "../../dist/index.js";
import { fixture, textOf } from "../helpers.ts";
import { author, kernel } from "./helpers.ts";

async function expanded(body, options) {
  const { code, diagnostics } = await author(kernel(body), options);
  expect(diagnostics).toEqual([]);
  return code.slice(0, -1).map((line) => line.replaceAll(".reuse", ""));
}

const including = (files) => ({ include: (name) => files[name] && { file: name, text: files[name] } });

describe("expressions", () => {
  test.each([
    ["2 + 3 * 4", 14],
    ["(2 + 3) * 4", 20],
    ["-7 / 2", -3],
    ["7 % 4 - 1 - 1", 1],
    ["1 << 4 | 0b11 ^ 1", 18],
    ["~5 & 7", 2],
    ["!0 + (3 > 2) + (2 >= 3) + (1 != 1)", 2],
    ["0 && 1 / 0", 0],
    ["2 || UNDEFINED", 1],
    ["0 ? 1 / 0 : 1 ? 5 : 6", 5],
    ["min(4, 2, 9) + max(1, 3) + log2(1024)", 15],
    ['defined(TARGET_SM) + defined(OTHER) + ("a" == "a")', 2],
    ["TARGET_SM", 86],
    ["(1 << 70) >> 68", 4],
  ])("%s", async (expression, value) => {
    expect(await expanded(`MOV R0, $(${expression}) ;`)).toEqual([`MOV R0, ${value}`]);
  });

  test.each([
    ["MOV R0, 2 * 4 ;", "MOV R0, 8"],
    ["MOV R0, 3 - 1 ;", "MOV R0, 2"],
    ["MOV R0, (5) ;", "MOV R0, 5"],
    ["MOV R$(1), 0b11 ;", "MOV R1, 3"],
    ["MOV R0, TARGET_SM ;", "MOV R0, 86"],
  ])("need no constant of the file's: %s", async (line, expected) => {
    expect(await expanded(line)).toEqual([expected]);
  });

  test("stand bare as operands and offsets", async () => {
    const body =
      ".const N = 8\nMOV R0, N * 2 ;\nIADD3 R0, R0, -N, RZ ;\nLDS R1, [R0 + 4 * N] ;\nLDS R1, [R0 - N + 12] ;\nLDS R1, [R0 - N] ;";
    expect((await expanded(body)).map((line) => line.replaceAll(" ", ""))).toEqual([
      "MOVR0,16",
      "IADD3R0,R0,-8,RZ",
      "LDSR1,[R0+32]",
      "LDSR1,[R0+4]",
      "LDSR1,[R0-8]",
    ]);
  });

  test("leave floats alone, and keep hexadecimal", async () => {
    const body =
      ".const HALF = 0.5\n.const MASK = 0xf0\nMOV R0, MASK | 1 ;\nFMUL R0, R0, -HALF ;\nFADD R0, -|R0|, 1e-3 ;";
    expect((await author(kernel(body))).code.slice(0, 3)).toEqual([
      "MOV R0, 0xf1",
      "FMUL R0, R0, -0.5",
      "FADD R0, -|R0|, 1e-3",
    ]);
  });
});

describe("directives", () => {
  test("repeats count, list and nest", async () => {
    const body =
      ".repeat i, 2\n.repeat j in 4, 2 * 4\nMOV R$(i), j + i ;\n.endrepeat\n.endrepeat\n.repeat 0\nNOP ;\n.endrepeat";
    expect(await expanded(body)).toEqual(["MOV R0, 4", "MOV R0, 8", "MOV R1, 5", "MOV R1, 9"]);
  });

  test(".set changes a value, and conditions choose", async () => {
    const body =
      ".set n = 0\n.repeat 3\n.set n = n + 1\n.if n == 1\nMOV R0, 10 ;\n.elif n == 2\nMOV R0, 20 ;\n.else\nMOV R0, n ;\n.endif\n.endrepeat";
    expect(await expanded(body)).toEqual(["MOV R0, 10", "MOV R0, 20", "MOV R0, 3"]);
  });

  test("macros take values, text and defaults, and may recur", async () => {
    const body = `.macro DOWN to, n, op = IADD3
      .if n > 0
        op to, -to, n * 2, RZ ;
        DOWN to, n - 1
      .endif
    .endmacro
    MOV R4, RZ ;
    DOWN R4, 1 + 1 ;`;
    expect(await expanded(body)).toEqual(["MOV R4, RZ", "IADD3 R4, -R4, 4, RZ", "IADD3 R4, -R4, 2, RZ"]);
  });

  test("each use of a macro has its own labels and registers", async () => {
    const body =
      ".macro SPIN out\n.reg t\nMOV t, 1 ;\nagain: IADD3 out, out, t, RZ ;\n@P0 BRA `(again) ;\n.endmacro\n.reg t\nMOV t, 0 ;\nSPIN t\nSPIN t";
    const code = await expanded(body);
    expect(new Set(code.filter((line) => line.includes("BRA"))).size).toBe(2);
    expect(code[2]).toMatch(/^IADD3 (R\d), \1, (?!\1)R\d, RZ$/);
  });

  test("a macro does not see the names of its caller", async () => {
    expect(
      await expanded(".const n = 1\n.macro M\nMOV R0, n ;\n.endmacro\n.repeat n in 7\nM\n.endrepeat"),
    ).toEqual(["MOV R0, 1"]);
  });

  test("-D takes the place of .const, and an unused one is a warning", async () => {
    expect(
      await expanded(".const N = 1\nMOV R0, N ;\nMOV R, 0 ;", { defines: { N: "4*4", R: "R7" } }),
    ).toEqual(["MOV R0, 16", "MOV R7, 0"]);
    expect((await author(kernel(""), { defines: { TYPO: 1 } })).codes).toEqual(["define-unused"]);
  });

  test("includes nest, and read the same however they were saved", async () => {
    const files = {
      a: '\ufeff.include "b"\r\n\tMOV R0, N ; /* two\r\nlines */\r\n',
      b: ".const N = 3 // three\r",
    };
    expect(await expanded('.include "a"', including(files))).toEqual(["MOV R0, 3"]);
  });
});

describe("mistakes", () => {
  test.each([
    ["MOV R0, 4 * TILE ;", "unknown-constant", 4, "TILE"],
    ["MOV R0, $(1 / 0) ;", "division-by-zero", 4, "1 / 0"],
    ["MOV R0, $(1 + 2 ;", "syntax", 4, "$(1 + 2"],
    ["MOV R0, $(1 << 200) ;", "number-range", 4, "1 << 200"],
    ["MOV R0, $(log2(12)) ;", "number-range", 4, "log2(12)"],
    [".const N = 1\n.const N = 2", "duplicate-name", 5, ".const N = 2"],
    [".const N = 1\n.set N = 2", "constant-changed", 5, ".set N = 2"],
    [".const R4 = 1", "syntax", 4, "R4"],
    [".repeat 2\nNOP ;", "unbalanced", 4, ".repeat 2"],
    [".if 1\n.endrepeat", "unbalanced", 5, ".endrepeat"],
    [".schedule\nNOP ;", "unbalanced", 4, ".schedule"],
    [".macro M a\n.endmacro\nM 1, 2", "macro-use", 6, "2"],
    [".macro M a\n.endmacro\nM", "macro-use", 6, "M"],
    ['.assert 1 > 2, "no"', "assertion", 4, "1 > 2"],
    ['.include "gone"', "include-missing", 4, '"gone"'],
    [".repeat i, 3\n  MOV R$(299 + i), RZ ;\n.endrepeat", "register-range", 5, "R$(299 + i)"],
    [".const BIG = 1 << 40\nMOV R0, BIG ;", "immediate-range", 5, "BIG"],
    [".reg value\nMOV value, valeu ;", "unknown-name", 5, "valeu"],
    [".reg value\nIMAD.WIDEE value, value, value, value ;", "unknown-modifier", 5, ".WIDEE"],
    [".reg v[2]\nMOV v[2], RZ ;", "element-range", 5, "v[2]"],
    [".reg v[2]\nLDS.128 v, [RZ] ;", "vector-short", 5, "v"],
    ["[S16] NOP ;", "control-syntax", 4, "S16"],
    ["BRA `(nowhere) ;", "unknown-label", 4, "`(nowhere)"],
  ])("%j is %s", async (body, code, line, marked) => {
    const { diagnostics, result } = await author(kernel(body));
    expect(result).toBeUndefined();
    const shown = diagnostics.map(({ code, at }) => [
      code,
      at.line,
      at.source.slice(at.column - 1, at.column - 1 + at.length),
    ]);
    expect(shown).toEqual([[code, line, marked]]);
  });

  test("in a macro of an included file name both places", async () => {
    const { diagnostics } = await author(
      kernel('.include "lib"\nZERO R300'),
      including({ lib: ".macro ZERO r\n  MOV r, RZ ;\n.endmacro" }),
    );
    expect(formatDiagnostic(diagnostics[0], "main")).toMatch(
      /^lib:2:7: error: R300 does not exist \(in ZERO, used at line 5\)\n {2}MOV r, RZ ;\n {6}\^\n/,
    );
  });

  test.each([
    ["a macro that uses itself", ".macro M\nM\n.endmacro\nM"],
    ["a huge count", ".repeat 1 << 40\n.endrepeat"],
    ["nested counts", ".repeat 100000\n.repeat 100000\n.endrepeat\n.endrepeat"],
    ["text that doubles", ".macro M t\nM t t\n.endmacro\nM x"],
    ["deep brackets", `MOV R0, $(${"(".repeat(5000)}1${")".repeat(5000)}) ;`],
  ])("%s meets a limit", async (_, body) => {
    expect((await author(kernel(body))).codes).toEqual(["expansion-limit"]);
  });

  test("a file cannot include itself", async () => {
    expect((await author(kernel('.include "a"'), including({ a: '.include "a"' }))).codes).toEqual([
      "include-cycle",
    ]);
  });
});

test.each(["calls.sm_86.lineinfo", "jump_table.sm_52", "nan_constants.sm_86", "variables.sm_120"])(
  "%s needs no authoring, and passes through it unchanged",
  async (name) => {
    const text = await textOf(name);
    expect(needsAuthoring(text)).toBe(false);
    expect(needsAuthoring(text.replace(/\[B.*?\]/, ""))).toBe(true);
    expect((await author(text)).result.bytes).toEqual(fixture(name).bytes);
  },
);
