import { readdirSync } from "node:fs";
import { programsOf } from "@warpsmith/analysis";
import { checkCubin, describeTiming } from "@warpsmith/analysis/check";
import { readCubin } from "@warpsmith/cubin";
import { describe, expect, test } from "vitest";
import { check, checkerOf, errorsOf } from "./check-helpers.ts";
import { exampleBytes, programOf } from "./flow-helpers.ts";

// The latencies are those that Mesa's NAK, maxas and measurements on hardware agree on.
describe.each([
  ["sm_52", 6],
  ["sm_61", 6],
  ["sm_70", 4],
  ["sm_75", 4],
  ["sm_80", 4],
  ["sm_86", 4],
  ["sm_89", 4],
  ["sm_90", 4],
  ["sm_100", 4],
  ["sm_103", 4],
  ["sm_120", 4],
])("%s", (target, latency) => {
  const chain = (stall) => `{${stall}} FFMA R0, R1, R2, R3; {1} FFMA R4, R0, R2, R3`;

  test(`a chain of FFMA needs ${latency} cycles`, async () => {
    expect(await errorsOf(target, chain(latency))).toEqual([]);
    const { errors, findings } = await check(target, chain(latency - 1));
    expect(errors).toEqual(["stall-raw 1"]);
    expect(findings.find(({ severity }) => severity === "error")).toMatchObject({
      needed: latency,
      given: latency - 1,
      hint: expect.stringContaining(`S0${latency}`),
    });
  });

  test("stalls add up over the instructions between", async () => {
    const spaced = (stall) => `{1} FADD R0, R1, R2; {${stall}} FADD R5, R1, R2; {1} FADD R4, R0, R2`;
    expect(await errorsOf(target, spaced(latency - 1))).toEqual([]);
    expect(await errorsOf(target, spaced(latency - 2))).toEqual(["stall-raw 2"]);
  });

  test("a guard needs 13 cycles", async () => {
    const guarded = (stall) => `{Y${stall}} ISETP.GE.AND P0, PT, R0, R1, PT; {1} @P0 MOV R2, R3`;
    expect(await errorsOf(target, guarded(13))).toEqual([]);
    expect(await errorsOf(target, guarded(8))).toEqual(["stall-raw 1"]);
  });

  test.each([
    ["a result that is waited for", "{2 W0} LDS R0, [R1]; {1 B0} FADD R2, R0, R0", []],
    ["a missing wait", "{2 W0} LDS R0, [R1]; {1} FADD R2, R0, R0", ["wait-raw 1"]],
    ["a wait for another scoreboard", "{2 W0} LDS R0, [R1]; {1 B1} FADD R2, R0, R0", ["wait-raw 1"]],
    ["a missing scoreboard", "{2} LDS R0, [R1]; {1 B0} FADD R2, R0, R0", ["scoreboard-raw 1"]],
    ["an overwritten result", "{2 W0} LDS R0, [R1]; {1} MOV R0, R2", ["wait-waw 1"]],
    ["an overwritten source", "{2 R0} STS [R1], R0; {1} MOV R0, R2", ["wait-war 1"]],
    ["a source that is waited for", "{2 R0} STS [R1], R0; {1 B0} MOV R0, R2", []],
    ["a source that its result covers", "{2 W0} LDS R0, [R1]; {1 B0} MOV R1, R2", []],
    ["the second of a pair", "{2 W0} LDS.64 R4, [R1]; {1} FADD R2, R5, R5", ["wait-raw 1"]],
    ["a wait that comes too soon", "{1 W0} LDS R0, [R1]; {1 B0} FADD R2, R0, R0", ["wait-too-soon 1"]],
    [
      "shared loads, which end in order",
      "{2} LDS R0, [R1]; {2 W0} LDS R3, [R1+0x4]; {1 B0} FADD R2, R0, R3",
      [],
    ],
    [
      "special registers, which do not",
      "{2} S2R R0, SR_TID.X; {2 W0} S2R R3, SR_TID.Y; {1 B0} FADD R2, R0, R3",
      ["scoreboard-raw 2"],
    ],
    ["opposite guards", "{2 W0} @P0 LDS R0, [R1]; {1} @!P0 MOV R0, R2", []],
    [
      "a wait on one path of two",
      "{2 W0} LDS R0, [R1]; {5} @P0 BRA >join; {1 B0} NOP; join: {1} FADD R2, R0, R0",
      ["wait-raw 3"],
    ],
    ["a back edge", "top: {2} FADD R2, R0, R0; {2 W0} LDS R0, [R1]; {5} @P0 BRA >top", ["wait-raw 0"]],
    ["a write scoreboard on a store", "{2 W0} STS [R1], R0", ["control-code 0"]],
  ])("%s", async (_, text, errors) => {
    expect(await errorsOf(target, text)).toEqual(errors);
  });

  test("DEPBAR covers all but the last few", async () => {
    const counted = (count) =>
      `{2 W0} LDS R0, [R1]; {2 W0} LDS R3, [R1+0x4]; {Y13} DEPBAR.LE SB0, 0x${count}; {1} FADD R2, R0, R0`;
    expect(await errorsOf(target, counted(1))).toEqual([]);
    expect(await errorsOf(target, counted(2))).toEqual(["wait-count 3"]);
  });

  test("a kept register that is overwritten is stale", async () => {
    const text = (flag) => `{${latency}} FFMA R0, R0${flag}, R2, R3; {1} FFMA R4, R0, R2, R3`;
    expect(await errorsOf(target, text(".reuse"))).toEqual(["stale-reuse 1"]);
    expect(await errorsOf(target, text(""))).toEqual([]);
  });

  test("a kernel may not pass its register count, and is warned of an unwritten register", async () => {
    const kernel = { entry: true, registers: 16 };
    expect(await errorsOf(target, "{1} MOV R16, RZ", kernel)).toEqual(["register-count 0"]);
    expect(await check(target, "{1} MOV R4, R5", kernel)).toMatchObject({
      errors: [],
      warnings: ["uninitialised 0"],
    });
  });

  test("advice is given as notes", async () => {
    const notesOf = async (text) => (await check(target, text, { entry: true })).notes;
    expect(await notesOf("{1} FFMA R1, R0, R4, R8")).toEqual(["bank-conflict 0"]);
    expect(await notesOf("{1 B3} MOV R0, RZ")).toEqual(["needless-wait 0"]);
    expect(await notesOf("{11} MOV R0, RZ; {1} MOV R1, RZ")).toEqual(["needless-stall 0"]);
  });
});

