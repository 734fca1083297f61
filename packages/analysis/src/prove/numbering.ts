/*
 * Gives every definition of both sides a value number, such that equal numbers mean equal values in every run.
 *
 * A pure result's number is that of its operation with the numbers of its inputs, wherever it stands. That alone
 * covers renaming, reordering, hoisting and dead code. A guarded write is "if the guard, then the result, else the old
 * value", and a reader under the same guard sees only the first, so what the register held before does not matter.
 *
 * A join in a loop has inputs that get their numbers later. So each pass starts from a guess: at first that the loop
 * changes nothing, and then that joins which have agreed so far still do. A pass that refutes a guess splits its class
 * and is done again. When one refutes none, the guesses hold by induction over the turns of the loops.
 *
 *     OLD  i = join(0, i + 4)        NEW  j = join(0, j + 4)    k = join(0, k + 8)
 *
 * The first pass takes all three for 0, finds 4, 4 and 8 coming back, and splits them into {i, j} and {k}. The second
 * confirms that. Each nest of loops is settled before the code after it is looked at, so only loops are passed twice.
 *
 * Memory has no number. The n-th effect of a block, and a load of one address in one block, are taken to give the same
 * on both sides. events.ts then has to show that they happen in an order that cannot be told apart.
 */
import type { Aliasing } from "./aliasing.ts";
import { type Definition, type Definitions, Step } from "./definitions.ts";
import type { Operation, Sum } from "./operations.ts";
import type { PairedGraph } from "./paired-graph.ts";
import { TupleTable } from "./tuple-table.ts";
import { type Both, NEW, Objected, OLD } from "./verdict.ts";

const Tag = {
  unset: 0,
  start: 1,
  join: 2,
  returned: 3,
  contested: 4,
  glimpse: 5,
  select: 6,
  constant: 7,
  sum: 8,
  source: 9,
  operation: 10,
  placed: 11,
  effect: 12,
  result: 13,
  symbol: 14,
} as const;

/** Real code needs two or three passes. A value that is handed down a chain of registers needs one for each. */
const MOST_PASSES = 300;
/**
 * Once the passes over a nest of loops have evaluated this many nodes, each loop is assumed to change every register
 * that it writes. That is sound, but a loop that only writes back what a register held can then cost a proof.
 */
const HOPEFUL_WORK = 600_000;
const LEAST_HOPEFUL_PASSES = 4;
/** How many guarded writes a read looks back through. */
const MOST_SELECTS = 32;

const arrivesLater = ({ inputs, earlier }: Definition): boolean => inputs.length > earlier;
const sourceOf = (definition: Definition): Definition | undefined =>
  arrivesLater(definition) ? definition : definition.copied;

/** Adds a pair to the sorted pairs that follow the key's first two numbers. */
function insertPair(key: number[], value: number, factor: number): void {
  let at = key.length;
  key.push(value, factor);
  for (; at > 2 && (key[at - 2] - value || key[at - 1] - factor) > 0; at -= 2) {
    key[at] = key[at - 2];
    key[at + 1] = key[at - 1];
  }
  key[at] = value;
  key[at + 1] = factor;
}

class Evaluator {
  readonly #table: TupleTable;
  /** The block at whose start no register has been written yet. */
  readonly #launch: number;
  /** The value number of 0, which is the sum of nothing. */
  readonly #zero: number;
  #budget = 0;
  /** The effects so far. This and the next two fields are reset for each block of each side. */
  #effects = 0;
  /** The stores and effects so far. */
  readonly #writers: Step[] = [];
  /**
   * By an access's value number: how often its memory may have changed between repeats, its latest step, and the length
   * of `#writers` at that step.
   */
  #repeats = new Map<number, { count: number; last: Step; writers: number }>();

  constructor(table: TupleTable, launch: number) {
    this.#table = table;
    this.#launch = launch;
    this.#zero = table.numberOf([Tag.sum, 0]);
  }

