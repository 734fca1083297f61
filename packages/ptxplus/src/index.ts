export { type PtxPlusOptions, type TeslaModule, toPtxPlus } from "./convert.ts";
export { FAULTS, type Fault } from "./faults.ts";
export { MNEMONICS, type Mnemonic } from "./mnemonics.ts";
export { LIMITS, type SourceFile } from "./source.ts";