describe("Maxwell", () => {
  test("a pair needs two units, and has no third", async () => {
    expect(await errorsOf("sm_52", "{0} FADD R0, R1, R2; {1} STS [R4], R5")).toEqual([]);
    expect(await errorsOf("sm_52", "{0} FADD R0, R1, R2; {1} FADD R3, R1, R2")).toEqual(["dual-issue 1"]);
    expect(await errorsOf("sm_52", "{0} FADD R0, R1, R2; {0} STS [R4], R5; {1} MOV R6, RZ")).toEqual([
      "dual-issue 2",
    ]);
  });

  test("a stall of 13 without yield is no wait of 13", async () => {
    expect(await errorsOf("sm_52", "{13} ISETP.GE.AND P0, PT, R0, R1, PT; {1} @P0 MOV R2, R3")).toEqual([
      "stall-raw 1",
    ]);
  });

  test("a wide minimum passes its flags from the high word to the low", async () => {
    const text = "{2} IMNMX.XHI R0.CC, R1, R2, PT; {1} IMNMX.U32.XLO R3, R4, R5, PT";
    expect(await errorsOf("sm_52", text)).toEqual(["stall-raw 1"]);
  });

  test("the carry flag is a register", async () => {
    expect(await errorsOf("sm_52", "{2} IADD R0.CC, R1, R2; {1} IADD.X R3, R4, R5")).toEqual(["stall-raw 1"]);
  });
});

