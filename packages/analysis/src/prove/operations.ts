/*
 * An instruction as an unknown function of its sources. Its register numbers, its control code and its reuse flags
 * are left out, and all else goes into numbers: two instructions compute the same function if those are equal.
 */
import type { Descriptor } from "@warpsmith/codec";
import { RECORD_WORDS } from "@warpsmith/codec";
import type { ConjunctionRule, DeclaredAccess, SumRule, TrackedFile } from "@warpsmith/core";
import { ALWAYS, type CodeProgram, jumpTargetOf, NEVER } from "@warpsmith/program";
import { holdsValues, type OperandSpelling, type Spelling, type Spellings } from "./spellings.ts";
import type { Subject, SymbolicNumber } from "./subject.ts";
import type { TupleTable } from "./tuple-table.ts";

export interface Source {
  /** An id for the operand's spelling and immediates, without its register numbers. */
  readonly shape: number;
  /** For a register that is only read for its value, the shape that RZ or its like would have in its place. */
  readonly shapeOfZero: number | undefined;
  /** Its registers are `count` of the operation's `reads`, from `first` on. */
  readonly first: number;
  readonly count: number;
}

/** A source that a sum can take: a register, a number or a word of a constant bank, perhaps negated. */
export interface Addend {
  readonly sign: number;
  /** A position in the operation's `reads`, or -1. */
  readonly read: number;
  readonly number?: number;
  /** For a code address or a relocated number, the number of its name. */
  readonly symbol?: number;
  readonly constant?: readonly [bank: number, offset: number];
}

export interface Sum {
  /** Each is `addend × times × factor`. */
  readonly terms: readonly { readonly addend: Addend; readonly times?: Addend; readonly factor: number }[];
  /** How many of the first result registers equal the sum exactly. With 0, the sum serves only alias analysis. */
  readonly exactWords: number;
}

export interface Access extends DeclaredAccess {
  /** Absent for a texture or a surface, and for an address that the loader completes. */
  readonly place?: {
    /** An id for the address's text without its offset. Its registers are those of `source`. */
    readonly base: number;
    readonly source: Source;
    /** The low words that are added up, as positions in `reads`, each with what it is multiplied by. */
    readonly addends: readonly (readonly [read: number, scale: number])[];
    readonly offset: number;
    readonly bytes: number;
  };
}

export interface Operation {
  /**
   * A "query" changes nothing, as a pure operation does, but may not run just anywhere: it is a load, which may fault
   * and sees stores, or it involves other lanes.
   */
  readonly kind: "idle" | "wait" | "pure" | "query" | "store" | "effect";
  readonly rule: Spelling["rule"];
  /** An id for all but the sources and the guard: the opcode, the modifiers, the results' forms and hidden bits. */
  readonly head: number;
  readonly sources: readonly Source[];
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** For each write, a number that says which of the results it is. */
  readonly slots: readonly number[];
  /** The guard's register, or ALWAYS. */
  readonly guard: number;
  readonly negated: boolean;
  /** Whether a thread whose guard is false keeps its registers. */
  readonly selects: boolean;
  /** Whether it sees only its own lane, so that nothing matters of a lane whose guard is false. */
  readonly lanewise: boolean;
  readonly changesLanes: boolean;
  readonly commuting: readonly number[];
  readonly sum: Sum | undefined;
  readonly accesses: readonly Access[];
}

/** What the operations of one side depend on beside their own words. */
export interface Surroundings {
  readonly subject: Subject;
  readonly spellings: Spellings;
  /** Shared by both sides. */
  readonly shapes: TupleTable;
  /** The registers that either side uses. */
  readonly registers: readonly number[];
  /** Names an address so that the same place has the same name in OLD and NEW. */
  nameOf(symbolic: SymbolicNumber): string;
  /** By instruction, what it depends on beside its operands. See circumstances.ts. */
  readonly circumstances: ReadonlyMap<number, { readonly key: string }>;
  /** The transfers to code outside the section. */
  readonly leaving: ReadonlySet<number>;
}

export const NONE: readonly never[] = [];
const [ZERO_REGISTER, ANY_REGISTER, MISALIGNED] = [-1, -2, -3];
/** Added to a register's number to make the slot of a write that no operand names. */
const UNNAMED_SLOTS = 1 << 16;
const WORD_BITS = 32;

export const isWarpWide = (file: TrackedFile): boolean => file === "UR" || file === "UP";

