import { describe, expect, test } from "vitest";
import { assembleRaw, listCode } from "../dist/index.js";
import { assemble, CONTROL, codecFor, record } from "./helpers.ts";

// Each word was checked with nvdisasm 12.9.
test.each([
  ["sm_50", "MOV R1, c[0x0][0x20]", "4c98078000870001", CONTROL],
  ["sm_61", "LOP.AND.NZ P2, RZ, R7, -0x100", "3942307ff00707ff", CONTROL],
  ["sm_75", "@P1 PRMT.F4E R10, R8, R16, R15", "004fe4000000010f00000010080a1216", "[B--2---:R-:W-:-:S02] "],
  [
    "sm_75",
    "LD.E.STRONG.CTA R15, [R1.U32+UR12]",
    "002ee200081109000000000c010f7980",
    "[B-1----:R-:W3:-:S01] ",
  ],
  [
    "sm_75",
    "@!P2 IADD3.X R17, R45, UR7, RZ, P1, P3",
    "000fd00008fe64ff000000072d11ac10",
    "[B------:R-:W-:Y:S08] ",
  ],
  // An opcode that is legal for one random word in sixty, and only with both modifiers at once.
  ["sm_80", "ATOMS.POPC.INC.32 RZ, [R3+URZ]", "000fe2000d00003f0000000003ff7f8c", CONTROL],
  ["sm_100", "ATOMS.POPC.INC.32 RZ, [R3+URZ]", "000fe2000d8000ff0000000003ff7f8c", CONTROL],
  ["sm_100", "HFMA2 R1, -RZ, RZ, 1, 2", "000fe200000001ff3c004000ff017431", CONTROL],
  // nvdisasm prints bit 123 alike, and the compiler sets bit 124.
  ["sm_70", "FADD R1, R2, R3.reuse", "100fe200000000000000000302017221", CONTROL],
  ["sm_90", "FFMA R0, R1.reuse, R2, R3", "040fe200000000030000000201007223", CONTROL],
  [
    "sm_86",
    "IMAD.WIDE R2, R4, R5, c[0x0][0x168]",
    "000fc800078e020500005a0004027625",
    "[B------:R-:W-:Y:S04] ",
  ],
])("%s %s", async (target, text, hex, control) => {
  const codec = await codecFor(target);
  expect(codec.text(record(hex), 0, 0)).toBe(text);
  expect(assemble(codec, `${control}${text} ;`)).toMatchObject({ hex, diagnostics: [] });
});

test.each(["sm_70", "sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_103", "sm_110", "sm_120"])(
  "on %s, IMAD by a power of two is printed as a shift, but for three",
  async (target) => {
    const codec = await codecFor(target);
    const nameFor = (power) => {
      const factor = (2 ** power).toString(16).padStart(8, "0");
      return codec.text(record(`000fe200078e00ff${factor}02017824`), 0, 0).split(" ")[0];
    };
    const others = [...Array(32).keys()].filter((power) => nameFor(power) !== "IMAD.SHL.U32");
    expect(others).toEqual([0, 16, 31]);
  },
);

test.each([
  "HSET2.LE.AND R1, R2, R3.reuse, PT",
  "HSETP2.GEU.AND P0, PT, R2, R3.reuse, PT",
  "DADD R0, R2, R4.reuse",
  "DSETP.LT.AND P0, PT, R2, R4.reuse, PT",
  "FMUL R1, R2, R3.reuse",
  "FFMA R1, R2, 0.5, R3.reuse",
])("sm_70, where two reuse flags print alike, sets the one that sm_75 demands in %s", async (text) => {
  const [volta, turing] = await Promise.all(["sm_70", "sm_75"].map(codecFor));
  const flagsOn = (codec) => assemble(codec, `${CONTROL}${text} ;`).hex.slice(0, 2);
  expect(flagsOn(volta)).toBe(flagsOn(turing));
});

