import type { CodeConventions } from "@warpsmith/core";

export function conventionsOf(_target: string): CodeConventions {
  return { sizeMultiple: 128 };
}
