export { type Disagreement, disagreements } from "./disagreements.ts";
export type { Progress } from "./encodings.ts";
export type { Precedents } from "./habits.ts";
export { type LearnOptions, learnTable } from "./learn-table.ts";
export { openOracle } from "./open-oracle.ts";
export type { Answer, Oracle } from "./oracle.ts";
export { RealCode } from "./real-code.ts";
export { serializeTable, storedTable } from "./table-edits.ts";
export type { Word } from "./word.ts";