describe("bits that NVIDIA's text hides", () => {
  const LOAD = "000162000c1e190000000006080b7981";
  const line = "[B------:R0:W5:-:S01]  LDG.E R11, [R8.64]";

  test("the descriptor register is shown by name", async () => {
    const codec = await codecFor("sm_86");
    expect(codec.text(record(LOAD), 0, 0)).toBe("LDG.E R11, [R8.64]");
    expect(codec.editableLine(record(LOAD), 0, 0)).toEqual({ text: `${line} &desc=UR6 ;`, raw: false });
    expect(assemble(codec, `${line} &desc=UR6 ;`)).toMatchObject({ hex: LOAD, diagnostics: [] });
  });

  test("it follows from a spelling that only URZ gives", async () => {
    const codec = await codecFor("sm_86");
    const copy = "[B------:R-:W-:Y:S15] LDGSTS.E [R1], [R4.U32+0x10]";
    expect(assemble(codec, copy)).toMatchObject({ hex: "000fde000b92083f0000001004017fae", diagnostics: [] });
    expect(assemble(codec, `${copy} &desc=UR4`).diagnostics).toMatchObject([{ code: "annotation" }]);
  });

  test("leaving it out is never silent", async () => {
    const codec = await codecFor("sm_86");
    const warned = [{ severity: "warning", code: "hidden-operand" }];
    expect(assemble(codec, line)).toEqual({
      diagnostics: [expect.objectContaining({ severity: "error", code: "hidden-operand" })],
    });
    expect(assemble(codec, line, { mode: "raw" }).diagnostics).toMatchObject(warned);
    expect(assemble(codec, [`${CONTROL}ULDC.64 UR6, c[0x0][0x118]`, line])).toMatchObject({
      hex: LOAD,
      diagnostics: warned,
    });
  });

  test("a NaN is given by its bits", async () => {
    const codec = await codecFor("sm_86");
    const word = record("000fe200000000007fc1200001007421");
    expect(codec.text(word, 0, 0)).toBe("FADD R0, R1, +QNAN");
    const { text } = codec.editableLine(word, 0, 0);
    expect(text).toContain("FADD R0, R1, 0f7fc12000 ;");
    expect(assemble(codec, text).words).toEqual(word);
    expect(assemble(codec, `${CONTROL}FADD R0, R1, +QNAN`).diagnostics).toMatchObject([
      { code: "nan-payload" },
    ]);
  });

  test("a reuse flag beside a yield is shown", async () => {
    const codec = await codecFor("sm_90");
    const word = record("040fc200000000030000000201007223");
    expect(codec.text(word, 0, 0)).toBe("FFMA R0, R1, R2, R3");
    expect(codec.editableLine(word, 0, 0).text).toBe("[B------:R-:W-:Y:S01]  FFMA R0, R1.reuse, R2, R3 ;");
  });

  test("a bit that nvdisasm ignores is given by number", async () => {
    const codec = await codecFor("sm_90");
    const word = record("000fe200000000030000100201007223");
    expect(codec.editableLine(word, 0, 0).text).toBe(`${CONTROL} FFMA R0, R1, R2, R3 &bits[44]=0x1 ;`);
    expect(assemble(codec, `${CONTROL}FFMA R0, R1, R2, R3 &bits[44]=0x1 ;`).words).toEqual(word);
  });
});

describe("other spellings give the same word", () => {
  test.each([
    ["MOV R2, 10", "MOV R2, 0xa"],
    ["MOV R2, -1", "MOV R2, 0xffffffff"],
    ["IADD3 R0, R1, 0xffffffff, RZ", "IADD3 R0, R1, -0x1, RZ"],
    ["\t@pt  ffma.ftz r0,-r1 , |r2|,rz // note", "FFMA.FTZ R0, -R1, |R2|, RZ"],
    ["FADD R0, /* a */ R1, 0f3fc00000", "FADD R0, R1, 1.5"],
    ["LDS R0, [R1 - 0x10]", "LDS R0, [R1+-0x10]"],
    ["LDS R0, [R1+0x0]", "LDS R0, [R1]"],
    ["IMAD.U32 R0, R1, 0x4, RZ", "IMAD.SHL.U32 R0, R1, 0x4, RZ"],
    ["IADD3 R0, PT, PT, R1, R2, R3", "IADD3 R0, R1, R2, R3"],
    ["BRA `(.L_next)", "BRA 0x40"],
  ])("%s", async (written, canonical) => {
    const codec = await codecFor("sm_86");
    const result = assemble(codec, CONTROL + written, { labels: { ".L_next": 0x40 } });
    expect(result.diagnostics).toEqual([]);
    expect(codec.text(result.words, 0, 0)).toBe(canonical);
  });
});

