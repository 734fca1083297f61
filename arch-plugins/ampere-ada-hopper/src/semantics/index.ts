import type { Semantics } from "@warpsmith/core";

export function semanticsOf(target: string): Semantics {
  return { target };
}
