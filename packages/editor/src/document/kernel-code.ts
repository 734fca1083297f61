import { type ScoreboardLink, scoreboardLinks } from "@warpsmith/analysis";
import type { CheckedKernel, Finding } from "@warpsmith/analysis/check";
import { Estimator, type KernelResources, type LoopEstimate } from "@warpsmith/analysis/perf";
import type { TextPlace } from "@warpsmith/core";
import { type CodeProgram, findLoops, groupBy, Liveness } from "@warpsmith/program";
import type { Tools } from "./workspace.ts";

/**
 * Rules that are not shown, as in `asm`. The compiler itself reads unwritten registers, so unedited code would draw
 * them.
 */
const QUIET_RULES = ["uninitialised"];

export interface KernelFacts {
  readonly name: string;
  readonly tools: Tools;
  readonly program: CodeProgram;
  /** What its cubin declares, as far as that is known. */
  readonly declared: CheckedKernel;
  /** False where a listing gave no control codes, or a line did not assemble. It is then not checked. */
  readonly complete: boolean;
  placeOf(index: number): TextPlace | undefined;
}

/** One kernel of a document. Each analysis runs when it is first asked for. Lines count from 1, within its unit. */
export class KernelCode implements KernelFacts {
  readonly name: string;
  readonly tools: Tools;
  readonly program: CodeProgram;
  readonly declared: CheckedKernel;
  readonly complete: boolean;
  readonly placeOf: KernelFacts["placeOf"];
  #findings: Finding[] | undefined;
  #byLine: Map<number, number[]> | undefined;
  #pressure: Uint16Array | undefined;
  #estimator: Estimator | undefined;
  #loops: Map<number, LoopEstimate | undefined> | undefined;
  #links: ScoreboardLink[] | undefined;

  constructor(facts: KernelFacts) {
    ({
      name: this.name,
      tools: this.tools,
      program: this.program,
      declared: this.declared,
      complete: this.complete,
      placeOf: this.placeOf,
    } = facts);
  }

  /** Undefined if it cannot be checked. */
  findings(): Finding[] | undefined {
    if (!this.complete) return undefined;
    this.#findings ??= this.tools.checker
      ?.check(this.program, this.declared, { notesPerRule: 0, fixes: true })
      .findings.filter(({ rule }) => !QUIET_RULES.includes(rule));
    return this.#findings;
  }

  /**
   * The instructions of each line. A macro's line has one for each use, and those of included files are under 0. A NOP
   * that the scheduler added for a line comes after the line's own instruction.
   */
  get byLine(): ReadonlyMap<number, readonly number[]> {
    if (this.#byLine) return this.#byLine;
    const { facts, codec } = this.program;
    const isPadding = (index: number): number => Number(codec.target.flow.padding.test(facts[index].syntax));
    this.#byLine = groupBy(facts.keys(), (index) => {
      const place = this.placeOf(index);
      return place && !place.file ? place.line : 0;
    });
    for (const indices of this.#byLine.values()) indices.sort((a, b) => isPadding(a) - isPadding(b));
    return this.#byLine;
  }

  /** Live general registers, by instruction. */
  get pressure(): Uint16Array {
    this.#pressure ??= new Liveness(this.program).pressure();
    return this.#pressure;
  }

  /** What occupancy depends on. Undefined if no cubin declares the kernel's registers. */
  get resources(): KernelResources | undefined {
    const { registers } = this.declared;
    return registers === undefined ? undefined : { ...this.declared, registers };
  }

  startsLoop(index: number): boolean {
    const { graph } = this.program;
    this.#loops ??= new Map(findLoops(graph).map(({ header }) => [graph.blocks[header].start, undefined]));
    return this.#loops.has(index);
  }

  /** The estimate for the loop that starts with this instruction, if the plugin has figures. */
  async loopFrom(index: number): Promise<LoopEstimate | undefined> {
    if (!this.complete || !this.tools.plugin.loadPerformance || !this.startsLoop(index)) return undefined;
    this.#estimator ??= new Estimator(await this.tools.machine(), this.program, this.resources);
    const estimate = this.#loops?.get(index) ?? this.#estimator.loopFrom(index);
    this.#loops?.set(index, estimate);
    return estimate;
  }

  get links(): readonly ScoreboardLink[] {
    this.#links ??= scoreboardLinks(this.program);
    return this.#links;
  }
}
