import { type ElfSymbol, ENTRY_POINT, SymbolBinding, SymbolType } from "@warpsmith/cubin/format";
import { Prefix } from "../facts/standard-sections.ts";
import type { Argument, Arguments, Line } from "../syntax/line.ts";
import { spell } from "../syntax/names.ts";
import type { Problems } from "../syntax/problems.ts";
import type { Kernel } from "./kernel.ts";
import type { Module } from "./module.ts";
import type { OutputSection, SectionTable } from "./sections.ts";

const SYMBOL_USAGE = "NAME [type=T] [bind=B] [other=N] [value=EXPR] [size=EXPR] [section=N] [nameat=N]";

export interface OutputSymbol extends Pick<ElfSymbol, "type" | "binding" | "other"> {
  readonly key: string;
  readonly section?: OutputSection;
  /** Set for a `.symbol`, whose value and size are worked out once the sections are written. */
  readonly line?: Line;
  readonly options: Arguments["options"];
  readonly value: number;
  readonly size: number;
  index: number;
}

/** Gathers symbols from kernels and sections, and numbers them in the order that `.symbols` gives. */
export class SymbolTable {
  /** By number, from 1. */
  readonly list: OutputSymbol[] = [];
  /** The symbol table's `sh_info`. */
  firstGlobal = 1;
  /** Whether any symbol's number is not the one that `.symbols` gave it. */
  renumbered = false;
  readonly #all: OutputSymbol[] = [];
  readonly #byKey = new Map<string, OutputSymbol>();
  readonly #byKernel = new Map<Kernel, Map<string, OutputSymbol>>();
  readonly #ofSection = new Map<OutputSection, OutputSymbol>();
  readonly #sections: SectionTable;

  constructor(module: Module, sections: SectionTable, added: ReadonlySet<Kernel>, problems: Problems) {
    this.#sections = sections;
    const declare = (line: Line, section?: OutputSection): unknown =>
      problems.attempt(() => this.#declare(line, section));
    for (const line of module.externals) declare(line);
    for (const section of sections.list) {
      for (const line of section.body) if (line.directive === ".symbol") declare(line, section);
    }
    for (const kernel of module.kernels.values()) {
      const section = sections.byKey.get(Prefix.text + kernel.key);
      for (const line of kernel.symbols) declare(line, section);
      problems.attempt(() => this.#declareFunctions(kernel, module, section));
    }

    const listed = new Set<OutputSymbol>();
    let position = 0;
    let globalsAt = 0;
    for (const line of module.lines(".symbols", ".globals")) {
      if (line.directive === ".globals") globalsAt = listed.size;
      for (const name of problems.attempt(() => line.read("NAME, …", 0, Infinity).values) ?? []) {
        const key = problems.attempt(() => name.name()) ?? "";
        const section = sections.byKey.get(key);
        const symbol = this.#byKey.get(key) ?? (section && this.ofSection(section));
        if (symbol) listed.add(symbol);
        this.renumbered ||= ++position !== listed.size;
      }
    }
    if (module.lines(".globals").length === 0) globalsAt = listed.size;
    for (const kernel of module.kernels.values()) {
      const prefixes = added.has(kernel) ? [Prefix.text, Prefix.shared, Prefix.parameters] : [];
      if (kernel.parameters.length > 0) prefixes.push(Prefix.parameters);
      for (const section of prefixes.map((prefix) => sections.byKey.get(prefix + kernel.key))) {
        if (section) this.ofSection(section);
      }
    }

    const others = this.#all.filter((symbol) => !listed.has(symbol));
    const locals = others.filter(({ binding }) => binding === SymbolBinding.local);
    this.renumbered ||= locals.length > 0;
    this.firstGlobal = 1 + globalsAt + locals.length;
    const ordered = [...listed];
    const globals = others.filter(({ binding }) => binding !== SymbolBinding.local);
    for (const symbol of [ordered.slice(0, globalsAt), locals, ordered.slice(globalsAt), globals].flat()) {
      symbol.index = this.list.push(symbol);
    }
  }

  #add(symbol: Omit<OutputSymbol, "index">, line?: Line): OutputSymbol {
    const numbered = { ...symbol, index: 0 };
    const { key, section, type } = symbol;
    // A pasted kernel brings symbols whose names the original has too.
    const own = (section?.kernel && this.#byKernel.get(section.kernel)) ?? new Map<string, OutputSymbol>();
    const clash =
      section?.kernel && symbol.binding !== SymbolBinding.global ? own.has(key) : this.#byKey.has(key);
    if (clash && line)
      throw line.error("duplicate-symbol", `there is already a symbol ${spell(key)}`, "rename one of them");
    if (section?.kernel) this.#byKernel.set(section.kernel, own.set(key, numbered));
    if (!this.#byKey.has(key)) this.#byKey.set(key, numbered);
    if (section && type === SymbolType.section && !this.#ofSection.has(section))
      this.#ofSection.set(section, numbered);
    this.#all.push(numbered);
    return numbered;
  }

  #declare(line: Line, section?: OutputSection): void {
    const { values, options } = line.read(SYMBOL_USAGE, 1);
    const type = options.type?.choice(SymbolType, 15) ?? SymbolType.notype;
    const binding = options.bind?.choice(SymbolBinding, 15) ?? SymbolBinding.local;
    const other = options.other?.number(255) ?? 0;
    this.#add(
      { key: values[0].name(), section, line, options, type, binding, other, value: 0, size: 0 },
      line,
    );
  }

  #declareFunctions(kernel: Kernel, { codec }: Module, section?: OutputSection): void {
    const shared = { section, options: {}, type: SymbolType.function };
    if (!this.#byKernel.get(kernel)?.has(kernel.key)) {
      const binding = kernel.options.bind?.choice(SymbolBinding, 15) ?? SymbolBinding.global;
      const other = kernel.options.other?.number(255) ?? (kernel.entry ? ENTRY_POINT : 0);
      this.#add({ ...shared, key: kernel.key, binding, other, value: 0, size: kernel.size }, kernel.head);
    }
    const starts = kernel.subroutines.map(({ line }) => codec.frame.entryAddressOf(line.position));
    kernel.subroutines.forEach(({ key, binding, other, line }, index) => {
      const size = (starts[index + 1] ?? kernel.size) - starts[index];
      this.#add({ ...shared, key, binding, other, value: starts[index], size }, line);
    });
  }

  /** Makes the section's own symbol if it has none. */
  ofSection(section: OutputSection): OutputSymbol {
    const existing = this.#ofSection.get(section);
    if (existing) return existing;
    const symbol = this.#add({
      key: section.key,
      section,
      options: {},
      type: SymbolType.section,
      binding: 0,
      other: 0,
      value: 0,
      size: 0,
    });
    if (this.list.length > 0) symbol.index = this.list.push(symbol);
    return symbol;
  }

  find(key: string, kernel?: Kernel): OutputSymbol | undefined {
    const symbol = (kernel && this.#byKernel.get(kernel)?.get(key)) ?? this.#byKey.get(key);
    const section = symbol ? undefined : this.#sections.byKey.get(key);
    return section ? this.ofSection(section) : symbol;
  }

  require(argument: Argument, kernel?: Kernel): OutputSymbol {
    const symbol = this.find(argument.name(), kernel);
    if (symbol) return symbol;
    throw argument.error(
      "unknown-symbol",
      `there is no symbol ${argument.text}`,
      "declare it with .symbol, or restore the function that it names",
    );
  }
}
