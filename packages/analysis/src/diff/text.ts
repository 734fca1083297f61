import { hex, printable } from "../draw/escape.ts";
import type { Row } from "./compare.ts";
import type { DiffSide, KernelAspect, KernelDiff } from "./kernels.ts";

const PHRASES: Readonly<Record<KernelAspect, string>> = {
  addresses: "addresses moved",
  architecture: "another architecture",
  constants: "constants differ",
  control: "control codes differ",
  instructions: "instructions differ",
  name: "renamed",
  registers: "registers renamed",
  resources: "resources differ",
};

/** The runs of differing rows, each with `context` rows around it. */
export function hunksOf(rows: readonly Row[], context: number): Row[][] {
  const spans: [number, number][] = [];
  for (const [index, { aspects }] of rows.entries()) {
    if (aspects.length === 0) continue;
    const last = spans.at(-1);
    if (last && index - context <= last[1]) last[1] = index + context + 1;
    else spans.push([Math.max(0, index - context), index + context + 1]);
  }
  return spans.map(([start, end]) => rows.slice(start, end));
}

function rowLines({ before, after, aspects }: Row, width: number): string[] {
  const column = (side: Row["before"]): string => (side ? hex(side.offset) : "").padStart(width);
  if (aspects.length === 0) return [`  ${column(before)} ${column(after)}  ${after?.text}`];
  const hidden = before?.text === after?.text ? "  // reads another value, or leads elsewhere" : "";
  return [
    ...(before ? [`- ${column(before)} ${column(null)}  ${before.text}`] : []),
    ...(after ? [`+ ${column(null)} ${column(after)}  ${after.text}${hidden}`] : []),
  ];
}

function counts(before: DiffSide | null, after: DiffSide | null): string {
  return (["instructions", "registers", "stalls"] as const)
    .map((key) => {
      if (!before || !after) return `${key} ${(before ?? after)?.[key]}`;
      const change = after[key] - before[key];
      return `${key} ${before[key]} → ${after[key]}${change === 0 ? "" : ` (${change > 0 ? "+" : ""}${change})`}`;
    })
    .join(", ");
}

/** A heading, the counts, and unless `context` is undefined the instructions that differ. */
export function formatKernelDiff(
  { status, before, after, aspects, notes, rows }: KernelDiff,
  context?: number,
): string[] {
  const { kernel, architecture } = (after ?? before) as DiffSide;
  const only = aspects.length > 0 && !aspects.includes("instructions") ? "only " : "";
  const what = aspects.length > 0 ? only + aspects.map((aspect) => PHRASES[aspect]).join(", ") : status;
  const last = rows.reduce((most, row) => Math.max(most, row.before?.offset ?? 0, row.after?.offset ?? 0), 0);
  const hunks = context === undefined ? [] : hunksOf(rows, context);
  return [
    `${kernel || before?.kernel || "code"} (${architecture}): ${what}${status === "equivalent" ? " (ignored)" : ""}`,
    ...[counts(before, after), ...notes].map((line) => `  ${line}`),
    ...hunks.flatMap((hunk) => ["@@", ...hunk.flatMap((row) => rowLines(row, hex(last).length))]),
  ].map(printable);
}
