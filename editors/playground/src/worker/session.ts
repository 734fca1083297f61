// All that the page asks of its worker. One file is open at a time, and one excerpt of it is on show.
import { InputError } from "@warpsmith/core";
import { codeSections, readCubin } from "@warpsmith/cubin";
import {
  completionsAt,
  type Document,
  definitionsAt,
  hoverAt,
  type KernelOutline,
  problemsOf,
  referencesAt,
  renameAt,
  Workspace,
} from "@warpsmith/editor";
import type { CompletionItem, Hover, Location, Position, TextEdit } from "vscode-languageserver-types";
import { demangled } from "./demangle.ts";
import { EditedSource } from "./edited-source.ts";
import { Excerpt, type Margin, MOST_LINES, type ShownProblem } from "./excerpt.ts";
import { plugins } from "./plugins.ts";
import { type Proof, prove } from "./proof.ts";
import { type Source, sourcesIn, textOf } from "./sources.ts";
import { type Choice, storage } from "./storage.ts";
import { type Views, viewsFor } from "./views.ts";

export interface Shown extends Choice {
  readonly file: string;
  readonly sources: readonly string[];
  readonly kernels: readonly string[];
  /** The extension of its text, or undefined for a listing. */
  readonly format: "wsass" | "cuasm" | undefined;
  readonly text: string;
  /** The first line of `text`, and that of the chosen kernel. */
  readonly first: number;
  readonly start: number;
}

interface OpenFile {
  readonly name: string;
  readonly sources: readonly Source[];
  readonly workspace: Workspace;
}

/** The first of several files that no other includes is opened, and the others serve its `.include` lines. */
async function openFile(files: readonly File[]): Promise<OpenFile> {
  const main = files.find(({ name }) => !name.endsWith(".inc")) ?? files[0];
  const texts = new Map<string, string>();
  for (const file of files) if (file !== main) texts.set(file.name, await textOf(file));
  const include = (path: string) => {
    const file = path.slice(path.lastIndexOf("/") + 1);
    const text = texts.get(file);
    return text === undefined ? undefined : { file: encodeURIComponent(file), text };
  };
  return {
    name: main.name,
    sources: await sourcesIn(main),
    workspace: new Workspace({ ...plugins, include }),
  };
}

/** The first that was launched, or else has code. A library's first cubins often hold only data. */
async function firstWithCode(sources: readonly Source[]): Promise<number> {
  const launched = sources.findIndex(({ launches }) => launches?.length);
  if (launched >= 0) return launched;
  for (const [number, source] of sources.entries()) {
    const contents = await source.read();
    if (typeof contents === "string" || codeSections(readCubin(contents)).length > 0) return number;
  }
  return 0;
}

