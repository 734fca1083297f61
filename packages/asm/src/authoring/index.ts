export { loadMachine, type Machine } from "@warpsmith/schedule";
export * from "./builder.ts";
export { type Authored, type AuthoringOptions, assembleAuthored, type KernelStatistics } from "./lower.ts";
export {
  EditableInstruction,
  type RescheduleOptions,
  type RewriteOptions,
  reschedule,
  rewrite,
} from "./rewrite.ts";
