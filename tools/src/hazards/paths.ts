import type { Program, RegisterUses } from "@warpsmith/core";

/** How a path got from its first instruction to its last. */
export type Route = "straight" | "branch" | "back edge";

export interface Path {
  /** Instruction indices, the producer first and the consumer last. */
  readonly steps: readonly number[];
  readonly route: Route;
  readonly reads: boolean;
}

export function registersOf({ start, register }: RegisterUses, index: number): number[] {
  const found: number[] = [];
  for (let use = start[index]; use < start[index + 1]; use++) found.push(register[use]);
  return found;
}

/**
 * Takes one random way from `producer` to the first instruction that writes the register, or that reads
 * it if `toReader`. Undefined if there is none nearby, or if the guards might keep the two apart.
 */
export function randomPath(
  program: Program,
  producer: number,
  register: number,
  { toReader, longest, random }: { toReader: boolean; longest: number; random: () => number },
): Path | undefined {
  const { blocks, blockOf } = program.graph;
  const { guard, guardNegated } = program;
  const steps = [producer];
  let route: Route = "straight";
  for (let index = producer; steps.length < longest; ) {
    const { end, successors } = blocks[blockOf[index]];
    if (index + 1 < end) index++;
    else {
      const edge = successors[random() % successors.length];
      if (edge?.kind !== "branch" && edge?.kind !== "fall-through") return undefined;
      if (blocks[blockOf[index]].calls.length > 0) return undefined;
      if (guard[producer] >= 0 && guard[index] === guard[producer]) return undefined;
      if (blocks[edge.to].start <= index) route = "back edge";
      else if (route === "straight") route = "branch";
      index = blocks[edge.to].start;
    }
    if (steps.includes(index) || !program.facts[index].known) return undefined;
    steps.push(index);
    const reads = toReader && registersOf(program.reads, index).includes(register);
    if (!reads && !registersOf(program.writes, index).includes(register)) continue;
    const apart =
      guard[producer] >= 0 &&
      guard[index] === guard[producer] &&
      guardNegated[index] !== guardNegated[producer];
    return apart ? undefined : { steps, route, reads };
  }
  return undefined;
}
