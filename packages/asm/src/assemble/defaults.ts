import type { ToolkitConventions } from "@warpsmith/core";
import { ByteWriter } from "@warpsmith/cubin/format";
import { Prefix } from "../facts/standard-sections.ts";
import { splitBlocks } from "../syntax/blocks.ts";
import { hexOf } from "../syntax/hex.ts";
import type { Line } from "../syntax/line.ts";
import type { Problems } from "../syntax/problems.ts";
import { type Kernel, nameOfAttribute } from "./kernel.ts";
import type { Module } from "./module.ts";

const Flag = { abi7: 0x500, specific7: 0x800, withoutMercury: 4, specific8: 8 } as const;
const NoteType = { tool: 2000, target: 1000 } as const;

function chooseToolkit(module: Module): ToolkitConventions {
  const { name, conventions } = module.codec.target;
  const [line] = module.lines(".toolkit");
  if (!line) {
    const since13 = module.sections.has(".note.nv.cuinfo");
    return (
      conventions.toolkits.find((toolkit) => module.elf && isCuda13(toolkit) === since13) ??
      conventions.toolkits[0]
    );
  }
  const wanted = /^\s*([\d.]+)/.exec(line.source.slice(line.end))?.[1];
  const toolkit = conventions.toolkits.find(({ version }) => version === wanted);
  if (toolkit) return toolkit;
  const known = conventions.toolkits.map(({ version }) => version).join(" or ");
  throw line.error("unknown-toolkit", `this is not a toolkit that is known for ${name}`, `use ${known}`);
}

function isCuda13({ version }: ToolkitConventions): boolean {
  return Number.parseInt(version, 10) >= 13;
}

function note(type: number, body: ByteWriter): string {
  body.zeros(-body.length & 3);
  const writer = new ByteWriter()
    .u32(12)
    .u32(body.length)
    .u32(type)
    .string("NVIDIA Corp")
    .bytes(body.finish());
  return `.hex ${hexOf(writer.finish())}`;
}

function headerLines(target: string, toolkit: ToolkitConventions): string[] {
  const sm = Number.parseInt(target.slice(3), 10);
  const specific = target.endsWith("a");
  const release = Number(toolkit.version.replace(".", ""));
  if (toolkit.abi === 7)
    return [
      `.elf abi=7 version=${release} flags=${sm * 0x10001 + Flag.abi7 + (specific ? Flag.specific7 : 0)}`,
    ];

  const cuda13 = isCuda13(toolkit);
  const noteName = cuda13 ? ".note.nv.cuinfo" : ".note.nv.cuver";
  // The offsets of five strings: object, tool, version, branch and arguments. Only the tool is named.
  const tool = new ByteWriter()
    .u32(cuda13 ? 2 : release)
    .u32(0)
    .u32(1)
    .u32(0)
    .u32(0)
    .u32(0)
    .string("")
    .string("warpsmith");
  const about = new ByteWriter().u16(cuda13 ? 2 : 1).u16(sm);
  const compat = toolkit.compatibility.length > 0;
  return [
    `.elf abi=8 flags=${sm * 0x100 + Flag.withoutMercury + (specific && !cuda13 ? Flag.specific8 : 0)} note=${noteName}`,
    ".section .note.nv.tkinfo",
    note(NoteType.tool, tool),
    `.section ${noteName}${compat ? " flags=0x1000040 info=.nv.compat" : ""}`,
    note(NoteType.target, cuda13 ? about.u32(release) : about.u32(1).u32(1)),
    ...(compat
      ? [".section .nv.compat", ...toolkit.compatibility.map((record) => `.attribute ${record}`)]
      : []),
  ];
}

function fileLines(module: Module, toolkit: ToolkitConventions): string[] {
  const { name, conventions } = module.codec.target;
  const segments = conventions.separateSegments
    ? [
        "headers flags=4 covers=table",
        "load flags=4 covers=table",
        "load flags=4 covers=constants",
        "load flags=5 covers=code",
        "load flags=6 covers=data",
        "load flags=4 covers=parameters",
      ]
    : [
        "headers flags=5 covers=table",
        "load flags=5 covers=constants+parameters+code",
        "load flags=6 covers=data",
        "load flags=5 covers=table",
      ];
  return [
    ...conventions.moduleLines,
    ...[".shstrtab", ".strtab", ".symtab", ".nv.info"].map((key) => `.section ${key}`),
    ...headerLines(name, toolkit),
    ".section .nv.callgraph",
    ...[1, 2, 3, 4].map((part) => `.pair 0, -${part}`),
    ".symbols .debug_frame, .nv.callgraph, .nv.rel.action",
    ...segments.map((segment) => `.segment ${segment}`),
  ];
}

