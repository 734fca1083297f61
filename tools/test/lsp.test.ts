import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Product } from "../dist/conformance/product.js";
import { REPOSITORY } from "../dist/corpus.js";
import { file as cuasmFile } from "../dist/cuasm-file.js";
import { Client } from "../dist/editor/client.js";
import { HEAD, longKernel } from "../dist/long-kernel.js";

const example = (name) => join(REPOSITORY, "examples", name);
const printed = (...args) => new Product(undefined).command(...args).stdout.toString();
const saxpy = printed("dis", example("saxpy.sm_86.cubin"));
const client = new Client();
let opened = 0;
const open = (text, extension = "wsass") => client.open(`file:///${++opened}.${extension}`, text);

beforeAll(() => client.initialize());
afterAll(async () => expect(await client.close()).toBe(0));

const ask = (file, method, marked, more = {}) =>
  file.request(method, { position: file.position(marked), ...more });
const lineOf = (file, { range: { start } }) => file.document.getText().split(/\r?\n/)[start.line];
/** Each as its instruction, without control field and comment. */
const instructions = (file, places) =>
  places.map((place) => lineOf(file, place).replace(/^.*?\]\s+| ;.*/g, ""));
const uses = (file, marked, includeDeclaration = false) =>
  ask(file, "references", marked, { context: { includeDeclaration } });

async function takeFix(file) {
  const [{ range }] = file.diagnostics;
  const [{ title, edit }] = await file.request("codeAction", {
    range,
    context: { diagnostics: file.diagnostics },
  });
  await file.edit(edit.changes[file.document.uri]);
  return title;
}

