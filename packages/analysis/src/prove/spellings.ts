/*
 * What the prover knows of all instructions of one spelling, such as `FFMA R, -R, c[imm][imm], R`: the plugin's rules
 * for it, and its text cut into a head and sources. Texts become numbers here, so that proofs compare only integers.
 *
 * The rules themselves, such as which spellings are the same sum, are in arch-kit's verifier/behaviour.ts.
 */
import { type Codec, type Descriptor, operandTexts, RECORD_WORDS } from "@warpsmith/codec";
import { countBits, type Variant } from "@warpsmith/codec/table";
import type {
  BehaviourModel,
  BehaviourRule,
  CommutingRule,
  ConjunctionRule,
  SumRule,
  TrackedFile,
} from "@warpsmith/core";
import type { CodeProgram } from "@warpsmith/program";
import { TupleTable } from "./tuple-table.ts";

/** One operand of the text, or a register that the text does not show. */
export interface OperandSpelling {
  /** With a kind for each value: "-|R|", "desc[UR][R.64+int]". */
  readonly text: string;
  /** The ids that `numberOf` gives to `text`, and to `text` without a leading minus. */
  readonly id: number;
  readonly unsignedId: number;
  readonly fields: readonly number[];
  /** Indexes into `facts.operands`. */
  readonly registers: readonly number[];
  /** For each of `fields`, the register operand that it names, if any. */
  readonly roles: readonly (Descriptor["operands"][number] | undefined)[];
  readonly isNegated: boolean;
  /** What a sum can take it for. */
  readonly addend: "register" | "number" | "constant" | undefined;
}

export interface AddressSpelling {
  readonly source: number;
  /** An id for its text without the offset. */
  readonly base: number;
  /** The fields that are added up in its last brackets. Undefined if a number stands before those, as a bank does. */
  readonly terms: readonly { readonly field: number; readonly scale: number }[] | undefined;
}

export interface Spelling {
  /** An id for its opcode, its modifiers and its results' texts. */
  readonly head: number;
  readonly results: readonly OperandSpelling[];
  /** The first `shownSources` are in the text, and the others are implicit. */
  readonly sources: readonly OperandSpelling[];
  readonly shownSources: number;
  readonly rule: Omit<BehaviourRule, "syntax">;
  readonly sum: SumRule | undefined;
  /** The sources that the sum does not name, or that have no field. It is exact only if they add nothing. */
  readonly unsummed: readonly number[];
  readonly commuting: CommutingRule | undefined;
  readonly conjunction: ConjunctionRule | undefined;
  readonly bytes: number;
  /** Its sources that are in brackets. */
  readonly addresses: readonly AddressSpelling[];
  /** Whether it is a transfer, or names a scoreboard or a convergence barrier. */
  readonly holdsState: boolean;
  readonly isPadding: boolean;
  /** Whether the tables give each of its registers a role. */
  readonly charted: boolean;
  /** An id for its head and its sources' texts, which spellings share if they differ only in their reuse flags. */
  readonly id: number;
  /** The bits of a record that are not those of a field, the guard or the control code. */
  readonly otherBits: Int32Array;
  /** How many operands its text marks with `.reuse`. */
  readonly reuseFlags: number;
  /** Whether it may equal an instruction with other `otherBits`, as `FMUL R0, -R1, R2` equals `FMUL R0, R2, -R1`. */
  readonly needsEncoder: boolean;
}

/**
 * Whether a register file is tracked as values, and so may be renamed. Scoreboards and convergence barriers are not:
 * lanes on other paths may hold a barrier, so its number is part of the operation.
 */
export const holdsValues = (file: TrackedFile | "SB"): boolean => file !== "B" && file !== "SB";

export const NO_BEHAVIOUR: BehaviourModel = {
  rules: [],
  sums: [],
  commuting: [],
  bytesAccessed: () => Infinity,
  addressScales: {},
};

const SCOREBOARD_BITS = 3;
const STALL_BITS = 4;
const ADDENDS = [
  [/^-?U?R$/, "register"],
  [/^-?int$/, "number"],
  [/^-?c\[int\]\[[^\]]*\]$/, "constant"],
] as const;

