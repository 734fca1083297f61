import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FAULTS, LIMITS, MNEMONICS, toPtxPlus } from "../dist/index.js";
import { INSTRUCTIONS } from "./cases.ts";
import { convert, ELF, errorsOf, listing, PTX } from "./helpers.ts";

const FULL_PTX = `.version 2.0
.target sm_12, map_f64_to_f32
.entry first { exit; } // .entry remark (
.entry k (.param .u64 out, .param .align 4 .b8 blob[16])
.maxntid 64, 1, 1
{ tex.2d.v4.u32.f32 {%r1,%r2,%r3,%r4},[image,{%f1,%f2,%f3,%f4}]; }
.tex .u64 line;
.tex .u64 image;
`;
const FULL_ELF = `.section .symtab\tSYMTAB
 index value size info other shndx name
 1 0 0 3 0 5 .nv.global.init
 2 0 0 3 0 6 .nv.global
 3 4 6 11 0 5 table
 4 0 4 11 0 6 total
 5 8 16 11 0 7 limits
 10 0 0 1a 0 0 image

.nv.constant1.k\tPROGBITS
0x00000001  0x00000002  0x00000003  0x00000004
0x00000005

.nv.constant0\tPROGBITS

.nv.global.init\tPROGBITS
0xffffffff  0x04030201  5  a

.nv.local.k\tNOBITS
   No data to be dumped.

.text.k\tPROGBITS
bar = 0\treg = 3\tlmem=48\tsmem=36

.nv.info.k\tPROGBITS
\t<0x1>
\tAttribute:\tEIATTR_IMAGE_SLOT
\tFormat:\tEIFMT_SVAL
\tValue:\t0xa 0x0
`;
const FULL_SASS = [
  listing("MOV R1 (C2.NE), g [A3+0x4]", "first"),
  "\t\tFunction : __cuda_dummy_entry__\n\t/*0000*/\n",
  listing("ISET.C0 o [0x7f], R2, R124, EQ; R2A A1, R2; TEX R0, 0x0, 0x0, 0x1, RXXX, 0x0"),
].join("\n");
const full = { ptx: FULL_PTX, elf: FULL_ELF, sass: FULL_SASS };

const CORRECTED = `//HEADER
.version 2.0+
.target sm_12, map_f64_to_f32
.tex .u64 line;
.tex .u64 image;
//END HEADER


//INSTRUCTIONS

.const .u32 constant0[6];

.const .u32 constant1k[5] = {
          0x00000001, 0x00000002, 0x00000003, 0x00000004,\x20
          0x00000005
};


.global .b8 table[6] = {
          0x01, 0x02, 0x03, 0x04, 0x05, 0x0a
};
.global .b8 total[4];

.const .b8 limits[16];
.constptr limits, constant0, 8;

.local .b8 l1[48];

.entry  k (
\t.param  .u64 out ,
\t.param  .b8 blob [ 16 ] )
{
\t.reg .u32 $r<3>;
\t.reg .u32 $ofs<2>;
\t.reg .pred $p<4>;

\t.reg .u32 $r124;

\t.reg .u32 $o127;

\t
\tset.eq.u32.u32 $p0/$o127, $r2, $r124;
\tshl.b32 $ofs1, $r2, 0x0;
\ttex.2d.v4.u32.f32 { $r0,_,_,_} , image,{ $r0,$r1,_,_};

\tl_exit: exit;
}

.entry __cuda_dummy_entry__
{

\t
\tnop;

\tl_exit: exit;
}

.entry  first
{
\t.reg .u32 $r<2>;
\t.reg .u32 $ofs<4>;
\t.reg .pred $p<4>;

\t
\t@$p2.ne mov.u32 $r1, s[$ofs3+0x0010];

\tl_exit: exit;
}
//END INSTRUCTIONS
`;

test("a module's declarations and kernels", () => {
  expect(convert("", full)).toMatchObject({ text: CORRECTED, codes: ["simulator-parameter"] });
});

