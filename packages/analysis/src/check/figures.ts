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

/** The compiler must have stalled for a figure in this many different places before it is believed. */
const FIRM_WITNESSES = 3;
/**
 * And in this many before going under it is an error, since waiting for a busy pipe can look the same. Matrix
 * instructions are rare, and their latencies too long to mistake.
 */
const PROVING_WITNESSES: Readonly<Record<Dependence, number>> = { raw: 20, waw: 100, war: 100 };
/** Added to the longest known figure of a producer, for a consumer that was never seen with it. */
const MARGIN = 2;

export function isFirm([, witnesses]: Figure): boolean {
  return witnesses >= FIRM_WITNESSES;
}

/** The consumers of a matrix result differ by no more than this. */
const MATRIX_SPREAD = 6;

/** Answers for every pair from a table that lists only those that the compiler made. */
export class Figures {
  readonly #table: TimingTable;
  readonly #longest: number;
  readonly #interlocked: readonly string[];
  readonly #collecting: ReadonlySet<string>;
  /** By "DEPENDENCE FILE PRODUCER", the longest firm figure. */
  readonly #most = new Map<string, number>();
  /** The shortest read after a write, by "FILE from PRODUCER", "FILE to CONSUMER" and "FILE". */
  readonly #least = new Map<string, number>();

  constructor({ table, longestLatency, pipes, interlocked = [] }: Verifier) {
    this.#interlocked = interlocked;
    this.#table = table;
    this.#longest = longestLatency;
    this.#collecting = new Set(pipes.flatMap(({ name, port = name, collects }) => (collects ? port : [])));
    for (const [key, figure] of Object.entries(table.latencies)) {
      const [dependence, file, producer, consumer] = key.split(" ");
      const [cycles] = figure;
      const row = `${dependence} ${file} ${producer}`;
      if (isFirm(figure)) this.#most.set(row, Math.max(this.#most.get(row) ?? 0, cycles));
      if (dependence !== "raw") continue;
      for (const name of [`${file} from ${producer}`, `${file} to ${consumer}`, file]) {
        this.#least.set(name, Math.min(this.#least.get(name) ?? cycles, cycles));
      }
    }
  }

  between(dependence: Dependence, file: string, producer: string, consumer: string): Latency {
    const evidence = this.#table.latencies[`${dependence} ${file} ${producer} ${consumer}`];
    const firm = evidence !== undefined && isFirm(evidence);
    const bound = firm ? Infinity : this.upperBound(dependence, file, producer);
    const safe = Math.min(evidence?.[0] ?? Infinity, bound);
    if (this.#interlocked.includes(file)) return { needed: 0, safe, evidence };
    if (firm && (evidence[1] >= PROVING_WITNESSES[dependence] || this.#collects(file, producer)))
      return { needed: safe, safe, evidence };
    const needed = dependence === "raw" ? Math.min(safe, this.#lowerBound(file, producer, consumer)) : 0;
    return { needed, safe, evidence };
  }

  /** No consumer needs more. */
  upperBound(dependence: Dependence, file: string, producer: string): number {
    const own = this.#most.get(`${dependence} ${file} ${producer}`) ?? 0;
    if (dependence === "war") return this.#collects(file, producer) ? this.#longest : Math.max(own, MARGIN);
    // A result that every reader can see has been written, so it cannot overtake a later one.
    const read = this.#most.get(`raw ${file} ${producer}`);
    return read === undefined ? this.#longest : Math.max(own, read + (dependence === "raw" ? MARGIN : 0));
  }

  /** Less than the compiler ever left after this producer, and than it ever left before this consumer. */
  #lowerBound(file: string, producer: string, consumer: string): number {
    const anywhere = this.#least.get(file) ?? 0;
    const trusted = this.#most.has(`raw ${file} ${producer}`);
    const after = (trusted ? this.#least.get(`${file} from ${producer}`) : undefined) ?? anywhere;
    const before = this.#least.get(`${file} to ${consumer}`) ?? anywhere;
    return Math.max(Math.min(after, before), this.#collects(file, producer) ? after - MATRIX_SPREAD : 0);
  }

  #collects(file: string, port: string): boolean {
    return file === "R" && this.#collecting.has(port.split(".")[0]);
  }
}
