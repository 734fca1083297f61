/*
 * Remembers the best order of each stretch of code. An unrolled loop has the same stretch many times, and an editor
 * schedules a whole kernel again after an edit to one stretch.
 *
 * A stretch is known by all that the list scheduler reads of it, its dependences included. So a remembered order is
 * the one that would be found again.
 */
import { sameBytes } from "@warpsmith/cubin/format";
import { checksum, type Machine } from "@warpsmith/program";
import type { DependenceEdge } from "./dependences.ts";
import { NONE, type Node } from "./instruction-graph.ts";

/** Enough for some 25,000 instructions. Beyond it, all is forgotten. */
const MOST_BYTES = 4 << 20;

function descriptionOf(nodes: readonly Node[], edges: readonly DependenceEdge[][]): Uint8Array {
  const size = nodes.reduce(
    (sum, { reads, writes }, at) => sum + 8 + 2 * reads.length + writes.length + 3 * edges[at].length,
    0,
  );
  const numbers = new Int32Array(size);
  let end = 0;
  for (let at = 0; at < nodes.length; at++) {
    const { kind, written, writtenReuse, reads, writes } = nodes[at];
    numbers[end++] = kind.facts.id;
    numbers[end++] = written.stall ?? NONE;
    numbers[end++] = written.leastStall ?? NONE;
    numbers[end++] = written.yield === undefined ? NONE : Number(written.yield);
    numbers[end++] = writtenReuse;
    numbers[end++] = reads.length;
    numbers[end++] = writes.length;
    numbers[end++] = edges[at].length;
    for (const { location, operand, part } of reads) {
      numbers[end++] = location;
      numbers[end++] = part === 0 ? operand : NONE;
    }
    for (const { location } of writes) numbers[end++] = location;
    for (const { to, cycles, expected } of edges[at]) {
      numbers[end++] = to;
      numbers[end++] = cycles;
      numbers[end++] = expected;
    }
  }
  return new Uint8Array(numbers.buffer);
}

class KnownOrders {
  readonly #byChecksum = new Map<bigint, { description: Uint8Array; order: readonly number[] }>();
  #bytes = 0;

  of(description: Uint8Array, find: () => readonly number[]): readonly number[] {
    const key = checksum(description);
    const known = this.#byChecksum.get(key);
    if (known && sameBytes(known.description, description)) return known.order;
    if (this.#bytes > MOST_BYTES) {
      this.#byChecksum.clear();
      this.#bytes = 0;
    }
    const order = find();
    this.#byChecksum.set(key, { description, order });
    this.#bytes += description.length;
    return order;
  }
}

const byMachine = new WeakMap<Machine, KnownOrders>();

/** What `find` gives, or gave for a stretch like this one. */
export function rememberedOrder(
  machine: Machine,
  nodes: readonly Node[],
  edges: readonly DependenceEdge[][],
  find: () => readonly number[],
): readonly number[] {
  const known = byMachine.get(machine) ?? new KnownOrders();
  byMachine.set(machine, known);
  return known.of(descriptionOf(nodes, edges), find);
}