describe("diagnostics and quick fixes", () => {
  test("a dropped wait is an error at its line, in terms of lines", async () => {
    const file = await open(`\ufeff${saxpy.replaceAll("\n", "\r\n")}`);
    expect(file.diagnostics).toEqual([]);
    const [found] = await file.replace("B--2---", "B------");
    expect(instructions(file, [found])).toEqual(["FFMA R7, R2, c[0x0][`(param_1)], R7"]);
    expect(found).toMatchObject({ severity: 1, code: "wait-raw" });
    expect(found.message).toContain(`FFMA on line ${found.range.start.line + 1} reads R`);
    expect(lineOf(file, found.relatedInformation[0].location)).toContain("LDG.E");
  });

  test.each([
    ["B--2---", "B------", "Wait for scoreboard 2"],
    ["Y:S13", "-:S02", "Raise the stall to 13 on line 15"],
    ["FFMA", "FFMAA", "Change FFMAA to FFMA"],
    ["IMAD.WIDE", "IMAD.WIDF", "Change .WIDF to .WIDE"],
    ["ISETP.GE.AND", "ISETP.AND.GE", "Change ISETP.AND.GE to ISETP.GE.AND"],
    ["`(.L_f0)", "`(.L_f1)", "Change .L_f1 to .L_f0"],
    [".param", ".parm", "Change .parm to .param"],
  ])("%s as %s is put right", async (right, wrong, title) => {
    const file = await open(saxpy);
    await file.replace(right, wrong);
    expect(await takeFix(file)).toBe(title);
    expect(file.document.getText()).toBe(saxpy);
    expect(file.diagnostics).toEqual([]);
  });

  test("a load without a scoreboard gets one", async () => {
    const file = await open(
      `${HEAD}.kernel k\n[B------:R-:W-:-:S01] S2R R0, SR_TID.X ;\n[B------:R-:W-:-:S05] MOV R1, R0 ;\nEXIT ;\n`,
    );
    expect(await takeFix(file)).toMatch(
      /^Wait for scoreboard 0, and raise the stall to 2 .* set scoreboard 0/,
    );
    expect(file.diagnostics).toEqual([]);
  });

  test("a gap that no stall can hold gets a NOP", async () => {
    const product = "[B------:R-:W-:-:S01] HMMA.16816.F32 R4, R8, R12, R4 ;";
    const file = await open(`${HEAD}.kernel k\n${product}\n[B------:R-:W-:-:S05] MOV R1, R4 ;\nEXIT ;\n`);
    expect(await takeFix(file)).toMatch(/^Add \d+ idle cycles after line 4/);
    expect(file.diagnostics).toEqual([]);
  });

  test("a repeated line with named registers is marked whole, and has each fix once", async () => {
    const use = "[B------:R-:W-:-:S05] IADD3 R$(i + 4), R$(i), sum, RZ ;";
    const body = `.repeat i, 3\n[B------:R-:W-:-:S01] MOV R$(i), 1 ;\nnext: ${use} // x\n.endrepeat`;
    const file = await open(`${HEAD}.kernel k\n.reg sum\nMOV sum, 1 ;\n${body}\nEXIT ;\n`);
    const { diagnostics } = file;
    expect(diagnostics).toHaveLength(3);
    for (const { range } of diagnostics) expect(file.document.getText(range)).toBe(use);
    expect(
      await file.request("codeAction", { range: diagnostics[0].range, context: { diagnostics } }),
    ).toMatchObject([{ title: "Raise the stall to 4 on line 7", diagnostics }]);
  });

  test("a file without a head, or for an unknown chip, says so", async () => {
    const file = await open("");
    expect(file.diagnostics).toMatchObject([{ code: "wsass-header" }]);
    expect(await file.replace("", saxpy.replace("sm_86", "sm_999"))).toMatchObject([
      { code: "missing-plugin" },
    ]);
    expect(await client.notify("didClose", { uri: file.document.uri })).toEqual([]);
    expect(await ask(file, "hover", "|FFMA")).toBeNull();
  });

  test("an included file's error is shown at its .include, until that file is mended", async () => {
    const folder = mkdtempSync(join(tmpdir(), "warpsmith-lsp-"));
    writeFileSync(join(folder, "body.inc"), ".kernel k\nEXITT ;\n");
    const file = await client.open(
      pathToFileURL(join(folder, "k.wsass")).href,
      `${HEAD}.include "body.inc"\n`,
    );
    expect(file.diagnostics).toMatchObject([
      { range: { start: { line: 2 } }, message: expect.stringMatching(/^body.inc:2: /) },
    ]);
    writeFileSync(join(folder, "body.inc"), ".kernel k\nEXIT ;\n");
    expect(await client.notify("didSave", { uri: file.document.uri })).toEqual([]);
    rmSync(folder, { recursive: true });
  });

  test("a large kernel's own problems are published, not those of the copy that the server warms up on", async () => {
    const fresh = new Client();
    await fresh.initialize();
    const text =
      HEAD +
      longKernel("k", 1600).replace(
        "S05] MOV R0, RZ ;\n[B------:R-:W-:-:S05]",
        "S01] MOV R0, RZ ;\n[B------:R-:W-:-:S01]",
      );
    const file = await fresh.open("file:///large.wsass", text);
    expect(file.diagnostics.map(({ range }) => range.start.line)).toEqual([7, 8]);
    expect(await file.replace("[B------:R-:W-:-:S01] MOV R2", "MOV R2")).toEqual([]);
    await fresh.close();
  });

  test("among many kernels, problems stay with their lines", async () => {
    const file = await open(HEAD + ["a", "b", "c"].map((name) => longKernel(name, 2100)).join(""));
    expect(file.diagnostics).toEqual([]);
    const start = "c\n.shared 128\n[B------:R-:W-:-:S05] MOV R0, RZ ;\n[B------:R-:W-:-:S05]";
    const [{ range }] = await file.replace(start, start.replaceAll("S05", "S02"));
    const [moved] = await file.replace(".kernel a\n", ".kernel a\n\n\n");
    expect(moved.range.start.line).toBe(range.start.line + 2);
    expect(moved.message).toContain(`LDS on line ${range.start.line + 3}`);
    await takeFix(file);
    expect(file.diagnostics).toEqual([]);
    await file.replace(".kernel b\n.shared 128", ".kernel b\n.shared 1000000");
    expect(await client.notify("didSave", { uri: file.document.uri })).toMatchObject([
      { code: "shared-limit" },
    ]);
    expect((await file.request("documentSymbol")).map(({ name }) => name)).toEqual(["a", "b", "c"]);
  });
});

test("hover explains the opcode, the operands and the control field", async () => {
  const file = await open(saxpy);
  const hover = async (marked) => (await ask(file, "hover", marked))?.contents.value;
  const load = await hover("L|DG.E R2");
  for (const part of [
    "**LDG**: Loads from global memory.",
    "| `R2` | read, 2 registers |",
    "holds scoreboard 2 until",
  ])
    expect(load).toContain(part);
  expect(await hover("[B--|2---")).toMatch(
    /^`\[B--2---:R-:W-:Y:S05\]` waits for scoreboard 2.*\s+- Scoreboard 2 is set on lines 21, 22\./,
  );
  expect(await hover("[|R4.64], R7")).toMatch(/^\*\*R4 to R5\*\*: read here, and written on line 20\./);
  expect(await hover("|.kernel")).toBeUndefined();
});

