import { Codec } from "@warpsmith/codec";
import { readCubin } from "@warpsmith/cubin";
import { checkLimits } from "@warpsmith/program";
import { describe, expect, test } from "vitest";
import { assemble } from "../dist/index.js";
import { author, findingsOf, machineOf } from "./authoring/helpers.ts";
import { attribute, build, codecOf, insertBefore, kernel, listing, NOP, textOf } from "./helpers.ts";

const CONTROL = "[B------:R-:W-:-:S06]";
const CRS_STACK_SIZE = 0x1e;
const FIRST = /^ +\[B/;

/** The first of `lines` is line 4. Instructions get a control field. */
const source = (target, ...lines) =>
  [".wsass 1", `.target ${target}`, ".kernel k", ...lines]
    .map((line) => (line.endsWith(";") ? `${CONTROL} ${line}` : line))
    .join("\n");
const simple = (target, ...lines) => source(target, ...lines, "EXIT ;");

/** Assembles as with a plugin that states no limits. */
async function unlimited(text, target) {
  const full = (await codecOf(target)).target;
  const codec = new Codec({ ...full, conventions: { ...full.conventions, limits: undefined } });
  return readCubin(assemble(text, codec, { report: () => {} }));
}

const findings = async ({ bytes, target }, rule) =>
  findingsOf(bytes, await machineOf(target)).filter((finding) => finding.rule === rule);

describe("parameters", () => {
  // The addresses are ptxas's, for a u32 and then 64 bytes with that alignment.
  test.each([
    ["sm_52", 256, 0x240],
    ["sm_61", 64, 0x180],
    ["sm_70", 64, 0x180],
    ["sm_75", 256, 0x200],
    ["sm_86", 16, 0x170],
    ["sm_89", 64, 0x180],
    ["sm_90", 64, 0x240],
    ["sm_90a", 256, 0x300],
    ["sm_100", 256, 0x480],
    ["sm_120", 64, 0x3c0],
  ])("%s: align=%i gives address %i", async (target, align, address) => {
    const lines = [".param n, u32", `.param map, 64 align=${align}`, "LDC R0, c[0x0][`(map)] ;"];
    const { cubin, codec, bytes } = await build(simple(target, ...lines));
    const { parameterBase, parameters } = kernel(cubin);
    expect(parameterBase + parameters[1].offset).toBe(address);
    expect([...listing(cubin, codec).values()][0]).toContain(`c[0x0][0x${address.toString(16)}]`);
    expect((await build(await textOf(cubin))).bytes).toEqual(bytes);
  });

  test("the first one moves too", async () => {
    const { cubin } = await build(simple("sm_90", ".param map, 64 align=128", ".param z, u8"));
    expect(kernel(cubin).parameters.map(({ offset }) => offset)).toEqual([0x70, 0xb0]);
  });

  test.each([4353, 20000])("%i bytes are refused with the limit", async (size) => {
    const { diagnostics } = await build(simple("sm_52", `.param big, ${size}`));
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining("4352"), at: { line: 4 } }]);
  });
});

