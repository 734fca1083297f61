import { type Codec, RECORD_WORDS } from "@warpsmith/codec";
import { lowestBit, type Variant } from "@warpsmith/codec/table";
import {
  type ArchPlugin,
  type Dependence,
  InputError,
  type InstructionFacts,
  type MemorySpace,
  type PerformanceModel,
  type SchedulingModel,
  type TrackedFile,
  type Verifier,
} from "@warpsmith/core";
import type { CodeProgram } from "../code/program.ts";
import { GUARD, type InstructionTiming, Timing } from "./timing.ts";

/** Where a plugin gives no estimate for an instruction of variable latency. */
const USUAL_LATENCY = 20;

/** A port is a class of operands that share their latencies, such as the sources of one pipe, or a guard. */
export interface TimingPort {
  readonly id: number;
  readonly file: TrackedFile;
  readonly name: string;
  /** A cache of latencies from this port, by the id of the consumer's. */
  readonly known: Readonly<Record<Dependence, number[]>>;
}

/** All that a scheduler knows of one variant of an instruction. */
export interface InstructionClass {
  readonly facts: InstructionFacts;
  /** Undefined for a word that the tables do not know. */
  readonly timing: InstructionTiming | undefined;
  /** Whether its results need a scoreboard, and whether they need cycles. A few need both. */
  readonly variable: boolean;
  readonly fixed: boolean;
  readonly movable: boolean;
  readonly loads: readonly MemorySpace[];
  readonly stores: readonly MemorySpace[];
  readonly latency: number;
  readonly awaitedBy: readonly RegExp[];
  readonly has: Readonly<Record<Exclude<Trait, RareTrait>, boolean> & Partial<Record<RareTrait, boolean>>>;
  readonly minimumStall: number;
  /** A bit for each of the timing's spacings that it starts, and for each that holds it back. */
  readonly spacings?: { readonly starts: number; readonly ends: number };
  /**
   * For a pipe that has no queue and is busy for several cycles per instruction: its number, and those
   * cycles.
   */
  readonly pace?: { readonly unit: number; readonly cycles: number };
  readonly readsConstant: boolean;
  /** By operand, the source slot that may keep it for the next instruction, or -1. */
  readonly slots: readonly number[];
  /** By operand, how many consecutive registers it needs, counting other operands that are encoded as an offset from it. */
  readonly spans: readonly number[];
}

const TRAITS = [
  "signals",
  "awaitsAll",
  "counted",
  "countedAsRead",
  "handsOverRegisters",
  "asynchronous",
  "drains",
  "resizes",
] as const;
type Trait = (typeof TRAITS)[number];
type RareTrait = "countedAsRead" | "handsOverRegisters";

function matchesAny(patterns: readonly RegExp[], syntax: string): boolean {
  return patterns.some((pattern) => pattern.test(syntax));
}

/** What a scheduler asks of a target: each instruction's class, latencies, and which pairs may issue together. */
export class Machine {
  readonly codec: Codec;
  readonly verifier: Verifier;
  readonly model: SchedulingModel;
  readonly timing: Timing;
  /** Undefined where the plugin does not say how fast its chips are. */
  readonly performance: PerformanceModel | undefined;
  readonly #kinds: InstructionClass[] = [];
  readonly #ports = new Map<string, TimingPort>();
  readonly #portsByKind: TimingPort[][][] = [];
  readonly #awaits: boolean[][] = [];

  constructor(codec: Codec, verifier: Verifier, model: SchedulingModel, performance?: PerformanceModel) {
    this.codec = codec;
    this.verifier = verifier;
    this.model = model;
    this.performance = performance;
    this.timing = new Timing(codec, verifier);
  }

  kindAt(program: CodeProgram, index: number): InstructionClass {
    const facts = program.facts[index];
    this.#kinds[facts.id] ??= this.#describe(facts, program.records.subarray(index * RECORD_WORDS));
    return this.#kinds[facts.id];
  }

  /** The variant of `record` with exactly these reuse flags. Null if they make it illegal. */
  withReuse(record: Uint32Array, flags: number): Variant | null {
    const { reuse } = this.codec.target.control;
    const copy = record.slice(0, RECORD_WORDS);
    copy[reuse >> 5] |= flags << (reuse & 31);
    return this.codec.instructions.fullVariantOf(copy, 0);
  }

  #describe(facts: InstructionFacts, record: Uint32Array): InstructionClass {
    const timing = this.timing.at(record, 0);
    const rules = this.model.rules.filter(({ syntax }) => syntax.test(facts.syntax));
    const movable = rules.some((rule) => rule.movable) && !facts.rule;
    // An instruction that matches no pipe has unknown timing, so it gets both a scoreboard and the longest
    // latency.
    const variable = timing !== undefined && (timing.variable || !timing.classified);
    const spacingsBy = (end: "earlier" | "later"): number =>
      this.timing.spacings.reduce((mask, one, bit) => mask | (Number(one[end].test(facts.syntax)) << bit), 0);
    const slots = facts.operands.map(({ file, field, read, origin }) => {
      const slot = file === "R" && read && origin === "named" ? (timing?.reuseSlots[field] ?? -1) : -1;
      const shown = slot >= 0 && this.withReuse(record, 1 << slot)?.pieces[field + 1].includes(".reuse");
      return shown && movable && timing?.fixed ? slot : -1;
    });
    return {
      facts,
      timing,
      variable,
      fixed: timing?.fixed ?? false,
      movable,
      loads: rules.flatMap(({ loads = [] }) => loads),
      stores: rules.flatMap(({ stores = [] }) => stores),
      latency: rules.find(({ latency }) => latency)?.latency ?? USUAL_LATENCY,
      awaitedBy: rules.flatMap(({ awaitedBy }) => awaitedBy ?? []),
      has: Object.fromEntries(
        TRAITS.map((trait) => [trait, rules.some((rule) => rule[trait])]),
      ) as InstructionClass["has"],
      minimumStall: Math.max(1, timing?.minimumStall ?? 1, ...rules.map(({ leastStall = 1 }) => leastStall)),
      spacings: { starts: spacingsBy("earlier"), ends: spacingsBy("later") },
      pace: this.#paceOf(facts),
      readsConstant: /\bcx?\[/.test(facts.syntax),
      slots,
      spans: this.#spansOf(facts, record),
    };
  }

