export type * from "./conventions.ts";
export * from "./diagnostics.ts";
export type * from "./flow.ts";
export type * from "./instruction.ts";
export type * from "./plugin.ts";
export type * from "./scheduling.ts";
export type * from "./semantics.ts";
export type * from "./table.ts";
export type * from "./verifier.ts";
