// The pieces of the file format, for packages that take cubins apart or build them.
export * from "./attributes.ts";
export * from "./bytes.ts";
export * from "./code-places.ts";
export * from "./constant-banks.ts";
export { CUDA_MACHINE, targetOf } from "./cubin.ts";
export { bankOf, DYNAMIC_SHARED_ALIGNMENT } from "./declarations.ts";
export type { ElfHeader } from "./elf.ts";
export {
  FIRST_RESERVED_INDEX,
  hasFileBytes,
  SEGMENT_HEADER_BYTES,
  SectionFlag,
  SectionType,
  SegmentType,
} from "./elf.ts";
export { imageOf } from "./elf-layout.ts";
export type { ElfImage, Part, Placement, SectionImage, SegmentImage } from "./elf-writer.ts";
export { writeElf } from "./elf-writer.ts";
export { AttributeId, companionSections, isCode } from "./kernels.ts";
export { Limits } from "./limits.ts";
export * from "./line-program.ts";
export * from "./relocation-types.ts";
export * from "./relocations.ts";
export * from "./search.ts";
export * from "./symbols.ts";
export { withoutFunctions } from "./without-functions.ts";
