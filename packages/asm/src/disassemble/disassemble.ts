import type { Codec } from "@warpsmith/codec";
import { InputError, type Report } from "@warpsmith/core";
import { type Cubin, readCubin, type Section } from "@warpsmith/cubin";
import { type ElfImage, imageOf, SectionFlag, SectionType, sameBytes } from "@warpsmith/cubin/format";
import { assembleText } from "../assemble/assemble.ts";
import { cubinComments } from "../comments.ts";
import { groupBy, type KernelInFile, kernelsInFile } from "../facts/kernel-file.ts";
import { FORMAT_VERSION } from "../syntax/blocks.ts";
import { commentText } from "../syntax/names.ts";
import { Problems } from "../syntax/problems.ts";
import { CodeText } from "./code-text.ts";
import { labelDebugData } from "./debug-text.ts";
import { FileView, type KernelView } from "./file-view.ts";
import { KernelHead } from "./kernel-head.ts";
import { layoutLines } from "./layout-text.ts";
import { SectionText } from "./section-text.ts";
import type { KernelText } from "./table-text.ts";
import { guardUnknownParts } from "./unknown-parts.ts";

const CHUNK_LENGTH = 1 << 16;

export interface DisassembleOptions {
  readonly report: Report;
  /** For the comment above each kernel. */
  readonly demangle?: (name: string) => string | undefined;
}

/** What a person may want to read comes first, then tables, then Mercury. */
function interest({ flags, type }: Section): number {
  if (flags & SectionFlag.mercury) return 3;
  if (flags & SectionFlag.alloc) return 0;
  return type === SectionType.strtab || type === SectionType.symtab ? 2 : 1;
}

/** The text of one cubin. Every label is settled before the first line is written. */
class FileText {
  readonly #view: FileView;
  readonly #codec: Codec;
  readonly #texts: ReadonlyMap<KernelView, KernelText>;
  readonly #heads: ReadonlyMap<KernelView, readonly string[]>;
  readonly #sections: SectionText;
  readonly #layout: readonly string[];

  constructor(view: FileView, codec: Codec, image: Required<ElfImage>) {
    this.#view = view;
    this.#codec = codec;
    const heads = view.kernels.map((kernel) => new KernelHead(view, kernel));
    this.#texts = new Map(
      view.kernels.map((kernel, index) => [kernel, { head: heads[index], code: new CodeText(view, kernel) }]),
    );
    labelDebugData(view);
    guardUnknownParts(view);
    const aliases = new Set(image.layout.flatMap((step) => ("alias" in step ? step.part : [])));
    this.#sections = new SectionText(view, this.#texts, codec.target.conventions, aliases);
    this.#layout = layoutLines(view, image);
    this.#heads = new Map(view.kernels.map((kernel, index) => [kernel, heads[index].lines()]));
  }

  /** With no options, the shortened text that the round trip is checked with. */
  *lines(options?: DisassembleOptions): Iterable<string> {
    const { cubin } = this.#view;
    const byHome = groupBy(cubin.sections.slice(1), (section) =>
      this.#sections.isEmpty(section) ? undefined : this.#view.homeOf(section),
    );
    const commentsOf = options && cubinComments(cubin, this.#codec);
    yield `.wsass ${FORMAT_VERSION}`;
    yield `.target ${this.#codec.target.name}`;
    for (const [kernel, { head, code }] of this.#texts) {
      const { name, section } = kernel.kernel;
      const demangled = options?.demangle?.(name);
      const { count, padding } = code.extent();
      yield demangled && demangled !== name ? `\n// ${commentText(demangled)}` : "";
      yield* this.#heads.get(kernel) ?? [];
      yield padding ? `    .padding ${padding.minimum} multiple=${padding.multiple}\n` : "";
      yield* code.lines(
        count,
        head.subroutineLines,
        options && { report: options.report, comment: commentsOf?.(section) },
      );
      for (const own of byHome.get(kernel) ?? []) yield* this.#sections.lines(own, kernel);
    }
    yield "\n// Data, then tables and layout. They follow the kernels above and rarely need an edit.\n.module";
    yield* this.#sections.externals();
    for (const section of (byHome.get(undefined) ?? []).sort((a, b) => interest(a) - interest(b)))
      yield* this.#sections.lines(section);
    yield "";
    yield* this.#layout;
  }
}

function cannotKeep(section: string, offset: number, detail: string): InputError {
  return new InputError({
    code: "unusual-cubin",
    message: `this part of the cubin could not be given back byte for byte${detail}`,
    at: { section, offset },
    hint: "the file is probably damaged: copy, extract or build it again; `dump` can still list its code",
  });
}

function firstDifference(
  { bytes, sections, sectionTableOffset, segmentTableOffset }: Cubin,
  rebuilt: Uint8Array,
): InputError {
  const found = bytes.findIndex((byte, at) => byte !== rebuilt[at]);
  const at = found < 0 ? bytes.length : found;
  const parts = [
    { name: "ELF header", offset: 0 },
    ...sections.filter(({ data }) => data.length > 0),
    { name: "section headers", offset: sectionTableOffset },
    ...(segmentTableOffset > 0 ? [{ name: "program headers", offset: segmentTableOffset }] : []),
  ];
  const [part] = parts.filter(({ offset }) => offset <= at).sort((a, b) => b.offset - a.offset);
  return cannotKeep(part.name, at - part.offset, "");
}

/** Assembles the text's skeleton to prove the round trip. A table that comes back different is kept as bytes instead. */
function losslessText(cubin: Cubin, codec: Codec, kernels: readonly KernelInFile[]): FileText {
  const image = imageOf(cubin);
  const originals = kernels.map(({ code }) => code.records);
  const opaque = new Set<number>();
  for (;;) {
    const view = new FileView(cubin, kernels, opaque);
    const text = new FileText(view, codec, image);
    const problems = new Problems();
    const rebuilt = problems.run(
      () => assembleText([...text.lines()].join("\n"), codec, problems, originals)?.bytes,
    );
    if (rebuilt && sameBytes(rebuilt, cubin.bytes)) return text;
    if (!rebuilt) {
      const reasons: string[] = [];
      problems.flush(({ severity, message }) => severity === "error" && reasons.push(message));
      throw cannotKeep("section headers", 0, `: ${reasons[0]}`);
    }
    const { sections } = problems.attempt(() => readCubin(rebuilt)) ?? cubin;
    const changed = cubin.sections.filter(
      ({ index, data }) =>
        !opaque.has(index) && !view.kernelIn.has(index) && !sameBytes(data, sections[index]?.data ?? data),
    );
    if (changed.length === 0) throw firstDifference(cubin, rebuilt);
    for (const { index } of changed) opaque.add(index);
  }
}

function* inChunks(lines: Iterable<string>): Iterable<string> {
  let chunk = "";
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** A cubin as `.wsass`, in chunks. Throws, before the first chunk, if the text would not give the cubin back. */
export function disassemble(cubin: Cubin, codec: Codec, options: DisassembleOptions): Iterable<string> {
  return inChunks(losslessText(cubin, codec, kernelsInFile(cubin, codec)).lines(options));
}
