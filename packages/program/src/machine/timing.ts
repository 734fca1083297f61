import { type Codec, RECORD_WORDS } from "@warpsmith/codec";
import { bitAt, Choice, Field, syntaxOf, type Variant } from "@warpsmith/codec/table";
import type { Dependence, Order, Pipe, RegisterFile, Spacing, Stage, Verifier } from "@warpsmith/core";
import { isFirm, type Latency, LatencyTable, UNKNOWN_PORT } from "./latency-table.ts";

/** Register files, and the condition code of the chips that have one. */
export type TimedFile = RegisterFile | "CC";

/** The `field` to pass to `port` for an instruction's guard. */
export const GUARD = -1;

export const UNKNOWN_PIPE: Pipe = { name: UNKNOWN_PORT, match: /^/ };

export interface MinedSpacing extends Spacing {
  readonly cycles: number;
}

/** For each field, its operand's place among those that are not predicates. */
function placesOf({ pieces, fields }: Variant): number[] {
  let place = -1;
  return fields.map(({ file }, at) => {
    if (file === "P" || file === "UP") return -1;
    return at === 0 || pieces[at].includes(",") ? ++place : place;
  });
}

function reuseSlotsOf({ form, modifiers }: Variant, firstBit: number, bits: number): number[] {
  const slots: number[] = [];
  for (const part of form.parts) {
    if (part instanceof Field) slots.push(-1);
    if (!(part instanceof Choice) || !part.texts.some((text) => text.includes(".reuse"))) continue;
    const flags = part.inputs.filter(
      ({ isBit, bits: [bit] }) => isBit && bit >= firstBit && bit < firstBit + bits,
    );
    // If two flags print as the same `.reuse`, take the one that the compiler sets.
    const flag = flags.find(({ bits: [bit] }) => bitAt(form.fill(modifiers), 0, bit)) ?? flags[0];
    if (flag && slots.length > 0) slots[slots.length - 1] = flag.bits[0] - firstBit;
  }
  return slots;
}

/** Whether `order` says that instructions of the two pipes pass `stage` in the order of issue. */
export function joins(order: Order, stage: Stage, earlier: Pipe, later: Pipe): boolean {
  return (
    order.stage === stage &&
    order.earlier.includes(earlier.name) &&
    (order.later ?? order.earlier).includes(later.name)
  );
}

/** The timing of one variant of an instruction. */
export class InstructionTiming {
  readonly pipe: Pipe;
  /** Whether its results need a write scoreboard, and its late sources a read scoreboard. */
  readonly variable: boolean;
  /** Whether its results and sources need cycles. A few instructions are both fixed and variable. */
  readonly fixed: boolean;
  /** False where no pipe of the plugin matches, so that even the kind of its latency is unknown. */
  readonly classified: boolean;
  /** Whether the mined code had this mnemonic. If not, its pipe is a guess and it gets cautious figures. */
  readonly mined: boolean;
  /** The shortest stall that the compiler ever gives it. */
  readonly minimumStall: number;
  /** For each field of the variant, the reuse slot that it is read through, or -1. */
  readonly reuseSlots: readonly number[];
  private readonly places: readonly number[];
  /** For each field of the variant, a port that overrides the pipe's own. */
  private readonly ownPorts: readonly (string | undefined)[];

  constructor(variant: Variant, verifier: Verifier, codec: Codec) {
    const { reuse, reuseBits } = codec.target.control;
    const syntax = syntaxOf(variant);
    this.pipe = verifier.pipes.find(({ match }) => match.test(syntax)) ?? UNKNOWN_PIPE;
    this.variable = this.pipe.variable === true;
    this.fixed = this.variable ? this.pipe.alsoFixed === true : !this.pipe.asynchronous;
    this.classified = this.pipe !== UNKNOWN_PIPE;
    this.mined = this.classified && variant.form.mnemonic in verifier.table.mnemonics;
    const stall = verifier.table.stalls[variant.form.mnemonic] ?? verifier.table.stalls[this.pipe.name];
    this.minimumStall = stall && isFirm(stall) ? stall[0] : 1;
    this.reuseSlots = reuseSlotsOf(variant, reuse, reuseBits);
    this.places = placesOf(variant);
    this.ownPorts = variant.fields.map(({ file }, field) => {
      if (file === undefined) return undefined;
      if (variant.access[field]?.read === false) return this.pipe.resultPort;
      const marked = syntaxOf(variant, field);
      return verifier.operandClasses?.find((operandClass) => operandClass.syntax.test(marked))?.port;
    });
  }

