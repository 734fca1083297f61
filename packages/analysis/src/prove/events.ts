/*
 * What must be shown of each block, once the values have their numbers:
 *
 *   - the same effects, such as barriers and branches, in the same order and with the same inputs;
 *   - the same stores;
 *   - no load or collective operation that OLD lacks there, since it might fault or hang;
 *   - that any two of all these which have changed places cannot tell.
 */
import { groupBy } from "@warpsmith/program";
import type { Conflict } from "./aliasing.ts";
import type { Comparison } from "./comparison.ts";
import { type Definitions, Step } from "./definitions.ts";
import { explain } from "./explain.ts";
import type { Operation } from "./operations.ts";
import { Overtakers } from "./overtakers.ts";
import { cited } from "./subject.ts";
import { type Both, both, NEW, Objected, OLD } from "./verdict.ts";

/** A step of NEW that is not pure, with the step of OLD that does the same. */
export type Event = Both<Step>;

const ofKind = (steps: readonly Step[], kind: Operation["kind"]): Step[] =>
  steps.filter(({ operation }) => operation.kind === kind);

function eventStepsOf(nodes: Definitions["nodes"][number]): Step[] {
  const steps: Step[] = [];
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node instanceof Step && node.operation.kind !== "pure") steps.push(node);
  }
  return steps;
}

const areSame = (old: readonly Step[], edited: readonly Step[]): boolean =>
  old.length === edited.length &&
  old.every(
    ({ value, operation }, at) => value === edited[at].value && operation.kind === edited[at].operation.kind,
  );

function unmatched({ subjects }: Comparison, side: 0 | 1, { index }: Step): Objected {
  const { opcode } = subjects[side].program.facts[index];
  return new Objected({
    outcome: "different",
    ...(side === OLD
      ? { code: "missing", message: `${cited(subjects[OLD], index)} is gone from its place`, old: [index] }
      : { code: "added", message: `OLD has no such ${opcode} at this place`, new: [index] }),
    hint: "stores, barriers and other effects must stay between the same branches and labels",
  });
}

/** Objects if one side has more of these steps, and cites the one that the other side most likely lacks. */
function requireAsMany(comparison: Comparison, lists: Both<readonly Step[]>): void {
  if (lists[OLD].length === lists[NEW].length) return;
  const side = lists[OLD].length > lists[NEW].length ? OLD : NEW;
  const [longer, shorter] = [lists[side], lists[1 - side]];
  const values = new Set(shorter.map(({ value }) => value));
  const first = longer.findIndex(({ operation }, at) => operation.head !== shorter[at]?.operation.head);
  const alike = longer.filter(({ operation }) => operation.head === longer[first].operation.head);
  throw unmatched(comparison, side, alike.find(({ value }) => !values.has(value)) ?? longer[first]);
}

function requireSameEffects(comparison: Comparison, [old, edited]: Both<readonly Step[]>): void {
  const at = old.findIndex(({ value }, position) => value !== edited[position].value);
  if (at < 0) return;
  const overtaking = old.slice(at).find(({ value }) => value === edited[at].value);
  const isOvertaken = edited.slice(at).some(({ value }) => value === old[at].value);
  if (!overtaking || !isOvertaken) throw explain(comparison, [old[at], edited[at]]);
  const passed = edited.slice(at).find(({ value }) => value === old[at].value) ?? edited[at];
  throw reordered(comparison, [overtaking, edited[at]], [old[at], passed], "effect");
}

function requireSameStores(comparison: Comparison, stores: Both<readonly Step[]>): void {
  const [old, edited] = both((side) => {
    const others = new Set(stores[1 - side].map(({ value }) => value));
    return stores[side].filter(({ value }) => !others.has(value));
  });
  if (edited.length > 0) throw explain(comparison, [likest(edited[0], old) ?? old[0], edited[0]]);
}

/** The candidate with the same operation that shares the most sources and input values with this step. */
function likest({ operation, values }: Step, candidates: readonly Step[]): Step | undefined {
  const likeness = (other: Step): number =>
    other.values.filter((value, at) => value === values[at]).length +
    other.operation.sources.filter(({ shape }, at) => shape === operation.sources[at]?.shape).length;
  return candidates
    .filter((other) => other.operation.head === operation.head)
    .reduce<Step | undefined>(
      (best, other) => (!best || likeness(other) > likeness(best) ? other : best),
      undefined,
    );
}

function requireNoNewQuery(comparison: Comparison, [old, edited]: Both<readonly Step[]>): void {
  const known = new Set(old.map(({ value }) => value));
  const added = edited.find(({ value }) => !known.has(value));
  if (!added) return;
  const { opcode } = comparison.subjects[NEW].program.facts[added.index];
  const danger = added.operation.lanewise ? "it might fault" : "other lanes might not take part";
  throw new Objected({
    outcome: "unproved",
    code: "speculated",
    message: `OLD has no such ${opcode} at this place, and ${danger}, even if its result is not used`,
    hint: "remove it, or keep it with its operands between the same branches and labels",
    new: [added.index],
  });
}

