import { readFileSync } from "node:fs";
import ampere from "@warpsmith/arch-ampere-ada-hopper";
import blackwell from "@warpsmith/arch-blackwell";
import maxwell from "@warpsmith/arch-maxwell-pascal";
import volta from "@warpsmith/arch-volta-turing";
import { disassemble } from "@warpsmith/asm";
import { assembleAuthored } from "@warpsmith/asm/authoring";
import { readCubin } from "@warpsmith/cubin";
import { Document, link, problemsOf, Workspace } from "@warpsmith/editor";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { file as cuasmFile } from "../../../tools/dist/cuasm-file.js";
import { HEAD, longKernel } from "../../../tools/dist/long-kernel.js";

const plugins = [ampere, blackwell, maxwell, volta];
const workspace = new Workspace({
  plugin: async (target) =>
    plugins.find(({ architectures }) => architectures.some(({ name }) => name === target)),
  architectures: async () => [],
});
const examples = new URL("../../../examples/cubins/", import.meta.url);

async function textOf(name, explicit = false) {
  const cubin = readCubin(readFileSync(new URL(name, examples)));
  return [...disassemble(cubin, (await workspace.tools(cubin.target)).codec, { report() {}, explicit })].join(
    "",
  );
}

async function analysed(text, mostLinesReadWhole?) {
  const document = new Document("file:///k", text, workspace, mostLinesReadWhole);
  await document.analyse();
  return document;
}

