import plugin from "@warpsmith/arch-ampere-ada-hopper";
import { Document, Workspace } from "@warpsmith/editor";
import { expect, test, vi } from "vitest";
import { HEAD, longKernel } from "../../../tools/dist/long-kernel.js";

const workspace = new Workspace({ plugin: async () => plugin, architectures: async () => [] });

/** The instructions of the copy after each round. */
async function rounds(kernel, mostRounds = Infinity) {
  vi.resetModules();
  const { warmUp } = await import("../src/lsp/warm-up.ts");
  const document = new Document("file:///k.wsass", HEAD + kernel, workspace);
  await document.analyse();
  const step = vi.spyOn(Document.prototype, "step");
  await warmUp(document, () => step.mock.calls.length < mostRounds);
  const [copy] = step.mock.contexts;
  const result = { rounds: step.mock.calls.length, count: copy.units[0].kernels[0].program.count };
  step.mockRestore();
  return result;
}

test("the warm-up ends once it is not wanted", async () => {
  expect((await rounds(longKernel("k", 1600), 1)).rounds).toBe(1);
});

test("the warm-up does not multiply a repeat", async () => {
  expect((await rounds(".kernel k\n.repeat 1600\nMOV R0, 1 ;\n.endrepeat\nEXIT ;\n")).count).toBeLessThan(
    1700,
  );
});