/** The bits of the guard. Undefined unless its text tells all of them. */
function guardBitsOf({ form }: Variant): Int32Array | undefined {
  const { mask, texts } = form.opcode.guard;
  return texts.length === 2 ** mask.reduce((count, word) => count + countBits(word), 0) ? mask : undefined;
}

export class Spellings {
  readonly model: BehaviourModel;
  readonly #codec: Codec;
  readonly #byFacts = new Map<Descriptor, Spelling>();
  readonly #texts = new Map<string, number>([["", 0]]);
  /** The pairs of a spelling's id and a value of its `otherBits` that have been met, and each one's hidden bits. */
  readonly #patterns = new TupleTable();
  readonly #hiddenBits: number[] = [];

  constructor(codec: Codec, model: BehaviourModel) {
    this.#codec = codec;
    this.model = model;
  }

  /** Gives each distinct text an id. That of the empty text is 0. */
  numberOf(text: string): number {
    const known = this.#texts.get(text);
    return known ?? this.#texts.set(text, this.#texts.size).size - 1;
  }

  at(program: CodeProgram, index: number): Spelling {
    const facts = program.facts[index];
    let spelling = this.#byFacts.get(facts);
    if (!spelling) {
      spelling = this.#describe(program, index);
      this.#byFacts.set(facts, spelling);
    }
    return spelling;
  }

