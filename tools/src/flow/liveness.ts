import { readFileSync } from "node:fs";
import { Liveness, programsOf } from "@warpsmith/analysis";
import type { Codec } from "@warpsmith/codec";
import { readCubin } from "@warpsmith/cubin";
import { cachedAnswer } from "../conformance/run.ts";
import type { Sample } from "../conformance/samples.ts";
import type { Scoreboard } from "../conformance/scoreboard.ts";

export const LIVENESS_COLUMNS = ["kernels", "instructions", "same", "only ours", "only theirs"] as const;

const SECTION = /^\s*\.section\s+\.text\.([^,]+)/;
const CHARTED = /^\s*\/\*([0-9a-f]{4,})\*\/.*?\/\/ \|.{3} ([ :^vx]*)\|/;
/** nvdisasm holds the stack pointer live throughout. */
const STACK_POINTER = 1;

/** By section and offset, a mark for each general register: `:` live, `v` read, `^` written, `x` both. */
function readCharts(listing: string): Map<string, Map<number, string>> {
  const charts = new Map<string, Map<number, string>>();
  let chart = new Map<number, string>();
  for (const line of listing.split("\n")) {
    const section = SECTION.exec(line);
    if (section) {
      chart = new Map();
      charts.set(section[1], chart);
    }
    const charted = CHARTED.exec(line);
    if (charted) chart.set(Number.parseInt(charted[1], 16), charted[2]);
  }
  return charts;
}

/**
 * Compares the registers that are live before each instruction of the kernels that make no call.
 * Those that a guarded instruction writes are left out: there each tool estimates in its own way.
 */
export function judgeLiveness(
  sample: Sample,
  codec: Codec,
  board: Scoreboard<(typeof LIVENESS_COLUMNS)[number]>,
): void {
  const { toolkit, target } = sample;
  const bytes = readFileSync(sample.path());
  const ask = (): string =>
    toolkit.run("nvdisasm", ["-c", "-plr", "-lrm", "narrow", sample.path()]).toString("latin1");
  const charts = readCharts(cachedAnswer(toolkit, ["plr", bytes], ask));
  const row = board.row(target);
  for (const { kernel, program } of programsOf(codec, readCubin(bytes), ({ entry }) => entry)) {
    const { blocks, blockOf } = program.graph;
    if (blocks.some(({ calls }) => calls.length > 0)) continue;
    const liveness = new Liveness(program);
    const exempt = new Set([STACK_POINTER]);
    const { start, register: written } = program.writes;
    program.guard.forEach((guard, index) => {
      if (guard >= 0)
        for (const register of written.subarray(start[index], start[index + 1])) exempt.add(register);
    });
    row.kernels++;
    for (const [offset, marks] of charts.get(kernel.name) ?? []) {
      const index = program.indexAt(offset) ?? 0;
      if (!blocks[blockOf[index]]?.reachable) continue;
      const ours = new Set(liveness.before(index));
      const differing = [...marks].flatMap((mark, register) =>
        !exempt.has(register) && mark !== "^" && ours.has(register) !== (mark !== " ") ? register : [],
      );
      const register = differing.find((register) => !ours.has(register)) ?? differing.at(0);
      const column = register === undefined ? "same" : ours.has(register) ? "only ours" : "only theirs";
      row.instructions++;
      row[column]++;
      if (column !== "same")
        board.example(
          target,
          column,
          `${sample.name} ${kernel.name}`,
          `R${register} at ${offset.toString(16)} \`${program.text(index)}\``,
        );
    }
  }
}
