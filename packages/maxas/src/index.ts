export type { Diagnostic } from "@warpsmith/core";
