// The kernels that are mutated, each alone in a cubin and with a launch.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@warpsmith/core";
import { type Cubin, readCubin } from "@warpsmith/cubin";
import { copyPlan } from "@warpsmith/run";
import { readLaunchFile } from "@warpsmith/run/launch-file";
import { REPOSITORY, type Toolkit } from "../corpus.ts";
import { deviceBuild, type Source, writtenSources } from "../run/build.ts";
import { type Chip, inputOf, launchOf, OUTPUT_ROWS, THREADS } from "../run/harness.ts";

/** In place of a digest: the device lacks the semantics of an instruction, so the output is not known. */
export const NOT_RUN = "not run";

export interface Runnable {
  readonly name: string;
  readonly cubin: Cubin;
  /** A digest of what a build of it writes on the CPU device, with timing. Undefined after a fault. */
  output(chip: Chip, cubin: Cubin): Promise<string | undefined>;
}

/** These kernels need far fewer. A mutation that loops for ever costs this many. */
const MOST_STEPS = 20_000;
const BORROWED = /^(block_scan|votes|barrier_after_exit|generic_pointers)$/;
const TENSOR_EXAMPLES: Readonly<Record<string, string>> = { sm_80: "gemm_cp_async", sm_90a: "gemm_wgmma" };

const cubinAt = (path: string): Cubin => readCubin(new Uint8Array(readFileSync(path)));

async function digestAfter(
  launch: Promise<unknown>,
  buffers: readonly Uint8Array[],
): Promise<string | undefined> {
  try {
    await launch;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.diagnostics[0].code === "no-semantics" ? NOT_RUN : undefined;
  }
  return buffers.reduce((hash, bytes) => hash.update(bytes), createHash("sha1")).digest("hex");
}

function compiled(toolkit: Toolkit, target: string, source: Source, name: string): Runnable {
  const input = inputOf(1);
  return {
    name,
    cubin: cubinAt(deviceBuild(toolkit, source, target, ["--entries", name])),
    output(chip, cubin) {
      const launch = launchOf(cubin, name, input, new Uint32Array(OUTPUT_ROWS * THREADS));
      const buffers = launch.arguments.flatMap((argument) =>
        argument.kind === "buffer" ? argument.bytes : [],
      );
      return digestAfter(chip.device({ maxSteps: MOST_STEPS }).launch(launch), buffers);
    },
  };
}

/** One block is enough. */
export function tensorExample(target: string, name: string): Runnable {
  const path = join(REPOSITORY, "examples", "tensor", name);
  const plan = readLaunchFile(readFileSync(`${path}.json`, "utf8"));
  return {
    name,
    cubin: cubinAt(`${path}.${target}.cubin`),
    output(chip, cubin) {
      const { buffers, launches } = copyPlan(plan);
      const launch = chip
        .device({ maxSteps: MOST_STEPS })
        .launch({ ...launches[0], cubin, kernel: name, grid: [1, 1, 1] });
      return digestAfter(
        launch,
        Array.from(buffers.values(), ({ bytes }) => bytes),
      );
    },
  };
}

export function runnables(toolkit: Toolkit, target: string): Runnable[] {
  const own = {
    name: "ordering",
    text: readFileSync(join(REPOSITORY, "tools/kernels/proofs/ordering.cu"), "utf8"),
  };
  const kernels = [own, ...writtenSources()].flatMap((source) =>
    Array.from(source.text.matchAll(/^KERNEL\((\w+)\)/gm), ([, name]) => name)
      .filter((name) => source === own || BORROWED.test(name))
      .map((name) => compiled(toolkit, target, source, name)),
  );
  return target in TENSOR_EXAMPLES ? [...kernels, tensorExample(target, TENSOR_EXAMPLES[target])] : kernels;
}
