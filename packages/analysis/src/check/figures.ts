import type { Dependence, Figure, TimingTable, Verifier } from "@warpsmith/core";

/** Cycles from one instruction's issue to another's. Between the two figures nothing is known. */
export interface Latency {
  /** Fewer than this is a hazard. */
  readonly needed: number;
  /** This many is enough. A scheduler leaves it. */
  readonly safe: number;
  /** The mined entry for this very pair. */
  readonly evidence: Figure | undefined;
}

/** The compiler must have stalled in this many kernels for a figure before going under it is an error. */
const FIRM_WITNESSES = 3;
/** Added to the longest known figure of a producer, for a consumer that was never seen with it. */
const MARGIN = 2;

export function isFirm([, witnesses]: Figure): boolean {
  return witnesses >= FIRM_WITNESSES;
}

/** Answers for every pair from a table that lists only those that the compiler made. */
export class Figures {
  private readonly table: TimingTable;
  private readonly longest: number;
  private readonly collecting: ReadonlySet<string>;
  /** The range of the firm figures, by "DEPENDENCE FILE PRODUCER". */
  private readonly rows = new Map<string, { least: number; most: number }>();

  constructor({ table, longestLatency, pipes }: Verifier) {
    this.table = table;
    this.longest = longestLatency;
    this.collecting = new Set(pipes.flatMap(({ name, port = name, collects }) => (collects ? port : [])));
    for (const [key, figure] of Object.entries(table.latencies)) {
      if (!isFirm(figure)) continue;
      const name = key.slice(0, key.lastIndexOf(" "));
      const { least = figure[0], most = figure[0] } = this.rows.get(name) ?? {};
      this.rows.set(name, { least: Math.min(least, figure[0]), most: Math.max(most, figure[0]) });
    }
  }

  between(dependence: Dependence, file: string, producer: string, consumer: string): Latency {
    const evidence = this.table.latencies[`${dependence} ${file} ${producer} ${consumer}`];
    if (evidence && isFirm(evidence)) return { needed: evidence[0], safe: evidence[0], evidence };
    const bound = this.upperBound(dependence, file, producer);
    const safe = Math.min(evidence?.[0] ?? bound, bound);
    const least = dependence === "raw" ? (this.rows.get(`raw ${file} ${producer}`)?.least ?? 0) : 0;
    return { needed: Math.min(least, safe), safe, evidence };
  }

  /** No consumer needs more. */
  upperBound(dependence: Dependence, file: string, producer: string): number {
    const own = this.rows.get(`${dependence} ${file} ${producer}`)?.most ?? 0;
    const slowReader = file === "R" && this.collecting.has(producer.split(".")[0]);
    if (dependence === "war") return slowReader ? this.longest : Math.max(own, MARGIN);
    // A result that every reader can see has been written, so it cannot overtake a later one.
    const read = this.rows.get(`raw ${file} ${producer}`)?.most;
    return read === undefined ? this.longest : Math.max(own, read + (dependence === "raw" ? MARGIN : 0));
  }
}
