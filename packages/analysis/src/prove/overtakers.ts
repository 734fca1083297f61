/*
 * Finds the accesses and effects that one may conflict with, among those that now run before it and ran after it.
 *
 * Testing every such pair is quadratic when a long run of stores is reversed. But whether two conflict depends only on
 * their classes (the kind of access and its parameter), on whether they have one base, and then on their bytes. Of all
 * that agree in those, it is enough to test the one that OLD runs last: if any has overtaken, that one has.
 */
import type { Aliasing } from "./aliasing.ts";
import type { Step } from "./definitions.ts";
import type { Access, Operation } from "./operations.ts";
import { type Both, OLD } from "./verdict.ts";

type Event = Both<Step>;

/** The accesses of one class at one base. */
interface Base {
  latest: Event;
  readonly latestByByte: Map<number, Event>;
}

interface AccessClass {
  readonly writes: boolean;
  readonly bases: Map<string, Base>;
  /** The two bases whose latest accesses are latest. Whatever base another access has, one of these differs from it. */
  leading: Base[];
}

const indexOf = (event: Event): number => event[OLD].index;
const later = (known: Event | undefined, event: Event): Event =>
  known && indexOf(known) > indexOf(event) ? known : event;

export class Overtakers {
  readonly #aliasing: Aliasing;
  readonly #rules = new Map<Operation["rule"], number>();
  readonly #effects = new Map<Operation["rule"], Event>();
  readonly #classes = new Map<string, AccessClass>();

  /** `aliasing` is OLD's. */
  constructor(aliasing: Aliasing) {
    this.#aliasing = aliasing;
  }

  #classOf(step: Step, access: Access, position: number): AccessClass {
    const { rule } = step.operation;
    this.#rules.set(rule, this.#rules.get(rule) ?? this.#rules.size);
    const key = `${this.#rules.get(rule)} ${position} ${this.#aliasing.parameterOf(step, access)}`;
    const found = this.#classes.get(key) ?? { writes: access.writes === true, bases: new Map(), leading: [] };
    this.#classes.set(key, found);
    return found;
  }

  /** Call it for each event of a block, in NEW's order. */
  add(event: Event): void {
    const step = event[OLD];
    const { kind, rule, accesses } = step.operation;
    if (kind === "effect") this.#effects.set(rule, later(this.#effects.get(rule), event));
    for (const [position, access] of accesses.entries()) {
      const found = this.#classOf(step, access, position);
      const key = this.#aliasing.baseOf(step, access);
      const base = found.bases.get(key) ?? { latest: event, latestByByte: new Map() };
      found.bases.set(key, base);
      base.latest = later(base.latest, event);
      const { offset = 0, bytes = 0 } = access.place ?? {};
      for (let byte = offset; byte < offset + bytes; byte++)
        base.latestByByte.set(byte, later(base.latestByByte.get(byte), event));
      found.leading = [...new Set([base, ...found.leading])]
        .sort((a, b) => indexOf(b.latest) - indexOf(a.latest))
        .slice(0, 2);
    }
  }

  /** Some of the added events that OLD runs after this step, the last first. If any conflicts with it, one of these does. */
  of(step: Step): Event[] {
    const found = new Set<Event>();
    const consider = (event: Event | undefined): unknown =>
      event && indexOf(event) > step.index && found.add(event);
    for (const effect of this.#effects.values()) consider(effect);
    for (const { leading } of this.#classes.values()) for (const { latest } of leading) consider(latest);
    if (found.size === 0) return [];
    for (const access of step.operation.accesses) {
      const key = this.#aliasing.baseOf(step, access);
      const { offset = 0, bytes = 0 } = access.place ?? {};
      for (const { writes, bases } of this.#classes.values()) {
        const base = bases.get(key);
        if (!base || !(writes || access.writes) || indexOf(base.latest) <= step.index) continue;
        consider(base.latest);
        for (const shift of this.#aliasing.laneShifts(step, access))
          for (let byte = offset; byte < offset + bytes; byte++)
            consider(base.latestByByte.get(byte + shift));
      }
    }
    return [...found].sort((a, b) => indexOf(b) - indexOf(a));
  }
}
