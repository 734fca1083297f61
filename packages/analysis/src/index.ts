export { buildGraph, type GraphOptions, localSuccessors } from "./flow/graph.ts";
export { Liveness } from "./flow/liveness.ts";
export { findLoops, type Loop, loopDepths } from "./flow/loops.ts";
export type { Jump, Transfers } from "./flow/transfers.ts";
export { ALWAYS, NEVER } from "./program/facts.ts";
export { flowHintsOf, programsOf } from "./program/from-cubin.ts";
export { type IndirectBranch, readIndirectBranches } from "./program/indirect-branches.ts";
export { CodeProgram, type FlowHints } from "./program/program.ts";
export { fileOf, REGISTER_BASE, REGISTER_LIMIT, registerName } from "./program/registers.ts";
