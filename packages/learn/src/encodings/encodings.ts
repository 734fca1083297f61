/*
 * Learns which text each word has, for a whole target. Chips differ little from their siblings, so a base table is
 * tested first, and only the opcodes that it gets wrong are learned again. A word that a table reads differently from
 * nvdisasm is called a surprise, and a value of the opcode bits is called a key. Once all opcodes are learned, the
 * table is tested on fresh words, and any surprise becomes a seed for another round.
 */
import { Field, InstructionSet, type Opcode, patternKeys } from "@warpsmith/codec/table";
import type { Architecture, EncodingTable, OpcodeEntry } from "@warpsmith/core";
import { groupBy } from "@warpsmith/program";
import { type Oracle, runTogether } from "../oracle/oracle.ts";
import { type Word, WordSpace } from "../oracle/word.ts";
import type { DefinitionPool } from "../table/definitions.ts";
import { acceptedWords, freshWords, probesOfOpcode } from "../table/table-probes.ts";
import { agree, disagreements, textOf } from "./disagreements.ts";
import { Evidence } from "./evidence.ts";
import { learnOpcode } from "./learn-opcode.ts";
import { opcodeEntry } from "./opcode-entry.ts";
import { OpcodeScan } from "./opcode-scan.ts";

export type Progress = (stage: string, done: number, total: number) => void;

export interface EncodingOptions {
  readonly architecture: Architecture;
  readonly oracle: Oracle;
  /** Words of real code, as seeds and as a test. */
  readonly real: readonly Word[];
  /** A resolved table whose entries are kept where they hold. */
  readonly base?: EncodingTable;
  /** Asks the oracle that `base` was learned from, if it is another chip's. */
  readonly askBase?: Oracle["ask"];
  /** "real" skips the scan, and touches only the opcodes that `base` gets wrong in real code. */
  readonly scope: "all" | "real";
  readonly onProgress?: Progress;
}

const MAX_SURPRISES_PER_OPCODE = 40;
const MAX_MENDING_ROUNDS = 3;

function wordsOf(byKey: Map<number, Word[]>, pattern: string): Word[] {
  return patternKeys(pattern).flatMap((key) => byKey.get(key) ?? []);
}

class EncodingLearner {
  private readonly options: EncodingOptions;
  private readonly space: WordSpace;
  private readonly base: EncodingTable;
  private readonly baseSet: InstructionSet;
  private readonly keyField: Field;

  constructor(options: EncodingOptions) {
    const { architecture, oracle } = options;
    const header = { format: 1, target: architecture.name, learnedFrom: oracle.version } as const;
    this.options = options;
    this.space = new WordSpace(architecture);
    this.base = { fields: {}, choices: {}, opcodes: [], ...options.base, ...header };
    this.baseSet = new InstructionSet({ ...architecture, table: this.base });
    this.keyField = new Field({ type: "int", bits: architecture.opcodeBits }, {});
  }

  learn(pool: DefinitionPool): EncodingTable {
    const { oracle, onProgress } = this.options;
    const real = this.byKey(this.options.real);
    onProgress?.("checking known opcodes", 0, 1);
    const checked = this.checkWords(real);
    const fresh = this.inherited().flatMap((opcode) => freshWords(opcode, this.space, 0));
    const surprises = this.byKey(this.surprisesAmong([...checked, ...fresh]));
    const probes = this.byKey(checked);

    onProgress?.("scanning opcodes", 0, 1);
    const patterns = this.patterns(probes, surprises);
    const holds = ({ pattern }: OpcodeEntry): boolean =>
      patterns.has(pattern) && wordsOf(surprises, pattern).length === 0;
    const kept = this.base.opcodes.filter(holds);
    const entries = new Map(kept.map((entry) => [entry.pattern, entry]));
    const evidence = new Map([...patterns.keys()].map((pattern) => [pattern, this.evidenceFor(pattern)]));
    let seeds = new Map(
      [...patterns.keys()]
        .filter((pattern) => !entries.has(pattern))
        .map((pattern) => [pattern, wordsOf(surprises, pattern).slice(0, MAX_SURPRISES_PER_OPCODE)]),
    );
    // The first round learns from the seeds. Each later one learns again whatever the table gets wrong in fresh words.
    for (let round = 0; ; round++) {
      const inquiries = [...seeds].map(([pattern, words]) => {
        const known = [...(patterns.get(pattern) ?? []), ...wordsOf(probes, pattern), ...words];
        return learnOpcode(evidence.get(pattern) as Evidence, known, wordsOf(real, pattern));
      });
      const learned = runTogether(
        inquiries,
        (words) => oracle.ask(words),
        (done) => onProgress?.(round === 0 ? "learning opcodes" : "mending opcodes", done, inquiries.length),
      );
      for (const opcode of learned) {
        const entry = opcodeEntry(opcode, pool);
        if (entry) entries.set(entry.pattern, entry);
      }
      const table = {
        ...this.base,
        fields: pool.fields,
        choices: pool.choices,
        opcodes: [...entries.values()],
      };
      if (round === MAX_MENDING_ROUNDS) return table;
      // An opcode that did not settle would only use up its steps again.
      const settled = learned.filter((opcode) => opcode.settled).map((opcode) => opcode.evidence.pattern);
      seeds = this.missesOf(table, new Set(settled), round);
      if (seeds.size === 0) return table;
    }
  }

