import type { ContextOf, Define } from "./options.ts";

export function definePtxplusCommands(_define: Define, _contextOf: ContextOf): void {}
