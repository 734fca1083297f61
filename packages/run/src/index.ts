export { type Contender, compareLaunches, type Difference, firstDifference } from "./compare.ts";
export { refusals } from "./cpu/coverage.ts";
export {
  type Count,
  CpuDevice,
  type CpuOptions,
  type CpuResult,
  type InstructionCount,
} from "./cpu/device.ts";
export { KernelFault, type ThreadPlace } from "./cpu/fault.ts";
export type { RegisterValues, TraceEvent, TraceOptions } from "./cpu/trace.ts";
export type { Argument, Device, Dimensions, Launch, LaunchResult, Variable } from "./launch.ts";
