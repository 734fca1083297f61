/*
 * A few instructions depend on more than their operands: on their own address, or on the instructions around them.
 * That is put into a key, which must be the same on both sides.
 */
import { BitSet, type CodeProgram, jumpTargetOf, solveForward } from "@warpsmith/program";
import { isIdle } from "./operations.ts";
import type { PairedGraph } from "./paired-graph.ts";
import type { Spellings } from "./spellings.ts";
import type { Subject, SymbolicNumber } from "./subject.ts";

export interface Circumstance {
  readonly key: string;
  /** Completes the message "this OPCODE …" when OLD's and NEW's keys differ. */
  readonly change: string;
  readonly hint: string;
}

function indexesWhere({ count }: CodeProgram, wanted: (index: number) => boolean): number[] {
  const indexes: number[] = [];
  for (let index = 0; index < count; index++) if (wanted(index)) indexes.push(index);
  return indexes;
}

/**
 * The asynchronous instructions that read a register written after the last hand-over, which is the fence (such as
 * WARPGROUP.ARRIVE) that makes earlier register writes visible to them.
 */
function readersOfUnseenWrites(program: CodeProgram, spellings: Spellings): Set<number> {
  const { reads, writes, graph } = program;
  const none = new BitSet(program.codec.numbering.limit);
  const found = new Set<number>();
  solveForward<BitSet>(graph, {
    start: () => none,
    transfer: (atStart, id) => {
      let unseen = atStart.copy();
      for (let index = graph.blocks[id].start; index < graph.blocks[id].end; index++) {
        if (isIdle(program, index, spellings)) continue;
        const { asynchronous, handsOver } = spellings.at(program, index).rule;
        const { start, register } = asynchronous ? reads : writes;
        const general = register
          .subarray(start[index], start[index + 1])
          .filter((one) => program.fileOf(one) === "R");
        if (handsOver) unseen = none.copy();
        else if (!asynchronous) for (const one of general) unseen.add(one);
        else if (general.some((one) => unseen.has(one))) found.add(index);
      }
      return unseen;
    },
    join: (known, arriving) => known.union(arriving),
  });
  return found;
}

/** Gives a code address a name that both sides share: the paired block there, or else the address itself. */
export function addressNames(
  { program }: Subject,
  graph: PairedGraph,
  side: 0 | 1,
): (number: SymbolicNumber) => string {
  let counters: number[] | undefined;
  const nameOf = (index: number): string => {
    counters ??= indexesWhere(program, (at) => program.role(at) === "readCounter");
    const block = graph.addressable[side].get(index);
    if (counters.includes(index) && block === undefined) return `counter ${counters.indexOf(index)}`;
    return block === undefined ? `offset ${program.offsetOf(index)}` : `block ${block}`;
  };
  return ({ parts }) =>
    `(${parts.map((part) => (typeof part === "number" ? nameOf(part) : part)).join(" ")})`;
}

export function circumstancesOf(
  { program, symbolic = new Map() }: Subject,
  graph: PairedGraph,
  side: 0 | 1,
  spellings: Spellings,
): Map<number, Circumstance> {
  const found = new Map<number, Circumstance>();
  const rare = indexesWhere(program, (index) => {
    const { rule } = spellings.at(program, index);
    return Boolean(rule.clock || rule.asynchronous || rule.opensSharedCode);
  });
  const ruled = (trait: "clock" | "asynchronous" | "opensSharedCode"): number[] =>
    rare.filter((index) => spellings.at(program, index).rule[trait] === true);
  const busy = (from: number, to: number): number[] =>
    Array.from({ length: to - from }, (_, at) => from + at).filter(
      (index) => !isIdle(program, index, spellings),
    );

  for (const index of ruled("clock")) {
    let from = index;
    while (from > 0 && !program.facts[from - 1].rule && !spellings.at(program, from - 1).rule.clock) from--;
    found.set(index, {
      key: `${busy(from, index)
        .map((at) => program.facts[at].name)
        .sort()}`,
      change: "reads the clock after other instructions than it did",
      hint: "move nothing across a reading of the clock",
    });
  }

  if (ruled("asynchronous").length > 0) {
    for (const index of readersOfUnseenWrites(program, spellings)) {
      found.set(index, {
        key: "unseen",
        change:
          "works asynchronously, and on one side only reads a register that is written after the hand-over",
        hint: "write its registers before the instruction that hands them over",
      });
    }
  }

  // Lanes from several places run a collective region together, so regions that were identical in OLD must be identical
  // in NEW too, register for register.
  const copies = new Map<string, number>();
  for (const index of ruled("opensSharedCode")) {
    const inside = busy(index + 1, Math.max(index + 1, jumpTargetOf(program, index) ?? 0));
    const text = inside.map((at) => program.text(at).replaceAll(".reuse", "")).join();
    copies.set(text, copies.get(text) ?? copies.size);
    found.set(index, {
      key: `${copies.get(text)} ${inside.map((at) => program.facts[at].name)}`,
      change: "opens code that lanes from several places run together, and that code has changed",
      hint: "keep the instructions up to its target, and their registers, as they are",
    });
  }

  // An address that no label stands for is a plain number, and means the same only if the place has not moved.
  const named = new Set([...symbolic.values()].flat().flatMap(({ parts }) => parts));
  const mustStay = (index: number, change: string): unknown =>
    found.set(index, { key: `${program.offsetOf(index)}`, change, hint: "write the address as a label" });
  for (const { end, callee, leaves } of graph.blocks) {
    const index = end[side] - 1;
    const comesBack = leaves || (callee?.returns.length ?? 0) > 0;
    const isCall = comesBack && program.transfers.jumps.get(index)?.kind === "call";
    if (isCall && !program.codec.target.conventions.hardwareCallStack && !named.has(index + 1))
      mustStay(index, "has moved, or its return address has, and no label names that address");
  }
  for (let index = 0; index < program.count; index++) {
    const { rule, targetField } = program.facts[index];
    const isAbsoluteCall =
      spellings.at(program, index).rule.absolute && program.transfers.jumps.get(index)?.kind === "call";
    const isOwnBase =
      rule?.transfer === "indirect" &&
      !isAbsoluteCall &&
      !symbolic.get(index)?.some(({ field }: SymbolicNumber) => field >= 0);
    const readsOwn = program.role(index) === "readCounter" && !named.has(index);
    if (targetField < 0 && (isOwnBase || readsOwn))
      mustStay(index, "uses its own address, which has changed");
  }
  return found;
}