/** A DWARF description of a kernel that never moves its stack pointer. */
function frameLines(module: Module, rules: string, number: number): string[] {
  const common = `0300047cffffffff0f${rules}`;
  const padded = common.padEnd(Math.ceil(common.length / 16) * 16 + 8, "0");
  const addends =
    module.sections.has(".rela.debug_frame") || module.codec.target.conventions.separateSegments;
  return [
    ".section .debug_frame",
    ".piece {}",
    `.common_${number}: .word -1`,
    `.quad ${8 + padded.length / 2}, -1`,
    `.hex ${padded}`,
    ".word -1",
    `.quad 28, .common_${number}`,
    `.start_${number}: .quad 0, .end`,
    ".zero 4",
    ".endpiece",
    `.section ${addends ? ".rela" : ".rel"}.debug_frame`,
    `.relocation .start_${number}, R_CUDA_64, {}${addends ? ", 0" : ""}`,
  ];
}

/** The toolkit's attributes in its order. The kernel's own replace them, or go before the list of exits. */
function mergeAttributes(kernel: Kernel, usual: readonly Line[]): Line[] {
  const groups: Line[][] = [];
  for (const line of kernel.attributes) {
    if (line.directive === ".element" && groups.length > 0) groups[groups.length - 1].push(line);
    else groups.push([line]);
  }
  const names = usual.map(nameOfAttribute);
  const others = groups.filter(([line]) => !names.includes(nameOfAttribute(line))).flat();
  const before = Math.max(0, names.indexOf("EXIT_INSTR_OFFSETS"));
  return usual.flatMap((line, index) => {
    const own = groups.filter(([first]) => nameOfAttribute(first) === names[index]).flat();
    return [...(index === before ? others : []), ...(own.length > 0 ? own : [line])];
  });
}

/**
 * Adds what ptxas would write and the text leaves out, by reading more `.wsass`.
 * Returns the kernels that the file's layout does not mention.
 */
export function completeModule(module: Module, problems: Problems): Set<Kernel> {
  const { conventions } = module.codec.target;
  const toolkit = problems.attempt(() => chooseToolkit(module)) ?? conventions.toolkits[0];
  const parse = (lines: readonly string[]) => splitBlocks(lines.join("\n"), problems)[0];
  const fromNothing = !module.elf;
  if (fromNothing) module.read(parse(fileLines(module, toolkit)));

  const placed = new Set(module.lines(".place").map((line) => problems.attempt(() => placedName(line))));
  const added = new Set([...module.kernels.values()].filter(({ key }) => !placed.has(Prefix.text + key)));
  const wantsFrames = !module.relocatable && (fromNothing || module.sections.has(".debug_frame"));
  [...module.kernels.values()].forEach((kernel, number) => {
    if (!kernel.origin) {
      const usual = parse(toolkit.attributes.map((attribute) => `.attribute ${attribute}`)).lines;
      kernel.attributes = mergeAttributes(
        kernel,
        kernel.entry ? usual : usual.filter((line) => nameOfAttribute(line) !== "MAXREG_COUNT"),
      );
      for (const name of ["FRAME_SIZE", "MIN_STACK_SIZE"]) {
        kernel.functionAttributes.set(name, kernel.functionAttributes.get(name) ?? 0);
      }
    }
    if (added.has(kernel) && wantsFrames && conventions.frameRules) {
      module.read(
        parse(frameLines(module, conventions.frameRules, number)),
        undefined,
        module.keysFor(kernel),
      );
    }
    module.section(Prefix.text + kernel.key, kernel);
    if (kernel.attributes.length > 0) module.section(Prefix.info + kernel.key, kernel);
    if (kernel.shared) module.section(Prefix.shared + kernel.key, kernel);
    if (kernel.parameters.length > 0 || (kernel.entry && added.has(kernel)))
      module.section(Prefix.parameters + kernel.key, kernel);
    if (added.has(kernel)) module.section(".nv.info");
  });
  return added;
}

export const PLACE_USAGE = "NAME [gap=BYTES] [filler=HEX] [alias=NAME] [offset=N] [at=N] [index=N]";

function placedName(line: Line): string {
  return line.read(PLACE_USAGE, 1).values[0].name();
}
