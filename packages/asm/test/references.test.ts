// Edits that change what the code refers to. Each is made to both versions of the text.

import { readCubin } from "@warpsmith/cubin";
import { RELOCATION_TYPES, wordsOf } from "@warpsmith/cubin/format";
import { emit, lift } from "@warpsmith/program";
import { describe, expect, test } from "vitest";
import { build, codecOf, example, fixture, kernel, listing, section, textOf } from "./helpers.ts";

const [whole, rdc, linked] = ["", ".rdc", ".linked"].map((kind) =>
  readCubin(example(`edits/references.sm_86${kind}.cubin`)),
);

/** Fails if the pattern is not there, so that no test passes on unedited text. */
function replaced(text, pattern, replacement) {
  const result = text.replace(pattern, replacement);
  expect(result, `${pattern}`).not.toBe(text);
  return result;
}

/** The offsets at which a kernel reads a bank, in the order of its code. */
function readsOf({ cubin, codec }, bank, name?) {
  const code = [...listing(cubin, codec, name).values()].join("\n");
  const reads = code.matchAll(new RegExp(`c\\[0x${bank}\\]\\[(?:R\\w+\\+?)?(0x\\w+)?\\]`, "g"));
  return Array.from(reads, ([, offset = 0]) => Number(offset));
}

const symbolOf = (cubin, name) => cubin.symbols.find((symbol) => symbol.name.includes(name));

function relocationsOf(cubin, name) {
  return [".rel", ".rela"].flatMap((table) => {
    const [words, size] = [
      wordsOf(section(cubin, `${table}.text.${name}`)?.data ?? new Uint8Array()),
      table.length * 2 - 4,
    ];
    return Array.from({ length: words.length / size }, (_, at) => {
      const [offset, , type, symbol, addend = 0] = words.slice(at * size, (at + 1) * size);
      return { offset, type, symbol: cubin.symbols[symbol].name, addend };
    });
  });
}

function calleesOf(cubin, caller) {
  const words = wordsOf(section(cubin, ".nv.callgraph").data);
  const calls = words.slice(2, words.indexOf(0, 2)).map((symbol) => cubin.symbols[symbol].name);
  return calls.filter((_, at) => at % 2 === 1 && calls[at - 1] === caller);
}

