import { readFileSync } from "node:fs";
import { CodeProgram, describeGraph, type KernelGraph, programsOf } from "@warpsmith/analysis";
import type { Codec } from "@warpsmith/codec";
import { readCubin } from "@warpsmith/cubin";
import { cachedAnswer } from "../conformance/run.ts";
import type { Sample } from "../conformance/samples.ts";
import type { Scoreboard } from "../conformance/scoreboard.ts";
import { drawnSuccessors, readDrawnGraphs } from "./nvdisasm-graph.ts";

export const EDGE_COLUMNS = [
  "cubins",
  "instructions",
  "jumps",
  "edges",
  "wrong",
  "not drawn",
  "wrong as listing",
] as const;
export type EdgeBoard = Scoreboard<(typeof EDGE_COLUMNS)[number]>;

interface Step {
  readonly text: string;
  readonly next: readonly number[];
  readonly callees: readonly number[];
  readonly reachable: boolean;
  readonly unknown: boolean;
}

/** For each instruction, where `cfg` says that a thread goes next within its function. */
function stepsOf({ blocks, edges }: KernelGraph): Map<number, Step> {
  const leaving = new Map(blocks.map(({ offset }) => [offset, [] as (number | null)[]]));
  for (const { from, to, kind } of edges)
    if (kind !== "call" && kind !== "return") leaving.get(from)?.push(to);
  const steps = new Map<number, Step>();
  for (const { offset: start, instructions, calls, reachable } of blocks) {
    for (const [at, { offset, text }] of instructions.entries()) {
      const targets =
        at + 1 < instructions.length ? [instructions[at + 1].offset] : (leaving.get(start) ?? []);
      const callees = calls.find((call) => call.offset === offset)?.callees ?? [];
      const next = targets.filter((to) => to !== null);
      steps.set(offset, { text, next, callees, reachable, unknown: next.length < targets.length });
    }
  }
  return steps;
}

const listed = (offsets: readonly number[]): string =>
  [...new Set(offsets)]
    .sort((a, b) => a - b)
    .map((offset) => offset.toString(16))
    .join();

/** Compares every instruction's successors with those in `nvdisasm -bbcfg`. */
export function judgeEdges(sample: Sample, codec: Codec, board: EdgeBoard): void {
  const { toolkit, target } = sample;
  const bytes = readFileSync(sample.path());
  const cubin = readCubin(bytes);
  const row = board.row(target);
  const drawn = readDrawnGraphs(
    cachedAnswer(toolkit, ["bbcfg", bytes], () =>
      toolkit.run("nvdisasm", ["-bbcfg", "-poff", sample.path()]).toString("latin1"),
    ),
  );
  row.cubins++;
  for (const { kernel, program } of programsOf(codec, cubin)) {
    const names = new Set([kernel.name, ...(program.hints.functions?.values() ?? [])]);
    const theirs = drawnSuccessors([...names].flatMap((name) => drawn.get(name) ?? []));
    const ours = stepsOf(describeGraph(kernel.name, program));
    // A cuobjdump listing has neither symbols nor tables, so Maxwell's stack must be followed unaided.
    const unaided = stepsOf(describeGraph(kernel.name, new CodeProgram(codec, program.records)));
    const miss = (column: "wrong" | "not drawn" | "wrong as listing", offset: number, step?: Step): void => {
      row[column]++;
      const place = `${sample.name} ${kernel.name}+${offset.toString(16)}`;
      const detail = `${place} \`${step?.text}\`: ${listed(step?.next ?? [])}, not ${listed(theirs.get(offset) ?? [])}`;
      board.example(target, column, step?.text.replace(/^@\S+ /, "").split(" ")[0] ?? "no block", detail);
    };
    for (const [offset, next] of theirs) {
      const step = ours.get(offset);
      // nvdisasm draws a call as an edge only when a function calls itself.
      const expected = listed(next.filter((to) => !step?.callees.includes(to) || step.next.includes(to)));
      row.instructions++;
      if (program.transfers.jumps.has(program.indexAt(offset) ?? -1)) {
        row.jumps++;
        row.edges += next.length;
      }
      if (!step || step.unknown || listed(step.next) !== expected) miss("wrong", offset, step);
      const bare = unaided.get(offset);
      const hasTable = program.facts[program.indexAt(offset) ?? 0].rule?.transfer === "indirect";
      if (!bare || (!(hasTable && bare.unknown) && listed(bare.next) !== expected))
        miss("wrong as listing", offset, bare);
    }
    for (const [offset, step] of ours)
      if (step.reachable && !theirs.has(offset)) miss("not drawn", offset, step);
  }
}