describe("limits", () => {
  const shared = (target) => (bytes) => simple(target, `.shared ${bytes}`);
  const cuda13 = (target) => (bytes) => shared(target)(bytes).replace(".kernel", ".toolkit 13.2\n.kernel");
  const stack = (target) => (bytes) => simple(target, `.stack ${bytes}`);
  const bank = (name) => (bytes) => source("sm_86", "EXIT ;", `.section ${name}`, `.zero ${bytes}`);
  const bounded = (target, bounds) => (count) =>
    simple(target, `.attribute ${bounds}`, `.registers ${count}`);
  const required = (threads) => simple("sm_75", `.attribute REQNTID ${threads}, 1, 1`);
  const barriers = (count) => simple("sm_120", `.barriers ${count}`);
  const large = (bytes) => simple("sm_86", `.attribute KPARAM_INFO_V2 0, 0, ${bytes}`);

  describe.each([
    ["shared-limit", 49152, "sm_52", "error", 4, shared("sm_52")],
    ["shared-limit", 49152, "sm_86", "error", 4, shared("sm_86")],
    ["shared-limit", 49152, "sm_90a", "error", 4, shared("sm_90a")],
    ["shared-limit", 49152, "sm_120", "error", 5, cuda13("sm_120")],
    ["shared-limit", 232448, "sm_90a", "error", 5, cuda13("sm_90a")],
    ["shared-limit", 101376, "sm_120a", "error", 5, cuda13("sm_120a")],
    ["stack-limit", 524288, "sm_61", "warning", 4, stack("sm_61")],
    ["stack-limit", 524288, "sm_100", "warning", 4, stack("sm_100")],
    ["parameter-limit", 32764, "sm_86", "error", 3, large],
    ["constant-limit", 65536, "sm_86", "error", 6, bank(".nv.constant3")],
    ["constant-limit", 65536, "sm_86", "error", 6, bank(".nv.constant2.{}")],
    ["barrier-limit", 16, "sm_120", "error", 4, barriers],
    ["thread-limit", 1024, "sm_75", "warning", 4, required],
    ["register-limit", 64, "sm_86", "warning", 3, bounded("sm_86", "MAX_THREADS 32, 32, 1")],
    ["register-limit", 168, "sm_120", "warning", 3, bounded("sm_120", "REQNTID 257, 1, 1")],
    ["register-limit", 48, "sm_53", "warning", 3, bounded("sm_53", "MAX_THREADS 544, 1, 1")],
  ])("%s of %i on %s", (code, limit, target, severity, line, textFor) => {
    const message = expect.stringContaining(`is ${limit}`);

    test("asm takes the limit, and refuses one more", async () => {
      expect((await build(textFor(limit))).diagnostics).toEqual([]);
      const { bytes, diagnostics } = await build(textFor(limit + 1));
      expect(diagnostics).toMatchObject([{ severity: "error", code, message, at: { line } }]);
      expect(bytes).toBeUndefined();
    });

    test("a cubin beyond it is reported, comes back, and can be edited", async () => {
      const cubin = await unlimited(textFor(limit + 1), target);
      expect(checkLimits(cubin, (await codecOf(target)).target)).toMatchObject([{ severity, code, message }]);
      expect(await findings(cubin, code)).toMatchObject([{ severity, message }]);
      const text = await textOf(cubin);
      expect((await build(text)).bytes).toEqual(cubin.bytes);
      expect((await build(text.replace(/ beyond=.*/, ""))).bytes).toEqual(cubin.bytes);
      expect((await build(insertBefore(text, FIRST, NOP))).diagnostics).toEqual([]);
    });
  });

  test.each([
    ["reduce.sm_86", /\.shared \d+/, ".shared 49153", "shared-limit"],
    ["saxpy.sm_86", /^(?= +\.origin)/m, ".stack 0x100000\n", "stack-limit"],
    ["saxpy.sm_86", /^(?= +\.origin)/m, ".attribute FRAME_SIZE 0x100000\n", "stack-limit"],
    [
      "saxpy.sm_86",
      /^(?= +\.origin)/m,
      ".registers 72\n.attribute MAX_THREADS 1024, 1, 1\n",
      "register-limit",
    ],
    ["saxpy.sm_86", "S2R R3", "S2R R253", "register-limit"],
  ])("%s: an edit of %s to %j is refused", async (name, from, to, code) => {
    const { bytes, codes } = await build((await textOf(name)).replace(from, to));
    expect([bytes, codes]).toEqual([undefined, [code]]);
  });

  test.each([
    ["sm_52", "MOV R254, RZ ;", []],
    ["sm_52", "BAR.SYNC 0xf ;", []],
    ["sm_52", "BAR.SYNC 0x10 ;", ["barrier-limit"]],
    ["sm_75", "MOV R252, RZ ;", []],
    ["sm_75", "CS2R R252, SRZ ;", ["register-limit"]],
  ])("%s: %s gives %j", async (target, line, codes) => {
    expect((await build(simple(target, line))).codes).toEqual(codes);
  });

  test("more registers than MAXREG_COUNT only draw a warning", async () => {
    const { diagnostics } = await build(simple("sm_86", ".attribute MAXREG_COUNT 32", "MOV R40, RZ ;"));
    expect(diagnostics).toMatchObject([{ severity: "warning", code: "register-limit" }]);
  });

  test("named registers keep within the launch bounds, unless warps set their own", async () => {
    const each = (line) => Array.from({ length: 70 }, (_, at) => line.replace("#", at));
    const code = [".reg x[70]", ...each("MOV x[#], 0x1 ;"), ...each("STS [RZ], x[#] ;")];
    const allocate = (...attributes) => author(simple("sm_90a", ...attributes, ...code));
    const bounds = ".attribute MAX_THREADS 1024, 1, 1";
    expect((await allocate()).codes).toEqual([]);
    // The allocator gives up by itself, rather than have its result refused.
    const { codes } = await allocate(bounds);
    expect(codes).toHaveLength(1);
    expect(codes).not.toContain("register-limit");
    const { result } = await allocate(bounds, ".attribute REG_RECONFIG", ".registers 64");
    expect(kernel(readCubin(result.bytes)).registers).toBe(64);
  });
});

