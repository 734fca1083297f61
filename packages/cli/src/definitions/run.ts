import type { ContextOf, Define } from "./options.ts";

export function defineRunCommands(_define: Define, _contextOf: ContextOf): void {}