export class OperationReader {
  /** Where the first of the operation's `reads` stand among the instruction's. The others are registers that it writes. */
  readonly readUses: number[] = [];
  readonly #around: Surroundings;
  readonly #program: CodeProgram;
  readonly #index: number;
  readonly #facts: Descriptor;
  readonly #spelling: Spelling;
  readonly #symbolic: readonly SymbolicNumber[];
  readonly #reads: number[] = [];
  /** By read, its operand among `facts.operands`. */
  readonly #readOperands: number[] = [];
  readonly #sources: Source[] = [];

  constructor(around: Surroundings, index: number, spelling: Spelling) {
    this.#around = around;
    this.#program = around.subject.program;
    this.#index = index;
    this.#facts = this.#program.facts[index];
    this.#spelling = spelling;
    this.#symbolic = around.subject.symbolic?.get(index) ?? NONE;
  }

  #value(field: number): number {
    return this.#program.value(this.#index, field);
  }

  /** What `#value`, and so the graph, leaves out of a field that is wider than a word. */
  #upperWord(at: number): number {
    const field = this.#facts.fields[at];
    if (field.bits.length + field.shift <= WORD_BITS) return 0;
    const whole = field.value(
      this.#program.records,
      this.#index * RECORD_WORDS,
      this.#program.offsetOf(this.#index),
    );
    return Number(BigInt.asIntN(WORD_BITS, whole >> BigInt(WORD_BITS)));
  }

  /** Whether this field is a branch target that the paired graph has matched, so that its number may differ. */
  #isPairedTarget(field: number): boolean {
    const { rule, targetField } = this.#facts;
    if (!rule || field !== targetField || rule.transfer === "return" || rule.transfer === "indirect")
      return false;
    return !rule.local && jumpTargetOf(this.#program, this.#index) !== undefined;
  }

  #symbolAt(fields: readonly number[]): number | undefined {
    const symbolic = this.#symbolic.length > 0 && this.#symbolic.find(({ field }) => fields.includes(field));
    return symbolic ? this.#around.spellings.numberOf(this.#around.nameOf(symbolic)) : undefined;
  }

  #pushFields(key: number[], { fields, roles }: OperandSpelling, showsZero: boolean): void {
    for (let position = 0; position < fields.length; position++) {
      const at = fields[position];
      const field = this.#facts.fields[at];
      const value = this.#value(at);
      if (field.file) {
        const role = roles[position];
        if (!role || !holdsValues(field.file) || !this.#spelling.charted) key.push(value);
        else if (value === field.constantIndex) key.push(showsZero ? ZERO_REGISTER : ANY_REGISTER);
        else key.push(field.canStart(value, role.width) ? ANY_REGISTER : MISALIGNED - value);
      } else if (this.#isPairedTarget(at)) key.push(0, 0, this.#upperWord(at));
      else {
        const symbol = this.#symbolAt([at]);
        if (symbol !== undefined) key.push(symbol, 0, 0);
        else key.push(0, value, this.#upperWord(at));
      }
    }
  }

  #addSource(key: number[], first: number, isRegister = false): void {
    const { shapes } = this.#around;
    const count = this.#reads.length - first;
    const mayBeZero = isRegister && count > 0 && key[1] === ANY_REGISTER;
    const shapeOfZero = mayBeZero ? shapes.numberOf([key[0], ZERO_REGISTER, 0]) : undefined;
    key.push(count);
    this.#sources.push({ shape: shapes.numberOf(key), shapeOfZero, first, count });
  }

  #readSources(unsigned: readonly number[]): void {
    const { start, register, operand } = this.#program.reads;
    const { sources } = this.#spelling;
    for (let at = 0; at < sources.length; at++) {
      const source = sources[at];
      const key = [unsigned.includes(at) ? source.unsignedId : source.id];
      this.#pushFields(key, source, true);
      const first = this.#reads.length;
      for (let use = start[this.#index]; use < start[this.#index + 1]; use++) {
        if (!source.registers.includes(operand[use]) || !holdsValues(this.#facts.operands[operand[use]].file))
          continue;
        this.#reads.push(register[use]);
        this.readUses.push(use - start[this.#index]);
        this.#readOperands.push(operand[use]);
      }
      this.#addSource(key, first, source.addend === "register");
    }
  }

  #alsoRead(registers: readonly number[]): void {
    if (registers.length === 0) return;
    const first = this.#reads.length;
    this.#reads.push(...registers);
    this.#addSource([0], first);
  }

  #addend(source: number): Addend | undefined {
    const { addend, isNegated, fields } = this.#spelling.sources[source];
    const { first, count } = this.#sources[source];
    const sign = isNegated ? -1 : 1;
    if (addend === "register") return count > 0 ? { sign, read: first } : { sign, read: -1, number: 0 };
    const symbol = this.#symbolAt(fields);
    if (symbol !== undefined)
      return addend === "number" && !isNegated ? { sign, read: -1, symbol } : undefined;
    if (addend === "number") return { sign, read: -1, number: this.#value(fields[0]) };
    if (count > 0 || addend !== "constant") return undefined;
    const [bank, offset = 0] = fields.flatMap((at) => (this.#facts.fields[at].file ? [] : this.#value(at)));
    return { sign, read: -1, constant: [bank, offset] };
  }

  #sum({ terms: declared, everyWord, roughly }: SumRule, isPlain: boolean): Sum | undefined {
    const { sources, shownSources, results, unsummed } = this.#spelling;
    const result = this.#facts.operands[results[0]?.registers[0] ?? -1];
    if (!result?.file.endsWith("R")) return undefined;
    const terms: Sum["terms"][number][] = [];
    for (const { source, times, shift } of declared) {
      if (source >= shownSources || (times ?? 0) >= shownSources) return undefined;
      const addend = this.#addend(source);
      const other = times === undefined ? undefined : this.#addend(times);
      // A shift of 0 may be left out of the text.
      const bits = shift === undefined || shift >= shownSources ? 0 : this.#addend(shift)?.number;
      if (!addend || (times !== undefined && !other) || bits === undefined || bits >>> 0 >= WORD_BITS)
        return undefined;
      const factor = Math.imul(addend.sign * (other?.sign ?? 1), 1 << bits);
      if (addend.number === 0 || other?.number === 0) continue;
      if (other?.number === undefined) terms.push({ addend, times: other, factor });
      else terms.push({ addend, factor: Math.imul(factor, other.number) });
    }
    const isExact =
      isPlain &&
      !roughly &&
      this.#value(result.field) !== this.#facts.fields[result.field].constantIndex &&
      terms.every(({ times }) => !times) &&
      unsummed.every((at) =>
        sources[at].fields.length === 0
          ? this.#sources[at].count === 0
          : this.#facts.fields[sources[at].fields[0]].file !== undefined && this.#addend(at)?.number === 0,
      );
    // An immediate is known only by its low 32 bits, so a wider result is exact only if it is copied word for word.
    const isWhole =
      result.width === 1 ||
      (everyWord &&
        terms.every(({ addend }) => addend.sign > 0 && addend.number === undefined) &&
        declared.every(
          ({ source }) =>
            sources[source].text !== "int" && [0, result.width].includes(this.#sources[source].count),
        ));
    return { terms, exactWords: isExact && isWhole ? result.width : 0 };
  }

  #access(access: DeclaredAccess): Access {
    const { sources, addresses, bytes } = this.#spelling;
    const address = addresses[access.address ?? -1];
    if (!address?.terms || this.#symbolic.length > 0 || bytes === Infinity) return access;
    const { fields, operands } = this.#facts;
    const addends: [read: number, scale: number][] = [];
    let offset = 0;
    for (const { field, scale } of address.terms) {
      const read = this.#readOperands.findIndex((operand) => operands[operand].field === field);
      if (read >= 0) addends.push([read, scale]);
      if (!fields[field].file) offset += this.#value(field);
    }
    const key = [address.base];
    for (const field of sources[address.source].fields)
      if (fields[field].file) key.push(Number(this.#value(field) === fields[field].constantIndex));
    const place = {
      // Without a register the offset is the whole address, whether it is spelled `[RZ]` or `[0x10]`.
      base: this.#sources[address.source].count > 0 ? this.#around.shapes.numberOf(key) : 0,
      source: this.#sources[address.source],
      addends,
      offset,
      bytes,
    };
    return { spaces: access.spaces, writes: access.writes, place };
  }

  /** Whether a rule's `when` holds for the numbers among the sources. */
  #holds({ when }: ConjunctionRule): boolean {
    if (!when) return true;
    const all = this.#spelling.sources.flatMap(({ fields }) => fields);
    return when(all.filter((at) => !this.#facts.fields[at].file).map((at) => this.#value(at)));
  }

  /** A copy of a predicate, as the sum of that one term. */
  #predicateCopy(slots: readonly number[]): Sum | undefined {
    const { conjunction } = this.#spelling;
    const writesOnlyFirst = slots.length === 1 && slots[0] === 0;
    if (!conjunction || !writesOnlyFirst || this.#reads.length !== 1 || !this.#holds(conjunction))
      return undefined;
    return { terms: [{ addend: { sign: 1, read: 0 }, factor: 1 }], exactWords: 1 };
  }

  #commuting(): readonly number[] {
    const { commuting, shownSources } = this.#spelling;
    if (!commuting || commuting.sources.some((at) => at >= shownSources)) return NONE;
    return this.#holds(commuting) ? commuting.sources : NONE;
  }

  #released(): number[] {
    const kept = this.#value(this.#facts.fields.findLastIndex(({ file }) => !file));
    const { base } = this.#program.codec.numbering;
    return this.#around.registers.filter((one) => this.#program.fileOf(one) === "R" && one - base.R >= kept);
  }

  #kind(everyRegister: boolean, involvesLanes: boolean): Operation["kind"] {
    const { rule, addresses, holdsState } = this.#spelling;
    if (everyRegister || holdsState || (rule.kind !== "pure" && rule.kind !== "access")) return "effect";
    if (rule.kind === "access") return rule.accesses?.some(({ writes }) => writes) ? "store" : "query";
    const mayFault = addresses.some(({ source }) => this.#sources[source].count > 0);
    return involvesLanes || mayFault ? "query" : "pure";
  }

  #relocations(): string {
    const outside = this.#symbolic.length > 0 ? this.#symbolic.filter(({ field }) => field < 0) : NONE;
    return outside.length === 0
      ? ""
      : outside
          .map((one) => this.#around.nameOf(one))
          .sort()
          .join("");
  }

  read(): Operation {
    const { spellings, shapes, subject, circumstances, leaving, registers } = this.#around;
    const program = this.#program;
    const index = this.#index;
    const spelling = this.#spelling;
    const { rule } = spelling;
    const guard = program.guard[index];
    const everyRegister = !spelling.charted || leaving.has(index);
    const commuting = this.#commuting();
    const unsigned = spelling.commuting?.product ? commuting : NONE;
    this.#readSources(unsigned);

    let writes: number[] = [];
    let slots: number[] = [];
    const kept: number[] = [];
    // If any lane passes the guard, a uniform register changes for all.
    let writesForWarp = false;
    const { start, register, operand, part } = program.writes;
    for (let use = start[index]; use < start[index + 1]; use++) {
      const { file, partial } = this.#facts.operands[operand[use]];
      if (!holdsValues(file)) continue;
      writes.push(register[use]);
      slots.push(
        (spelling.results.findIndex((one) => one.registers.includes(operand[use])) << 8) | part[use],
      );
      writesForWarp ||= guard !== ALWAYS && isWarpWide(file) && !isWarpWide(program.fileOf(guard));
      if (partial || rule.merges) kept.push(register[use]);
    }
    if (everyRegister) [writes, slots] = [[...registers], registers.map((one) => UNNAMED_SLOTS + one)];
    if (rule.releasesRegisters) {
      for (const register of this.#released()) {
        writes.push(register);
        slots.push(UNNAMED_SLOTS + register);
      }
    }
    this.#alsoRead(everyRegister || writesForWarp ? writes : kept);

    const involvesLanes = rule.collective === true || writesForWarp;
    const kind = this.#kind(everyRegister, involvesLanes);
    const notes =
      this.#relocations() +
      (circumstances.get(index)?.key ?? "") +
      ((kind !== "pure" && subject.listedIn?.get(index)) || "");
    const hiddenBits = spellings.hiddenBitsAt(program, index, spelling);
    const isPlain = kind === "pure" && hiddenBits === 0 && notes === "" && kept.length === 0;
    let minuses = 0;
    for (let at = 0; at < unsigned.length; at++) if (spelling.sources[unsigned[at]].isNegated) minuses++;
    const head = [spelling.head, hiddenBits, spellings.numberOf(notes), minuses & 1];
    for (let at = 0; at < spelling.results.length; at++)
      this.#pushFields(head, spelling.results[at], kind !== "pure");

    return {
      kind,
      rule,
      head: shapes.numberOf(head),
      sources: this.#sources,
      reads: this.#reads,
      writes,
      slots,
      guard,
      negated: program.guardNegated[index] === 1,
      selects: guard !== ALWAYS && !everyRegister && !writesForWarp,
      lanewise: !involvesLanes && (kind !== "effect" || (rule.kind === "ordered" && !everyRegister)),
      changesLanes: kind === "effect" && !rule.keepsLanes && rule.kind !== "ordered",
      commuting,
      sum: spelling.sum ? this.#sum(spelling.sum, isPlain) : isPlain ? this.#predicateCopy(slots) : undefined,
      accesses: kind === "effect" ? NONE : (rule.accesses?.map((access) => this.#access(access)) ?? NONE),
    };
  }
}

export function isIdle(program: CodeProgram, index: number, spellings: Spellings): boolean {
  return program.guard[index] === NEVER || spellings.at(program, index).isPadding;
}
