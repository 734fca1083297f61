// Whether a document's kernels can be read one at a time, and what each is then read with.
import { definitionsOf } from "./definitions.ts";
import { includedAt } from "./includes.ts";
import { cached, type Format, type Part } from "./parts.ts";
import type { Host } from "./workspace.ts";

const INSTRUCTION = /^\s*(?:\/\*.*?\*\/\s*)?\[/;

/** Each file that the first part includes, directly or through others, as a part. */
function includedBy(first: Part, uri: string, host: Host): Part[] {
  const files = new Map([[uri, first]]);
  // The iterator also visits what is added on the way.
  for (const [from, { lines }] of files) {
    for (const line of lines) {
      const found = includedAt(line, from, host);
      if (found && !files.has(found.file))
        files.set(found.file, { lines: found.lines, kernel: undefined, endsInComment: false });
    }
  }
  return [...files.values()].slice(1);
}

const wordsOf = cached(({ lines }) => new Set(lines.join("\n").match(/\w+/g)));

/** Whether a `.module` part names something that is defined after the first part. A kernel is read with only some of those. */
function dataNeedsDefinitions([, ...parts]: readonly Part[]): boolean {
  const names = parts.flatMap((part) => definitionsOf(part).names);
  return parts.some((part) => part.kernel === undefined && names.some((name) => wordsOf(part).has(name)));
}

/**
 * Whether each kernel can be read with only the definitions before it. It cannot if a block spans several parts, if
 * those definitions cannot be told from the text, if a repeat or a macro changes a variable that later kernels see, or
 * if the module's data depends on a kernel's definitions.
 */
export function isSeparable(format: Format, parts: readonly Part[], uri: string, host: Host): boolean {
  if (format !== "wsass") return format === "cuasm";
  const all = parts.map(definitionsOf);
  const withIncluded = [...all, ...includedBy(parts[0], uri, host).map(definitionsOf)];
  const variables = new Set(withIncluded.flatMap(({ variables }) => variables));
  // A name with a pasted part may come to be any other.
  const isPasted = (name: string): boolean => name.includes("$(");
  const hasPasted = [...variables].some(isPasted);
  const mayBeVariable = (name: string): boolean =>
    hasPasted || variables.has(name) || (variables.size > 0 && isPasted(name));
  // A block that nothing closes is an error in its own kernel, and is usually being typed.
  const opened = all.findIndex(({ depth }) => depth > 0);
  const spans = opened >= 0 && all.slice(opened).some(({ depth }) => depth < 0);
  return (
    !spans &&
    !all.slice(1).some(({ hasMore }) => hasMore) &&
    !withIncluded.some(({ changed }) => changed.some(mayBeVariable)) &&
    !dataNeedsDefinitions(parts)
  );
}

/** What the parts between the first and this kernel define. */
function definitionsBefore(kernel: Part, parts: readonly Part[]): Part[] {
  return parts.slice(0, parts.indexOf(kernel)).flatMap((part, excerptOf) => {
    const { lines } = definitionsOf(part);
    const isWanted = excerptOf > 0 && lines.length > 0;
    return isWanted ? { lines, kernel: undefined, endsInComment: false, excerptOf } : [];
  });
}

/** Whether the kernel has to wait until an error before it is mended, or it would draw errors for what is defined there. */
export function isBlocked(kernel: Part, format: Format, parts: readonly Part[]): boolean {
  const before = format === "wsass" ? parts.slice(1, parts.indexOf(kernel)) : [];
  return before.some((part) => definitionsOf(part).isUnclear);
}

const LOCAL_LABEL = /^\s*(\.L[\w.$]*):\s*$/;
const LOCAL_NAME = /\.L[\w.$]*/g;

/** Of a `.cuasm` part: its lines but the instructions, the local label that each is, and those that the others name. */
const outlineOf = cached((part) => {
  const lines = part.lines.filter((line) => !INSTRUCTION.test(line) && !line.includes(".CUASM_OFFSET_LABEL"));
  const labels = lines.map((line) => LOCAL_LABEL.exec(line)?.[1]);
  const named =
    lines
      .filter((_, at) => !labels[at])
      .join("\n")
      .match(LOCAL_NAME) ?? [];
  return { lines, labels, named };
});

/**
 * A `.cuasm` file's tables name every section and some labels, so the other kernels stay. They lose their
 * instructions, and the labels that only those use.
 */
function cuasmAround(kernel: Part, parts: readonly Part[]): Part[] {
  const wanted = new Set(kernel.lines.join("\n").match(LOCAL_NAME));
  for (const part of parts) for (const name of outlineOf(part).named) wanted.add(name);
  return parts.map((part) => {
    if (part === kernel || part.kernel === undefined) return part;
    const { lines, labels } = outlineOf(part);
    return { ...part, lines: lines.filter((_, at) => labels[at] === undefined || wanted.has(labels[at])) };
  });
}

const NAME = /[\w.$]+/g;
const BANK = /\bc\[(0x[\da-f]+)\]/gi;
const DEFINED_NAME = /^\s*(?:([\w.$]+):|\.(?:symbol|section)\s+([\w.$]+))/i;

/** A module's sections, each with the names that it defines. Before the first, each line is an entry of its own. */
const dataOf = cached(({ lines }) => {
  const entries: { lines: string[]; names: string[] }[] = [];
  let inSection = false;
  for (const line of lines) {
    const opens = /^\s*\.section\b/i.test(line);
    if (opens || !inSection) entries.push({ lines: [], names: [] });
    inSection ||= opens;
    const [entry, defined] = [entries[entries.length - 1], DEFINED_NAME.exec(line)];
    if (!/^\s*\.(?:order|omit|place|segment|symbols|globals|elf)\b/i.test(line)) entry.lines.push(line);
    if (defined) entry.names.push(defined[1] ?? defined[2]);
  }
  return entries;
});

/** The module-level names that a line may refer to. A numeric `c[0x3][…]` refers to its bank's section. */
function namesIn(line: string): string[] {
  const banks = line.includes("c[0x")
    ? Array.from(line.matchAll(BANK), ([, bank]) => `.nv.constant${Number(bank)}`)
    : [];
  const from = INSTRUCTION.test(line) ? line.indexOf("(") : 0;
  return from < 0 ? banks : [...banks, ...(line.slice(from).match(NAME) ?? [])];
}

/** A module with only the data and the functions that the kernel names. */
function moduleFor(kernel: Part, parts: readonly Part[]): Part {
  const named = new Set<string>();
  for (const line of new Set(kernel.lines)) for (const name of namesIn(line)) named.add(name);
  const others = parts.slice(1).filter((part) => part !== kernel);
  const functions = others.flatMap(({ kernel: name }) =>
    name && named.has(name) ? `.symbol ${name} type=function` : [],
  );
  const data = others
    .flatMap((part) => (part.kernel === undefined ? dataOf(part) : []))
    .filter(({ lines, names }) => /^\s*\.ptxas\b/i.test(lines[0]) || names.some((name) => named.has(name)));
  return {
    lines: [".module", ...functions, ...data.flatMap(({ lines }) => lines)],
    kernel: undefined,
    endsInComment: false,
  };
}

/** The parts that are needed to read one kernel alone. */
export function partsAround(kernel: Part, format: Format, parts: readonly Part[]): Part[] {
  if (format !== "wsass") return cuasmAround(kernel, parts);
  return [...new Set([parts[0], ...definitionsBefore(kernel, parts), kernel]), moduleFor(kernel, parts)];
}
