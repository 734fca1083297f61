import { type Codec, type ListedInstruction, readListing } from "@warpsmith/codec";
import { InputError } from "@warpsmith/core";
import type { Context } from "./context.ts";
import type { Input } from "./input.ts";
import { missingPlugin } from "./plugins.ts";
import { archMeans, KernelFilter, type Narrowing } from "./selection.ts";

export interface ListedFunction {
  /** Empty in a listing without headings. */
  readonly name: string;
  readonly target: string | undefined;
  readonly instructions: readonly ListedInstruction[];
}

export function* groupByFunction(listing: Iterable<ListedInstruction>): Generator<ListedFunction> {
  let current: (ListedFunction & { instructions: ListedInstruction[] }) | undefined;
  let lastAddress = 0;
  for (const instruction of listing) {
    const { functionName: name = "", architecture: target, address } = instruction;
    if (!current || current.name !== name || current.target !== target || address <= lastAddress) {
      if (current) yield current;
      current = { name, target, instructions: [] };
    }
    current.instructions.push(instruction);
    lastAddress = address;
  }
  if (current) yield current;
}

/** Shows `visit` each function of a listing that the options select. Finding none is an error. */
export async function visitListing(
  input: Input,
  { arch, kernel }: Narrowing,
  context: Context,
  visit: (listed: ListedFunction, codec: Codec) => void,
): Promise<void> {
  const report = context.diagnostics.reportFor(input.name);
  const architectures = await context.plugins.architectures();
  const kernels = new KernelFilter(kernel);
  const present = new Set<string>();
  const skipped = new Set<string>();
  let visited = false;

  for (const listed of groupByFunction(
    readListing(input.textChunks(), { architectures, architecture: arch, report }),
  )) {
    const { target } = listed;
    if (target === undefined) {
      throw new InputError({
        code: "listing-architecture",
        message: "the listing does not say which architecture this code is for",
        hint: "name it, such as --arch sm_86",
        at: listed.instructions[0].at,
      });
    }
    present.add(target);
    if (!archMeans(arch, target)) continue;
    if ((await kernels.keep([listed])).length === 0) continue;
    if (!context.plugins.targets.includes(target)) skipped.add(target);
    else {
      visit(listed, await context.plugins.codec(target));
      visited = true;
    }
  }

  for (const problem of [...skipped].map(missingPlugin)) {
    report({ ...problem, severity: visited ? "warning" : "error", message: `skipped: ${problem.message}` });
  }
  if (visited || skipped.size > 0) return;
  if (present.size > 0) kernels.requireMatch();
  throw new InputError({
    code: "no-instructions",
    message: `the listing has no instructions${present.size > 0 ? ` for ${arch}` : ""}`,
    hint: present.size > 0 ? `it has ${[...present].join(", ")}` : "make one with `cuobjdump -sass`",
  });
}
