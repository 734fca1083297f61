import type { Semantics } from "@warpsmith/core";
import { INSTRUCTIONS } from "./instructions.ts";

export function semanticsOf(_target: string): Semantics {
  return {
    instructions: INSTRUCTIONS,
    reconvergence: "barriers",
    windows: { shared: 0x10 * 2 ** 32, local: 0x20 * 2 ** 32 },
    driverConstants: [
      [0x120, "constantBank3"],
      // The shared memory that the system reserves.
      [0x16c, 0x400],
      [0x2ac, "dynamicSharedBytes"],
      // The number of multiprocessors.
      [0x2d0, 1],
      [0x2f8, "localWindow"],
      [0x348, "parameters"],
      // The memory descriptor.
      [0x358, 0],
      [0x35c, 0],
      [0x37c, "stackTop"],
    ],
    calls: { argument: 4, returnAddress: 20 },
  };
}
