export {
  type AssembleOptions,
  assemble,
  assembleSource,
  isWsass,
  sourceTarget,
} from "./assemble/assemble.ts";
export type { Assembled } from "./assembled.ts";
export { needsAuthoring } from "./authoring/vocabulary.ts";
export { checkStructure } from "./check-structure.ts";
export { type DisassembleOptions, disassemble } from "./disassemble/disassemble.ts";
