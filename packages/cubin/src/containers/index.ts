export { type ByteSource, bytesSource } from "../elf.ts";
export { containerKind, type Entry, listEntries, unpackEntry } from "./entries.ts";
export { type PatchOptions, patchContainer } from "./patch.ts";