test("a drain covers every fixed latency", async () => {
  expect(await errorsOf("sm_86", "{Y0} ISETP.GE.AND P0, PT, R0, R1, PT; {1} @P0 MOV R2, R3")).toEqual([]);
});

test("an asynchronous copy is waited for by its group", async () => {
  const copy = "{4} LDGSTS.E [R1], [R2.64] &desc=UR4; {2 W0} LDGDEPBAR";
  const load = "{2 W1} LDS R0, [R1]";
  expect(await errorsOf("sm_86", `${copy}; {4} DEPBAR.LE SB0, 0x0; ${load}`)).toEqual([]);
  expect(await errorsOf("sm_86", `${copy}; ${load}`)).toEqual(["copy-group 2"]);
});

test("a warpgroup's result is waited for by its group", async () => {
  const multiply = "{4} WARPGROUP.ARRIVE; {4} HGMMA.64x8x16.F32 R24, gdesc[UR4], R24, gsb0";
  const use = "{1} FADD R0, R27, R27";
  expect(await errorsOf("sm_90a", `${multiply}; {4} WARPGROUP.DEPBAR.LE gsb0, 0x0; ${use}`)).toEqual([]);
  expect(await errorsOf("sm_90a", `${multiply}; {4} WARPGROUP.DEPBAR.LE gsb0, 0x1; ${use}`)).toEqual([
    "warpgroup 3",
  ]);
});

test.each([
  ["", []],
  ["@P0", ["wait-raw 3"]],
  ["@!PT", ["wait-raw 3"]],
])("a DEPBAR under the guard `%s` covers a load only if it always runs", async (guard, errors) => {
  for (const wait of ["SB0, 0x0", "SB0, 0x1"]) {
    const code = `{2 W0} LDS R0, [R1]; {2 W0} LDS R3, [R1+0x4]; {Y13} ${guard} DEPBAR.LE ${wait}; {1} FADD R2, R0, R0`;
    expect(await errorsOf("sm_86", code)).toEqual(errors);
  }
});

test("a pair that the compiler never made draws a warning, and is counted as not checked", async () => {
  const { errors, warnings, uncheckedPairs } = await check(
    "sm_86",
    "{8} FSWZADD R0, R1, R2, PPPPPPPP; {1} FADD R3, R0, R1",
  );
  expect({ errors, warnings, uncheckedPairs }).toEqual({
    errors: [],
    warnings: ["unchecked 1"],
    uncheckedPairs: 1,
  });
});

test("the return address of a call of printf is ready when ptxas reads it", async () => {
  const found = await check("sm_89", "{6} LEPC R2; {5} IADD3 R20, R2, 0x80, RZ");
  expect(found).toMatchObject({ errors: [], warnings: [], uncheckedPairs: 0 });
});

test("an instruction's timing is described with its figures", async () => {
  const { timing } = await checkerOf("sm_86");
  const described = (text) => describeTiming(timing, programOf(timing.codec, text).records).join("\n");
  expect(described("FFMA R0, R1, R2, R3")).toMatch(/fixed latency\nR0: .*4 to .*fma/);
  expect(described("LDS R0, [R1]")).toMatch(/R0: needs a write scoreboard\nR1: read late/);
});

const examples = readdirSync(new URL("../../../examples/cubins", import.meta.url));
test.each(examples.map((file) => file.replace(/\.cubin$/, "")))(
  "the compiler's %s has no error",
  async (name) => {
    const cubin = readCubin(exampleBytes(name));
    const { codec, verifier } = (await checkerOf(cubin.target)).timing;
    expect([...programsOf(codec, cubin)].length).toBeGreaterThan(0);
    expect(checkCubin(cubin, codec, verifier).filter(({ severity }) => severity === "error")).toEqual([]);
  },
);