describe.each(["sm_90a", "sm_100a"])("%s: registers that a warp is granted", (target) => {
  const granting = (register) =>
    simple(
      target,
      ".registers 168",
      ".attribute MAXREG_COUNT 168",
      ".attribute REG_RECONFIG",
      ".attribute MAX_THREADS 384, 1, 1",
      "USETMAXREG.TRY_ALLOC.CTAPOOL UP0, 0xe8 ;",
      `MOV ${register}, 0x1 ;`,
    );

  test.each([
    ["R229", []],
    ["R230", [{ severity: "warning", message: expect.stringMatching(/needs 233 .* 232/) }]],
  ])("%s, written or edited in", async (register, expected) => {
    const before = await textOf((await build(granting("R20"))).cubin);
    for (const text of [granting(register), before.replace("R20,", `${register},`)]) {
      const { diagnostics, cubin } = await build(text);
      expect(diagnostics).toMatchObject(expected);
      expect(kernel(cubin).registers).toBe(168);
    }
  });
});

describe("the control stack", () => {
  const sizeIn = (cubin) => attribute(cubin, kernel(cubin).name, CRS_STACK_SIZE)?.[0];
  const call = ["CAL `(f) ;", "EXIT ;", "f:", "RET ;"];
  const split = ["SSY `(a) ;", "@P0 SYNC ;", "SYNC ;", "a:"];

  test.each([
    ["no branch", ["@P0 EXIT ;", "EXIT ;"], undefined],
    ["a call", call, 0x10],
    ["a call in a call", [...call.slice(0, 3), "CAL `(g) ;", "RET ;", "g:", "RET ;"], 0x20],
    ["a split", [...split, "EXIT ;"], 0x20],
    ["a split and then a call", [...split, ...call], 0x20],
    ["a call in a split", [...split.toSpliced(2, 0, call[0]), ...call.slice(1)], 0x30],
    ["a split in a PBK", ["PBK `(b) ;", ...split, "BRK ;", "b:", "EXIT ;"], 0x30],
    ["a loop that each thread may leave alone", ["a:", "@P0 BRA `(a) ;", "EXIT ;"], 0x210],
  ])("%s", async (_, lines, bytes) => {
    for (const target of ["sm_52", "sm_61"]) {
      const { cubin, diagnostics } = await build(source(target, ...lines));
      expect([sizeIn(cubin), diagnostics, await findings(cubin, "control-stack")]).toEqual([bytes, [], []]);
    }
  });

  test("later chips have none", async () => {
    expect(sizeIn((await build(simple("sm_75", "a:", "@P0 BRA `(a) ;"))).cubin)).toBeUndefined();
  });

  test("recursion draws a warning, until a size is written", async () => {
    const lines = call.toSpliced(3, 0, "@P0 RET ;", call[0]);
    expect((await build(source("sm_52", ...lines))).codes).toEqual(["control-stack"]);
    const { cubin, codes } = await build(source("sm_52", ".attribute CRS_STACK_SIZE 0x400", ...lines));
    expect([sizeIn(cubin), codes]).toEqual([0x400, []]);
  });

  test("check finds a size that is too small", async () => {
    const { cubin } = await build(source("sm_52", ".attribute CRS_STACK_SIZE 0", ...call));
    expect(await findings(cubin, "control-stack")).toMatchObject([
      { severity: "warning", message: expect.stringMatching(/^CAL .* 16 bytes, but CRS_STACK_SIZE is 0/) },
    ]);
  });

  // These are the sizes that ptxas gives a kernel that calls printf, itself and from a function.
  test.each([
    ["0", [], []],
    ["0x10", ["CAL `(f) ;", "EXIT ;", "f:"], []],
    ["0", ["CAL `(f) ;", "EXIT ;", "f:"], [expect.stringMatching(/^CAL .* 16 bytes/)]],
  ])("a call into the driver takes none of a size of %s, after %j", async (size, before, messages) => {
    const lines = [...before, "PRET `(back) ;", "JMX R0 ;", "back:", before.length > 0 ? "RET ;" : "EXIT ;"];
    const { cubin } = await build(source("sm_52", `.attribute CRS_STACK_SIZE ${size}`, ...lines));
    expect((await findings(cubin, "control-stack")).map(({ message }) => message)).toEqual(messages);
  });

  test("an edit keeps the compiler's size, unless it deepens the stack", async () => {
    const text = await textOf("reduce.sm_52");
    expect(sizeIn((await build(insertBefore(text, FIRST, NOP))).cubin)).toBe(0x20);
    const deeper = insertBefore(text, FIRST, `${CONTROL} PBK \`(.start) ;\n`.repeat(2));
    expect(sizeIn((await build(deeper)).cubin)).toBeGreaterThanOrEqual(0x40);
  });

  test("an edit gives one to a kernel that had none", async () => {
    const text = await textOf((await build(simple("sm_52"))).cubin);
    const lines = split.map((line) => (line.endsWith(";") ? `${CONTROL} ${line}` : line)).join("\n");
    expect(sizeIn((await build(insertBefore(text, FIRST, lines))).cubin)).toBe(0x20);
  });
});