test("an instruction decodes to typed operands", async () => {
  const codec = await codecFor("sm_90");
  const { words } = assemble(codec, "[B0-----:R-:W2:Y:S03] @!P1 LDG.E.128 R4, desc[UR8][R2.64+-0x10] ;");
  expect(codec.decode(words, 0, 0).instruction).toMatchObject({
    control: { stall: 3, yield: true, writeScoreboard: 2, readScoreboard: null, waitMask: 1 },
    guard: { file: "P", index: 1, negated: true },
    opcode: "LDG",
    modifiers: ["E", "128"],
    operands: [
      { kind: "register", file: "R", index: 4, access: { read: false, written: true, width: 4 } },
      {
        kind: "memory",
        space: "desc",
        brackets: [
          [{ file: "UR", index: 8, access: { read: true, width: 2 } }],
          [
            { file: "R", index: 2, suffixes: ["64"], access: { read: true, width: 2 } },
            { kind: "integer", value: -16n },
          ],
        ],
      },
    ],
  });
  expect(codec.highestRegister(words, 0)).toBe(7);
  expect(codec.decode(record("1"), 0, 0)).toEqual({ kind: "raw", words: record("1") });
});

test.each([
  ["sm_86", "LDS.128 R4, [R0]", "w4 r1"],
  ["sm_86", "IMAD.WIDE R2, R4, R5, R6", "w2 r1 r1 r2"],
  ["sm_86", "HMMA.16816.F32 R4, R8, R12, R16", "w4 r4 r2 r4"],
  ["sm_86", "SHFL.BFLY P0, R1, R2, R3, R4", "w1 w1 r1 r1 r1"],
  ["sm_52", "DFMA R2, R4, R6, R8", "w2 r2 r2 r2"],
  ["sm_52", "STG.E.64 [R2], R4", "r2 r2"],
  ["sm_90a", "HGMMA.64x256x16.F32 R24, gdesc[UR4], R24", "w128 r4 r128"],
  ["sm_100a", "LDTM.x32 R4, tmem[UR4]", "w32 r1"],
])("%s %s has the roles %s", async (target, text, roles) => {
  const codec = await codecFor(target);
  const { operands } = codec.decode(assemble(codec, CONTROL + text).words, 0, 0).instruction;
  const accesses = operands
    .flatMap((operand) => operand.brackets?.flat() ?? operand)
    .flatMap(({ access }) => access ?? []);
  expect(
    accesses.map(({ read, written, width }) => `${read ? "r" : ""}${written ? "w" : ""}${width}`).join(" "),
  ).toBe(roles);
});

describe("bare words", () => {
  const listing = (codec, code, options) =>
    Array.from(listCode(codec, code, options), (chunk) => new TextDecoder().decode(chunk)).join("");
  const source = `
    top: [B------:R-:W-:-:S00] MOV R1, c[0x0][0x20] ;
    [B------:R-:W-:-:S01] @P6 STG.E [R2+0x4], R0 ;
    [B------:R-:W-:Y:S05] BRA \`(top) ;
    [B------:R-:W-:Y:S05] EXIT ;`;

  test("a Maxwell listing has braces in nvdisasm's style, and comes back", async () => {
    const codec = await codecFor("sm_52");
    const code = assembleRaw(codec, source, () => {});
    expect(listing(codec, code, { style: "nvdisasm" }).split("\n")).toEqual([
      "        /*0008*/         {         MOV R1, c[0x0][0x20] ;",
      "        /*0010*/               @P6 STG.E [R2+0x4], R0         }",
      "        /*0018*/                   BRA 0x0 ;",
      "        /*0028*/                   EXIT ;",
      "        /*0030*/                   NOP;",
      "        /*0038*/                   NOP;",
      "",
    ]);
    expect(assembleRaw(codec, listing(codec, code, { style: "nvdisasm", control: true }), () => {})).toEqual(
      code,
    );
  });

  test("a misaligned pair is only a warning, and so is a missing control field", async () => {
    const diagnostics = [];
    const code = assembleRaw(await codecFor("sm_86"), "LDS.64 R3, [R0] ;", (found) =>
      diagnostics.push(found),
    );
    expect(code).toHaveLength(16);
    expect(diagnostics.map(({ severity, code }) => `${severity} ${code}`)).toEqual([
      "warning register-alignment",
      "warning control-missing",
    ]);
  });

  test("code that ends inside an instruction is refused", async () => {
    const codec = await codecFor("sm_86");
    expect(() => listing(codec, new Uint8Array(20), { style: "nvdisasm" })).toThrow(
      "ends 4 bytes into a group of 16",
    );
  });
});
