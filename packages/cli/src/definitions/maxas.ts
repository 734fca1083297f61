import type { ContextOf, Define } from "./options.ts";

export function defineMaxasCommands(_define: Define, _contextOf: ContextOf): void {}
