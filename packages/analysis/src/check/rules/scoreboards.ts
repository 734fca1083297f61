import { lowestBit } from "@warpsmith/codec/table";
import type { Hazard } from "@warpsmith/core";
import { solveForward } from "@warpsmith/program";
import { type Hazards, named, plural, UNCHECKED } from "../findings.ts";
import { DEPENDENCES, RAW, WAR } from "../fixed-pairs.ts";
import { type Orders, PendingUses, type Unprotected } from "../pending-uses.ts";
import { stallRemedy, waitRemedy } from "../remedies.ts";
import type { TimedProgram } from "../timed-program.ts";
import type { Waits } from "../waits.ts";

function hazardOf(timed: TimedProgram, waits: Waits, found: Unprotected): Hazard {
  const { program } = timed;
  const { dependence, register, producer, consumer: index, lax, divergence } = found;
  const [earlier, later] = [named(program, producer), named(program, index)];
  const use = `${later} ${dependence === RAW ? "reads" : "overwrites"} ${program.nameOf(register)}`;
  const danger = `${use} while ${earlier} may still be ${dependence === WAR ? "reading" : "writing"} it`;
  const common = { severity: "error", index, producer } as const;
  const counted = lax && waits.counted.get(lax.index);
  if (counted && divergence < 0) {
    return {
      ...common,
      rule: "wait-count",
      message: `${danger}: ${named(program, lax.index)} lets ${counted.count} stay outstanding on scoreboard ${counted.scoreboard}`,
      hint: `lower that count to ${lax.enough}`,
    };
  }
  const read = dependence === WAR ? program.readScoreboard[producer] : -1;
  const own = read >= 0 ? read : program.writeScoreboard[producer];
  const kind = dependence === WAR ? "read" : "write";
  const remedy = waitRemedy(timed, producer, index, own, kind);
  if (divergence >= 0) {
    const message = `not checked: ${danger}, if the guard of ${named(program, divergence)} differs within the warp`;
    return { ...common, severity: "warning", rule: UNCHECKED, message, ...remedy };
  }
  if (own >= 0) {
    return {
      ...common,
      rule: `wait-${DEPENDENCES[dependence]}`,
      message: `${danger}: there is a path on which no wait for scoreboard ${own} covers it`,
      ...remedy,
    };
  }
  return {
    ...common,
    rule: `scoreboard-${DEPENDENCES[dependence]}`,
    message: `${danger}: its latency varies, and it sets no ${kind} scoreboard`,
    ...remedy,
  };
}

export function checkScoreboards(timed: TimedProgram, waits: Waits, orders: Orders, hazards: Hazards): void {
  new PendingUses(timed, waits, (found) => hazards.add(hazardOf(timed, waits, found))).search(orders);
}

function raisedBy({ program }: TimedProgram, index: number): number {
  const [write, read] = [program.writeScoreboard[index], program.readScoreboard[index]];
  return (write < 0 ? 0 : 1 << write) | (read < 0 ? 0 : 1 << read);
}

/**
 * A scoreboard is set a few cycles after its instruction issues. A wait that comes sooner sees zero and
 * passes.
 */
export function checkScoreboardDelay(timed: TimedProgram, hazards: Hazards): void {
  const { program, cycles } = timed;
  const { blocks, blockOf } = program.graph;
  const needed = timed.timing.verifier.scoreboardDelay;
  const follow = (producer: number, from: number, given: number, steps: number): void => {
    const { end, successors } = blocks[blockOf[from]];
    const next = from + 1 < end ? [from + 1] : successors.flatMap(({ to }) => blocks[to]?.start ?? []);
    for (const index of next) {
      const early = program.waitMask[index] & raisedBy(timed, producer);
      if (early !== 0) {
        hazards.add({
          severity: "error",
          rule: "wait-too-soon",
          index,
          producer,
          message: `${named(program, index)} waits for scoreboard ${lowestBit(early)} ${plural(given, "cycle")} after ${named(program, producer)} sets it, and needs ${needed}`,
          hint: `give ${named(program, producer)} a stall of at least ${cycles[producer] + needed - given}`,
          fix: stallRemedy(timed, producer, needed - given).fix,
          needed,
          given,
        });
      }
      if (given + cycles[index] < needed && steps > 0)
        follow(producer, index, given + cycles[index], steps - 1);
    }
  };
  for (let index = 0; index < program.count; index++) {
    if (cycles[index] >= needed || blockOf[index] < 0 || raisedBy(timed, index) === 0) continue;
    follow(index, index, cycles[index], 2 * needed);
  }
}

const NEEDLESS_WAIT = "needless-wait";
const ALL_SCOREBOARDS = ~0;

/** Waits for a scoreboard that is zero on every path. A function may be called with any of them raised. */
export function adviseWaits(timed: TimedProgram, waits: Waits, isKernel: boolean, hazards: Hazards): void {
  const { program } = timed;
  const { blocks } = program.graph;
  const through = (atStart: number, id: number, visit?: (index: number, raised: number) => void): number => {
    let raised = atStart;
    for (let index = blocks[id].start; index < blocks[id].end; index++) {
      visit?.(index, raised);
      // A guarded instruction may skip its wait, so a later wait for the same scoreboard is not called
      // needless.
      const zeroed = program.guard[index] >= 0 ? 0 : waits.zeroed[index];
      raised = (raised & ~zeroed) | raisedBy(timed, index);
    }
    return blocks[id].calls.at(-1)?.callees.length === 0 ? ALL_SCOREBOARDS : raised;
  };
  const raisedAt = solveForward<number>(program.graph, {
    start: (id) => ((id === 0 ? !isKernel : blocks[id].predecessors.length === 0) ? ALL_SCOREBOARDS : 0),
    transfer: through,
    join: (known, arriving) => known | arriving,
  });
  const advise = (index: number, raised: number): void => {
    const idle = program.waitMask[index] & ~raised;
    if (idle === 0 || !hazards.wants(NEEDLESS_WAIT)) return;
    hazards.add({
      severity: "note",
      rule: NEEDLESS_WAIT,
      index,
      message: `${named(program, index)} waits for scoreboard ${lowestBit(idle)}, which is zero on every path here`,
      hint: "drop the wait",
    });
  };
  for (const { id } of blocks) through(raisedAt.get(id) ?? 0, id, advise);
}
