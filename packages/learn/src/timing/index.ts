export { Novelty } from "./novelty.ts";