test("hover explains a line's own instruction, not the NOP that the scheduler put before it", async () => {
  const use = "[B------:R-:W-:-:S05] IADD3 R1, R0, 1, RZ ;";
  const file = await open(`${HEAD}.kernel k\nS2R R0, SR_TID.X ;\n${use}\nEXIT ;\n`);
  expect((await ask(file, "hover", "R1, |R0")).contents.value).toMatch(/written on line 4.*\*\*IADD3\*\*/s);
});

test("a register leads to its definitions and uses, and a wait to its setters", async () => {
  const file = await open(saxpy);
  const definitions = async (marked) => instructions(file, await ask(file, "definition", marked));
  expect(await definitions(")], |R7")).toEqual(["LDG.E R7, [R4.64]"]);
  expect(await definitions("IMAD R4, |R4")).toEqual(["S2R R4, SR_CTAID.X"]);
  expect(await definitions("@|P0")).toEqual(["ISETP.GE.AND P0, PT, R4, c[0x0][`(param_0)], PT"]);
  expect(instructions(file, await uses(file, "FFMA |R7"))).toEqual(["STG.E [R4.64], R7"]);
  expect(await uses(file, "IMAD |R4", true)).toHaveLength(4);
  expect(await definitions("[B|0-----")).toEqual(["S2R R4, SR_CTAID.X", "S2R R3, SR_TID.X"]);
  expect(instructions(file, await uses(file, ":W|2"))).toEqual(["FFMA R7, R2, c[0x0][`(param_1)], R7"]);
  expect(await definitions("`(.L|_f0)")).toEqual([".L_f0:"]);
  await file.replace("LDG.E R7", "@P0 LDG.E R2");
  expect(await definitions("R7, |R2")).toEqual(["LDG.E R2, [R2.64]", "@P0 LDG.E R2, [R4.64]"]);
});

test("completion offers opcodes, and only the modifiers that can follow", async () => {
  const file = await open(saxpy);
  const after = async (typed) => {
    await file.replace(".assume &desc=UR4\n", `.assume &desc=UR4\n[B------:R-:W-:-:S02] ${typed}\n`);
    return (await ask(file, "completion", `S02] ${typed}|\n`)).map(({ label }) => label).sort();
  };
  expect(await after("@!P0 FF")).toEqual(expect.arrayContaining(["FFMA", "LDGSTS"]));
  expect(await after("H")).not.toContain("HGMMA");
  expect(await after("FFMA.FTZ.")).toEqual(["RM", "RP", "RZ", "SAT"]);
  expect(await after("FFMA.RZ.S")).toEqual(["SAT"]);
  expect(await after("FFMA.SAT.")).toEqual([]);
  expect(await after("ISETP.GE.")).toEqual(expect.arrayContaining(["AND", "U32"]));
  expect(await after("BRA `(")).toEqual(expect.arrayContaining([".L_f0", "param_0"]));
  expect(await after("NOP // ")).toEqual([]);
});

