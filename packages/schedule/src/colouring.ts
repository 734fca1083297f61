import type { TrackedFile } from "@warpsmith/core";
import { BitSet } from "@warpsmith/program";
import type { Group } from "./groups.ts";
import type { InstructionGraph } from "./instruction-graph.ts";
import type { Interference } from "./interference.ts";

export const UNPLACED = -1;
const RETRIES = 8;

function locationsOf({ first, length }: Group): number[] {
  const locations: number[] = [];
  for (let part = 0; part < length; part++) locations.push(first + part);
  return locations;
}

/** An assignment of registers to groups, in which no two that interfere overlap. */
export class Colouring {
  readonly groups: readonly Group[];
  /** By location, the register's number within its file. */
  readonly numbers: Int16Array;
  /** By group and element, the locations that it interferes with. */
  readonly #neighbours = new Map<Group, number[][]>();
  /** The answer of `takenFor`. */
  readonly #taken: Uint8Array;
  readonly #groupAt: (Group | undefined)[] = [];

  /** It adds to `interference`. */
  constructor(graph: InstructionGraph, groups: readonly Group[], interference: Interference) {
    const { base, end } = graph.numbering;
    this.groups = groups;
    const sizes = groups.map(({ file }) => end[file as TrackedFile] - base[file as TrackedFile]);
    this.#taken = new Uint8Array(sizes.reduce((most, size) => Math.max(most, size), 0));
    this.numbers = Int16Array.from({ length: graph.locations }, (_, location) =>
      location < graph.numbering.limit ? location - base[graph.numbering.fileOf(location)] : UNPLACED,
    );
    for (const group of groups)
      for (let part = 0; part < group.length; part++) this.#groupAt[group.first + part] = group;
    const used = new BitSet(graph.locations);
    const held = new Set(groups.filter(({ exclusive }) => exclusive).flatMap(locationsOf));
    for (const { reads, writes, kind } of graph.nodes) {
      for (const { location } of reads) used.add(location);
      for (const { location } of writes) used.add(location);
      if (kind.has.asynchronous) for (const { location } of [...reads, ...writes]) held.add(location);
    }
    const poolOf = (group: Group | undefined) => group && graph.variables[group.variable].pool;
    for (const group of groups) {
      // An exclusive variable interferes with everything, except the numbered registers that its own pool lists.
      const isPooled = poolOf(group) !== undefined && !group.file.startsWith("U");
      const always = group.exclusive
        ? used.members().filter((location) => !isPooled || location >= graph.numbering.limit)
        : [];
      const apart = [...always, ...held].filter(
        (other) => !graph.request.trustPools || poolOf(this.#groupAt[other]) === poolOf(group),
      );
      const neighbours = locationsOf(group).map((location) => {
        for (const other of apart) interference.add(location, other);
        return this.#competing(graph, interference.rivalsOf(location), group);
      });
      this.#neighbours.set(group, neighbours);
    }
  }

  /** Those of the locations that lie in the group's file, and are not its own. */
  #competing({ numbering }: InstructionGraph, locations: Int32Array, group: Group): number[] {
    const competing: number[] = [];
    for (const location of locations) {
      const other = this.#groupAt[location];
      if (other !== group && (other?.file ?? numbering.fileOf(location)) === group.file)
        competing.push(location);
    }
    return competing;
  }

  groupAt(location: number): Group | undefined {
    return this.#groupAt[location];
  }

  numberOf({ first }: Group): number {
    return this.numbers[first];
  }

  place({ first, length }: Group, number: number): void {
    for (let part = 0; part < length; part++)
      this.numbers[first + part] = number === UNPLACED ? UNPLACED : number + part;
  }

  /** By register, 1 where the group cannot start now. The array is reused by the next call. */
  takenFor(group: Group): Uint8Array {
    const { numbers } = this;
    const taken = this.#taken.fill(0);
    const neighbours = this.#neighbours.get(group) ?? [];
    for (let part = 0; part < neighbours.length; part++)
      for (const other of neighbours[part]) if (numbers[other] >= part) taken[numbers[other] - part] = 1;
    return taken;
  }

  /** What stands in the way of the group's starting at `number`. Undefined stands for a numbered register. */
  rivalsAt(group: Group, number: number): Set<Group | undefined> {
    const rivals = new Set<Group | undefined>();
    this.#neighbours.get(group)?.forEach((others, part) => {
      for (const other of others) if (this.numbers[other] === number + part) rivals.add(this.#groupAt[other]);
    });
    return rivals;
  }

  /** One past the highest general register that is assigned to a variable. */
  get reach(): number {
    return this.groups.reduce(
      (most, group) => Math.max(most, group.file === "R" ? this.numberOf(group) + group.length : 0),
      0,
    );
  }

  /** First fit, in this order. Returns the group that found no room. */
  #fill(order: readonly Group[]): Group | undefined {
    for (const group of order) this.place(group, UNPLACED);
    return order.find((group) => {
      const taken = this.takenFor(group);
      const number = group.choices.find((choice) => !taken[choice]) ?? UNPLACED;
      this.place(group, number);
      return number === UNPLACED;
    });
  }

  /** Keeps the best of a few orders. Returns a group that found no room, if every order has one. */
  colour(): Group | undefined {
    const degree = new Map(this.groups.map((group) => [group, this.#neighbours.get(group)?.[0].length ?? 0]));
    const byChoice = (a: Group, b: Group): number => a.choices.length - b.choices.length;
    const orders: ((a: Group, b: Group) => number)[] = [
      (a, b) => byChoice(a, b) || a.appears - b.appears,
      (a, b) => byChoice(a, b) || (degree.get(b) ?? 0) - (degree.get(a) ?? 0),
      (a, b) => a.appears - b.appears,
    ];
    let best: { numbers: Int16Array; reach: number } | undefined;
    let unplaced: Group | undefined;
    for (const compare of orders) {
      let order = this.groups.toSorted(compare);
      unplaced = this.#fill(order);
      // Try again with the group that found no room placed first.
      for (let retries = 0; unplaced && retries < RETRIES; retries++) {
        order = [unplaced, ...order.filter((group) => group !== unplaced)];
        unplaced = this.#fill(order);
      }
      if (!unplaced && this.reach < (best?.reach ?? Infinity))
        best = { numbers: this.numbers.slice(), reach: this.reach };
    }
    if (!best) return unplaced;
    this.numbers.set(best.numbers);
    return undefined;
  }
}
