export type { ReportFinding, ReportKernel } from "./kernel-view.ts";
export { type ReportOptions, writeReport } from "./page.ts";
