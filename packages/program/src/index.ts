/*
 * The middle of warpsmith: the one program that every other part reads and edits.
 *
 *   module/   a cubin as kernels, data and names, and its instructions as objects
 *   lift/     from a cubin to a module       emit/  and back
 *   code/     one section's words, with what each instruction reads and writes
 *   flow/     blocks, loops and dataflow     machine/, resources/  a target's latencies and limits
 *   ptxas/    what the compiler writes into a cubin
 */

export { ALWAYS, NEVER, numberingOf } from "@warpsmith/codec";
export { checksum } from "./code/checksum.ts";
export { Code } from "./code/code.ts";
export {
  type ConstantRead,
  constantBytes,
  constantReadAt,
  constantReads,
  operandBytes,
  tableReadOf,
} from "./code/constant-reads.ts";
export { flowHintsOf, programsOf } from "./code/from-cubin.ts";
export { type ListedProgram, programOfListing } from "./code/from-listing.ts";
export { type LoadOptions, loadKernels } from "./code/load.ts";
export { numberFromBit, omittedNumber, withValueAt } from "./code/number-operands.ts";
export { type OperandWait, operandWaitOf } from "./code/operand-waits.ts";
export { conventionalRecord, paddedCount, usualPadding } from "./code/padding.ts";
export { CodeProgram } from "./code/program.ts";
export { type CodeSummary, summarise } from "./code/summary.ts";
export { UseList } from "./code/uses.ts";
export { Budget } from "./emit/budget.ts";
export { type Assembled, emit, emitModule } from "./emit/emit.ts";
export { loadsHiddenOperand } from "./emit/hidden-operands.ts";
export { BARRIERS_SHIFT, MercuryFlag } from "./emit/link.ts";
export type { LivenessSource } from "./flow/backward-scan.ts";
export { BitSet } from "./flow/bit-set.ts";
export * from "./flow/dataflow.ts";
export { definitionsOf, usesOf } from "./flow/def-use.ts";
export { blocksFrom, buildGraph, type GraphOptions, localSuccessors } from "./flow/graph.ts";
export { type Flow, type FlowHints, type Jump, jumpTargetOf, type Transfers } from "./flow/jump.ts";
export { Liveness, type LivenessOptions } from "./flow/liveness.ts";
export { findLoopNest, findLoops, type Loop, loopDepths } from "./flow/loops.ts";
export { findOpenEnds } from "./flow/open-ends.ts";
export { groupBy } from "./group-by.ts";
export { checkStructure } from "./lift/check-structure.ts";
export { functionsIn } from "./lift/kernel-file.ts";
export { type LiftOptions, lift, liftUnproven } from "./lift/lift.ts";
export { sectorsOf, wavefrontsOf } from "./machine/coalescing.ts";
export { isFirm, type Latency } from "./machine/latency-table.ts";
export {
  type Device,
  type InstructionClass,
  loadMachine,
  Machine,
  type TimingPort,
} from "./machine/machine.ts";
export {
  GUARD,
  InstructionTiming,
  joins,
  type MinedSpacing,
  type TimedFile,
  Timing,
  UNKNOWN_PIPE,
} from "./machine/timing.ts";
export * from "./module/code-layout.ts";
export * from "./module/data.ts";
export { type DataNames, offsetAfter } from "./module/data-names.ts";
export * from "./module/expression.ts";
export * from "./module/file-layout.ts";
export * from "./module/kernel.ts";
export * from "./module/module.ts";
export * from "./module/names.ts";
export * from "./module/operands.ts";
export {
  type BareWord,
  isComplete,
  isInstruction,
  isLabel,
  marksByIndex,
  type PackedCode,
  placeOfOrigin,
  type Statement,
  withReferences,
} from "./module/packed-code.ts";
export { orThrow, Problems, suggest } from "./problems.ts";
export { INDIRECT_BRANCHES, infoKinds, PER_FUNCTION } from "./ptxas/attribute-kinds.ts";
export {
  PARAMETER_SIZE_SHIFT,
  parameterBytes,
  recordOf,
  USUAL_PARAMETER_FLAGS,
} from "./ptxas/derived-attributes.ts";
export { operandRelocation } from "./ptxas/operand-relocations.ts";
export { classOf, Prefix, rankOf, standardHeader } from "./ptxas/standard-sections.ts";
export { type ControlStackNeed, controlStackNeed, deepestFrame } from "./resources/control-stack.ts";
export { checkLimits, type Excess, excessesOf, registersInBlock } from "./resources/limits.ts";
export { findStrayReads } from "./resources/stray-reads.ts";