  /** The runs of bits in which the word differs from what the encoder makes of its text. Undefined if unsure. */
  #unusualBits(program: CodeProgram, index: number, { otherBits }: Spelling): string | undefined {
    const decoded = program.decode(index);
    if (decoded.kind !== "known") return undefined;
    const instruction = { ...decoded.instruction };
    const encoded = this.#codec.tryEncode(instruction, program.offsetOf(index));
    // If encoding does not give the same word back, `bits` misses something.
    if (
      !encoded?.every((bits, at) => ((bits ^ program.words[index * RECORD_WORDS + at]) & otherBits[at]) === 0)
    )
      return undefined;
    return (instruction.bits ?? []).map(({ low, high, value }) => `${low}:${high}=${value}`).join();
  }

  /**
   * An id that tells apart instructions of one text whose hidden bits differ. The word's own bits do for that, unless
   * it is to equal a word of another text. The id is then 0 if the hidden bits are as the encoder would choose them.
   */
  hiddenBitsAt(program: CodeProgram, index: number, spelling: Spelling): number {
    const { otherBits } = spelling;
    const { reuseMask } = this.#codec.instructions.control;
    const key: number[] = [];
    let reuseBits = 0;
    for (let at = 0; at < RECORD_WORDS; at++) {
      key.push(program.words[index * RECORD_WORDS + at] & otherBits[at]);
      reuseBits += countBits(key[at] & reuseMask[at]);
    }
    const showsReuse = reuseBits === spelling.reuseFlags;
    for (let at = 0; showsReuse && at < RECORD_WORDS; at++) key[at] &= ~reuseMask[at];
    key.push(spelling.id, showsReuse ? 0 : spelling.reuseFlags + 1);
    const pattern = this.#patterns.numberOf(key);
    if (this.#hiddenBits[pattern] === undefined) {
      const unusual =
        spelling.needsEncoder || !showsReuse ? this.#unusualBits(program, index, spelling) : undefined;
      this.#hiddenBits[pattern] = this.numberOf(unusual ?? key.slice(0, RECORD_WORDS).join(" "));
    }
    return this.#hiddenBits[pattern];
  }

  #operand({ operands }: Descriptor, text: string, fields: number[], registers: number[]): OperandSpelling {
    const [id, unsignedId] = [text, text.replace(/^-/, "")].map((one) => this.numberOf(one));
    const roles = fields.map((field) => operands[registers.find((at) => operands[at].field === field) ?? -1]);
    const addend = ADDENDS.find(([pattern]) => pattern.test(text))?.[1];
    return { text, id, unsignedId, fields, registers, roles, isNegated: text.startsWith("-"), addend };
  }

  #address(facts: Descriptor, sources: readonly OperandSpelling[], source: number): AddressSpelling {
    const { text, fields } = sources[source];
    const scales = this.model.addressScales;
    const texts = text.slice(text.lastIndexOf("[") + 1, text.lastIndexOf("]")).split("+");
    const terms = fields.slice(-texts.length).map((field, term) => ({
      field,
      scale: scales[texts[term].split(".").find((suffix) => suffix in scales) ?? ""] ?? 1,
    }));
    const isPlain = fields.slice(0, -texts.length).every((field) => facts.fields[field].file);
    return {
      source,
      base: this.numberOf(text.replace(/\+?int\]$/, "]")),
      terms: isPlain ? terms : undefined,
    };
  }

  #otherBits({ fields }: Descriptor, guardBits: Int32Array | undefined): Int32Array {
    const { control } = this.#codec.target;
    const mask = new Int32Array(RECORD_WORDS).fill(-1);
    const clear = (low: number, count: number): void => {
      for (let bit = low; low >= 0 && bit < low + count; bit++) mask[bit >> 5] &= ~(1 << bit);
    };
    for (const { bits } of fields) for (const bit of bits) clear(bit, 1);
    clear(control.stall, STALL_BITS);
    clear(control.yield, 1);
    clear(control.writeScoreboard, SCOREBOARD_BITS);
    clear(control.readScoreboard, SCOREBOARD_BITS);
    clear(control.waitMask, this.#codec.scoreboards);
    return mask.map((bits, at) => bits & ~(guardBits?.[at] ?? 0));
  }

  #describe(program: CodeProgram, index: number): Spelling {
    const facts = program.facts[index];
    const variant = program.variants[index];
    const registersWhere = (wanted: (operand: Descriptor["operands"][number]) => boolean): number[] =>
      facts.operands.flatMap((operand, at) => (wanted(operand) ? at : []));
    const results: OperandSpelling[] = [];
    const sources: OperandSpelling[] = [];
    let nextField = 0;
    for (const [position, holes] of (variant ? operandTexts(variant) : []).entries()) {
      const fields: number[] = [];
      const text = holes.replace(".reuse", "").replaceAll("#", () => {
        fields.push(nextField);
        return facts.fields[nextField++].entry.type;
      });
      const registers = registersWhere((operand) => operand.position === position);
      const roles = registers.map((at) => facts.operands[at]);
      const operand = this.#operand(facts, text, fields, registers);
      if (roles.some(({ written }) => written)) results.push(operand);
      if (roles.length === 0 || roles.some(({ read }) => read)) sources.push(operand);
    }
    const shownSources = sources.length;
    for (const at of registersWhere(({ position, origin }) => position < 0 && origin !== "guard")) {
      const { origin, file, field, read, written } = facts.operands[at];
      const operand = this.#operand(facts, `${origin} ${file}`, field < 0 ? [] : [field], [at]);
      if (written) results.push(operand);
      if (read) sources.push(operand);
    }

    const first = <Rule extends { syntax: RegExp }>(rules: readonly Rule[]): Rule | undefined =>
      rules.find(({ syntax }) => syntax.test(facts.syntax));
    const [sum, commuting] = [first(this.model.sums), first(this.model.commuting)];
    const conjunction = first(this.model.conjunctions ?? []);
    const guardBits = variant ? guardBitsOf(variant) : undefined;
    const head = `${facts.name} ${results.map(({ text }) => text)}`;
    return {
      head: this.numberOf(head),
      id: this.numberOf(`${head} = ${sources.map(({ text }) => text)}`),
      results,
      sources,
      shownSources,
      rule: facts.known ? (first(this.model.rules) ?? { kind: "effect" }) : { kind: "unprovable" },
      sum,
      unsummed: sources.flatMap(({ fields }, at) =>
        fields.length > 0 &&
        sum?.terms.some(({ source, times, shift }) => [source, times, shift].includes(at))
          ? []
          : at,
      ),
      commuting,
      conjunction,
      bytes: this.model.bytesAccessed(facts.syntax),
      addresses: sources.flatMap(({ text }, source) =>
        text.includes("[") ? this.#address(facts, sources, source) : [],
      ),
      holdsState: facts.rule !== undefined || facts.fields.some(({ file }) => file && !holdsValues(file)),
      isPadding: facts.known && this.#codec.target.flow.padding.test(facts.syntax),
      charted: facts.operands.every(({ charted }) => charted),
      otherBits: this.#otherBits(facts, guardBits),
      reuseFlags: variant?.pieces.filter((piece) => piece.includes(".reuse")).length ?? 0,
      needsEncoder: !guardBits || sum !== undefined || commuting !== undefined || conjunction !== undefined,
    };
  }
}
