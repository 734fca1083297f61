export type { Verifier } from "@warpsmith/core";