const REASONS: Readonly<Record<Conflict, readonly [Objected["objection"]["outcome"], string, string]>> = {
  effect: [
    "different",
    "and they must keep their order",
    "no access or effect may pass a barrier, a fence, or a volatile or atomic access, and no copy the closing of its group",
  ],
  overlap: ["different", "which touches the same bytes", "keep their order"],
  lanes: ["unproved", "which may touch the same bytes in another lane of the warp", "keep their order"],
  unknown: [
    "unproved",
    "which may touch the same bytes",
    "keep their order, or if they go through parameters that never overlap, say so with --disjoint",
  ],
};

function reordered(
  { subjects }: Comparison,
  moved: Event,
  passed: Event,
  why: keyof typeof REASONS,
): Objected {
  const [outcome, detail, hint] = REASONS[why];
  const { opcode } = subjects[NEW].program.facts[moved[NEW].index];
  return new Objected({
    outcome,
    code: why === "effect" ? "order" : "aliasing",
    message: `this ${opcode} now comes before ${cited(subjects[NEW], passed[NEW].index)}, ${detail}`,
    hint,
    old: [passed[OLD].index, moved[OLD].index],
    new: [moved[NEW].index, passed[NEW].index],
    culprit: moved[NEW].index,
  });
}

/**
 * For each index, how many NOPs come before it. They matter because `__syncwarp()` compiles to a NOP where the warp is
 * known to be converged.
 */
function paddingCounts({ subjects, spellings }: Comparison): Int32Array {
  const { program } = subjects[OLD];
  const counts = new Int32Array(program.count + 1);
  for (let index = 0; index < program.count; index++)
    counts[index + 1] = counts[index] + Number(spellings.at(program, index).isPadding);
  return counts;
}

/** Objects if any two events that have changed places conflict. */
function requireHarmlessOrder(comparison: Comparison, events: readonly Event[], padding: Int32Array): void {
  const aliasing = comparison.aliasing[OLD];
  const overtakers = new Overtakers(aliasing);
  for (const passed of events) {
    const [earlier] = passed;
    if (earlier.operation.kind !== "effect" && earlier.operation.accesses.length === 0) continue;
    for (const moved of overtakers.of(earlier)) {
      const [later] = moved;
      const conflict = aliasing.conflict(earlier, later, padding[later.index] > padding[earlier.index]);
      if (conflict) throw reordered(comparison, moved, passed, conflict);
    }
    overtakers.add(passed);
  }
}

/** What a store or an effect does and where, without what it stores. */
function outlineOf({ operation, values }: Step): string {
  const addresses = operation.accesses.flatMap(({ place }) =>
    place ? values.slice(place.source.first, place.source.first + place.source.count) : [],
  );
  return `${operation.head} ${operation.sources.map(({ shape }) => shape)} ${addresses}`;
}

/** The stores and effects of OLD, each with the one of NEW that stands in its place, where their inputs differ. */
export function differingWrites({ graph, definitions }: Comparison): Both<Step>[] {
  return graph.order.flatMap((id) => {
    const [old, edited] = both((side) =>
      eventStepsOf(definitions[side].nodes[id]).filter(({ operation }) => operation.kind !== "query"),
    );
    const unpaired = groupBy(edited.toReversed(), outlineOf);
    return old.flatMap((step) => {
      const other = unpaired.get(outlineOf(step))?.pop();
      return other && other.value !== step.value ? [[step, other] as const] : [];
    });
  });
}

/**
 * Pairs each block's events, in NEW's order. Each test runs over all blocks before the next, so that the clearest
 * objection is the one reported.
 */
export function pairEvents(comparison: Comparison): Map<number, Event[]> {
  const { graph, definitions } = comparison;
  const blocks = graph.order
    .map((id) => ({
      id,
      old: eventStepsOf(definitions[OLD].nodes[id]),
      edited: eventStepsOf(definitions[NEW].nodes[id]),
    }))
    .filter(({ old, edited }) => old.length + edited.length > 0);
  // Most blocks keep all their events in order, and then there is nothing to test.
  const changed = blocks.filter(({ old, edited }) => !areSame(old, edited));
  const [effects, stores, queries] = (["effect", "store", "query"] as const).map((kind) =>
    changed.map(({ old, edited }) => [ofKind(old, kind), ofKind(edited, kind)] as const),
  );
  for (const lists of [...effects, ...stores]) requireAsMany(comparison, lists);
  for (const at of changed.keys()) {
    requireSameStores(comparison, stores[at]);
    requireSameEffects(comparison, effects[at]);
  }
  for (const lists of queries) requireNoNewQuery(comparison, lists);

  const padding = paddingCounts(comparison);
  return new Map(
    blocks.map(({ id, old, edited }) => {
      if (areSame(old, edited)) return [id, edited.map((step, at): Event => [old[at], step])];
      // Equal steps pair up in their order. NEW may repeat a load more often, and the last of OLD then serves again.
      const unpaired = groupBy(old.toReversed(), ({ value }) => value);
      const events = edited.map((step): Event => {
        const equal = unpaired.get(step.value) ?? [];
        return [(equal.length > 1 ? equal.pop() : equal[0]) ?? step, step];
      });
      requireHarmlessOrder(comparison, events, padding);
      return [id, events];
    }),
  );
}
