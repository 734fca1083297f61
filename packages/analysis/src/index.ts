export { type DrawOptions, toDot } from "./draw/dot.ts";
export {
  type DescribeOptions,
  describeGraph,
  type GraphBlock,
  type GraphEdge,
  type GraphLoop,
  type KernelGraph,
} from "./draw/kernel-graph.ts";
export { toMermaid } from "./draw/mermaid.ts";
export { type SvgOptions, toSvg } from "./draw/svg.ts";
export { buildGraph, type GraphOptions, localSuccessors } from "./flow/graph.ts";
export { Liveness } from "./flow/liveness.ts";
export { findLoops, type Loop, loopDepths } from "./flow/loops.ts";
export { type ScoreboardLink, scoreboardLinks } from "./flow/scoreboard-links.ts";
export type { Jump, Transfers } from "./flow/transfers.ts";
export { ALWAYS, NEVER } from "./program/facts.ts";
export { flowHintsOf, programsOf } from "./program/from-cubin.ts";
export { programOfListing } from "./program/from-listing.ts";
export { loadKernels } from "./program/load.ts";
export { CodeProgram, type FlowHints } from "./program/program.ts";
export { fileOf, REGISTER_BASE, REGISTER_LIMIT, registerName } from "./program/registers.ts";
export { type CodeSummary, summarise } from "./program/summary.ts";
