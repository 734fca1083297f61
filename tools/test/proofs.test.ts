import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readCubin } from "@warpsmith/cubin";
import { emit, lift, Machine } from "@warpsmith/program";
import { rescheduleKernel } from "@warpsmith/schedule";
import { expect, test, vi } from "vitest";
import { REPOSITORY } from "../dist/corpus.js";
import { tensorExample } from "../dist/prove/runnable.js";
import { mutate, newTally } from "../dist/prove/soundness.js";
import { chipOf } from "../dist/run/harness.js";

test("no mutation of the tensor-core GEMM that changes its output is proved", async () => {
  const tally = newTally(1, 0);
  await mutate("sm_80", [tensorExample("sm_80", "gemm_cp_async")], 14, 1, tally);
  vi.spyOn(console, "log").mockImplementation(() => {});
  const rows = [];
  tally.print((row) => rows.push(row) > 0);
  const total = (column) => [...new Set(rows)].reduce((sum, row) => sum + row[column], 0);
  expect(total("wrongly proved")).toBe(0);
  expect(total("not run, proved")).toBe(0);
  expect(Math.min(total("other output"), total("proved"))).toBeGreaterThan(2);
});

test("a scheduler that takes a barrier for arithmetic is caught, and the kernel stays as it was", async () => {
  const { codec, machine } = await chipOf("sm_86");
  const rules = [...machine.model.rules, { syntax: /^BAR/, movable: true }];
  const careless = new Machine(codec, machine.verifier, { ...machine.model, rules });
  const bytes = new Uint8Array(readFileSync(join(REPOSITORY, "examples/cubins/reduce.sm_86.cubin")));
  const module = lift(readCubin(bytes), codec);
  const [kernel] = module.kernels.values();
  expect(() => rescheduleKernel(kernel, careless, { reorder: true })).toThrow(
    /once scheduled, .* differs: .*BAR/,
  );
  expect(emit(module)).toEqual(bytes);
  expect(rescheduleKernel(kernel, careless, { reorder: true, prove: false }).moved).toBeGreaterThan(0);
});