test.each([
  ["version", "in.ptx:1", ".version 2+\n"],
  ["texture-type", "in.ptx:7", "\t.param  .b8 .u64 .u64 blob [ 16 ] )\n"],
  ["global-section", "in.elf:5", ".const .b8 table[6];\n"],
  ["empty-bank", "in.elf:14", ".const .u32 constant0[0] = {\n};\n"],
  ["local-size", "in.elf:19", ".local .b8 l1[0];\n"],
  ["undeclared-register", "in.sass:3", "{\n\t.reg .u32 $r<2>;\n\n\t\n\t@$p2.ne"],
  ["texture-slot", "in.sass:13", "} , line,{"],
])("compat keeps the fault %s, and says where", (fault, place, text) => {
  const compat = convert("", { ...full, compat: true });
  const { at } = compat.warnings.find(({ code }) => code === fault);
  expect(`${at.file}:${at.line}`).toBe(place);
  expect(compat.text).toContain(text);
});

test("compat drops a global's initial value, and says so", () => {
  const compat = convert("", { ...full, elf: FULL_ELF.replace(/ 2 0 0 3.*\n/, ""), compat: true });
  expect(compat.text).toContain(".global .b8 table[6];\n");
  expect(compat.codes).toContain("initial-value");
});

test("the manual lists every fault and opcode", () => {
  const manual = readFileSync(new URL("../../../docs/ptxplus.md", import.meta.url), "utf8");
  expect(Object.keys(FAULTS).filter((fault) => !manual.includes(`\n| \`${fault}\` `))).toEqual([]);
  const words = new Set(manual.split(/\W+/));
  expect([...MNEMONICS.keys()].filter((spelling) => !words.has(spelling.split(".")[0]))).toEqual([]);
});

const section = (kind, arch, source, text) =>
  `\nFatbin ${kind} code:\n================\narch = ${arch}\ncode version = [1,2]\nidentifier = ${source}\n${text}`;
const dumpOf = (arch, source, code) =>
  section("elf", arch, source, ELF + listing(code).replace("sm_13", arch)) +
  section("ptx", arch, source, PTX);

describe("a whole dump", () => {
  const fromDump = (text, options) => toPtxPlus({ dump: { name: "in.dump", text } }, options);
  const several =
    dumpOf("sm_10", "a.cu", "RET") + dumpOf("sm_20", "a.cu", "@P0 IMAD") + dumpOf("sm_13", "a.cu", "EXIT");

  test("gives its newest Tesla code, or the one asked for", () => {
    expect(fromDump(several, {})).toBe(convert("EXIT").text);
    expect(fromDump(several, { arch: "sm_10" })).toBe(convert("RET").text);
    expect(errorsOf(() => fromDump(several, { arch: "sm_12" }))).toMatchObject([{ code: "no-such-code" }]);
  });

  test("with two source files needs a choice", () => {
    const text = several + dumpOf("sm_10", "src/b.cu", "NOP");
    expect(errorsOf(() => fromDump(text, {}))[0].message).toContain("a.cu, src/b.cu");
    expect(fromDump(text, { source: "b.cu" })).toBe(convert("NOP").text);
  });

  test("has its errors located in it", () => {
    const text = dumpOf("sm_10", "a.cu", "NOP; FROB");
    const line = text.split("\n").findIndex((line) => line.includes("FROB")) + 1;
    expect(errorsOf(() => fromDump(text, {}))).toMatchObject([{ at: { file: "in.dump", line } }]);
  });

  test("can stand for any of the three files, and they may keep their headings", () => {
    const { text } = convert("EXIT");
    expect(convert("", { ptx: several, sass: several, elf: several }).text).toBe(text);
    expect(convert("EXIT", { ptx: section("ptx", "sm_13", "a.cu", PTX) }).text).toBe(text);
  });

  test.each([
    [dumpOf("sm_20", "a.cu", "EXIT"), "not-tesla"],
    [section("elf", "sm_13", "a.cu", ELF + listing("EXIT")), "no-ptx"],
    [listing("EXIT"), "no-kernels"],
  ])("is refused when it cannot do (%#)", (text, code) => {
    expect(errorsOf(() => fromDump(text, {}))).toMatchObject([{ code }]);
  });
});

