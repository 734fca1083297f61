import type { Codec } from "@warpsmith/codec";
import { type Block, MARKS } from "../syntax/blocks.ts";
import type { Arguments, KernelKeys, Line } from "../syntax/line.ts";
import { isRemoved, REMOVED, spell } from "../syntax/names.ts";
import { type Problems, suggest } from "../syntax/problems.ts";
import { FILE_TYPES, kernelIdOf } from "../syntax/vocabulary.ts";
import { Kernel } from "./kernel.ts";

export interface SectionSource {
  readonly key: string;
  /** Whose labels it sees. */
  readonly kernel?: Kernel;
  readonly options: Partial<Record<string, Arguments["values"][number]>>;
  readonly body: Line[];
}

const SECTION_USAGE =
  "NAME [type=T] [flags=N] [link=S] [info=S] [align=N] [entsize=N] [address=N] [nameat=N]";
const ELF_USAGE =
  "[abi=N] [osabi=N] [type=T] [machine=N] [version=N] [entry=N] [flags=N] [note=S] [names=S] [phentsize=N] [checksum=N]";
/** They describe the whole file, wherever they stand outside a kernel. */
const FILE_DIRECTIVES = [".elf", ".place", ".segment", ".symbols", ".globals", ".caution", ".frozen"];
const HEAD_DIRECTIVES = [".wsass", ".target", ".toolkit"];

/** A whole `.wsass` file, sorted into kernels, sections and layout. */
export class Module {
  readonly codec: Codec;
  readonly kernels = new Map<string, Kernel>();
  readonly sections = new Map<string, SectionSource>();
  /** Symbols that are in no section. */
  readonly externals: Line[] = [];
  elf: Arguments["options"] | undefined;
  readonly #fileLines: Line[] = [];
  readonly #byId = new Map<string, Kernel>();
  readonly #problems: Problems;

  constructor(blocks: readonly Block[], codec: Codec, problems: Problems) {
    this.codec = codec;
    this.#problems = problems;
    const owners = blocks.map((block) => problems.attempt(() => this.#declareKernel(block)));
    this.#assignIds();
    blocks.forEach((block, index) => {
      if (owners[index] || !isKernel(block)) this.read(block, owners[index]);
    });
  }

  get relocatable(): boolean {
    return this.elf?.type?.choice(FILE_TYPES) === FILE_TYPES.relocatable;
  }

  get abi(): number {
    return this.elf?.abi?.number(255) ?? 7;
  }

  lines(...directives: string[]): Line[] {
    return this.#fileLines.filter(({ directive }) => directives.includes(directive));
  }

  /** Whether the rest of the file describes this kernel, rather than one that it was pasted from. */
  ownsId(kernel: Kernel): boolean {
    return this.#byId.get(kernel.origin?.id ?? "") === kernel;
  }

  section(key: string, kernel?: Kernel): SectionSource {
    const section = this.sections.get(key) ?? { key, kernel, options: {}, body: [] };
    if (!isRemoved(key)) this.sections.set(key, section);
    return section;
  }

  #declareKernel(block: Block): Kernel | undefined {
    if (!block.head || !isKernel(block)) return undefined;
    const kernel = new Kernel(block, block.head, this.codec);
    if (this.kernels.has(kernel.key)) {
      throw block.head.error(
        "duplicate-kernel",
        `there is already a kernel ${spell(kernel.key)}`,
        "rename one of them",
      );
    }
    this.kernels.set(kernel.key, kernel);
    const origin = block.lines.find(({ directive }) => directive === ".origin");
    if (origin) this.#problems.attempt(() => kernel.readOrigin(origin));
    return kernel;
  }

  /** Of kernels that share an id, the one that still has its first name keeps it. */
  #assignIds(): void {
    const keptName = ({ origin, key }: Kernel): number =>
      Number(origin?.id.startsWith(kernelIdOf(key)) ?? false);
    for (const kernel of [...this.kernels.values()].sort((a, b) => keptName(b) - keptName(a))) {
      if (!kernel.origin) continue;
      const owner = this.#byId.get(kernel.origin.id);
      if (owner) owner.copies.push(kernel);
      else this.#byId.set(kernel.origin.id, kernel);
    }
  }

  keysFor(kernel?: Kernel): KernelKeys {
    return (id) => (id === "" ? kernel?.key : (this.#byId.get(id)?.key ?? REMOVED + id));
  }

  read({ head, lines, instructions }: Block, kernel?: Kernel, keys = this.keysFor(kernel)): void {
    const problems = this.#problems;
    if (head) head.kernels = keys;
    if (!kernel && instructions.length > 0) {
      problems.report({
        severity: "error",
        code: "stray-instruction",
        message: "this is not a directive, and an instruction needs a kernel",
        hint: "put `.kernel NAME` before the first instruction",
        at: { line: instructions[2], column: 1 },
      });
    }
    let section: SectionSource | undefined;
    for (const line of lines) {
      line.kernels = keys;
      if (line.directive === ".section") {
        section = problems.attempt(() => this.#openSection(line, kernel)) ?? {
          key: "",
          options: {},
          body: [],
        };
      } else if (kernel && (!section || line.directive === MARKS || line.directive === ".origin"))
        kernel.read(line, problems);
      else if (
        FILE_DIRECTIVES.includes(line.directive) ||
        (!head && HEAD_DIRECTIVES.includes(line.directive))
      ) {
        this.#fileLines.push(line);
        if (line.directive === ".elf") this.elf = problems.attempt(() => readElf(line)) ?? {};
      } else if (section) section.body.push(line);
      else if (line.directive === ".symbol") this.externals.push(line);
      else {
        const known = [...FILE_DIRECTIVES, ...HEAD_DIRECTIVES, ".kernel", ".function", ".module", ".section"];
        const hint = suggest(line.directive, known, "put it in a .kernel or a .section");
        problems.add(line.error("unknown-directive", `${line.word} cannot stand here`, hint));
      }
    }
  }

  #openSection(line: Line, kernel?: Kernel): SectionSource {
    if (kernel && line.position < kernel.count) {
      throw line.error(
        "section-in-code",
        "instructions follow this section",
        "put a kernel's sections after its last instruction",
      );
    }
    const { values, options } = line.read(SECTION_USAGE, 1);
    const section = this.section(values[0].name(), kernel);
    Object.assign(section.options, options);
    return section;
  }
}

function isKernel({ head }: Block): boolean {
  return head !== undefined && head.directive !== ".module";
}

function readElf(line: Line): Arguments["options"] {
  const { options } = line.read(ELF_USAGE, 0);
  options.type?.choice(FILE_TYPES, 0xffff);
  options.abi?.number(8, 7);
  return options;
}
