// Hands a text to the reader of its format, and gathers what that finds.
import { checkStructure, needsAuthoring, sourceTarget } from "@warpsmith/asm";
import { assembleCuasm, cuasmTarget } from "@warpsmith/asm/cuasm";
import { readAuthoredDraft, readDraft } from "@warpsmith/asm/draft";
import { groupByFunction, readListing } from "@warpsmith/codec";
import { type Diagnostic, InputError, type Report } from "@warpsmith/core";
import { listKernels, readCubin } from "@warpsmith/cubin";
import { nameOf, programOfListing, programsOf } from "@warpsmith/program";
import { KernelCode } from "./kernel-code.ts";
import type { Format } from "./parts.ts";
import type { Linked, LinkRequest, Tools, Workspace } from "./workspace.ts";

export interface Reading extends Linked {
  tools?: Tools;
  kernels: KernelCode[];
}

export interface Source {
  readonly uri: string;
  readonly text: string;
  readonly workspace: Workspace;
  /** Asks only for the diagnostics and the bytes. */
  readonly linkOnly: boolean;
}

export const emptyReading = (): Reading => ({ diagnostics: [], linkDiagnostics: [], kernels: [] });

const into =
  (list: Diagnostic[]): Report =>
  (diagnostic) =>
    list.push(diagnostic);

export const hasError = (list: readonly Diagnostic[]): boolean =>
  list.some(({ severity }) => severity === "error");

async function readWsass({ uri, text, workspace, linkOnly }: Source, reading: Reading): Promise<void> {
  const tools = await workspace.tools(sourceTarget(text));
  const { host } = workspace;
  const report = into(reading.diagnostics);
  const include = (name: string, from = uri) => host.include?.(name, from);
  reading.tools = tools;
  const draft = needsAuthoring(text)
    ? readAuthoredDraft(text, await tools.machine(), { report, include, defines: host.defines })
    : readDraft(text, tools.codec, report);
  if (!draft) return;
  const complete = !hasError(reading.diagnostics);
  reading.bytes = complete ? draft.link(into(reading.linkDiagnostics)) : undefined;
  if (linkOnly) return;
  const built = new Map(reading.bytes && listKernels(readCubin(reading.bytes)).map((one) => [one.name, one]));
  reading.kernels = Array.from(draft.module.kernels.values(), (kernel) => {
    const name = nameOf(kernel.name);
    const declared = built.get(name) ?? { name, entry: kernel.entry };
    const placeOf = draft.placesOf(kernel);
    return new KernelCode({ name, tools, program: kernel.program(), declared, complete, placeOf });
  });
}

async function readCuasm({ text, workspace, linkOnly }: Source, reading: Reading): Promise<void> {
  const tools = await workspace.tools(cuasmTarget(text));
  const { codec } = tools;
  reading.tools = tools;
  const assembled = assembleCuasm(text, codec, { report: into(reading.diagnostics) });
  if (!assembled) return;
  const cubin = readCubin(assembled.bytes);
  reading.bytes = assembled.bytes;
  for (const fault of checkStructure(cubin, codec)) {
    const { at } = fault;
    const line =
      at && "section" in at ? assembled.placeOf(at.section.replace(/^\.text\./, ""), at.offset) : at;
    reading.linkDiagnostics.push({ ...fault, at: line });
  }
  for (const { kernel, program } of linkOnly ? [] : programsOf(codec, cubin, ({ code }) => code.length > 0)) {
    const { name } = kernel;
    const placeOf = (index: number) => assembled.placeOf(name, program.offsetOf(index));
    reading.kernels.push(new KernelCode({ name, tools, program, declared: kernel, complete: true, placeOf }));
  }
}

/** Runs work, and adds to `list` the bad input that stops it. */
async function attempt(list: Diagnostic[], work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const diagnostic of error.diagnostics) list.push(diagnostic);
  }
}

async function readListed({ text, workspace }: Source, reading: Reading): Promise<void> {
  const { host } = workspace;
  const report = into(reading.diagnostics);
  const options = { architectures: await host.architectures(), architecture: host.architecture, report };
  for (const { name, target, instructions } of groupByFunction(readListing(text, options))) {
    if (target === undefined) {
      throw new InputError({
        code: "listing-architecture",
        message: "the listing does not say which architecture this code is for",
        hint: "put a line such as `code for sm_86` above it, or give `warpsmith lsp` --arch",
        at: instructions[0].at,
      });
    }
    await attempt(reading.diagnostics, async () => {
      const tools = await workspace.tools(target);
      const { program, scheduled: complete } = programOfListing(tools.codec, instructions, report);
      const placeOf = (index: number) => instructions[index]?.at;
      reading.kernels.push(new KernelCode({ name, tools, program, declared: { name }, complete, placeOf }));
    });
  }
  const unchecked = reading.kernels.find(({ complete }) => !complete);
  if (!unchecked) return;
  report({
    severity: "note",
    code: "no-control",
    message: "this code comes without its control codes, so hazards are not searched for",
    hint: "use a listing with the words, as `cuobjdump -sass` or `nvdisasm -hex` prints",
    at: unchecked.placeOf(0),
  });
}

const READERS = { wsass: readWsass, cuasm: readCuasm, listing: readListed };

export async function read(format: Format, source: Source): Promise<Reading> {
  const reading = emptyReading();
  await attempt(reading.diagnostics, () => READERS[format](source, reading));
  return reading;
}

export async function link({ format, uri, parts }: LinkRequest, workspace: Workspace): Promise<Linked> {
  const text = parts.map((lines) => lines.join("\n")).join("\n");
  const { diagnostics, linkDiagnostics, bytes } = await read(format, {
    uri,
    text,
    workspace,
    linkOnly: true,
  });
  return { diagnostics, linkDiagnostics, bytes };
}
