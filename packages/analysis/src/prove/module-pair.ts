// Two builds, whose functions are proved one at a time, each with its declarations, its data and what it may call.
import { InputError } from "@warpsmith/core";
import { type CodeProgram, type Kernel, type Module, nameOf } from "@warpsmith/program";
import { type CodeJudge, type ProveOptions, verdictOf } from "./code-judge.ts";
import { DataComparison, LOADED_RELOCATIONS, requireSameDeclarations } from "./declarations.ts";
import type { Subject } from "./subject.ts";
import { type Both, both, Objected, type Verdict } from "./verdict.ts";

interface OwnVerdict {
  /** The verdict on the function's own code, without the functions that it calls. */
  readonly verdict: Verdict;
  readonly callsOutside: boolean;
}

function mayCallOutside(program: CodeProgram): boolean {
  return (
    program.callsOutside() || program.facts.some(({ rule }) => rule?.transfer === "indirect" && !rule.local)
  );
}

/** The device functions, and the kernels that running code can launch, since it is given their address. */
function callableIn({ kernels, sections }: Module): string[] {
  const addressed = new Set(
    [...sections.values()]
      .filter(({ name }) => LOADED_RELOCATIONS.test(name))
      .flatMap(({ data, kernel: owner }) =>
        data
          .flatMap((datum) => (datum.kind === "relocation" ? datum.symbol.terms[0].value : []))
          .filter((symbol) => symbol !== owner),
      ),
  );
  return [...kernels.values()].flatMap(({ entry, name }) => (entry && !addressed.has(name) ? [] : name));
}

function absent(kernel: string, lacking: "OLD" | "NEW"): Verdict {
  return verdictOf(kernel, undefined, [], {
    outcome: "different",
    code: "kernel",
    message: `${lacking} has no function of this name`,
    hint: "choose the kernels that both have, with --kernel",
  });
}

export class ModulePair {
  readonly #judge: CodeJudge;
  readonly #modules: Both<Module>;
  readonly #options: ProveOptions;
  readonly #subjectOf: (side: 0 | 1, kernel: Kernel) => Subject;
  readonly #data: DataComparison;
  /** By symbol, the name that the modules know a function by. */
  readonly #keys: ReadonlyMap<string, string>;
  readonly #callable: readonly string[];
  readonly #verdicts = new Map<string, OwnVerdict>();

  constructor(
    judge: CodeJudge,
    modules: Both<Module>,
    options: ProveOptions,
    subjectOf: (side: 0 | 1, kernel: Kernel) => Subject,
  ) {
    this.#judge = judge;
    this.#modules = modules;
    this.#options = options;
    this.#subjectOf = subjectOf;
    this.#data = new DataComparison(modules);
    const all = modules.flatMap(({ kernels }) => [...kernels.values()]);
    this.#keys = new Map(all.map(({ name }) => [nameOf(name), name]));
    this.#callable = [...new Set(modules.flatMap(callableIn))];
  }

  /** The symbols of the kernels and device functions that either side has. */
  get symbols(): string[] {
    return [...this.#keys.keys()];
  }

  #requireUnderstood(kernels: Both<Kernel>): void {
    for (const safeguard of [...this.#modules, ...kernels].flatMap(({ safeguards }) => safeguards)) {
      if (safeguard.kind !== "frozen") continue;
      const hint = "compare the results with `warpsmith compare`";
      throw new Objected({ outcome: "unproved", code: "unprovable", message: safeguard.reason, hint });
    }
  }

  #prove(key: string): OwnVerdict {
    const [old, edited] = this.#modules.map(({ kernels }) => kernels.get(key));
    if (!old || !edited) return { verdict: absent(nameOf(key), old ? "NEW" : "OLD"), callsOutside: false };
    const kernels = [old, edited] as const;
    const subjects = both((side) => this.#subjectOf(side, kernels[side]));
    const verdict = this.#judge.judge(nameOf(key), subjects, this.#options, (isSameCode) => {
      requireSameDeclarations(kernels);
      if (!isSameCode) this.#requireUnderstood(kernels);
      return this.#data.offsetsFor(kernels);
    });
    return { verdict, callsOutside: mayCallOutside(subjects[0].program) };
  }

  #own(key: string): OwnVerdict {
    const own = this.#verdicts.get(key) ?? this.#prove(key);
    this.#verdicts.set(key, own);
    return own;
  }

  verdictOn(symbol: string): Verdict {
    const key = this.#keys.get(symbol);
    if (key === undefined)
      throw new InputError({
        code: "no-kernel",
        message: `neither side has a kernel ${symbol}`,
        hint: "give its symbol",
      });
    const { verdict, callsOutside } = this.#own(key);
    if (verdict.reason || !callsOutside) return verdict;
    // A call through a pointer may reach any device function, and one into the device runtime may launch a kernel.
    const spoilt = this.#callable.find((other) => this.#own(other).verdict.reason);
    if (spoilt === undefined) {
      const theirs = this.#callable.flatMap((other) =>
        this.#own(other)
          .verdict.assumptions.filter((one) => !verdict.assumptions.includes(one))
          .map((one) => `in ${nameOf(other)}, ${one}`),
      );
      return { ...verdict, assumptions: [...verdict.assumptions, ...theirs] };
    }
    const isKernel = this.#modules.some(({ kernels }) => kernels.get(spoilt)?.entry);
    return verdictOf(verdict.kernel, undefined, verdict.assumptions, {
      outcome: "unproved",
      code: "callee",
      message: `it may ${isKernel ? "launch" : "call"} ${nameOf(spoilt)}, which is not proved`,
      hint: "prove that function first",
    });
  }
}
