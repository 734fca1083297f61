/*
 * What an editor shows of `.wsass`, `.cuasm` and listings. The language server and the playground both ask here, in
 * the Language Server Protocol's terms. Nothing here analyses code: it asks the assembler and the analyses, and turns
 * their offsets into lines.
 *
 *   document/   the text, cut into kernels, and what is known of each. An edit costs one kernel's work
 *   features/   a file for each kind of question
 *
 *     const document = new Document("file:///k.wsass", text, new Workspace(host));
 *     document.edit({ range, text: "-" });
 *     await document.analyse();
 *     const [problem] = problemsOf(document);    // its `fixes()` are edits, ready to apply
 */
export { Document, formatOf, type KernelOutline, type TextChange } from "./document/document.ts";
export type { KernelCode } from "./document/kernel-code.ts";
export { link } from "./document/reading.ts";
export type { Unit } from "./document/unit.ts";
export { type Host, type Linked, type LinkRequest, type Tools, Workspace } from "./document/workspace.ts";
export { completionsAt } from "./features/completion.ts";
export type { Fix } from "./features/fixes.ts";
export { hintsIn } from "./features/hints.ts";
export { hoverAt } from "./features/hover.ts";
export { definitionsAt, referencesAt } from "./features/navigation.ts";
export { type Problem, problemsOf } from "./features/problems.ts";
export { renameAt, renameRangeAt } from "./features/rename.ts";
