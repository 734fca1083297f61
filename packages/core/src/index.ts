export type * from "./conventions.ts";
export * from "./diagnostics.ts";
export type * from "./instruction.ts";
export type * from "./plugin.ts";
export type * from "./table.ts";
