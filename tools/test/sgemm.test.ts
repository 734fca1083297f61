import { readFileSync } from "node:fs";
import plugin from "@warpsmith/arch-ampere-ada-hopper";
import { assembleAuthored, loadMachine } from "@warpsmith/asm/authoring";
import { Codec, loadTarget } from "@warpsmith/codec";
import { readCubin } from "@warpsmith/cubin";
import { CpuDevice } from "@warpsmith/run";
import { expect, test } from "vitest";

const read = (name) => readFileSync(new URL(`../../examples/sgemm/${name}`, import.meta.url), "utf8");
const argument = (kind, array) => ({ kind, bytes: new Uint8Array(array.buffer) });

test.each([
  ["sm_86", 64, 8, [128, 192, 24]],
  ["sm_90", 64, 8, [128, 64, 32]],
  ["sm_86", 64, 16, [64, 64, 16]],
  ["sm_90", 128, 16, [128, 128, 48]],
])("the SGEMM for %s with tiles of %i by %i multiplies %j", async (target, TILE, DEPTH, [m, n, k]) => {
  const codec = new Codec(await loadTarget(plugin, target));
  const { bytes } = assembleAuthored(read(`sgemm.${target}.wsass`), await loadMachine(plugin, codec), {
    report: (diagnostic) => expect.unreachable(diagnostic.message),
    defines: { TILE, DEPTH },
    include: (file) => ({ file, text: read(file) }),
  });
  // Small integers, so that every sum is exact.
  const a = Float32Array.from({ length: m * k }, (_, at) => ((at * at) % 61) - 30);
  const b = Float32Array.from({ length: k * n }, (_, at) => ((at * at * 7) % 53) - 26);
  const c = new Float32Array(m * n);
  await new CpuDevice(codec, await plugin.loadSemantics(target)).launch({
    cubin: readCubin(bytes),
    kernel: "sgemm",
    grid: [n / TILE, m / TILE, 1],
    block: [(TILE / 8) ** 2, 1, 1],
    arguments: [
      ...[m, n, k].map((size) => argument("value", Int32Array.of(size))),
      argument("value", Float32Array.of(0.5)),
      ...[a, b, c].map((matrix) => argument("buffer", matrix)),
    ],
  });
  const wrong = c.findIndex((value, at) => {
    let sum = 0;
    for (let step = 0; step < k; step++) sum += a[Math.floor(at / n) * k + step] * b[step * n + (at % n)];
    return value !== 0.5 * sum;
  });
  expect(wrong).toBe(-1);
});
