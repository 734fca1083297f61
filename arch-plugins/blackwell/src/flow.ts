import type { FlowModel } from "@warpsmith/core";

export function flowOf(target: string): FlowModel {
  return { target };
}
