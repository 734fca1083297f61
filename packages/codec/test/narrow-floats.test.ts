// F2FP has more modifiers than any other opcode, and random words seldom hit its legal combinations.
import { describe, expect, test } from "vitest";
import { assemble, CONTROL, codecFor, record } from "./helpers.ts";

/** What ptxas 12.9 made of `cvt` for sm_100a, and cuobjdump's text. */
const COMPILED = [
  ["004fc4000a0402ff00000006ff0f7c3e", "F2FP.F16.E2M1.UNPACK_B R15, UR6"],
  ["000fe4000a0403ff00000006ff117c3e", "F2FP.F16.E2M1.UNPACK_B R17, UR6.B1"],
  ["000fe2000b040aff00000006ff137c3e", "F2FP.RELU.F16.E2M1.UNPACK_B R19, UR6.B2"],
  ["000fc6000b0403ff00000006ff157c3e", "F2FP.F16.E2M1.UNPACK_B R21, UR6.B3"],
  ["020fc400020402ff00000006ff07723e", "F2FP.F16.E2M1.UNPACK_B R7, R6"],
  ["080fe400020403ff00000006ff09723e", "F2FP.F16.E2M1.UNPACK_B R9, R6.reuse.B1"],
  ["080fe40003040aff00000006ff0b723e", "F2FP.RELU.F16.E2M1.UNPACK_B R11, R6.reuse.B2"],
  ["000fe400030403ff00000006ff0d723e", "F2FP.F16.E2M1.UNPACK_B R13, R6.B3"],
  ["090fe400020816ff00000000ff0f723e", "F2FP.BF16.E8.UNPACK_B R15, R0.reuse"],
  ["081fe400030816ff00000000ff11723e", "F2FP.BF16.E8.UNPACK_B R17, R0.reuse.H1"],
  ["002fe400030404ff00000000ff13723e", "F2FP.F16.E2M3.UNPACK_B R19, R0.H1"],
  ["000fe20003000eff00000000ff17723e", "F2FP.RELU.F16.E4M3.UNPACK_B R23, R0.H1"],
  ["000fe40004c9a2ff00000006ff06723e", "F2FP.SATFINITE.E8.BF16.UNPACK_B_MERGE_C.RZ R6, R6, RZ"],
  ["001fe4000c8032ff00000006ff007c3e", "F2FP.SATFINITE.E4M3.F16.UNPACK_B_MERGE_C R0, UR6, RZ"],
  ["010fca00024058ff00000009ff09723e", "F2FP.RELU.TF32.F32.PACK_B R9, R9"],
];
const belowControl = (hex) => hex.slice(6);

describe.each(["sm_100a", "sm_101a", "sm_103a", "sm_110a", "sm_120a"])("%s", (target) => {
  test("the compiler's conversions read and assemble as NVIDIA's tools have them", async () => {
    const codec = await codecFor(target);
    expect(COMPILED.map(([hex]) => [hex, codec.text(record(hex), 0, 0)])).toEqual(COMPILED);
    for (const [hex, text] of COMPILED) {
      const ours = assemble(codec, `${CONTROL}${text} ;`);
      expect(codec.text(ours.words, 0, 0)).toBe(text);
      // The compiler puts RZ in a field of the merging forms that their text does not show.
      if (!text.includes("MERGE_C")) expect(belowControl(ours.hex)).toBe(belowControl(hex));
    }
  });
});

test("a byte that release 1.0.0 wrote as a hidden bit still assembles, with a warning", async () => {
  const codec = await codecFor("sm_100a");
  const annotated = (text) => assemble(codec, `${CONTROL}F2FP.F16.${text} ;`);
  const { hex, diagnostics } = annotated("E2M1.UNPACK_B R13, R6.B2 &bits[72]=0x1");
  expect(belowControl(hex)).toBe(belowControl("000fe400030403ff00000006ff0d723e"));
  expect(diagnostics).toMatchObject([
    { severity: "warning", message: expect.stringContaining("R13, R6.B3") },
  ]);
  for (const other of [
    "E2M1.UNPACK_B R13, R6 &bits[88]=0x1",
    "E2M1.UNPACK_B R13, R6 &bits[72]=0x1 &bits[16]=0x0",
  ])
    expect(annotated(other).diagnostics).toMatchObject([{ severity: "error", code: "annotation" }]);
});
