export { type ByteSource, bytesSource } from "../elf.ts";
export type { PatchOptions } from "./choose-entry.ts";
export { containerKind, type Entry, listEntries, unpackEntry } from "./entries.ts";
export { patchContainer } from "./patch.ts";
