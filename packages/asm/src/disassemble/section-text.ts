import type { CodeConventions } from "@warpsmith/core";
import type { Section } from "@warpsmith/cubin";
import { hasFileBytes, hex, SectionType } from "@warpsmith/cubin/format";
import { BARRIERS_SHIFT } from "../assemble/link.ts";
import { parameterBytes } from "../facts/derived-attributes.ts";
import { groupBy } from "../facts/kernel-file.ts";
import { Prefix, standardHeader } from "../facts/standard-sections.ts";
import { numberText } from "./attribute-text.ts";
import { Order } from "./data-text.ts";
import { type FileView, type KernelView, keyOf } from "./file-view.ts";
import { nameIn, optionsText, symbolLine } from "./kernel-head.ts";
import { type KernelText, TableText } from "./table-text.ts";

const indent = (line: string): string => `    ${line}`;

/** How a section gets its contents: from its own lines, or from elsewhere in the text. */
interface Source {
  readonly lines?: readonly string[];
  /** Generated, and `implied` if the kernel's lines also bring the section into being. */
  readonly generated?: "implied" | "declared";
  readonly align?: number;
}

/** Writes each section's header, where it is unusual, with its symbols and contents. */
export class SectionText {
  readonly #view: FileView;
  readonly #texts: ReadonlyMap<KernelView, KernelText>;
  readonly #conventions: CodeConventions;
  readonly #indexes: ReadonlyMap<string, number>;
  readonly #symbols: ReadonlyMap<number, readonly number[]>;
  readonly #sources: readonly Source[];
  readonly #unplaced = new Map<number, string[]>();

  constructor(
    view: FileView,
    texts: ReadonlyMap<KernelView, KernelText>,
    conventions: CodeConventions,
    aliases: ReadonlySet<unknown>,
  ) {
    const { sections, symbols } = view.cubin;
    this.#view = view;
    this.#texts = texts;
    this.#conventions = conventions;
    this.#indexes = new Map(view.sectionNames.map((name, index) => [keyOf(name), index]));
    const written = [...symbols.keys()].filter((index) => index > 0 && !view.implied.has(index));
    this.#symbols = groupBy(written, (index) => Math.max(0, symbols[index].section));
    const tables = new TableText(view, texts);
    this.#sources = sections.map((section) =>
      aliases.has(section.index)
        ? { generated: "declared" }
        : (this.#generated(section) ?? { lines: tables.lines(section) }),
    );
    for (const section of sections) if (!view.kernelIn.has(section.index)) this.#placeSymbols(section);
  }

  #generated(section: Section): Source | undefined {
    const view = this.#view;
    const { type, index, size, data, align } = section;
    if (view.kernelIn.has(index)) return { generated: "implied" };
    if (view.opaque.has(index)) return undefined;
    if (type === SectionType.symtab || type === SectionType.symtab_shndx) return { generated: "declared" };
    const { before, kernel, after } = view.sectionNames[index];
    const head = kernel && after === "" ? this.#texts.get(kernel)?.head : undefined;
    if (!head) return undefined;
    if (section === kernel?.info)
      return { generated: head.attributeLines.length > 0 ? "implied" : "declared" };
    if (
      before === Prefix.parameters &&
      size === head.parameterBase + parameterBytes(head.parameters) &&
      data.every((byte) => byte === 0)
    ) {
      return { generated: head.parameters.length > 0 ? "implied" : "declared" };
    }
    if (before !== Prefix.shared || hasFileBytes(type)) return undefined;
    const reserved = view.cubin.relocatable ? 0 : this.#conventions.reservedShared;
    head.shared = `.shared ${size < reserved ? size : size - reserved}${optionsText({ align: align !== 4 && align, reserved: size < reserved && 0 })}`;
    return { generated: "implied", align };
  }

  /** A symbol stands among the data where it can, so that it follows an edit of the data. */
  #placeSymbols(section: Section): void {
    const view = this.#view;
    const { lines, generated } = this.#sources[section.index];
    const home = view.homeOf(section);
    const plain = section.index > 0 && !lines && !generated;
    const unplaced = (this.#symbols.get(section.index) ?? []).flatMap((index) => {
      const { value } = view.cubin.symbols[index];
      if (plain && view.data(section).insert(Number(value), Order.symbol, symbolLine(view, index, home)))
        return [];
      return symbolLine(view, index, home, value === 0n && !plain && !lines ? undefined : numberText(value));
    });
    this.#unplaced.set(section.index, unplaced);
  }

  #headerOptions(section: Section): string {
    const view = this.#view;
    const { index, type, link, info, align, entrySize, address } = section;
    const standard = standardHeader(
      keyOf(view.sectionNames[index]),
      view.cubin.relocatable,
      this.#conventions,
    );
    const home = view.homeOf(section);
    const kernel = view.kernelIn.get(index)?.kernel;
    const flags =
      section.flags - (kernel && view.cubin.header.abiVersion < 8 ? kernel.barriers << BARRIERS_SHIFT : 0);
    const differs = (value: number, key = ""): boolean => value !== (this.#indexes.get(key) ?? 0);
    const computedInfo = kernel
      ? info >>> 24 === 0 || info >>> 24 === kernel.registers
      : type === SectionType.symtab && !view.opaque.has(index);
    // Mercury is only kept in a file where no number has changed.
    const numbered = kernel || type === SectionType.symtab || !home !== !view.sectionNames[index].kernel;
    return optionsText({
      type: type !== standard.type && nameIn(SectionType, type),
      flags: flags !== standard.flags && hex(flags),
      link: differs(link, standard.link) && view.section(link, home),
      info: !computedInfo && differs(info, standard.info) && (numbered ? info : view.section(info, home)),
      align: align !== (this.#sources[index].align ?? standard.align) && align,
      entsize: entrySize !== standard.entsize && entrySize,
      address: address !== 0 && hex(address),
      nameat: !view.hasUsualName(section) && section.nameOffset,
    });
  }

  externals(): readonly string[] {
    return this.#unplaced.get(0) ?? [];
  }

  /** Whether there is nothing to see in it but that it exists. */
  isEmpty({ index, size }: Section): boolean {
    return (
      size === 0 &&
      !this.#symbols.has(index) &&
      !this.#view.kernelIn.has(index) &&
      this.#sources[index].generated === undefined
    );
  }

  *lines(section: Section, within?: KernelView): Iterable<string> {
    const { lines, generated } = this.#sources[section.index];
    const symbols = this.#unplaced.get(section.index) ?? [];
    const options = this.#headerOptions(section);
    if (generated === "implied" && options === "" && symbols.length === 0) return;
    yield `${this.isEmpty(section) ? "" : "\n"}.section ${this.#view.section(section.index, within)}${options}`;
    yield* symbols.map(indent);
    if (!generated) yield* lines?.map(indent) ?? this.#view.data(section).lines();
  }
}