  /** The reuse slot of a field, or -1, also for a register that is not named. */
  slotOf(field: number): number {
    return field >= 0 && field < this.reuseSlots.length ? this.reuseSlots[field] : -1;
  }

  /**
   * The class that an operand's latencies go by. `field` is its index in the variant, GUARD, or any
   * larger number for a register that is not named. `part` counts the registers of a wide operand.
   */
  port(field: number, part = 0): string {
    if (field === GUARD) return "guard";
    if (!this.mined) return UNKNOWN_PIPE.name;
    const own = this.ownPorts[field];
    if (own !== undefined) return own;
    const { name, port = name, roles, halves } = this.pipe;
    const role = roles?.[this.places[field]];
    if (role === undefined) return port;
    return `${port}.${role}${halves ? `.${part === 0 ? "low" : "high"}` : ""}`;
  }
}

/** A target's timing model: the plugin's classes and mined figures, asked by instruction. */
export class Timing {
  readonly codec: Codec;
  readonly verifier: Verifier;
  /** The cycles of each control code, by twice its stall plus one if it yields. */
  readonly cyclesByCode: Uint8Array;
  /** The plugin's spacings that the compiler keeps to on these chips. */
  readonly spacings: readonly MinedSpacing[];
  private readonly latencies: LatencyTable;
  private readonly byVariant = new WeakMap<Variant, InstructionTiming>();

  constructor(codec: Codec, verifier: Verifier) {
    this.codec = codec;
    this.verifier = verifier;
    this.cyclesByCode = Uint8Array.from({ length: 32 }, (_, code) =>
      verifier.cycles({ stall: code >> 1, yield: code % 2 === 1 }),
    );
    this.spacings = (verifier.spacings ?? []).flatMap((spacing) => {
      const figure = verifier.table.spacings?.[spacing.name];
      return figure ? [{ ...spacing, cycles: figure[0] }] : [];
    });
    this.latencies = new LatencyTable(verifier);
  }

  of(variant: Variant): InstructionTiming {
    let timing = this.byVariant.get(variant);
    if (!timing) {
      timing = new InstructionTiming(variant, this.verifier, this.codec);
      this.byVariant.set(variant, timing);
    }
    return timing;
  }

  /** Undefined for a word that the tables do not know. */
  at(records: Uint32Array, index: number): InstructionTiming | undefined {
    const variant = this.codec.instructions.fullVariantOf(records, index * RECORD_WORDS);
    return variant ? this.of(variant) : undefined;
  }

  /** Between two ports, where the earlier access has a fixed latency. */
  latency(dependence: Dependence, file: TimedFile, producer: string, consumer: string): Latency {
    return this.latencies.between(dependence, file, producer, consumer);
  }

  /** The most that any consumer needs after this port. */
  longest(dependence: Dependence, file: TimedFile, producer: string): number {
    return this.latencies.upperBound(dependence, file, producer);
  }

  /** Whether no fixed time tells when the instruction has read its sources in this file. */
  readsLate({ pipe }: InstructionTiming, file: TimedFile): boolean {
    const late: readonly TimedFile[] | undefined = pipe.late;
    return (pipe.variable ?? pipe.asynchronous ?? false) && (late ? late.includes(file) : file === "R");
  }

  /** Whether `later` passes this stage after `earlier` does, so that a wait for it covers both. */
  inOrder(stage: Stage, earlier: Pipe, later: Pipe): boolean {
    const { orders, table } = this.verifier;
    return orders.some(
      (order) => (order.known || order.name in table.orders) && joins(order, stage, earlier, later),
    );
  }

  /** Whether the compiler issues such instructions in one cycle. They must be independent too. */
  pairs(first: Pipe, second: Pipe): boolean {
    return `${first.name} ${second.name}` in this.verifier.table.dualIssues;
  }
}