describe("rename", () => {
  const rename = async (file, marked, newName) => {
    await file.edit((await ask(file, "rename", marked, { newName })).changes[file.document.uri]);
    expect(file.diagnostics).toEqual([]);
    return file.document.getText();
  };
  const named = `${HEAD}.macro BUMP by
.reg t
MOV t, by ;
IADD3 sum, sum, t, RZ ;
.endmacro
.kernel a
.reg t, sum, pointer[2]
again: BUMP 1 // t
MOV t, sum ;
CS2R pointer, SRZ ;
ST.E [pointer.64], t &desc=UR4 ;
BRA \`(again) ;
.kernel b
.reg t
again: MOV t, RZ ;
BRA \`(again) ;
`;

  test("a label's debug data follows it", async () => {
    const text = printed("dis", example("cubins/calls.sm_86.lineinfo.cubin"));
    const file = await open(text);
    expect(file.document.getText(await ask(file, "prepareRename", ".L_|60:"))).toBe(".L_60");
    expect(await rename(file, ".L_|60:", "body")).toBe(text.replaceAll(/\.L_60\b/g, "body"));
  });

  test("a name changes only where it means the same thing", async () => {
    const file = await open(named);
    let expected = named
      .replace(".reg t, sum", ".reg copy, sum")
      .replace("t, sum ;", "copy, sum ;")
      .replace("], t", "], copy");
    expect(await rename(file, "MOV |t, sum", "copy")).toBe(expected);
    expected = expected
      .replace("again", "top")
      .replace("again", "top")
      .replaceAll("sum", "total")
      .replaceAll("pointer", "out");
    await rename(file, "|again: BUMP", "top");
    await rename(file, "copy, |sum ;", "total");
    expect(await rename(file, "[|pointer.64", "out")).toBe(expected);
  });

  test("a register is told from a parameter, a label, a type or a space of its name", async () => {
    const text = ({ n = "n", ptr = "ptr", c = "c", parameter = "n", label = "c" }) => `${HEAD}.kernel k
.param ${parameter}, ptr
.reg ${n}, ${ptr}, ${c}
MOV ${n}, c[0x0][\`(${parameter})] ;
first: ${label}: MOV ${ptr}, ${n} ;
MOV ${c}, ${ptr} ;
BRA \`(${label}) ;
`;
    const places = { n: "MOV |n", ptr: "MOV |ptr", c: "MOV |c", parameter: "(|n)", label: "(|c)" };
    for (const [which, marked] of Object.entries(places))
      expect(await rename(await open(text({})), marked, "z")).toBe(text({ [which]: "z" }));
  });

  test("a macro or a constant that is defined between kernels is known in the next", async () => {
    const text = `${HEAD}.kernel a\nEXIT ;\n.const STEP = 1\n.macro LEAVE\nEXIT ;\n.endmacro\n.kernel b\nMOV R0, STEP ;\nLEAVE\n`;
    const file = await open(text);
    expect(lineOf(file, (await ask(file, "definition", ";\n|LEAVE"))[0])).toBe(".macro LEAVE");
    expect(await rename(file, "R0, |STEP", "BY")).toBe(text.replaceAll("STEP", "BY"));
  });

  test("what would change the meaning is refused", async () => {
    const file = await open(named);
    await expect(rename(file, "MOV |t, sum", "sum")).rejects.toThrow("sum is already defined");
    await expect(rename(file, "MOV |t, sum", "R4")).rejects.toThrow("R4 cannot name a register");
    await expect(rename(file, "t, |sum ;", "by")).rejects.toThrow("would change the cubin");
    expect(await ask(file, "prepareRename", "|RZ")).toBeNull();
  });
});

const hintsOf = async (file) => {
  const range = { start: { line: 0, character: 0 }, end: { line: file.document.lineCount, character: 0 } };
  return (await file.request("inlayHint", { range })).map(({ label, position }) => [
    instructions(file, [{ range: { start: position } }])[0],
    label,
  ]);
};

test("inlay hints count live registers", async () => {
  expect(await hintsOf(await open(saxpy))).toEqual(
    expect.arrayContaining([
      ["S2R R4, SR_CTAID.X", "0 live"],
      ["FFMA R7, R2, c[0x0][`(param_1)], R7", "4 live"],
    ]),
  );
});

test("a loop's label has the cycles that perf gives", async () => {
  const cubin = example("cubins/reduce.sm_86.cubin");
  const [{ offset, cycles, bottleneck }] = JSON.parse(printed("perf", cubin, "--json"))[0].loops;
  const hints = await hintsOf(await open(printed("dis", cubin)));
  expect(hints.filter(([, label]) => label.includes("cycles"))).toEqual([
    [expect.stringContaining(`.L_${offset.toString(16)}:`), `${Math.round(cycles)} cycles: ${bottleneck}`],
  ]);
});

test(".cuasm gets the same", async () => {
  const code =
    "[B------:R-:W3:-:S02] /*0000*/ S2R R0, SR_TID.X ;\n[B------:R-:W-:-:S05] /*0010*/ MOV R1, R0 ;\n[B------:R-:W-:-:S05] EXIT ;";
  const file = await open(cuasmFile(86, code), "cuasm");
  expect(await takeFix(file)).toBe("Wait for scoreboard 3");
  expect(file.diagnostics).toEqual([]);
  expect(instructions(file, await ask(file, "definition", "R1, |R0"))).toEqual(["/*0000*/ S2R R0, SR_TID.X"]);
});

