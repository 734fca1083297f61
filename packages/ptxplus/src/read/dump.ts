import { type Excerpt, placeIn, problem, type SourceLine } from "../source.ts";
import { isTesla } from "./sass.ts";

export type Part = "ptx" | "sass" | "elf";

export interface Selection {
  /** Which machine code to take, such as "sm_13". The default is the newest Tesla code. */
  readonly arch?: string;
  /** Which source file's code to take, as `identifier =` names it, with or without its folder. */
  readonly source?: string;
}

interface Section extends Excerpt {
  readonly kind: string;
  readonly fields: Map<string, string>;
  readonly lines: SourceLine[];
}

const HEADING = /^\s*Fatbin\s+(\w+)\s+code\s*:/;
const FIELD = /^(arch|code version|producer|host|compile_size|identifier|ptxasOptions) ?=(.*)$/;

const archOf = (section: Section): string => section.fields.get("arch") ?? "";
const sourceOf = (section: Section): string => section.fields.get("identifier") ?? "";
const newestFirst = (a: Section, b: Section): number => archOf(b).localeCompare(archOf(a));
const distinct = (names: string[]): string => [...new Set(names)].join(", ");

function sectionsOf({ lines }: Excerpt): Section[] {
  const sections: Section[] = [];
  for (const line of lines) {
    const kind = HEADING.exec(line.text)?.[1];
    const section = sections.at(-1);
    const text = line.text.trim().replace(/\s+/g, " ");
    const field = FIELD.exec(text);
    if (kind) sections.push({ kind, fields: new Map(), lines: [], start: placeIn(line) });
    else if (field) section?.fields.set(field[1], field[2].trim());
    else if (!/^(=+|compressed|has debug info|member .*:)$/.test(text)) section?.lines.push(line);
  }
  return sections;
}

function isNamed(section: Section, source: string): boolean {
  return sourceOf(section) === source || sourceOf(section).split(/[\\/]/).at(-1) === source;
}

function checkOneSource(sections: Section[]): void {
  const other = sections.find((section) => sourceOf(section) !== sourceOf(sections[0]));
  if (!other) return;
  const message = `the dump has code from several source files: ${distinct(sections.map(sourceOf))}`;
  throw problem(other.start, "several-sources", message, "choose one with --source");
}

function chooseCode(dump: Excerpt, sections: Section[], { arch, source }: Selection): Section {
  const hasKernel = (line: SourceLine): boolean => /^\s*Function\s*:(?!\s*__cuda_dummy)/.test(line.text);
  const code = sections.filter((section) => section.kind === "elf" && section.lines.some(hasKernel));
  if (code.length === 0) {
    const hint = "make it with `cuobjdump -ptx -elf -sass`, or name the PTX, SASS and ELF files";
    throw problem(dump.start, "no-kernels", "this is not a dump with machine code in it", hint);
  }
  const tesla = code.filter((section) => isTesla(archOf(section)));
  if (tesla.length === 0) {
    const message = `the dump has code for ${distinct(code.map(archOf))}, and PTXPlus covers sm_10 to sm_13`;
    throw problem(code[0].start, "not-tesla", message, "compile with -arch=sm_13 or lower");
  }
  const chosen = tesla
    .filter((section) => (!arch || archOf(section) === arch) && (!source || isNamed(section, source)))
    .sort(newestFirst);
  if (chosen.length === 0) {
    const present = distinct(tesla.map((section) => `${sourceOf(section)} for ${archOf(section)}`));
    const message = `the dump has no Tesla code for ${[source, arch].filter(Boolean).join(" and ")}`;
    throw problem(tesla[0].start, "no-such-code", message, `it has ${present}`);
  }
  checkOneSource(chosen);
  return chosen[0];
}

/** Finds the three parts of one Tesla module in the output of `cuobjdump -ptx -elf -sass`. */
export function splitDump(dump: Excerpt, selection: Selection): Record<Part, Excerpt> {
  const sections = sectionsOf(dump);
  const code = chooseCode(dump, sections, selection);
  const [ptx] = sections
    .filter((section) => section.kind === "ptx" && sourceOf(section) === sourceOf(code))
    .filter((section) => isTesla(archOf(section)) && archOf(section) <= archOf(code))
    .sort(newestFirst);
  if (!ptx) {
    const hint = "keep PTX in the binary (-code=sm_13,compute_13), and give cuobjdump -ptx";
    throw problem(code.start, "no-ptx", "the dump has no PTX for this machine code", hint);
  }
  const cut = code.lines.findIndex((line) => /^\s*(code\s+for|Function)\b/.test(line.text));
  return {
    ptx,
    sass: { lines: code.lines.slice(cut), start: code.start },
    elf: { lines: code.lines.slice(0, cut), start: code.start },
  };
}

/** One part from its own file, which may still have its `Fatbin` headings, or be the whole dump. */
export function partOf(file: Excerpt, part: Part, selection: Selection): Excerpt {
  const sections = sectionsOf(file);
  if (sections.length === 0) return file;
  const hasLines = ({ lines }: Section): boolean => lines.some(({ text }) => text.trim() !== "");
  const filled = sections.filter(hasLines);
  if (new Set(filled.map(({ kind }) => kind)).size > 1) return splitDump(file, selection)[part];
  const isWanted = (section: Section): boolean =>
    (!selection.source || isNamed(section, selection.source)) &&
    (part === "ptx" || !selection.arch || archOf(section) === selection.arch);
  const tesla = filled.filter((section) => isTesla(archOf(section)) && isWanted(section)).sort(newestFirst);
  if (tesla.length > 0) checkOneSource(tesla);
  return tesla[0] ?? filled[0] ?? sections[0];
}
