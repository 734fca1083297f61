import type { Code, Resources } from "../facts/code.ts";
import { nameOf } from "../syntax/names.ts";
import type { Problems } from "../syntax/problems.ts";
import type { Kernel } from "./kernel.ts";

const REGISTERS_PER_BLOCK = 0x10000;

function warnOfLimits(kernel: Kernel, registers: number, problems: Problems): void {
  const block = kernel.attributeValues("REQNTID") ?? kernel.attributeValues("MAX_THREADS") ?? [];
  const threads = block.reduce((product, size) => product * size, 1);
  const [limit = Infinity] = kernel.attributeValues("MAXREG_COUNT") ?? [];
  if (registers <= limit && threads * registers <= REGISTERS_PER_BLOCK) return;
  const bound = registers > limit ? `its MAXREG_COUNT of ${limit}` : `a block of ${threads} threads can have`;
  problems.warn(
    kernel.head.place,
    "register-limit",
    `${nameOf(kernel.key)} now needs ${registers} registers, more than ${bound}`,
    "use lower registers, or change that attribute and launch smaller blocks",
  );
}

/** The counts that follow from edited or new code. */
function countedAnew(kernel: Kernel, code: Code, problems: Problems): Resources {
  const { origin, least } = kernel;
  const needed = code.resources();
  // The old counts may be there for a function in another section.
  const mayFall = !code.callsOutside();
  const settle = (need: number, had = 0, neededBefore = 0): number => {
    if (need > neededBefore) return need;
    return mayFall ? Math.min(need, had) : had;
  };
  const barriers = settle(needed.barriers, origin?.barriers, origin?.barriersNeeded);
  const atLaunch = least.registers || origin?.registers;
  if (!atLaunch || !kernel.attributeValues("REG_RECONFIG"))
    return { registers: settle(needed.registers, origin?.registers, origin?.registersNeeded), barriers };

  if (origin && needed.registers > origin.registersNeeded) {
    problems.warn(
      kernel.head.place,
      "register-limit",
      `${nameOf(kernel.key)} now uses ${needed.registers} registers, but its count stays ${atLaunch}, since its warps set their own`,
      "make sure that those warps ask for enough; .registers sets the count at launch",
    );
  }
  return { registers: atLaunch, barriers };
}

/** A kernel's register and barrier counts. Untouched code keeps those that it had. */
export function settleResources(kernel: Kernel, code: Code, changed: boolean, problems: Problems): Resources {
  const { origin, least } = kernel;
  const counts = origin && !changed ? origin : countedAnew(kernel, code, problems);
  const registers = Math.max(least.registers, counts.registers);
  if (registers > (origin?.registers ?? 0)) warnOfLimits(kernel, registers, problems);
  return { registers, barriers: Math.max(least.barriers, counts.barriers) };
}
