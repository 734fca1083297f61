import { readFileSync } from "node:fs";
import { Checker, checkCubin } from "@warpsmith/analysis/check";
import { assembleAuthored } from "@warpsmith/asm/authoring";
import { readCubin } from "@warpsmith/cubin";
import { emit, lift, loadMachine, programsOf } from "@warpsmith/program";
import { rescheduleKernel } from "@warpsmith/schedule";
import fc from "fast-check";
import { expect, test } from "vitest";
import { kernelOfShape } from "../../../../tools/dist/growth/shapes.js";
import { machineOf } from "../../../../tools/dist/perf/machines.js";
import { pluginOf } from "../../../../tools/dist/plugins.js";

async function build(target, ...lines) {
  const machine = await machineOf(target);
  const text = [
    ".wsass 1",
    `.target ${target}`,
    ".kernel k",
    ".shared 64",
    ...lines.map((line) => (/^\.|:$/.test(line) ? line : `${line} ;`)),
    "EXIT ;",
  ];
  const cubin = readCubin(assembleAuthored(text.join("\n"), machine, { report() {} }).bytes);
  const [{ program }] = programsOf(machine.codec, cubin);
  return {
    machine,
    cubin,
    program,
    stalls: [...program.stall.subarray(0, lines.filter((line) => !/^\.|:$/.test(line)).length)],
  };
}

const adds = [4, 5, 6].map((register) => `FADD R${register}, R0, R1`);
const logic = [8, 9, 10].map((register) => `LOP3.LUT R${register}, R0, R1, RZ, 0xc0, !PT`);
const products = [16, 20, 24].map((register) => `HMMA.16816.F32 R${register}, R0, R4, R${register}`);

// The distances are those that ptxas leaves.
test.each([
  ["sm_80", adds, [2, 2]],
  ["sm_86", adds, [1, 1]],
  ["sm_80", [adds[0], logic[0], adds[1]], [1, 1]],
  ["sm_80", products, [8, 8]],
  ["sm_86", products, [8, 8]],
])("pipes are paced on %s: %j", async (target, lines, stalls) => {
  expect((await build(target, ...lines)).stalls.slice(0, -1)).toEqual(stalls);
});

test("reordering takes two pipes in turn", async () => {
  const { stalls } = await build("sm_80", ".schedule", ...adds, ...logic, ".endschedule");
  expect(stalls.slice(0, -1)).toEqual([1, 1, 1, 1, 1]);
});

test("a loop does not stall for what comes before it", async () => {
  const { stalls } = await build(
    "sm_86",
    "ISETP.NE.AND P1, PT, R0, RZ, PT",
    "again:",
    adds[0],
    `@P1 ${adds[1]}`,
    "@P0 BRA `(again)",
  );
  expect(stalls.slice(0, 2)).toEqual([12, 1]);
});

test("check has nothing against the wait that repeats a guarded one", async () => {
  const { machine, program } = await build("sm_86", "LDS R0, [RZ]", "@P0 FADD R1, R0, R0", "FADD R2, R0, R0");
  expect(program.waitMask[2]).not.toBe(0);
  const { findings } = new Checker(machine.codec, machine.verifier).check(program, { entry: true });
  expect(findings.filter(({ rule }) => rule === "needless-wait")).toEqual([]);
});

test("no wait is left for a scoreboard that another wait has emptied", async () => {
  const machine = await machineOf("sm_86");
  const { bytes } = assembleAuthored(kernelOfShape("open-ifs", 600), machine, { report() {} });
  const findings = checkCubin(readCubin(bytes), machine.codec, machine.verifier);
  expect(findings.filter(({ severity, rule }) => severity === "error" || rule === "needless-wait")).toEqual(
    [],
  );
});

test.each(["sm_52", "sm_86"])(
  "a block's order does not depend on the blocks that %s has seen",
  async (target) => {
    const machine = await machineOf(target);
    const line = fc
      .tuple(
        fc.constantFrom("", "", "[S03+] ", "[Y] "),
        fc.constantFrom("FFMA R#, R#, R#, R#", "FFMA R#, R#, R#, R#", "LDS R#, [R#]", "MUFU.RCP R#, R#"),
        fc.array(fc.nat(5), { minLength: 4, maxLength: 4 }),
      )
      .map(([control, text, registers]) => `${control}${text.replace(/#/g, () => registers.pop())} ;`);
    const bytesOf = (lines, used) => {
      const text = [
        `.wsass 1\n.target ${target}\n.kernel k\n.shared 64\n.schedule`,
        ...lines,
        ".endschedule\nEXIT ;",
      ];
      return Buffer.from(assembleAuthored(text.join("\n"), used, { report() {} }).bytes).toString("hex");
    };
    const block = fc.sample(line, { numRuns: 8, seed: 1 });
    // Each edit changes one line of the block before it, as a keystroke does.
    for (const [at, edited] of fc.sample(fc.tuple(fc.nat(7), line), { numRuns: 120, seed: 2 })) {
      block[at] = edited;
      const fresh = await loadMachine(pluginOf(target), machine.codec);
      expect(bytesOf(block, machine), block.join("\n")).toBe(bytesOf(block, fresh));
    }
  },
);

function rescheduled(cubin, machine, options) {
  const module = lift(cubin, machine.codec);
  const [kernel] = module.kernels.values();
  return { ...rescheduleKernel(kernel, machine, options), bytes: emit(module) };
}

test("a kernel stays as it was if a loop would be slower, unless that is allowed", async () => {
  const bytes = new Uint8Array(
    readFileSync(new URL("../../../../examples/tensor/gemm_wgmma.sm_90a.cubin", import.meta.url)),
  );
  const machine = await machineOf("sm_90a");
  const kept = rescheduled(readCubin(bytes), machine, {});
  expect(kept).toMatchObject({ controlCodes: 0, slower: { loops: [0xc50], kept: "everything" } });
  expect(kept.bytes).toEqual(bytes);
  expect(rescheduled(readCubin(bytes), machine, { allowSlower: true }).controlCodes).toBeGreaterThan(0);
});

test("a loop that is fast only for its hazard is mended all the same", async () => {
  const hasty = "[B------:R-:W-:-:S01]";
  const { machine, cubin } = await build(
    "sm_86",
    "again:",
    `${hasty} MUFU.EX2 R0, R0`,
    `${hasty} FADD R0, R0, R0`,
    "@P0 BRA `(again)",
  );
  const { controlCodes, slower } = rescheduled(cubin, machine, {});
  expect([controlCodes > 0, slower]).toEqual([true, undefined]);
});