test("a listing is explained and checked, but not edited", async () => {
  const listing = readFileSync(join(REPOSITORY, "packages/cli/test/saxpy.sm_86.txt"), "utf8");
  const file = await open(listing.replace("0x004fca0000000007", "0x000fca0000000007"), "sass");
  expect(file.diagnostics).toMatchObject([{ code: "wait-raw" }]);
  expect(
    await file.request("codeAction", { range: file.diagnostics[0].range, context: { diagnostics: [] } }),
  ).toEqual([]);
  expect((await ask(file, "hover", "FF|MA")).contents.value).toContain("**FFMA**");
  expect(lineOf(file, (await ask(file, "definition", "R7, |R2"))[0])).toContain("LDG.E R2");
  expect(await ask(file, "completion", "FFMA|")).toEqual([]);
});

test("a listing without its words says that it is not checked", async () => {
  const listing = readFileSync(join(REPOSITORY, "packages/cli/test/saxpy.sm_86.txt"), "utf8");
  const file = await open(listing.replaceAll(/\/\* 0x\w+ \*\//g, ""), "sass");
  expect(file.diagnostics).toMatchObject([{ severity: 3, code: "no-control" }]);
});

test("the names of included files are completed and followed, but not renamed", async () => {
  const folder = mkdtempSync(join(tmpdir(), "warpsmith-lsp-"));
  try {
    writeFileSync(
      join(folder, "outer.inc"),
      '.include "inner.inc"\n.macro CLEAR to\nMOV to, RZ ;\n.endmacro\n',
    );
    writeFileSync(join(folder, "inner.inc"), "\n.const TILE = 64\n");
    const uriOf = (name) => pathToFileURL(join(folder, name)).href;
    const text = `${HEAD}.include "outer.inc"\n.kernel k\nCLEAR R0\nMOV R1, TILE ;\nEXIT ;\n`;
    const file = await client.open(uriOf("k.wsass"), text);
    expect(file.diagnostics).toEqual([]);
    const tile = { uri: uriOf("inner.inc"), range: { start: { line: 1, character: 7 } } };
    expect(await ask(file, "definition", "TI|LE")).toMatchObject([tile]);
    expect(await ask(file, "definition", "CL|EAR")).toMatchObject([{ uri: uriOf("outer.inc") }]);
    expect(await uses(file, "TI|LE", true)).toMatchObject([tile, { uri: uriOf("k.wsass") }]);
    expect((await ask(file, "completion", "R1, T|")).map(({ label }) => label)).toEqual(["TILE"]);
    await expect(ask(file, "rename", "TI|LE", { newName: "SIZE" })).rejects.toThrow("an included file");
    await expect(ask(file, "prepareRename", "TI|LE")).rejects.toThrow("an included file");

    writeFileSync(join(folder, "registers.inc"), ".reg sum\n");
    writeFileSync(
      join(folder, "kernel.inc"),
      '.kernel a\n.include "registers.inc"\n.const LATE = 1\nEXIT ;\n',
    );
    const kernels = '.kernel b\n.include "inner.inc"\nEXIT ;\n.kernel c\nMOV R1, TILE ;\nEXIT ;\n';
    const other = await client.open(
      uriOf("c.wsass"),
      `${HEAD}/*\n.include "outer.inc"\n*/\n.include "kernel.inc"\n${kernels}`,
    );
    expect((await ask(other, "completion", "R1, T|")).map(({ label }) => label)).toEqual(["LATE", "TILE"]);
    expect(await ask(other, "completion", "M|OV")).not.toContainEqual(
      expect.objectContaining({ label: "CLEAR" }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
});

describe("the server's end", () => {
  const statusAfter = async (act, ...options) => {
    const fresh = new Client(...options);
    const exited = once(fresh.server, "exit");
    await fresh.initialize();
    await act(fresh);
    return (await exited)[0];
  };

  test("an exit without a shutdown has status 1", async () => {
    expect(await statusAfter(({ connection }) => connection.sendNotification("exit"))).toBe(1);
  });

  test("it ends when its input does", async () => {
    expect(await statusAfter(({ server }) => server.stdin.end())).toBe(1);
  });

  test("it ends when the editor's process is gone", async () => {
    const { pid } = spawnSync(process.execPath, ["--version"]);
    expect(await statusAfter(() => {}, `--clientProcessId=${pid}`)).toBe(1);
  }, 30_000);
});