describe.each([1, 2])("in version %i", (version) => {
  const text = (cubin) => textOf(cubin, { explicit: version === 1 });
  const edit = async (cubin, pattern, replacement) =>
    build(replaced(await text(cubin), pattern, replacement));

  test("a jump table that grows moves the later ones, and their reads", async () => {
    const before = await build(await text("jump_table.sm_86"));
    const listed = replaced(await text("jump_table.sm_86"), /\.element \.I_180, .*(, \.L_750)/, "$&$1");
    const after = await build(replaced(listed, /^ +\.word \.L_750\n/m, "$&$&"));
    expect(after.codes).toEqual([]);
    expect(new Set(readsOf(before, 2)).size).toBeGreaterThan(2);
    expect(readsOf(after, 2)).toEqual(readsOf(before, 2).map((offset) => (offset === 0 ? 0 : offset + 4)));
  });

  test("a variable that grows moves the reads of the later ones, or draws a warning", async () => {
    const grown = await edit(
      whole,
      /(\.symbol steps .*size=)(?:32|(auto))(.*\n)/,
      (_, head, auto, rest) => `${head}${auto ?? 40}${rest}.zero 8\n`,
    );
    expect(symbolOf(grown.cubin, "steps").size).toBe(40n);
    expect(grown.codes).toEqual(version === 1 ? ["constant-overrun", "untracked-offset"] : []);
    expect(readsOf(grown, 3, "references")).toEqual(version === 1 ? [0, 4, 0x30, 0x28] : [0, 4, 0x38, 0x30]);
  });

  test("a variable of a relocatable file stays aligned for its reads, or draws a warning", async () => {
    const shifted = await edit(rdc, /\.section \.nv\.constant3.*\n/, "$&.hex 00\n");
    expect(symbolOf(shifted.cubin, "scale").value).toBe(version === 1 ? 1n : 8n);
    const expected =
      version === 1
        ? ["bias is read as 4 bytes", "scale is read as 8 bytes", "steps is read as 4 bytes"]
        : [];
    expect([...new Set(shifted.diagnostics.map(({ message }) => message.split(" at ")[0]))].sort()).toEqual(
      expected,
    );
  });

  test("a parameter that the code reads cannot be deleted", async () => {
    const { diagnostics } = await edit("saxpy.sm_86", /.*\.param param_3.*\n/, "");
    expect(diagnostics).toMatchObject([
      {
        message:
          version === 1 ? expect.stringMatching(/0x170\] lies past the end/) : "param_3 is not defined",
      },
    ]);
    expect(diagnostics[0].at.source).toContain("IMAD.WIDE R4");
  });

  test("the parameters' bank stays when the last of them goes", async () => {
    const bare = (await text("variables.sm_86")).replace(/`\(param_0\)/g, "0x160");
    const { cubin, codes } = await build(replaced(bare, /.*\.param .*\n/, ""));
    expect(section(cubin, ".nv.constant0.variables").size).toBe(0x160);
    expect(codes).toContain("constant-range");
  });

  test("a parameter in front moves the reads of the others, or draws a warning", async () => {
    const added = await edit("saxpy.sm_86", ".param", ".param first, ptr\n.param");
    expect(added.codes).toEqual(version === 1 ? ["untracked-offset"] : []);
    expect(readsOf(added, 0).filter((offset) => offset >= 0x160)).toEqual(
      [0x160, 0x168, 0x170, 0x164].map((offset) => offset + (version === 1 ? 0 : 8)),
    );
  });

  test.each([
    ["saxpy.sm_52", "param_2"],
    ["saxpy.sm_86", "param_2"],
    ["saxpy.sm_86", "param_3"],
    ["saxpy.sm_120", "param_2"],
  ])("in %s, the pointer %s cannot shrink in silence", async (name, parameter) => {
    const { codes } = await edit(name, new RegExp(`(?<=param ${parameter}, )\\w+`), "4");
    expect(codes.filter((code) => code !== "mercury-dropped")).toEqual(["constant-overrun"]);
  });

  const callHeavy = (cubin) =>
    edit(
      cubin,
      /(?<=\.kernel references[\s\S]*(?:`\(|R_CUDA_ABS47_34, ))(light\$4|\{k\w+\})/,
      () => "heavy$3",
    );

  test("the call graph follows a call to another function", async () => {
    const { cubin, codes } = await callHeavy(rdc);
    expect(codes).toEqual([]);
    expect([calleesOf(rdc, "references"), calleesOf(cubin, "references")]).toEqual([
      ["light$4"],
      ["heavy$3"],
    ]);
    expect(relocationsOf(cubin, "references")).toContainEqual(
      expect.objectContaining({ type: RELOCATION_TYPES.R_CUDA_ABS47_34, symbol: "heavy$3" }),
    );
  });

  test("in a linked file, the caller gets what the linker gave the function's other caller", async () => {
    const { cubin, codes } = await callHeavy(linked);
    const { registers, barriers, localBytes, sharedBytes } = kernel(linked, "calls_heavy");
    // Version 1 cannot tell an edit outside the code from a swap of two constants.
    expect(codes).toEqual(version === 1 ? ["untracked-offset"] : []);
    expect(kernel(linked, "references").registers).toBeLessThan(registers);
    expect(kernel(cubin, "references")).toMatchObject({ registers, barriers, localBytes, sharedBytes });
  });

  test("a relocatable kernel's shared memory and stack are where the linker reads them", async () => {
    const { cubin, codes } = await edit(rdc, ".shared 256", ".shared 4096\n.stack 512");
    expect(codes).toEqual([]);
    expect(symbolOf(cubin, "tile").size).toBe(4096n);
    expect(kernel(cubin, "shares").declared.frameBytes).toBe(512);
  });

  test("an edit of a relocated operand changes its relocation, or is refused", async () => {
    const { cubin, codes } = await edit(
      rdc,
      /(?<=LDS R5, .*)(\+ 0xc|RZ)/,
      version === 1 ? "RZ+0x20" : "+ 0x2c",
    );
    expect(codes).toEqual(version === 1 ? ["relocation"] : []);
    expect(cubin && relocationsOf(cubin, "shares").at(-1).addend).toBe(version === 1 ? undefined : 0x2c);
  });

  test("a relocation goes with its operand, or the edit is refused", async () => {
    const { cubin, codes } = await edit(rdc, /LDS R5, .*? ;/, "MOV R5, 0x7 ;");
    expect(codes).toEqual(version === 1 ? ["relocation"] : []);
    expect(cubin && relocationsOf(cubin, "shares").map(({ offset }) => offset)).toEqual(
      version === 1 ? undefined : [0x60],
    );
  });

  test("blocks that change places keep their source lines", async () => {
    const original = readCubin(example("edits/jump_table.sm_86.lineinfo.cubin"));
    const { cubin, codes } = await edit(
      original,
      /(^\.L_190:[\s\S]*?)(^\.L_1b0:[\s\S]*?)(?=^\.L_1d0:)/m,
      "$2$1",
    );
    const linesOf = async (one) =>
      Array.from(
        (await textOf(one)).matchAll(/(IMAD R5, R5, R5, RZ|IADD3 R5, R5, 0x11).*\.cu:(\d+)/g),
        ([, code, line]) => `${code.split(" ")[0]} ${line}`,
      );
    expect(codes).toEqual([]);
    expect([await linesOf(original), await linesOf(cubin)]).toEqual([
      ["IMAD 8", "IADD3 7"],
      ["IADD3 7", "IMAD 8"],
    ]);
  });

  test.each([
    ["the last EXIT is deleted", /.*\] {2}EXIT ;.*\n/, "STG"],
    ["the file is cut short", /.*STG[\s\S]*/, "FFMA"],
  ])("code can run off its end when %s", async (_, pattern, last) => {
    const { diagnostics } = await edit("saxpy.sm_86", pattern, "");
    expect(diagnostics.filter(({ code }) => code === "open-end")).toMatchObject([
      { severity: "warning", at: { source: expect.stringContaining(last) } },
    ]);
  });
});

