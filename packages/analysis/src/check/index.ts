export { isFirm, type Latency } from "./figures.ts";
export { GUARD, InstructionTiming, type Stage, type TimedFile, Timing } from "./timing.ts";
