import type { Verifier } from "@warpsmith/core";

export function verifierOf(target: string): Verifier {
  return { target };
}
