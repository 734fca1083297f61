import type { Assembled } from "@warpsmith/asm";
import { InputError } from "@warpsmith/core";
import { type CodeSection, type Cubin, codeSections, readCubin, requireCubinSize } from "@warpsmith/cubin";
import type { Entry } from "@warpsmith/cubin/containers";
import type { Context } from "./context.ts";
import { demanglerFor } from "./demangle.ts";
import type { Input } from "./input.ts";
import { missingPlugin } from "./plugins.ts";
import { byteSource, type InputKind, wrongKind } from "./recognise.ts";

/** The options that narrow an input. */
export interface Narrowing {
  readonly arch?: string;
  readonly kernel?: string;
  readonly entry?: number;
}

export interface SelectedCubin {
  /** The file's name, and the entry's number if it has one. */
  readonly label: string;
  readonly cubin: Cubin;
  /** A container knows the `f` suffix, which a cubin does not record. */
  readonly target: string;
  /** Those that `--kernel` names, or all. */
  readonly functions: readonly CodeSection[];
  readonly entry: Entry | undefined;
  /** Where the input was text, the line of each instruction. */
  readonly placeOf?: Assembled["placeOf"];
}

export interface Visitor {
  /** Skips, with a warning, a container's cubins that no installed plugin can read. */
  readonly needsPlugin: boolean;
  /** False where a bar would be drawn into the output. */
  readonly showProgress: boolean;
  cubin(selected: SelectedCubin): void | Promise<void>;
  /** PTX and whatever else is not a cubin. */
  other?(entry: Entry): void;
}

const NAMES_SHOWN = 5;

export function someOf(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return names.slice(0, NAMES_SHOWN).join(", ") + more;
}

function chipOf(target: string): string {
  return target.replace(/[af]$/, "");
}

/** As for cuobjdump, `--arch sm_90` means `sm_90a` too. */
export function archMeans(arch: string | undefined, target: string): boolean {
  return arch === undefined || arch === target || arch === chipOf(target);
}

function targetsMeant(arch: string | undefined, present: readonly string[]): Set<string> {
  const meant = present.filter((target) => archMeans(arch, target));
  if (meant.length > 0) return new Set(meant);
  throw new InputError({
    code: "no-such-architecture",
    message: `there is no code for ${arch} here`,
    hint: `the file has ${[...new Set(present)].join(", ")}`,
  });
}

/** Applies `--kernel`, and remembers enough to say why nothing matched. */
export class KernelFilter {
  readonly #pattern: string | undefined;
  readonly #passedOver = new Set<string>();
  #matched = false;

  constructor(pattern: string | undefined) {
    this.#pattern = pattern;
  }

  async keep<Named extends { readonly name: string }>(
    functions: readonly Named[],
  ): Promise<readonly Named[]> {
    const pattern = this.#pattern;
    if (pattern === undefined) return functions;
    const { matchesKernel } = await import("./kernel-pattern.ts");
    const demangle = await demanglerFor(functions.map(({ name }) => name));
    const kept = functions.filter(({ name }) => matchesKernel(pattern, name, demangle));
    if (kept.length > 0) this.#matched = true;
    else for (const { name } of functions) this.#passedOver.add(name);
    return kept;
  }