  #select(condition: number, ifTrue: number, ifFalse: number): number {
    return ifTrue === ifFalse ? ifTrue : this.#table.numberOf([Tag.select, condition, ifTrue, ifFalse]);
  }

  #restrict(value: number, condition: number, truth: boolean): number {
    const table = this.#table;
    // Numbers are given in order, so a value with a lower number than the condition cannot depend on it.
    if (value < condition || table.itemOf(value, 0) !== Tag.select || this.#budget-- <= 0) return value;
    const own = table.itemOf(value, 1);
    if (own === condition) return table.itemOf(value, truth ? 2 : 3);
    const ifTrue = this.#restrict(table.itemOf(value, 2), condition, truth);
    return this.#select(own, ifTrue, this.#restrict(table.itemOf(value, 3), condition, truth));
  }

  /** Simplifies a value for a thread in which the condition is known, by resolving the guarded writes that test it. */
  #given(value: number, condition: number, truth: boolean): number {
    this.#budget = MOST_SELECTS;
    return this.#restrict(value, condition, truth);
  }

  /** The plain number that a value is known to be. */
  #numberIn(value: number): number | undefined {
    const table = this.#table;
    return table.itemOf(value, 0) === Tag.sum && table.lengthOf(value) === 2
      ? table.itemOf(value, 1)
      : undefined;
  }

  #sum({ terms }: Sum, values: readonly number[], word: number): number {
    // The number that is added, and then each value with its factor.
    const key = [Tag.sum, 0];
    for (let at = 0; at < terms.length; at++) {
      const { addend, factor } = terms[at];
      const { read, constant, symbol } = addend;
      if (constant)
        insertPair(key, this.#table.numberOf([Tag.constant, constant[0], constant[1] + 4 * word]), factor);
      else if (symbol !== undefined) insertPair(key, this.#table.numberOf([Tag.symbol, symbol]), factor);
      else {
        const number = read < 0 ? (addend.number ?? 0) : this.#numberIn(values[read + word]);
        if (number === undefined) insertPair(key, values[read + word], factor);
        else key[1] = (key[1] + Math.imul(number, factor)) | 0;
      }
    }
    return key.length === 4 && key[1] === 0 && key[3] === 1 ? key[2] : this.#table.numberOf(key);
  }

  #operation({ head, sources, commuting }: Operation, values: readonly number[]): number {
    const key: number[] = [Tag.operation, head];
    const unordered: number[] = [];
    for (let at = 0; at < sources.length; at++) {
      const { shape, shapeOfZero, first, count } = sources[at];
      const into = commuting.includes(at) ? [Tag.source] : key;
      let isZero = shapeOfZero !== undefined;
      for (let read = first; isZero && read < first + count; read++) isZero = values[read] === this.#zero;
      into.push((isZero && shapeOfZero) || shape);
      for (let read = first; !isZero && read < first + count; read++) into.push(values[read]);
      if (into !== key) unordered.push(this.#table.numberOf(into));
    }
    // Commuting sources are sorted, so their order does not count, and negated, so they differ from the key's other
    // parts.
    if (unordered.length === 2)
      key.push(-Math.min(unordered[0], unordered[1]), -Math.max(unordered[0], unordered[1]));
    else for (const source of unordered.sort((a, b) => a - b)) key.push(-source);
    return this.#table.numberOf(key);
  }

  /** Tells apart equal stores, and equal loads between which the memory that they read may have changed. */
  #repeat(value: number, step: Step, aliasing: Aliasing): number {
    const before = this.#repeats.get(value);
    const count = before
      ? before.count + Number(this.#hasChanged(before.last, before.writers, step, aliasing))
      : 0;
    this.#repeats.set(value, { count, last: step, writers: this.#writers.length });
    return count;
  }

  #hasChanged(last: Step, writersBefore: number, step: Step, aliasing: Aliasing): boolean {
    const { kind, accesses } = step.operation;
    if (kind === "store") return true;
    if (last.copyWaits !== step.copyWaits && accesses.some(({ spaces }) => spaces.includes("shared")))
      return true;
    for (let at = writersBefore; at < this.#writers.length; at++)
      if (aliasing.conflict(this.#writers[at], step, true)) return true;
    return false;
  }

  /**
   * An input's value number. Unset registers share one, so a register that is read twice gets another for its second
   * read: `R5 ^ R5` is zero, and `R5 ^ R6` is not.
   */
  #read(inputs: readonly Definition[], at: number): number {
    const { value } = inputs[at];
    const first = this.#table.itemOf(value, 0) === Tag.unset ? inputs.indexOf(inputs[at]) : at;
    return first === at ? value : this.#table.numberOf([Tag.unset, first]);
  }

  #step(step: Step, aliasing: Aliasing): void {
    const table = this.#table;
    const { operation, inputs, guard, block, results } = step;
    const { kind, sum, negated, lanewise } = operation;
    const condition = guard?.value ?? 0;
    const values = new Array<number>(inputs.length);
    for (let at = 0; at < inputs.length; at++) {
      const value = this.#read(inputs, at);
      values[at] = guard && lanewise ? this.#given(value, condition, !negated) : value;
    }
    step.values = values;
    let origin = this.#operation(operation, values);
    if (kind !== "pure") {
      const lanes = lanewise || kind === "effect" ? -1 : step.laneChanges;
      origin = table.numberOf([Tag.placed, origin, condition, Number(negated), block, lanes]);
      const repeat = operation.accesses.length > 0 ? this.#repeat(origin, step, aliasing) : 0;
      if (kind !== "query") this.#writers.push(step);
      if (repeat > 0) origin = table.numberOf([Tag.placed, origin, repeat]);
    }
    step.value = origin;
    // An effect's results are numbered by its position, not its inputs, so a wrong input is reported only at the
    // effect.
    if (kind === "effect") origin = table.numberOf([Tag.effect, block, this.#effects++]);
    for (let at = 0; at < results.length; at++) {
      const result = results[at];
      if (!result.needed) continue;
      const computed =
        sum && at < sum.exactWords
          ? this.#sum(sum, values, at)
          : table.numberOf([Tag.result, origin, result.detail[0]]);
      result.computed = computed;
      if (result.inputs.length === 0) result.value = computed;
      else {
        const kept = this.#given(result.inputs[0].value, condition, negated);
        result.value = negated
          ? this.#select(condition, kept, computed)
          : this.#select(condition, computed, kept);
      }
      let original =
        result.inputs.length > 0 && result.inputs[0].value === result.value ? result.inputs[0] : undefined;
      for (let read = 0; sum && read < inputs.length; read++)
        if (inputs[read].value === result.value) original = inputs[read];
      result.copied = original && sourceOf(original);
    }
  }

  #definition(definition: Definition): number {
    const { kind, register, block, inputs, earlier, detail, guess } = definition;
    if (kind === "start")
      return this.#table.numberOf(block === this.#launch ? [Tag.unset] : [Tag.start, block, register]);
    const first = inputs[0]?.value;
    let isFirst = kind === "glimpse" ? inputs[0].guess === 0 : guess === 0 && kind !== "returned";
    for (let at = 1; isFirst && at < earlier; at++) isFirst = inputs[at].value === first;
    definition.copied = isFirst ? sourceOf(inputs[0]) : undefined;
    if (isFirst) return first;
    const key = [Tag[kind], block, guess, detail.length];
    for (let at = 0; at < detail.length; at++) key.push(detail[at]);
    for (let at = 0; at < earlier; at++) key.push(inputs[at].value);
    return this.#table.numberOf(key);
  }

  evaluate(nodes: readonly (Definition | Step)[], aliasing: Aliasing): void {
    this.#effects = 0;
    this.#writers.length = 0;
    if (this.#repeats.size > 0) this.#repeats = new Map();
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (!node.needed) continue;
      if (node instanceof Step) this.#step(node, aliasing);
      else node.value = this.#definition(node);
    }
  }
}

/**
 * The new guess for the later join from which an input has its value, or 0. The pass took that value on trust, so
 * without this a refutation would travel back through a chain of loops by one loop for each pass.
 */
function guessBehind(input: Definition, position: number, positions: Int32Array): number {
  for (let at = sourceOf(input); at && positions[at.block] > position; at = at.copied)
    if (at.guess !== 0) return at.guess;
  return 0;
}

/**
 * Tests the guesses against the values that came back round the loops, and refines them, from the last to the first.
 * Returns whether any was wrong.
 */
function refute(guessed: readonly Definition[], positions: Int32Array): boolean {
  const classes = new TupleTable();
  const classOfValue = new Map<number, number>();
  let refuted = false;
  for (let next = guessed.length - 1; next >= 0; next--) {
    const definition = guessed[next];
    const { kind, block, inputs, earlier, guess, value } = definition;
    let isOwnValue = guess !== 0 || kind === "returned";
    let isChanged = false;
    const key = [block, guess, value];
    for (let at = 0; at < inputs.length; at++) {
      const differs = inputs[at].value !== value;
      if (at < earlier) isOwnValue ||= differs;
      else {
        const behind = guessBehind(inputs[at], positions[block], positions);
        isChanged ||= differs || behind !== 0;
        key.push(inputs[at].value, behind);
      }
    }
    if (!isOwnValue && !isChanged) continue;
    definition.guess = classes.numberOf(key);
    if (!isOwnValue) refuted = true;
    else if ((classOfValue.get(value) ?? definition.guess) !== definition.guess) refuted = true;
    else classOfValue.set(value, definition.guess);
  }
  return refuted;
}

/** Blocks that are evaluated together, since definitions in some of them have inputs in later ones. */
interface Nest {
  readonly blocks: readonly number[];
  /** The definitions with such inputs, in the order of their blocks. */
  readonly guessed: readonly Definition[];
  /** How many nodes it has. */
  readonly size: number;
}

/** The shortest nest that starts at a position in the graph's order. */
function nestFrom(first: number, { order, positions }: PairedGraph, sides: Both<Definitions>): Nest {
  const guessed: Definition[] = [];
  let [last, size] = [first, 0];
  for (let position = first; position <= last; position++) {
    for (const side of sides) {
      const nodes = side.nodes[order[position]];
      size += nodes.length;
      for (let at = 0; at < nodes.length; at++) {
        const node = nodes[at];
        if (node instanceof Step || !node.needed || !arrivesLater(node)) continue;
        guessed.push(node);
        for (let input = node.earlier; input < node.inputs.length; input++)
          last = Math.max(last, positions[node.inputs[input].block]);
      }
    }
  }
  return { blocks: order.slice(first, last + 1), guessed, size };
}

/** Numbers all that is marked as needed. `entry` says that the code starts with no register set. */
export function numberValues(
  graph: PairedGraph,
  sides: Both<Definitions>,
  aliasing: Both<Aliasing>,
  entry: boolean,
): void {
  const table = new TupleTable();
  const evaluator = new Evaluator(table, entry ? graph.roots[0] : -1);
  const settle = ({ blocks, guessed, size }: Nest): void => {
    const known = table.size;
    const hopefulPasses = Math.min(
      MOST_PASSES / 2,
      Math.max(LEAST_HOPEFUL_PASSES, Math.floor(HOPEFUL_WORK / size)),
    );
    for (let passes = 0; passes < MOST_PASSES; passes++) {
      if (passes === 0 || passes === hopefulPasses)
        for (const definition of guessed) definition.guess = Math.sign(passes);
      for (const id of blocks) {
        evaluator.evaluate(sides[OLD].nodes[id], aliasing[OLD]);
        evaluator.evaluate(sides[NEW].nodes[id], aliasing[NEW]);
      }
      if (guessed.length === 0 || !refute(guessed, graph.positions)) return;
      table.truncate(known);
    }
    throw new Objected({
      outcome: "unproved",
      code: "too-hard",
      message: `the values of its loops had not settled after ${MOST_PASSES} passes`,
      hint: "compare the results with `warpsmith compare`",
    });
  };
  for (let position = 0; position < graph.order.length; ) {
    const nest = nestFrom(position, graph, sides);
    settle(nest);
    position += nest.blocks.length;
  }
}