  #paceOf({ syntax }: InstructionFacts): InstructionClass["pace"] {
    const { units = {} } = this.performance ?? {};
    const cost = this.performance?.costOf(syntax);
    const [name, cycles = 0] = Object.entries(cost?.units ?? {})[0] ?? [];
    if (name === undefined || cycles <= 1 || units[name].queue) return undefined;
    return { unit: Object.keys(units).indexOf(name), cycles: cost?.pace ?? cycles };
  }

  #spansOf({ operands }: InstructionFacts, record: Uint32Array): number[] {
    const fields = this.codec.instructions.fullVariantOf(record, 0)?.form.fields ?? [];
    return operands.map(({ field, width }) => {
      const ends = operands.map((other) => {
        const offset = fields[field] && fields[other.field]?.offsetFrom(fields[field]);
        return offset && offset > 0 ? offset + other.width : 0;
      });
      return Math.max(width, ...ends);
    });
  }

  #port(file: TrackedFile, name: string): TimingPort {
    const key = `${file} ${name}`;
    const port = this.#ports.get(key) ?? {
      id: this.#ports.size,
      file,
      name,
      known: { raw: [], waw: [], war: [] },
    };
    this.#ports.set(key, port);
    return port;
  }

  portOf({ facts, timing }: InstructionClass, operand: number, part: number): TimingPort {
    this.#portsByKind[facts.id] ??= facts.operands.map(() => []);
    const ports = this.#portsByKind[facts.id][operand];
    if (!ports[part]) {
      const { file, field, origin } = facts.operands[operand];
      const place = origin === "guard" ? GUARD : field < 0 ? Number.MAX_SAFE_INTEGER : field;
      ports[part] = this.#port(file, timing?.port(place, part) ?? "");
    }
    return ports[part];
  }

  /**
   * A safe distance in cycles from producer to consumer. Without a consumer, one that is safe for an unknown
   * one.
   */
  latency(dependence: Dependence, producer: TimingPort, consumer = this.#port(producer.file, "")): number {
    const known = producer.known[dependence];
    known[consumer.id] ??= this.timing.latency(dependence, producer.file, producer.name, consumer.name).safe;
    return known[consumer.id];
  }

  /** The longest of the spacings that these bits stand for. */
  longestSpacing(mask: number): number {
    let longest = 0;
    for (let rest = mask; rest !== 0; rest &= rest - 1)
      longest = Math.max(longest, this.timing.spacings[lowestBit(rest)]?.cycles ?? 0);
    return longest;
  }

  /** Whether `later` must wait for `earlier` although they may share no register. */
  awaits(earlier: InstructionClass, later: InstructionClass): boolean {
    this.#awaits[earlier.facts.id] ??= [];
    const known = this.#awaits[earlier.facts.id];
    known[later.facts.id] ??= matchesAny(earlier.awaitedBy, later.facts.syntax);
    return known[later.facts.id];
  }

  /** Whether only a scoreboard tells when it has read its sources in this file. */
  readsLate({ timing }: InstructionClass, file: TrackedFile): boolean {
    return timing !== undefined && (!timing.classified || this.timing.readsLate(timing, file));
  }

  /** Whether the second may issue in the first one's cycle, if it does not depend on it. */
  pairs(first: InstructionClass, second: InstructionClass): boolean {
    if (!this.codec.target.control.dualIssue || !first.timing || !second.timing) return false;
    const [one, other] = [first.timing.pipe, second.timing.pipe];
    const sameUnit = (one.unit ?? one.name) === (other.unit ?? other.name);
    if (sameUnit || !first.movable || (first.readsConstant && second.readsConstant)) return false;
    return this.timing.pairs(one, other);
  }

  /** Whether the two write their results, or read their sources, in the order of issue. */
  follows(stage: "results" | "sources", earlier: InstructionClass, later: InstructionClass): boolean {
    if (!later.variable || !earlier.timing || !later.timing) return false;
    return this.timing.inOrder(stage, earlier.timing.pipe, later.timing.pipe);
  }
}

/** The GPU that code runs on. It matters only to estimates of speed. */
export interface Device {
  /** Its own target, if that is later than the code's. */
  readonly target?: string;
  /** Such as "GeForce RTX 4090". One target's products may differ in speed. */
  readonly name?: string;
}

export async function loadMachine(plugin: ArchPlugin, codec: Codec, device: Device = {}): Promise<Machine> {
  const { name } = codec.target;
  const { target = name } = device;
  if (target !== name && !plugin.architectures.some((architecture) => architecture.name === target)) {
    const message = `the plugin for ${name} does not know ${target}`;
    throw new InputError({ code: "no-such-device", message, hint: "name a chip of the same family" });
  }
  const [verifier, model, performance] = await Promise.all([
    plugin.loadVerifier?.(name),
    plugin.loadScheduling?.(name),
    plugin.loadPerformance?.(target, device.name),
  ]);
  if (verifier && model) return new Machine(codec, verifier, model, performance);
  throw new InputError({
    code: "no-timing",
    message: `the plugin for ${name} has no timing model, so code cannot be scheduled`,
    hint: "write every control field, and number the registers",
  });
}
