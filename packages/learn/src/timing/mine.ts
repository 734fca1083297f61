import type { CodeProgram } from "@warpsmith/analysis";
import { Timing } from "@warpsmith/analysis/check";
import { type FixedPair, Ports, TimedProgram } from "@warpsmith/analysis/check/internal";
import type { Codec } from "@warpsmith/codec";
import type { Figure, TimingTable, Verifier } from "@warpsmith/core";
import { LatencyMiner } from "./latency-miner.ts";
import { OrderMiner } from "./order-miner.ts";

/** Compiler output for one target. */
export interface MiningSource {
  readonly codec: Codec;
  readonly verifier: Verifier;
  /** Called twice, and must give the same code both times. */
  programs(): Iterable<{ readonly name: string; readonly program: CodeProgram }>;
}

export interface Mined {
  readonly table: TimingTable;
  /** Pairs that the model calls hazards, one for each kernel or figure. Each is a gap in the model, or lies on a path that never runs. */
  readonly unexplained: readonly string[];
}

type Pair = Pick<FixedPair, "producer" | "consumer" | "register">;

function sorted<Value>(entries: Iterable<[string, Value]>): Record<string, Value> {
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function add(counts: Map<string, number>, key: string, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

/** What is counted instruction by instruction. */
class Tallies {
  readonly mnemonics = new Map<string, number>();
  readonly dualIssues = new Map<string, number>();
  readonly stalls = new Map<string, Figure>();

  count({ program, spellings, cycles }: TimedProgram): void {
    const shortest = new Map<string, [cycles: number, cases: number]>();
    for (const { start, end, reachable } of program.graph.blocks) {
      for (let index = start; reachable && index < end; index++) {
        const pipe = spellings[index].timing?.pipe.name;
        if (pipe === undefined) continue;
        add(this.mnemonics, program.facts[index].opcode);
        if (cycles[index] === 0) add(this.dualIssues, `${pipe} ${spellings[index + 1]?.timing?.pipe.name}`);
        const own = shortest.get(pipe) ?? [cycles[index], 0];
        own[0] = Math.min(own[0], cycles[index]);
        if (own[1]++ === 0) shortest.set(pipe, own);
      }
    }
    for (const [pipe, [least, cases]] of shortest) {
      const [before, kernels, seen] = this.stalls.get(pipe) ?? [least, 0, 0];
      const witnesses = least < before ? 1 : kernels + Number(least === before);
      this.stalls.set(pipe, [Math.min(least, before), witnesses, seen + cases]);
    }
  }
}

/** Mines one table from code for targets that the compiler times alike. The tables in `sources` are ignored. */
export function mineTiming(name: string, sources: readonly MiningSource[]): Mined {
  const latencies = new LatencyMiner();
  const tallies = new Tallies();
  const minedFrom = new Map<string, number>();
  const orders = new Map<string, number>();
  const unexplained: string[] = [];
  const timings = sources.map(({ codec, verifier }) => {
    const mnemonics = Object.fromEntries(codec.mnemonics().map((mnemonic) => [mnemonic, 1]));
    return new Timing(codec, {
      ...verifier,
      table: { ...verifier.table, latencies: {}, stalls: {}, mnemonics },
    });
  });
  for (const timing of timings.slice(1)) Ports.of(timing).names = Ports.of(timings[0]).names;

  sources.forEach(({ codec, verifier, programs }, position) => {
    const orderMiner = new OrderMiner(verifier);
    for (const { name: kernel, program } of programs()) {
      const timed = new TimedProgram(program, timings[position]);
      add(minedFrom, codec.target.name, program.count);
      tallies.count(timed);
      const place = ({ producer, consumer, register }: Pair): string => {
        const line = (at: number): string => `0x${program.offsetOf(at).toString(16)} ${program.text(at)}`;
        return `${kernel}: ${program.nameOf(register)} from ${line(producer)} to ${line(consumer)}`;
      };
      latencies.findFewest(timed, place);
      unexplained.push(...orderMiner.mine(timed).slice(0, 1).map(place));
    }
    for (const [order, count] of orderMiner.reliance) add(orders, order, count);
  });
  unexplained.unshift(...latencies.dropOutliers());
  sources.forEach(({ programs }, position) => {
    for (const { program } of programs())
      latencies.findWitnesses(new TimedProgram(program, timings[position]));
  });

  const table: TimingTable = {
    format: 1,
    name,
    minedFrom: sorted(minedFrom),
    mnemonics: sorted(tallies.mnemonics),
    latencies: sorted(latencies.figures().filter(([key]) => !key.includes("unknown"))),
    orders: sorted(orders),
    stalls: sorted([...tallies.stalls].filter(([pipe]) => pipe !== "unknown")),
    dualIssues: sorted(tallies.dualIssues),
  };
  return { table, unexplained };
}