test("a variable that is cut short of what the code reads draws a warning", async () => {
  const { diagnostics } = await build(
    replaced(await textOf(whole), /(?<=\.hex 01000000 02000000) 03000000.*/, ""),
  );
  expect(diagnostics).toMatchObject([{ message: "c[0x3][0xc] lies beyond steps, which has 8 bytes" }]);
});

test("a call of another function draws a warning if that one overwrites a live register", async () => {
  const call = /.*CALL.*light\$4.*\n/;
  const keeping = (register) => (line) =>
    `[B------:R-:W-:-:S05] MOV ${register}, 0x1 ;\n${line.replace("light$4", "heavy$3")}[B------:R-:W-:-:S05] STS [RZ], ${register} ;\n`;
  const text = await textOf(rdc);
  expect((await build(replaced(text, call, keeping("R100")))).codes).toEqual([]);
  expect((await build(replaced(text, call, keeping("R12")))).diagnostics).toMatchObject([
    { code: "call-clobbers", message: expect.stringContaining("heavy$3 overwrites R12,") },
  ]);
});

test("a pointer that shrinks, and so moves to an odd word, draws a warning", async () => {
  const { codes } = await build(replaced(await textOf(whole), "param_4, 8", "param_4, 4"));
  expect(codes).toEqual(["constant-overrun"]);
});

test("a slot of bank 4 is read where it now lies", async () => {
  const text = await textOf(whole);
  const swapped = await build(replaced(text, /^(seed\.address: .*\n)(.*\n)/m, "$2$1"));
  expect(swapped.codes).toEqual([]);
  expect(readsOf(swapped, 4, "references")).toEqual([12, 8, 0, 4]);
  const [offset, , , symbol] = wordsOf(section(swapped.cubin, ".rel.nv.constant4").data);
  expect([offset, swapped.cubin.symbols[symbol].name]).toEqual([0, "totals"]);
});

test("a bank whose offsets the code computes draws a warning when its data moves, and only then", async () => {
  const computed = replaced(
    await textOf(whole),
    /(.*LDC R6, c\[0x3\]\[R10)\+`\(steps\)/,
    "[B------:R-:W-:-:S05] IADD3 R10, R10, 0x4, RZ ;\n$1",
  );
  const text = await textOf((await build(computed)).cubin);
  expect(text).toContain(".anchored tag");
  expect((await build(replaced(text, ".hex 07000000", ".hex 08000000"))).codes).toEqual([]);
  expect((await build(replaced(text, ".hex 03\n", ".hex 03\n.zero 8\n"))).codes).toEqual([
    "untracked-offset",
  ]);
});

test("a module's parameters can be added and removed in front of others", async () => {
  const codec = await codecOf("sm_86");
  const module = lift(fixture("saxpy.sm_86"), codec);
  const saxpy = module.kernel("saxpy");
  saxpy.addParameter("first", 8, { before: "param_2" });
  expect(readsOf({ cubin: readCubin(emit(module)), codec }, 0).slice(-3)).toEqual([0x170, 0x178, 0x164]);
  saxpy.removeParameter("first");
  expect(emit(module)).toEqual(fixture("saxpy.sm_86").bytes);
  saxpy.removeParameter("param_3");
  expect(() => emit(module)).toThrow("param_3 is not defined");
});

// nvlink writes this for the kernels of libcudadevrt, so in every file that launches a kernel from the GPU.
test("a prototype that is an empty string of its own does not freeze the file", async () => {
  const withString = replaced(await textOf(linked, { explicit: true }), '"", "#il",', '"", "#il", "",');
  const { cubin } = await build(replaced(withString, ".pair 0, -2", "$&\n.pair references, 5"));
  expect(wordsOf(section(cubin, ".nv.callgraph").data)).toContain(5);
  expect(lift(cubin, await codecOf("sm_86")).safeguards.filter(({ kind }) => kind === "frozen")).toEqual([]);
});
