import type { Control, RegisterFile } from "./instruction.ts";

/** Read after write, write after write, write after read. */
export type Dependence = "raw" | "waw" | "war";

/** Instructions that are timed alike. */
export interface Pipe {
  readonly name: string;
  /** Tried on the text without its guard, with files for registers and `#` for numbers: "IMAD.WIDE R, R, #, R". */
  readonly match: RegExp;
  /** Set when results come, and sources are read, after a time that only a scoreboard tells. */
  readonly variable?: true;
  /** Pipes that take operands alike share a name here, and with it their figures. The default is `name`. */
  readonly port?: string;
  /** Operands with figures of their own, by their place among those that are not predicates. */
  readonly roles?: Readonly<Record<number, string>>;
  /** Whether the two registers of a pair are timed apart. */
  readonly halves?: true;
  /** Where instructions may issue in pairs, the two must differ in this. */
  readonly unit?: string;
}

/** The fewest cycles that the compiler left, how often it stalled for just that, and the pairs seen. */
export type Figure = readonly [cycles: number, witnesses: number, pairs: number];

/** What was mined from compiler output, with the evidence for each entry. */
export interface TimingTable {
  readonly format: 1;
  readonly name: string;
  /** Instructions read, by target. */
  readonly minedFrom: Readonly<Record<string, number>>;
  /** How often each mnemonic was met. One that never was is not trusted to belong to its pipe. */
  readonly mnemonics: Readonly<Record<string, number>>;
  /** By "DEPENDENCE FILE PRODUCER CONSUMER", such as "raw R alu fma". */
  readonly latencies: Readonly<Record<string, Figure>>;
  /** By "results|sources EARLIER LATER": how many pairs had nothing but that order to protect them. */
  readonly orders: Readonly<Record<string, number>>;
  /** By pipe: the shortest stall of its own. */
  readonly stalls: Readonly<Record<string, Figure>>;
  /** By "FIRST SECOND": how often instructions of the two pipes were issued together. */
  readonly dualIssues: Readonly<Record<string, number>>;
}

export interface Banks {
  /** A register's bank is its number modulo this. */
  readonly count: number;
  /** How many different registers of one bank an instruction reads without losing a cycle. */
  readonly freeReads: number;
}

/** A target's timing and hazard rules. */
export interface Verifier {
  /** The first that matches an instruction is its pipe. */
  readonly pipes: readonly Pipe[];
  readonly table: TimingTable;
  /** The files that an instruction of variable latency reads after it has issued. */
  readonly lateFiles: readonly RegisterFile[];
  readonly banks: Banks;
  /** Cycles from setting a scoreboard until a wait sees it. */
  readonly scoreboardDelay: number;
  /** No fixed latency is longer. */
  readonly longestLatency: number;
  /** The cycles that a control code guarantees before the next instruction issues. */
  cycles(control: Pick<Control, "stall" | "yield">): number;
}
