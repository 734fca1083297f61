/*
 * Proves that an edited kernel computes what the old one did, on every input, without knowing what any instruction
 * computes. An instruction is an unknown function of what it reads. If every store, barrier and branch of NEW is fed
 * by the same functions of the same inputs as in OLD, and they happen in an order that cannot be told apart, then the
 * two are the same kernel.
 *
 *     OLD  LDS R4, [R0]          NEW  LDS R9, [R0]
 *          FMUL R5, R4, R4            MOV R7, R1
 *          STS [R1], R5               FMUL R9, R9, R9
 *                                     STS [R7], R9       both store FMUL(x, x) at R1, where x is LDS(R0)
 *
 *   paired-graph.ts  one flow graph for both         operations.ts   each instruction as a function
 *   definitions.ts   which write each read sees      numbering.ts    which of those are equal
 *   loop-writes.ts   where that needs a join         needed-parts.ts what need not be lifted
 *   events.ts        the same effects, in an order that does not matter (aliasing.ts, overtakers.ts)
 *   copy-groups.ts   asynchronous copies are waited for      hazards.ts  `check` finds nothing new
 *   declarations.ts  the same attributes and data            explain.ts  if not, why
 *   constants.ts     dead code reads no constant that may not exist
 *
 * It shares nothing with the scheduler but the instruction's descriptor, so it is a second opinion on that too.
 */
import type { Codec } from "@warpsmith/codec";
import type { TextPlace, Verifier } from "@warpsmith/core";
import { type Cubin, listKernels } from "@warpsmith/cubin";
import { sameBytes } from "@warpsmith/cubin/format";
import { lift, type Module, nameOf } from "@warpsmith/program";
import { CodeJudge, type ProveOptions } from "./code-judge.ts";
import { ModulePair } from "./module-pair.ts";
import { neededParts } from "./needed-parts.ts";
import { type Subject, subjectOf } from "./subject.ts";
import { both, NEW, OLD, type Verdict } from "./verdict.ts";

export interface ProveModuleOptions extends ProveOptions {
  /** The symbols of the kernels to prove. By default, all that either side has. */
  readonly kernels?: readonly string[];
}

/** A cubin, and if it was assembled from a text, the line of each instruction. */
export interface CubinWithLines {
  readonly cubin: Cubin;
  readonly placeOf?: (kernel: string, offset: number) => TextPlace | undefined;
  /** The names of a kernel's parameters, which a cubin does not keep. */
  readonly parameterNamesOf?: (kernel: string) => readonly string[] | undefined;
}

/** Two builds whose functions are proved when they are asked for. */
export type ProofsOnDemand = Pick<ModulePair, "symbols" | "verdictOn">;

function verdictsOf(pair: ProofsOnDemand, { kernels = pair.symbols }: ProveModuleOptions): Verdict[] {
  return kernels.map((symbol) => pair.verdictOn(symbol));
}

/** Proves edits of one target's code. Keep it for many proofs, since it remembers what it has learned of each spelling. */
export class Prover {
  readonly #codec: Codec;
  readonly #judge: CodeJudge;

  /** Without a verifier, only unchanged code is proved, unless timing is ignored. */
  constructor(codec: Codec, verifier: Verifier | undefined) {
    this.#codec = codec;
    this.#judge = new CodeJudge(codec, verifier);
  }

  /** Compares code alone. `subjectOf(kernel)` takes a kernel as it is, so call that before an edit and after it. */
  proveCode(name: string, old: Subject, edited: Subject, options: ProveOptions = {}): Verdict {
    return this.#judge.judge(name, [old, edited], options);
  }

  /** A verdict for each kernel and device function. Both modules must have been made with this prover's codec. */
  proveModules(old: Module, edited: Module, options: ProveModuleOptions = {}): Verdict[] {
    const modules = [old, edited] as const;
    const pair = new ModulePair(this.#judge, modules, options, (side, kernel) =>
      subjectOf(kernel, modules[side]),
    );
    return verdictsOf(pair, options);
  }

  /** The same for what two cubins hold, which also have their counts of registers and barriers. */
  proveCubins(
    old: Cubin | CubinWithLines,
    edited: Cubin | CubinWithLines,
    options: ProveModuleOptions = {},
  ): Verdict[] {
    return verdictsOf(this.#pair(old, edited, options, options.kernels), options);
  }

  /** As `proveCubins`, for a caller that learns only later which kernels it wants. */
  pairCubins(
    old: Cubin | CubinWithLines,
    edited: Cubin | CubinWithLines,
    options: ProveOptions = {},
  ): ProofsOnDemand {
    return this.#pair(old, edited, options);
  }

  #pair(
    old: Cubin | CubinWithLines,
    edited: Cubin | CubinWithLines,
    options: ProveOptions,
    chosen?: readonly string[],
  ): ProofsOnDemand {
    const sides = both((side): CubinWithLines => {
      const given = [old, edited][side];
      return "cubin" in given ? given : { cubin: given };
    });
    const { cubins, unread } = neededParts(
      both((side) => sides[side].cubin),
      chosen,
    );
    const granted = both((side) => new Map(listKernels(cubins[side]).map((kernel) => [kernel.name, kernel])));
    const lifted = (side: 0 | 1): Module => lift(cubins[side], this.#codec, { numericOffsets: true, unread });
    const first = lifted(OLD);
    const modules = [first, sameBytes(cubins[OLD].bytes, cubins[NEW].bytes) ? first : lifted(NEW)] as const;
    return new ModulePair(this.#judge, modules, options, (side, kernel) => {
      const name = nameOf(kernel.name);
      const subject = subjectOf(kernel, modules[side]);
      const { placeOf } = sides[side];
      const names = sides.map(({ parameterNamesOf }) => parameterNamesOf?.(name));
      const parameters = subject.parameters?.map((parameter, at) => ({
        ...parameter,
        name:
          names.map((all) => all?.[at]).find((given) => given && given !== parameter.name) ?? parameter.name,
      }));
      return {
        ...subject,
        parameters,
        granted: granted[side].get(name),
        placeOf: placeOf && ((index) => placeOf(name, subject.program.offsetOf(index))),
      };
    });
  }
}