test("edits give the text and the parts that opening the result gives", () => {
  const piece = fc.constantFrom(
    "\n",
    "\r\n",
    ".kernel a",
    ".kernel b\n",
    "\n.module\n",
    "/*",
    "*/",
    "//",
    "x",
    '"',
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
  const edit = fc.tuple(fc.nat(), fc.nat(8), text);
  const property = fc.property(text, fc.array(edit), (first, edits) => {
    const document = new Document("file:///k.wsass", first, workspace);
    for (const [at, length, inserted] of edits) {
      const old = document.text;
      const start = at % (old.length + 1);
      const positionAt = (offset) => {
        const lines = old.slice(0, offset).split("\n");
        return { line: lines.length - 1, character: lines.at(-1).length };
      };
      document.edit({ range: { start: positionAt(start), end: positionAt(start + length) }, text: inserted });
      const expected = old.slice(0, start) + inserted + old.slice(start + length);
      expect(document.parts).toEqual(new Document("file:///k.wsass", expected, workspace).parts);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

const plain = (document) => problemsOf(document).map(({ fixes, ...rest }) => ({ ...rest, fixes: fixes() }));

async function expectSameApart(text) {
  const broken = text.replace(/\[B[-\d]{6}/g, "[B------");
  const [whole, split] = [await analysed(broken), await analysed(broken, 0)];
  expect(split.units.length).toBeGreaterThan(2);
  expect(problemsOf(whole).map(({ code }) => code)).toContain("wait-raw");
  expect(plain(split)).toEqual(plain(whole));
  const resources = ({ units }) =>
    units.flatMap(({ kernels }) => kernels.map(({ resources }) => resources.sharedBytes));
  expect(resources(split)).toEqual(resources(whole));
}

test.each([
  ["function_pointers.sm_120.cuda13.rdc", false],
  ["printf_assert.sm_70", false],
  ["variables.sm_52.rdc", false],
  ["variables.sm_86", false],
  ["variables.sm_86", true],
])(
  "the kernels of %s (explicit: %s), read one at a time, have the problems of the whole file",
  async (name, explicit) => {
    const second = ".kernel second\n[B------:R-:W-:-:S05] EXIT ;\n.module";
    await expectSameApart((await textOf(`${name}.cubin`, explicit)).replace(/^\.module/m, second));
  },
);

test("so have those of .cuasm", async () => {
  const code = [
    ".L_unused:",
    ".L_top:",
    "[B------:R-:W0:-:S02] S2R R0, SR_TID.X ;",
    "[B0-----:R-:W-:-:S05] MOV R1, R0 ;",
    "[B------:R-:W-:-:S05] @P0 BRA `(.L_top) ;",
    "[B------:R-:W-:-:S05] EXIT ;",
  ];
  await expectSameApart(cuasmFile(86, code.join("\n"), "", ["g", "h"]));
});

test("a scheduled kernel gives the assembler's bytes, and is encoded once", async () => {
  const text = (await textOf("printf_assert.sm_90.cubin")).replace(/\[B.*?\]/g, "");
  const document = await analysed(text);
  const machine = await (await workspace.tools("sm_90")).machine();
  expect(await document.assemble()).toEqual(assembleAuthored(text, machine, { report() {} }).bytes);
  const encode = vi.spyOn(machine.codec, "encode");
  expect(document.units[0].kernels[0].byLine.size).toBeGreaterThan(20);
  expect(encode).not.toHaveBeenCalled();
});

/** Four kernels. Some use what earlier ones define, and each leaves something else to the scheduler. */
const AUTHORED = `.wsass 2
.target sm_86
.const STEP = 4
.macro LOAD to, offset
  LDS to, [base + offset * STEP] ;
.endmacro
.kernel first
.shared 256
.reg base, v[4]
  MOV base, RZ ;
.schedule
.repeat i, 4
  LOAD v[i], i
.endrepeat
.endschedule
  STS.128 [base], v ;
  EXIT ;
.const COUNT = 3
.macro ADD sum, x
  FADD sum, sum, x[COUNT - 1] ;
.endmacro
.kernel second
.shared 256
.reg base, x[3], sum
.pred more
  MOV base, RZ ;
  MOV sum, RZ ;
again:
  LOAD x[2], 1
  ADD sum, x
  FSETP.LT.AND more, PT, sum, 1, PT ;
  @more BRA \`(again) ;
  EXIT ;
.kernel third
  [W0] S2R R0, SR_TID.X ;
  [B------] IADD3 R1, R0, COUNT, RZ ;
  EXIT ;
.kernel fourth
  [B------:R-:W0:-:S02] S2R R0, SR_TID.X ;
  [B0-----:R-:W-:-:S05] MOV R1, R0 ;
  [B------:R-:W-:-:S05] EXIT ;`;

test("after any edits, the problems are those of opening the result, and of the assembler", async () => {
  const machine = await (await workspace.tools("sm_86")).machine();
  const lines = [
    ...["NOP ;", "[S01] MOV R2, R0 ;", "MOV R3, COUNT ;", "ADD R4, x", "MOV sum, base ;", "[W2]", "// note"],
    ...[
      ".const COUNT = 2",
      ".set n = 1",
      ".set n = n + 1",
      ".reg sum",
      ".if 0",
      ".endif",
      ".repeat 2",
      ".endrepeat",
    ],
    ...["/*", "*/", ".kernel more"],
  ];
  const change = fc.oneof(
    fc.constantFrom(...lines).map((line) => ({ text: `${line}\n`, from: 0, to: 0, lines: 0 })),
    fc.constant({ text: "", from: 0, to: 0, lines: 1 }),
    fc
      .tuple(fc.nat(24), fc.nat(1), fc.constantFrom("", "1", "9", "x", " ", "["))
      .map(([from, length, text]) => ({ text, from, to: from + length, lines: 0 })),
  );
  const edit = fc.record({ at: fc.noBias(fc.nat(999)), change, isUndone: fc.boolean() });
  const seen = { assembled: 0, refused: 0 };
  const ofKernels = (document) =>
    problemsOf(
      document,
      document.units.filter(({ subject }) => subject),
    ).map(({ fixes, ...rest }) => rest);

  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
    const document = await analysed(AUTHORED, 0);
    for (const { at, change, isUndone } of edits) {
      const [before, line] = [document.text, 2 + (at % (document.lineCount - 3))];
      const range = {
        start: { line, character: change.from },
        end: { line: line + change.lines, character: change.to },
      };
      document.edit({ range, text: change.text });
      await document.analyse();
      if (isUndone) document.edit({ text: before });
      await document.analyse();
      expect(ofKernels(document), document.text).toEqual(ofKernels(await analysed(document.text, 0)));
    }
    const { text } = document;
    const errors = [];
    const built = assembleAuthored(text, machine, {
      report: (found) => found.severity === "error" && errors.push(found),
    });
    document.refresh();
    await document.analyse();
    expect(await document.assemble(), text).toEqual(built?.bytes);
    if (built) expect(plain(document), text).toEqual(plain(await analysed(text)));
    const shown = problemsOf(document).map(({ code, range }) => `${code} ${range.start.line + 1}`);
    // An editor links only once every line assembles.
    const due = errors.length > 1 ? errors.filter(({ code }) => code !== "empty-kernel") : errors;
    expect(shown, text).toEqual(expect.arrayContaining(due.map(({ code, at }) => `${code} ${at.line}`)));
    seen[built ? "assembled" : "refused"]++;
  });
  await fc.assert(property, {
    seed: 2,
    numRuns: Number(process.env.PROPERTY_RUNS ?? 60),
    endOnFailure: true,
  });
  expect(Math.min(seen.assembled, seen.refused)).toBeGreaterThan(10);
});

test("kernels are read again only if what they depend on has changed", async () => {
  const document = await analysed(AUTHORED, 0);
  const staleAfter = async (old, text) => {
    const line = document.text.split("\n").findIndex((one) => one.includes(old));
    const character = document.line(line).indexOf(old);
    document.edit({
      range: { start: { line, character }, end: { line, character: character + old.length } },
      text,
    });
    const stale = document.units.filter(({ reading }) => !reading).map(({ subject }) => subject?.kernel);
    await document.analyse();
    return stale;
  };
  expect(await staleAfter(".schedule", "\n\n.schedule")).toEqual(["first"]);
  expect(await staleAfter("COUNT = 3", "COUNT = 4")).toEqual(["first", "second", "third", "fourth"]);
  expect(await staleAfter(".reg base, v", "\n.reg base, v")).toEqual(["first"]);
  const { range } = problemsOf(document).find(({ code }) => code === "element-range");
  expect(document.line(range.start.line).slice(range.start.character)).toBe("x[COUNT - 1] ;");
  expect(await staleAfter("again:", ".repeat 2\nagain:")).toEqual(["second"]);
  expect(await staleAfter("[W0]", "/* [W0]")).toEqual(["third"]);
});

const INCLUDED = {
  "outer.inc": '.include "count.inc"',
  "count.inc": ".set n = 0",
  "bump.inc": ".macro BUMP\n.set n = n + 1\n.endmacro",
  "plain.inc": ".const n = 2\n.macro IDLE\n.set local = 1\nNOP ;\n.endmacro",
};
const TWICE = ".repeat 2\n.set n = n + 1\n.endrepeat";
const TABLE = ".module\n.section .nv.constant3\ntable:\n.zero LAST";

test.each([
  ["a repeat changes an included variable", '.include "outer.inc"', TWICE, "", false],
  ["an included macro changes a variable", '.include "bump.inc"', ".set n = 0\nBUMP\nBUMP", "", false],
  [
    "a variable's name is pasted",
    ".const K = 1",
    ".set n$(K) = 0\n.repeat 2\n.set n1 = n1 + 1\n.endrepeat\n.const n = n1",
    "",
    false,
  ],
  [
    "data uses a later kernel's constant",
    ".const n = 2",
    "LDC R0, c[0x3][0x0] ;",
    `.const LAST = 8\n${TABLE}`,
    false,
  ],
  ["what is included changes nothing", '.include "plain.inc"', "IDLE", "", true],
])("a large file has the problems of a small one if %s", async (_, head, first, end, isSplit) => {
  const text = `.wsass 2\n.target sm_86\n${head}\n.kernel a\n${first}\nEXIT ;\n.kernel b\n.repeat n\nNOP ;\n.endrepeat\nEXIT ;\n${end}\n`;
  const including = new Workspace({ ...workspace.host, include: (file) => ({ file, text: INCLUDED[file] }) });
  const [whole, large] = [Infinity, 0].map((most) => new Document("file:///k", text, including, most));
  await Promise.all([whole.analyse(), large.analyse()]);
  const codeOf = ({ units }) => units.flatMap(({ kernels }) => kernels.map(({ program }) => program.records));
  expect(plain(whole)).toEqual([]);
  expect(plain(large)).toEqual([]);
  expect(codeOf(large)).toEqual(codeOf(whole));
  expect(large.units.length > 1).toBe(isSplit);
});

test("a short text that expands to much code is read a kernel at a time", async () => {
  const kernel = (name) => `.kernel ${name}\n.repeat 60\nNOP ;\n.endrepeat\nEXIT ;\n`;
  const document = await analysed(`.wsass 2\n.target sm_86\n${kernel("a")}${kernel("b")}`, 100);
  expect(document.units.map(({ subject }) => subject?.kernel)).toEqual([undefined, "a", "b"]);
  expect(await document.assemble()).toBeDefined();
});

test("an edit reads only its own kernel again", async () => {
  const document = await analysed(await textOf("function_pointers.sm_86.rdc.cubin"), 0);
  const [, { name, start }] = await document.outline();
  const end = { line: start + 1, character: 0 };
  document.edit({ range: { start: end, end }, text: "// a remark\n" });
  expect(document.units.filter(({ reading }) => !reading).map(({ subject }) => subject.kernel)).toEqual([
    name,
  ]);
});

test.each(["sm_52", "sm_86", "sm_120.cuda13"])(
  "taking each fix mends %s code that lost all its waits and stalls",
  async (target) => {
    const text = await textOf(`reduce.${target}.cubin`);
    const document = await analysed(text.replace(/\[B.*?\]/g, "[B------:R-:W-:-:S01]"));
    const hazards = () => problemsOf(document).filter(({ code }) => code !== "mercury-dropped");
    expect(hazards().length).toBeGreaterThan(20);
    for (let step = 0; step < 200 && hazards().length > 0; step++) {
      const [{ message, fixes }] = hazards();
      expect(fixes(), message).toHaveLength(1);
      const lastFirst = fixes()[0].edits.toSorted((a, b) => b.range.start.line - a.range.start.line);
      for (const { range, newText } of lastFirst) document.edit({ range, text: newText });
      await document.analyse();
    }
    expect(hazards()).toEqual([]);
  },
);

test("an edit does not wait for the host's link, and saves during a link lead to only one more", async () => {
  const requests = [];
  const linking = new Workspace({
    ...workspace.host,
    link: (request) => new Promise((resolve) => requests.push(() => resolve(link(request, workspace)))),
  });
  const document = new Document("file:///k", HEAD + longKernel("a", 50) + longKernel("b", 50), linking, 0);
  const codes = () => problemsOf(document).map(({ code }) => code);
  const runs = [document.analyse()];
  await vi.waitFor(() => expect(requests).toHaveLength(1));

  document.edit({ text: document.text.replace(".shared 128", ".shared 1000000\nNOPE ;") });
  await document.step();
  expect(codes()).toEqual(["unknown-opcode"]);
  for (const text of [document.text, document.text.replace("NOPE ;", "")]) {
    document.edit({ text });
    document.refresh();
    runs.push(document.analyse());
    await document.unitAt(4).read();
  }
  expect(requests).toHaveLength(1);

  requests[0]();
  await vi.waitFor(() => expect(requests).toHaveLength(2));
  requests[1]();
  await Promise.all(runs);
  expect([requests.length, codes()]).toEqual([2, ["shared-limit"]]);
});
