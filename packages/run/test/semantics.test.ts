import { codeSections } from "@warpsmith/cubin";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { refusals } from "../dist/index.js";
import { OPERATIONS } from "../dist/operations/index.js";
import { chipOf, fixture, kernelOf, launch } from "./helpers.ts";

describe.each([
  ["sm_52", "jump_table.sm_52.cubin"],
  ["sm_75", "double_math.sm_75.cubin"],
  ["sm_86", "atomics_warp.sm_86.cubin"],
  ["sm_120", "double_math.sm_120.cuda13.cubin"],
])("the plugin of %s", (target, sample) => {
  test("names only operations that exist", async () => {
    const meanings = Object.values((await chipOf(target)).semantics.instructions);
    expect(meanings.length).toBeGreaterThan(90);
    expect(meanings.filter((meaning) => typeof meaning !== "function" && !(meaning in OPERATIONS))).toEqual(
      [],
    );
  });

  test("translates compiled code, and translates or refuses it with any bits flipped", async () => {
    const { codec, semantics } = await chipOf(target);
    const [{ code }] = codeSections(fixture(sample));
    expect(new Set(refusals(codec, semantics, code))).toEqual(new Set([undefined]));
    const noise = fc.sample(fc.nat(40), { seed: 9, numRuns: code.length });
    const reasons = refusals(
      codec,
      semantics,
      code.map((byte, at) => byte ^ (noise[at] < 8 ? 1 << noise[at] : 0)),
    );
    expect(reasons.filter((reason) => reason?.includes("no semantics")).length).toBeGreaterThan(0);
  });
});

const wide = (low, high) => (BigInt(high) << 32n) | BigInt(low);
const signed = (word) => BigInt(word | 0);

// R4 to R7 hold a to d, and R8 is to hold the result.
test.each([
  [
    "sm_86",
    "IADD3 RZ, P0, P1, R4, R5, -R6; IADD3.X R8, R7, RZ, ~RZ, P0, P1",
    (a, b, c, d) => (wide(a, d) + BigInt(b - c)) >> 32n,
  ],
  ["sm_86", "IMAD.HI R8, R4, R5, R6", (a, b, c, d) => (signed(a) * signed(b) + wide(c, d)) >> 32n],
  ["sm_86", "LEA.HI R8, -R4, R5, R6, 0x7", (a, b, c) => BigInt(b) - (wide(a, c) >> 25n)],
  [
    "sm_86",
    "SHF.R.S64 R8, R4, R5, R6",
    (a, b, c) => BigInt.asIntN(64, wide(a, c)) >> BigInt(Math.min(b, 64)),
  ],
  ["sm_86", "SHF.L.W.U32.HI R8, R4, R5, R6", (a, b, c) => (wide(a, c) << BigInt(b & 31)) >> 32n],
  [
    "sm_86",
    "ISETP.GE.U32.AND P0, PT, R4, R6, PT; ISETP.GE.AND.EX P0, PT, R5, R7, PT, P0; SEL R8, RZ, 0x1, !P0",
    (a, b, c, d) => BigInt(wide(a, b | 0) >= wide(c, d | 0)),
  ],
  [
    "sm_52",
    "IADD3 RZ.CC, R4, R5, -R6; P2R R9, CC, RZ, 0xf; IADD RZ.CC, RZ, RZ; R2P CC, R9, 0xf; IADD3.X R8, R7, RZ, -RZ",
    (a, b, c, d) => (wide(a, d) + BigInt(b - c)) >> 32n,
  ],
  [
    "sm_52",
    "XMAD R8, R4, R5, R6; XMAD.MRG R9, R4, R5.H1, RZ; XMAD.PSL.CBCC R8, R4.H1, R9.H1, R8",
    (a, b, c) => BigInt(a) * BigInt(b) + BigInt(c),
  ],
  [
    "sm_52",
    "XMAD R8, R4, R5, RZ; XMAD.U16.S16 R9, R4, R5.H1, RZ; XMAD.S16.U16.CHI R8, R4.H1, R5, R8; XMAD.S16.S16.CSFU R6, R4.H1, R5.H1, RZ; IADD3.RS R8, R8, R9, R6",
    (a, b) => (signed(a) * signed(b)) >> 32n,
  ],
  [
    "sm_52",
    "IADD RZ.CC, R4, -R6; ISET.LE.U32.X.AND R8, R5, R7, PT",
    (a, b, c, d) => -BigInt(wide(a, b) <= wide(c, d)),
  ],
])("on %s, %s", async (target, body, expected) => {
  const word = fc.oneof(
    fc.constantFrom(0, 1, 33, 0xffff, 0xffff0000, 2 ** 31, 2 ** 32 - 1),
    fc.nat(2 ** 32 - 1),
  );
  const data = Uint32Array.from(fc.sample(word, { seed: 9, numRuns: 4 * 512 }));
  const wanted = data
    .subarray(0, 512)
    .map((_, at) => Number(BigInt.asUintN(32, expected(...[0, 1, 2, 3].map((row) => data[row * 512 + at])))));
  const at = target === "sm_52" ? "R2" : "R2.64";
  const loads = [0, 1, 2, 3].map((row) => `LDG.E R${4 + row}, [${at}+${row * 2048}]`).join(";");
  await launch(await kernelOf(target, `${loads}; ${body}; STG.E [${at}], R8`), 1, 512, [data]);
  expect(data.subarray(0, 512)).toEqual(wanted);
});