  private evidenceFor(pattern: string): Evidence {
    return new Evidence(this.options.architecture, this.space, pattern);
  }

  /** By pattern, the fresh legal words that `table` refuses or misreads. */
  private missesOf(table: EncodingTable, patterns: ReadonlySet<string>, round: number): Map<string, Word[]> {
    const set = new InstructionSet({ ...this.options.architecture, table });
    const opcodes = set.allOpcodes().filter(({ entry }) => patterns.has(entry.pattern));
    const fresh = opcodes.flatMap((opcode) => [
      ...freshWords(opcode, this.space, round),
      ...acceptedWords(opcode, this.space, round),
    ]);
    const found = disagreements(set, this.options.oracle, fresh).filter(({ theirs }) => theirs !== undefined);
    const misses = this.byKey(found.map(({ word }) => word));
    return new Map(
      opcodes
        .map(
          ({ entry: { pattern } }) =>
            [pattern, wordsOf(misses, pattern).slice(0, MAX_SURPRISES_PER_OPCODE)] as [string, Word[]],
        )
        .filter(([, words]) => words.length > 0),
    );
  }

  private byKey(words: readonly Word[]): Map<number, Word[]> {
    return groupBy(words, (word) => this.keyField.read(word, 0, 0));
  }

  /**
   * The words to test the base table with: probes of each of its entries, and one real word of each spelling.
   */
  private checkWords(real: Map<number, Word[]>): Word[] {
    const fatal = new Set(this.options.architecture.learning.fatalOpcodes.flatMap(patternKeys));
    const ofReal = [...real].flatMap(([key, words]) => {
      if (fatal.has(key)) return [];
      const unknown = words
        .filter((word) => !this.baseSet.variantOf(word, 0))
        .slice(0, MAX_SURPRISES_PER_OPCODE);
      const kinds = new Map(words.map((word) => [this.baseSet.variantOf(word, 0)?.pieces.join("#"), word]));
      return [...unknown, ...kinds.values()];
    });
    return [...this.inherited().flatMap((opcode) => probesOfOpcode(opcode, this.space)), ...ofReal];
  }

  /** The opcodes of the base table that have to be put to the test. */
  private inherited(): readonly Opcode[] {
    return this.options.scope === "all" ? this.baseSet.allOpcodes() : [];
  }

  private surprisesAmong(words: readonly Word[]): Word[] {
    const { oracle, askBase } = this.options;
    const found = disagreements(this.baseSet, oracle, words).map(({ word }) => word);
    if (!askBase || found.length === 0) return found;
    // If both chips' nvdisasm agree on a made-up word, the base table is wrong for both, and this chip needs no entry
    // of its own.
    const real = new Set(this.options.real);
    const [here, there] = [oracle.ask(found), askBase(found)].map((answers) => answers.map(textOf));
    return found.filter((word, index) => real.has(word) || !agree(oracle, here[index], there[index]));
  }

  /** The patterns that the table should have, with seeds for each. */
  private patterns(probes: Map<number, Word[]>, surprises: Map<number, Word[]>): Map<string, Word[]> {
    const { architecture, oracle, scope } = this.options;
    const scan = new OpcodeScan(architecture, this.space, oracle);
    const known = [...probes.values(), ...surprises.values()].flatMap((words) => [
      ...words.slice(0, 8),
      ...words.slice(-8),
    ]);
    const inBase = new Set(this.base.opcodes.flatMap(({ pattern }) => patternKeys(pattern)));
    if (scope === "all" || [...surprises.keys()].some((key) => !inBase.has(key))) {
      // The thorough scan for rare opcodes is skipped for a chip that has agreed with its base in everything.
      const found = scan.run(known, surprises.size > 0 || inBase.size === 0);
      if (scope === "all") return found;
      // New opcodes may span several keys, which only the scan can tell.
      const isNew = (pattern: string): boolean =>
        patternKeys(pattern).some((key) => surprises.has(key) && !inBase.has(key));
      const added = [...found].filter(([pattern]) => isNew(pattern));
      const taken = new Set(added.flatMap(([pattern]) => patternKeys(pattern)));
      return new Map([
        ...this.basePatterns().filter(([pattern]) => !patternKeys(pattern).some((key) => taken.has(key))),
        ...added,
      ]);
    }
    return new Map(this.basePatterns());
  }

  private basePatterns(): [string, Word[]][] {
    return this.base.opcodes.map(({ pattern }) => [pattern, []]);
  }
}

/** Learns what text each word has. The result is resolved: it holds what it keeps of the base. */
export function learnEncodings(options: EncodingOptions, pool: DefinitionPool): EncodingTable {
  return new EncodingLearner(options).learn(pool);
}