  requireMatch(): void {
    if (this.#pattern === undefined || this.#matched) return;
    throw new InputError({
      code: "no-such-kernel",
      message: `no kernel matches ${this.#pattern}`,
      hint: this.#passedOver.size > 0 ? `the file has ${someOf([...this.#passedOver])}` : "the file has none",
    });
  }
}

/** Of `targets`, those that a plugin can read. The others get a warning, or an error if none is left. */
function readableTargets(targets: ReadonlySet<string>, input: Input, context: Context): Set<string> {
  const installed = context.plugins.targets;
  // An entry may say sm_50a where its cubin says sm_50.
  const missing = [...targets].filter(
    (target) => !installed.includes(target) && !installed.includes(chipOf(target)),
  );
  if (missing.length > 0 && missing.length === targets.size) {
    throw new InputError(missing.map((target) => ({ severity: "error", ...missingPlugin(target) })));
  }
  for (const problem of missing.map(missingPlugin)) {
    context.diagnostics.report(
      { ...problem, severity: "warning", message: `skipped: ${problem.message}` },
      input.name,
    );
  }
  return new Set([...targets].filter((target) => !missing.includes(target)));
}

function noSuchEntry(entry: number, count: number): InputError {
  const message = `there is no cubin ${entry} here`;
  return new InputError({
    code: "no-such-entry",
    message,
    hint: `the file has ${count}; see \`warpsmith list\``,
  });
}

async function visitContainer(
  input: Input,
  narrowing: Narrowing,
  context: Context,
  visitor: Visitor,
  visit: (bytes: Uint8Array, label: string, entry: Entry) => Promise<void>,
): Promise<void> {
  const { listEntries, unpackEntry } = await import("@warpsmith/cubin/containers");
  const source = byteSource(input);
  let entries = listEntries(source);
  const cubins = entries.filter(({ kind }) => kind === "cubin");
  if (cubins.length === 0) {
    const ptx = entries.length > 0;
    throw new InputError({
      code: "no-cubins",
      message: ptx ? "this file holds only PTX or IR, and no machine code" : "this file holds no GPU code",
      hint: "build it with `nvcc -arch=sm_86`, or for whichever GPU you have",
    });
  }
  if (narrowing.entry !== undefined) {
    entries = cubins.filter(({ number }) => number === narrowing.entry);
    if (entries.length === 0) throw noSuchEntry(narrowing.entry, cubins.length);
  }
  const present = entries.filter(({ kind }) => kind === "cubin").map(({ target }) => target);
  const meant = targetsMeant(narrowing.arch, present);
  const wanted = visitor.needsPlugin ? readableTargets(meant, input, context) : meant;
  entries = entries.filter(({ kind, target }) =>
    kind === "cubin"
      ? wanted.has(target)
      : narrowing.kernel === undefined && archMeans(narrowing.arch, target),
  );

  const progress = visitor.showProgress ? context.progress(input.name, entries.length) : undefined;
  for (const [done, entry] of entries.entries()) {
    progress?.update(done, entry.target);
    const label = `${input.name}#${entry.number}`;
    if (entry.kind !== "cubin") visitor.other?.(entry);
    else
      await context.diagnostics.inFile(label, async () =>
        visit(await unpackEntry(source, entry), label, entry),
      );
  }
  progress?.stop();
}

/** Shows the visitor each cubin that the options select, one at a time. Text is assembled first. */
export async function visitCubins(
  input: Input,
  kind: InputKind,
  narrowing: Narrowing,
  context: Context,
  visitor: Visitor,
): Promise<void> {
  const kernels = new KernelFilter(narrowing.kernel);
  let placeOf: SelectedCubin["placeOf"];
  const visit = async (bytes: Uint8Array, label: string, entry?: Entry): Promise<void> => {
    const cubin = readCubin(bytes);
    if (!entry) targetsMeant(narrowing.arch?.replace(/f$/, ""), [cubin.target]);
    const functions = await kernels.keep(codeSections(cubin));
    if (narrowing.kernel !== undefined && functions.length === 0) return;
    await visitor.cubin({ label, cubin, target: entry?.target ?? cubin.target, functions, entry, placeOf });
  };

  if (kind === "container") await visitContainer(input, narrowing, context, visitor, visit);
  else if (kind !== "cubin" && kind !== "wsass" && kind !== "cuasm") {
    const raw =
      kind === "binary" ? "; for bare instruction words, use `warpsmith dump --raw --arch TARGET`" : "";
    throw wrongKind(kind, `give a cubin, fatbin, executable, .so, .o or .a${raw}`);
  } else if ((narrowing.entry ?? 1) !== 1) throw noSuchEntry(narrowing.entry ?? 1, 1);
  else if (kind === "cubin") {
    requireCubinSize(input.size);
    await visit(input.bytes(), input.name);
  } else {
    const assembled = await (await import("./assemble.ts")).assembleInput(input, kind, context);
    if (!assembled) return;
    placeOf = assembled.placeOf;
    await visit(assembled.bytes, input.name);
  }
  kernels.requireMatch();
}
