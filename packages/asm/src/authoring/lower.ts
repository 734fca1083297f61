import { programsOf } from "@warpsmith/analysis";
import { type Diagnostic, InputError, type Report } from "@warpsmith/core";
import { readCubin } from "@warpsmith/cubin";
import { type Machine, type Statistics, stallCyclesIn, statisticsOf } from "@warpsmith/schedule";
import { assembleSource } from "../assemble/assemble.ts";
import type { Assembled } from "../assembled.ts";
import { Problems } from "../syntax/problems.ts";
import { type ExpandOptions, expand } from "./expand.ts";
import { type Item, type KernelSource, readKernels } from "./kernel-source.ts";
import { type ListedLine, Listing } from "./listing.ts";
import { type ScheduledLine, ScheduledText } from "./scheduled-text.ts";
import { directiveOf, type Statement } from "./source.ts";

export interface AuthoringOptions extends ExpandOptions {
  readonly report: Report;
  /** See `ScheduleRequest`. */
  readonly trustPools?: boolean;
}

export interface KernelStatistics extends Statistics {
  readonly kernel: string;
  /** The stall cycles of each schedule block. */
  readonly blocks: readonly number[];
}

export interface Authored extends Assembled {
  /** Plain `.wsass` that assembles to `bytes`: expanded, ordered, and with every control field. */
  readonly text: string;
  /** The same lines with the author's register names, to read. */
  readonly namedText: string;
  statistics(): KernelStatistics[];
}

function plainLine(statement: Statement): ScheduledLine {
  const directive = directiveOf(statement);
  const isOutdented = [":", ".wsass", ".target", ".kernel", ".function", ".module", ".section"].includes(
    directive,
  );
  const text = (isOutdented ? "" : "    ") + statement.text.trimStart();
  return { text, named: text, statement };
}

function draftLine(item: Item): ScheduledLine {
  if (!("draft" in item)) return plainLine(item);
  return { text: item.draft, named: item.statement.text, statement: item.statement, instruction: item };
}

/** Assembles a listing. Its diagnostics go to the author's lines. */
function assembleListing(listing: Listing, machine: Machine, report: Report): Assembled | undefined {
  return assembleSource(listing.text, machine.codec, {
    report: (diagnostic) => report(listing.locate(diagnostic)),
  });
}

/** Each kernel's code, with the source that it came from. */
function* kernelsIn(assembled: Assembled, lines: readonly ListedLine[], { codec }: Machine) {
  for (const { kernel, program } of programsOf(codec, readCubin(assembled.bytes))) {
    const first = (assembled.placeOf(kernel.name, program.offsetOf(0))?.line ?? 0) - 1;
    yield { name: kernel.name, program, first, source: lines[first]?.instruction?.kernel };
  }
}

/** The draft tells what each instruction reads and writes, and where it goes, just as a cubin's code does. */
function scheduleKernels(
  items: readonly Item[],
  machine: Machine,
  problems: Problems,
): Map<KernelSource, ScheduledText> {
  const scheduled = new Map<KernelSource, ScheduledText>();
  const kernels = new Set(items.flatMap((item) => ("draft" in item ? item.kernel : [])));
  const wanted = new Set([...kernels].filter(({ needsScheduling }) => needsScheduling));
  if (wanted.size === 0) return scheduled;
  const draft = new Listing(items.map(draftLine));
  // Warnings come once, from the final text.
  const assembled = assembleListing(
    draft,
    machine,
    (found) => found.severity === "error" && problems.report(found),
  );
  if (!assembled || problems.failed) return scheduled;
  for (const { program, source } of kernelsIn(assembled, draft.lines, machine))
    if (source && wanted.delete(source))
      scheduled.set(source, new ScheduledText(machine, source, program, problems));
  for (const { instructions } of wanted) {
    const { line, source } = instructions[0].statement.written;
    const message = "this kernel cannot be told from another of its name, so it cannot be scheduled";
    problems.report({
      severity: "error",
      code: "duplicate-kernel",
      message,
      hint: "rename it",
      at: { line, column: 1, source },
    });
  }
  return scheduled;
}

function finalLines(
  items: readonly Item[],
  scheduled: ReadonlyMap<KernelSource, ScheduledText>,
): ScheduledLine[] {
  return items.flatMap((item) => {
    const kernel = "draft" in item && scheduled.get(item.kernel);
    if (!kernel) return draftLine(item);
    const comments = item.index === 0 ? kernel.assignments.map((assignment) => `    // ${assignment}`) : [];
    return [
      ...comments.map((text) => ({ text, named: text, statement: item.statement })),
      ...kernel.linesAt(item.index),
    ];
  });
}

function statisticsIn(
  assembled: Assembled,
  lines: readonly ListedLine[],
  machine: Machine,
  scheduled: ReadonlyMap<KernelSource, ScheduledText>,
): KernelStatistics[] {
  return Array.from(kernelsIn(assembled, lines, machine), ({ name, program, first }) => {
    const source = lines.slice(first, first + 64).find(({ instruction }) => instruction)?.instruction?.kernel;
    const text = source && scheduled.get(source);
    const blocks = text
      ? source.blocks.map(({ start, end }) => stallCyclesIn(program, text.indexOf(start), text.indexOf(end)))
      : [];
    return { kernel: name, ...statisticsOf(machine, program), blocks };
  });
}

/** In the order of the author's lines, and once for a line that a repeat or a macro gave many times. */
function flush(problems: Problems, report: Report): void {
  const seen = new Set<string>();
  problems.flush((diagnostic: Diagnostic) => {
    const { at, code, message } = diagnostic;
    const key = at && "line" in at ? `${at.file} ${at.line} ${at.column} ${code}` : message;
    if (!seen.has(key)) report(diagnostic);
    seen.add(key);
  });
}

/**
 * `.wsass` with macros, named registers, schedule blocks or open control fields, to a cubin. Reports
 * every problem at the line that the author wrote, and returns undefined if any is an error.
 */
export function assembleAuthored(
  source: string,
  machine: Machine,
  options: AuthoringOptions,
): Authored | undefined {
  const problems = new Problems();
  const authored = problems.attempt((): Authored | undefined => {
    const statements = expand(source, machine.codec.target.name, options, problems);
    if (problems.failed) return undefined;
    const items = readKernels(statements, machine, problems);
    for (const item of items) if ("draft" in item) item.kernel.trustPools = options.trustPools;
    const scheduled = scheduleKernels(items, machine, problems);
    if (problems.failed) return undefined;
    const lines = finalLines(items, scheduled);
    const listing = new Listing(lines);
    const assembled = assembleListing(listing, machine, problems.report);
    return (
      assembled && {
        bytes: assembled.bytes,
        placeOf(kernel, offset) {
          const place = assembled.placeOf(kernel, offset);
          return place && listing.placeOf(place);
        },
        get text() {
          return listing.text;
        },
        get namedText() {
          return `${lines.map(({ named }) => named).join("\n")}\n`;
        },
        statistics: () => statisticsIn(assembled, lines, machine, scheduled),
      }
    );
  });
  flush(problems, options.report);
  return problems.failed ? undefined : authored;
}

/** The same, but errors are thrown together as an InputError, and `report` gets only the warnings. */
export function assembleOrThrow(
  source: string,
  machine: Machine,
  options: Partial<AuthoringOptions>,
): Authored {
  const errors: Diagnostic[] = [];
  const report: Report = (found) =>
    found.severity === "error" ? errors.push(found) : options.report?.(found);
  const authored = assembleAuthored(source, machine, { ...options, report });
  if (!authored) throw new InputError(errors);
  return authored;
}