describe("shared memory that is not declared", () => {
  const warnings = async (target, ...lines) =>
    findings((await build(simple(target, ...lines))).cubin, "undeclared-shared");

  test.each([
    ["sm_52", ["STS [0x500], R4 ;"]],
    ["sm_61", ["MOV32I R0, 0x4fc ;", "ATOMS.ADD R4, [R0+0x4], R5 ;"]],
    ["sm_75", ["LDS R4, [0x500] ;", "STS [0x504], R4 ;"]],
    ["sm_75", ["MOV R0, 0x140 ;", "LDS R4, [R0.X4] ;"]],
    ["sm_86", ["LDSM.16.M88.4 R4, [0x500] ;"]],
    ["sm_90", ["UMOV UR4, 0x500 ;", "STS.64 [UR4], R4 ;"]],
    ["sm_120", ["LDS R4, [0x500] ;"]],
  ])("%s: %j", async (target, lines) => {
    const expected = [{ severity: "warning", message: expect.stringContaining("at 0x500") }];
    expect(await warnings(target, ...lines)).toMatchObject(expected);
    expect(await warnings(target, ".shared 256", ...lines)).toMatchObject(expected);
    for (const declared of [".shared 2048", ".shared dynamic", ".shared 20, dynamic", ".shared 0"])
      expect(await warnings(target, declared, ...lines)).toEqual([]);
  });

  test.each([
    [["S2R R0, SR_TID.X ;"]],
    [["MOV R0, 0x500 ;", "MOV R0, c[0x0][0x160] ;"]],
    [["@P0 MOV R0, 0x500 ;"]],
  ])("an address after %j is not judged", async (lines) => {
    expect(await warnings("sm_75", ".shared 256", ...lines, "LDS R4, [R0] ;")).toEqual([]);
  });

  test("dynamic shared memory is laid out as ptxas lays it out", async () => {
    const { cubin } = await build(simple("sm_86", ".shared 20, dynamic"));
    expect(await textOf(cubin)).toContain(".shared 32 align=16");
    expect((await build(simple("sm_86", ".shared 20, 4"))).codes).toEqual(["syntax"]);
  });
});
