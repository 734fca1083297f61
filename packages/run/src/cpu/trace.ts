import type { Instruction, Operand, RegisterValue, Value } from "@warpsmith/core";
import type { Dimensions } from "../launch.ts";
import type { ThreadPlace } from "./fault.ts";
import type { Slot } from "./program.ts";
import { LANES, PREDICATES, UNIFORM_WORDS, type Warp } from "./warp.ts";

/** By name, such as "R4" or "P0". Words are unsigned, and predicates 0 or 1. */
export type RegisterValues = Readonly<Record<string, number>>;

export interface TraceEvent extends ThreadPlace {
  /** False where the guard held the thread back. */
  readonly executed: boolean;
  readonly read: RegisterValues;
  readonly written: RegisterValues;
}

export interface TraceOptions {
  readonly threads: readonly { readonly block: Dimensions; readonly thread: Dimensions }[];
  onEvent(event: TraceEvent): void;
}

const same = (a: Dimensions, b: Dimensions): boolean => a.every((value, axis) => value === b[axis]);

function registersOf(instruction: Instruction | undefined): RegisterValue[] {
  return (instruction?.operands ?? [])
    .flatMap<Value | Operand>((operand) => (operand.kind === "memory" ? operand.brackets.flat() : [operand]))
    .filter((value) => value.kind === "register")
    .filter(({ constant }) => !constant);
}

function valuesOf(warp: Warp, lane: number, slot: Slot, role: "read" | "written"): RegisterValues {
  const values: Record<string, number> = {};
  for (const { file, index: first, access } of registersOf(slot.instruction)) {
    for (let index = first; access?.[role] && index < first + access.width; index++) {
      if (file === "R") values[file + index] = warp.words[index * LANES + lane] >>> 0;
      else if (file === "UR") values[file + index] = warp.words[UNIFORM_WORDS + index] >>> 0;
      else if (file === "P" || file === "UP")
        values[file + index] = (warp.predicates[PREDICATES[file] + index] >>> lane) & 1;
    }
  }
  return values;
}

/** Executes instructions for the warps of the chosen threads, and reports what those threads see. */
export class Tracer {
  readonly #options: TraceOptions;

  constructor(options: TraceOptions) {
    this.#options = options;
  }

  #lanesOf(warp: Warp): number[] {
    const [width, height] = warp.block.machine.launch.block;
    return this.#options.threads
      .filter(({ block }) => same(block, warp.block.index))
      .map(({ thread: [x, y, z] }) => x + width * (y + height * z) - warp.index * LANES)
      .filter((lane) => lane >= 0 && lane < LANES);
  }

  follows(warp: Warp): boolean {
    return this.#lanesOf(warp).length > 0;
  }

  execute(warp: Warp, pc: number, slot: Slot, lanes: number): void {
    const { block, active } = warp;
    const followed = this.#lanesOf(warp).filter((lane) => (active >> lane) & 1);
    const before = followed.map((lane) => valuesOf(warp, lane, slot, "read"));
    let completed = false;
    try {
      if (lanes !== 0) slot.step(warp, lanes);
      completed = true;
    } finally {
      // What a faulting instruction read is the most useful line of all.
      followed.forEach((lane, index) => {
        const executed = ((lanes >> lane) & 1) === 1;
        this.#options.onEvent({
          ...block.machine.program.describe(pc),
          block: block.index,
          thread: block.threadOf(warp, lane),
          executed,
          read: executed ? before[index] : {},
          written: executed && completed ? valuesOf(warp, lane, slot, "written") : {},
        });
      });
    }
  }
}
