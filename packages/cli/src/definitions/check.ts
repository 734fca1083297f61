import type { ContextOf, Define } from "./options.ts";

export function defineCheckCommands(_define: Define, _contextOf: ContextOf): void {}
