import type { ContextOf, Define } from "./options.ts";

export function defineAnalysisCommands(_define: Define, _contextOf: ContextOf): void {}
