export { requireMaxwell } from "./assemble.ts";
export { extractKernel, extractListed } from "./modes/extract.ts";
export { type Inserted, type InsertOptions, insertKernel } from "./modes/insert.ts";
export { listCubin } from "./modes/list.ts";
export { type PreOptions, type Preprocessed, preprocess } from "./modes/pre.ts";
export { SelfTest } from "./modes/self-test.ts";
export type { Perl, SourceFile, SourceOptions } from "./preprocess.ts";
export { LIMITS } from "./text.ts";

/** The release of maxas whose dialect and command line this reads. */
export const MAXAS_VERSION = "1.06";
