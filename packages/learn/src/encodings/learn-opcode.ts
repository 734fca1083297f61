import type { Inquiry } from "../oracle/oracle.ts";
import type { Word } from "../oracle/word.ts";
import { ConflictResolver } from "./conflicts.ts";
import { probeAtRandom, probeEmptyRows, probeRealCode } from "./coverage.ts";
import { type Evidence, Probes } from "./evidence.ts";
import { LayoutFinder } from "./layouts.ts";
import { LegalityFinder } from "./legality.ts";
import { OpcodeModel } from "./opcode-model.ts";

/** An opcode is learned once the model has predicted this many batches of fresh words in a row. */
const CLEAN_BATCHES = 3;
/**
 * Most opcodes settle in a few steps. Blackwell's F2FP takes over 70, and a model that is stopped early may misread
 * words. Those whose text is known to be in dispute are refused.
 */
const MAX_STEPS = 100;

export interface LearnedOpcode {
  readonly evidence: Evidence;
  readonly model: OpcodeModel;
  readonly settled: boolean;
}

/**
 * Learns one opcode from `seeds`: finds its fields, then the inputs and rows of each lookup, then what is
 * illegal, and tests the whole on fresh words. Any wrong prediction starts that over.
 */
export function* learnOpcode(
  evidence: Evidence,
  seeds: readonly Word[],
  real: readonly Word[],
): Inquiry<LearnedOpcode> {
  const model = new OpcodeModel(evidence);
  const layouts = new LayoutFinder(evidence);
  const conflicts = new ConflictResolver(evidence, model);
  const legality = new LegalityFinder(evidence, model);
  const askedReal = new Set<string>();

  let probes = new Probes();
  for (const seed of seeds) probes.add(seed);
  yield* evidence.ask(probes);

  let clean = 0;
  for (let step = 0; evidence.samples.length > 0; step++) {
    let surprised = yield* layouts.explainAll();
    if (surprised) model.select.setInputs(model.select.inputs);
    surprised = model.updateColumns() || surprised;
    for (const lookup of model.allLookups()) surprised = lookup.absorb() || surprised;
    if (surprised) clean = 0;

    probes = new Probes();
    for (const lookup of model.textLookups()) conflicts.resolve(lookup, probes);
    const disputed = probes.words.length > 0;
    if (!disputed && legality.tighten(probes)) clean = 0;
    if (step === MAX_STEPS) break;
    for (const lookup of model.allLookups()) {
      if (lookup.conflicts.length === 0) probeEmptyRows(evidence, model, lookup, probes);
    }
    if (!disputed && clean++ < CLEAN_BATCHES) {
      probeAtRandom(evidence, model, probes);
      probeRealCode(model, real, askedReal, probes);
    }
    if (probes.words.length === 0) break;
    yield* evidence.ask(probes);
  }
  legality.dropIdleRules();
  return { evidence, model, settled: clean > CLEAN_BATCHES };
}