test.each([
  [{ sass: listing("EXIT").replace("sm_13", "sm_20") }, "not-tesla in.sass:1:11"],
  [{ sass: listing("EXIT", "other") }, "missing-signature in.sass:2:14"],
  [{ sass: listing("EXIT") + listing("EXIT") }, "duplicate-kernel in.sass:6:3"],
  [{ sass: listing("NOP; EXIT").replace("0008", "0000") }, "address-order in.sass:4:2"],
  [{ sass: `${listing("EXIT")}EXIT;` }, "sass-syntax in.sass:5:1"],
  [{ sass: PTX }, "not-sass in.sass:1:1"],
  [{ ptx: ELF }, "not-ptx in.ptx:1:1"],
  [{ ptx: PTX.replace(".s32 count", "count") }, "ptx-syntax in.ptx:7:10"],
  [{ elf: "" }, "not-elf in.elf:1:1"],
  [{ elf: ELF.replace("0x00000007", "0x007") }, "elf-syntax in.elf:10:1"],
  [{ elf: `${ELF}.section .rel.nv.global.init\tREL` }, "untranslatable in.elf:17:1"],
])("a wrong file is located (%#)", (files, expected) => {
  const errors = errorsOf(() => convert("EXIT", files));
  expect(errors.map(({ code, at }) => `${code} ${at.file}:${at.line}:${at.column}`)).toEqual([expected]);
});

test("one run reports every bad line, in order, up to the limit", () => {
  expect(errorsOf(() => convert("FROB; NOP; MOV R1, ?; BRK")).map(({ at }) => at.line)).toEqual([3, 5, 6]);
  expect(
    errorsOf(() =>
      convert(
        Array(LIMITS.errors + 50)
          .fill("FROB")
          .join(";"),
      ),
    ),
  ).toHaveLength(LIMITS.errors);
});

test.each([
  ["CRLF and a byte-order mark", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["spaces for tabs", (text) => text.replaceAll("\t", "    ")],
  ["wider spaces", (text) => text.replaceAll(" ", " \t\u00a0")],
  ["no indentation", (text) => text.replace(/^\s+/gm, "").trimEnd()],
  ["no space before brackets", (text) => text.replace(/ (?=\[)/g, "").replaceAll(", ", ",")],
  ["blank lines", (text) => text.replaceAll("\n", " \n\n")],
  ["encodings after the text", (text) => text.replace(/(\/\*0x0\*\/)(.*)/g, "$2 $1")],
])("%s make no difference", (_, save) => {
  expect(convert("", { ptx: save(FULL_PTX), elf: save(FULL_ELF), sass: save(FULL_SASS) }).text).toBe(
    CORRECTED,
  );
});

describe("damaged input gives PTXPlus or a located error", () => {
  const pieces = [
    ..."\n ;,.[]()|~-+*/:0x9RAC",
    "99999999999999999999",
    "constructor",
    "__proto__",
    "\0",
    ".section",
  ];
  const edit = fc.record({ at: fc.nat(), remove: fc.nat(12), insert: fc.constantFrom("", ...pieces) });
  const damage = (text, edits) =>
    edits.reduce((now, { at, remove, insert }) => {
      const index = at % (now.length + 1);
      return now.slice(0, index) + insert + now.slice(index + remove);
    }, text);

  function survives(work) {
    let text = "";
    try {
      text = work();
    } catch (error) {
      if (!error.diagnostics) throw error;
      for (const { at } of error.diagnostics) expect(at.line * at.column).toBeGreaterThan(0);
      return;
    }
    expect(text).toMatch(/\/\/END INSTRUCTIONS\n$/);
    expect(text).not.toMatch(/undefined|NaN|\[object|native code/);
  }

  const check = (texts, work) =>
    fc.assert(
      fc.property(
        fc.constantFrom(...texts),
        fc.array(edit, { minLength: 1, maxLength: 3 }),
        fc.boolean(),
        (text, edits, compat) => survives(() => work(damage(text, edits), compat)),
      ),
      { seed: 13, numRuns: texts.length > 1 ? 3000 : 600 },
    );

  test.each(["ptx", "sass", "elf"])("in the %s file", (part) =>
    check([full[part]], (text, compat) => convert("", { ...full, [part]: text, compat }).text),
  );
  test("in an instruction", () =>
    check(
      INSTRUCTIONS.map(([sass]) => sass),
      (text, compat) => convert(text, { compat }).text,
    ));
  test("in a dump", () =>
    check([dumpOf("sm_13", "a.cu", "EXIT")], (text, compat) =>
      toPtxPlus({ dump: { name: "in", text } }, { compat }),
    ));
});
