export { type Mined, type MiningSource, mineTiming } from "./mine.ts";
export { Novelty } from "./novelty.ts";
export { serializeTiming } from "./stored.ts";
