export { type AssembleOptions, assemble, isWsass, sourceTarget } from "./assemble/assemble.ts";
export { checkStructure } from "./check-structure.ts";
export { type DisassembleOptions, disassemble } from "./disassemble/disassemble.ts";