export class Session {
  #file!: OpenFile;
  #excerpt!: Excerpt;
  readonly #warn: (message: string) => void;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  get #document(): Document {
    return this.#excerpt.source.document;
  }

  /** The work goes on without storage, which may be full or forbidden. */
  async #store(storing: Promise<void>): Promise<void> {
    await storing.catch((error) =>
      this.#warn(`This will not survive a reload, so download your edits: ${error}`),
    );
  }

  /** Nothing changes unless it succeeds. */
  async #show(file: OpenFile, source: EditedSource, wanted?: number): Promise<Shown> {
    const { document, number } = source;
    const outline: KernelOutline[] = await document.outline();
    const isLaunched = ({ name }: KernelOutline): boolean => name === source.launches[0]?.kernel;
    const candidates = [
      wanted,
      outline.findIndex(isLaunched),
      outline.findIndex(({ start, end }) => end - start <= MOST_LINES),
    ];
    const kernel = candidates.find((at = -1) => at in outline) ?? 0;
    const chosen = outline[kernel] ?? { name: file.name, start: 0, end: document.lineCount };
    const excerpt = new Excerpt(source, kernel, chosen);
    const names = await demangled(outline.map(({ name }) => name || "code"));
    // A listing of a library has each kernel once for each target.
    const targets = document.units[0].kernels.map(({ tools }) => tools.codec.target.name);
    const kernels = new Set(targets).size > 1 ? names.map((name, at) => `${targets[at]}: ${name}`) : names;
    [this.#file, this.#excerpt] = [file, excerpt];
    const format = document.format === "listing" ? undefined : document.format;
    const sources = file.sources.map(({ label }) => label);
    return {
      file: file.name,
      sources,
      source: number,
      kernels,
      kernel,
      format,
      text: excerpt.text,
      first: excerpt.first,
      start: chosen.start,
    };
  }

  async open(files: readonly File[]): Promise<Shown> {
    const file = await openFile(files);
    const number = await firstWithCode(file.sources);
    const shown = await this.#show(
      file,
      await EditedSource.open(number, file.sources[number], file.workspace, false),
    );
    await this.#store(
      storage.start(files).then(() => storage.choose({ source: number, kernel: shown.kernel })),
    );
    return shown;
  }

  /** What was on show before the page was last closed. */
  async restore(): Promise<Shown | undefined> {
    const [files, choice] = await Promise.all([storage.files(), storage.choice()]).catch(() => []);
    if (!files || !choice) return undefined;
    this.#file = await openFile(files);
    return this.#reopen(choice);
  }

  async #reopen({ source, kernel }: Choice): Promise<Shown> {
    const file = this.#file;
    return this.#show(
      file,
      await EditedSource.open(source, file.sources[source], file.workspace, true),
      kernel,
    );
  }

  async choose(choice: Choice): Promise<Shown> {
    const { source } = this.#excerpt;
    const shown = await (choice.source === source.number
      ? this.#show(this.#file, source, choice.kernel)
      : this.#reopen(choice));
    await this.#store(storage.choose(choice));
    return shown;
  }

  async revert(choice: Choice): Promise<Shown> {
    await this.#store(storage.revert(choice.source));
    return this.#reopen(choice);
  }

  close(): Promise<void> {
    return this.#store(storage.forget());
  }

  hasEdits(): Promise<boolean> {
    return storage.hasChanges();
  }

  setText(text: string): Promise<void> {
    return this.#store(this.#excerpt.setText(text));
  }

  problems(): Promise<ShownProblem[]> {
    return this.#excerpt.problems();
  }

  margin(): Promise<Margin> {
    return this.#excerpt.margin();
  }

  views(block?: number): Promise<Views | undefined> {
    return viewsFor(this.#excerpt, block);
  }

  prove(isAsked: boolean): Promise<Proof> {
    return prove(this.#excerpt.source, isAsked);
  }

  hover(position: Position): Promise<Hover | undefined> {
    return hoverAt(this.#document, position);
  }

  completions(position: Position): Promise<CompletionItem[]> {
    return completionsAt(this.#document, position);
  }

  /** Those in the excerpt. */
  async locations(position: Position, kind: "definitions" | "uses"): Promise<Location[]> {
    const document = this.#document;
    const all = await (kind === "uses"
      ? referencesAt(document, position, true)
      : definitionsAt(document, position));
    return all.filter(({ uri, range }) => uri === document.uri && this.#excerpt.has(range.start.line));
  }

  /** Makes the edits that lie outside the excerpt, and gives those within. */
  async rename(position: Position, name: string): Promise<TextEdit[]> {
    const excerpt = this.#excerpt;
    const edits = await renameAt(this.#document, position, name);
    const outside = edits.filter(({ range }) => !excerpt.has(range.start.line));
    for (const { range, newText } of outside.toReversed())
      await this.#store(excerpt.changeElsewhere(range, newText));
    return edits.filter(({ range }) => excerpt.has(range.start.line));
  }

  text(): Blob {
    return new Blob([this.#document.text]);
  }

  async cubin(): Promise<Blob> {
    const bytes = await this.#document.assemble();
    if (bytes) return new Blob([bytes as Uint8Array<ArrayBuffer>]);
    const { range, message, hint } =
      problemsOf(this.#document, this.#document.units.slice(0, 1)).find(
        ({ severity }) => severity === "error",
      ) ?? {};
    throw new InputError({
      code: "not-assembled",
      message: `there is no cubin, because of line ${(range?.start.line ?? 0) + 1}: ${message}`,
      hint,
    });
  }
}
