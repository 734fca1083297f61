/*
 * How deep a warp's control stack gets. Each call and each reconvergence point takes an entry, here called a frame,
 * until it is popped. So does each branch that splits the warp, for the threads that wait their turn.
 *
 * The depth is the longest path from the entry, in a graph whose edges weigh what they push. `SSY a; @P0 BRA b`
 * takes two entries: the frame for `a`, and one for the threads that did not branch.
 */

import type { Codec } from "@warpsmith/codec";
import { NEVER } from "@warpsmith/codec";
import { CodeProgram } from "../code/program.ts";
import { solveForward } from "../flow/dataflow.ts";
import type { FlowHints } from "../flow/jump.ts";
import { jumpTargetOf } from "../flow/jump.ts";

const WARP_THREADS = 32;
/** Code that nests deeper than this is taken to push without end. */
const MOST_FRAMES = 256;

export interface ControlStackNeed {
  /** In bytes, enough even if every conditional branch splits its warp. */
  readonly enough: number;
  /** Why the depth is not known, so that `enough` may not be. */
  readonly doubt?: string;
}

/** An edge from one instruction to another that may run next. */
interface StackEdge {
  readonly to: number;
  /** How many frames are pushed on the way. */
  readonly frames: number;
  /** Whether threads may be left waiting while this edge is followed. */
  readonly splits: boolean;
}

/** A branch, call or push onto the control stack, or the end of the code. Its edges lead to other nodes. */
interface StackNode {
  readonly index: number;
  readonly successors: readonly (StackEdge & { readonly from: number })[];
}

/** A pop gets no edge to its target. Its push gets that edge instead, since there the depth is the one that the pop restores. */
function edgesFrom(program: CodeProgram, index: number): StackEdge[] {
  const transfer = program.facts[index].rule?.transfer;
  const edge = (to: number, frames = 0, splits = false): StackEdge => ({ to, frames, splits });
  if (program.guard[index] === NEVER) return [edge(index + 1)];
  if (transfer === "push" || transfer === "converge") {
    const target = jumpTargetOf(program, index);
    return [edge(index + 1, 1), ...(target === undefined ? [] : [edge(target)])];
  }
  const jump = program.transfers.jumps.get(index);
  if (!jump) return [edge(index + 1)];
  const { kind, targets, conditional } = jump;
  if (kind === "exit") return conditional ? [edge(index + 1)] : [];
  if (transfer === "call") return [...targets.map((to) => edge(to, 1, conditional)), edge(index + 1)];
  const onward = conditional ? [edge(index + 1, 0, true)] : [];
  if (kind === "return" || transfer === "pop") return onward;
  return [...targets.map((to) => edge(to, 0, conditional || transfer === "indirect")), ...onward];
}

/** The graph without the instructions that only go on to the next. The first node is the entry. */
function nodesOf(program: CodeProgram): StackNode[] {
  const { facts, count } = program;
  const indices: number[] = [];
  const nextNode = new Int32Array(count + 1);
  for (let index = 0; index <= count; index++) {
    nextNode[index] = indices.length;
    if (index === count || facts[index].rule) indices.push(index);
  }
  return indices.map((index, from) => ({
    index,
    successors: (index < count ? edgesFrom(program, index) : []).map(({ to, frames, splits }) => ({
      from,
      to: nextNode[to],
      frames,
      splits,
    })),
  }));
}

/** For each node that is reached, the greatest weight of a path there. The cap ends the growth round a loop. */
function longestPaths(
  nodes: readonly StackNode[],
  weightOf: (edge: StackNode["successors"][number]) => number,
  capAt: (node: number) => number,
): Map<number, number> {
  return solveForward(
    { blocks: nodes, order: [0] },
    {
      start: () => 0,
      transfer: (length) => length,
      along: (length, edge) => Math.min(length + weightOf(edge), capAt(edge.to)),
      join: Math.max,
    },
  );
}

const framesOf = (nodes: readonly StackNode[]): Map<number, number> =>
  longestPaths(
    nodes,
    ({ frames }) => frames,
    () => MOST_FRAMES,
  );

function doubtOf(
  program: CodeProgram,
  nodes: readonly StackNode[],
  frames: ReadonlyMap<number, number>,
): string | undefined {
  for (const [node, depth] of frames) {
    if (depth === MOST_FRAMES) return "recurses, or pushes in a loop that never pops";
    const jump = program.transfers.jumps.get(nodes[node].index);
    if (jump?.targets.length !== 0) continue;
    if (jump.kind === "call") return "calls code outside its section";
    if (jump.kind === "indirect") return "has a branch whose targets are unknown";
  }
  return undefined;
}

/**
 * The control stack that the code needs, if it starts with an empty one. Undefined on a target that has none.
 */
export function controlStackNeed(
  codec: Codec,
  records: Uint32Array,
  hints: () => FlowHints | undefined,
): ControlStackNeed | undefined {
  const entryBytes = codec.target.conventions.controlStackEntryBytes;
  if (!entryBytes) return undefined;
  const program = new CodeProgram(codec, records, hints());
  const nodes = nodesOf(program);
  const frames = framesOf(nodes);
  const doubt = doubtOf(program, nodes, frames);
  // No size is enough for unbounded recursion, so allow for one level of it.
  const framesAt = (node: number): number => {
    const depth = frames.get(node) ?? 0;
    return depth === MOST_FRAMES ? 1 : depth;
  };
  // ptxas allows two entries for a split outside any frame. Each split leaves fewer threads, so 32 bounds them.
  const entries = longestPaths(
    nodes,
    ({ from, frames: pushed, splits }) => pushed + (splits ? (framesAt(from) === 0 ? 2 : 1) : 0),
    (node) => WARP_THREADS + 1 + 2 * framesAt(node),
  );
  let most = doubt ? WARP_THREADS + 1 : 0;
  for (const count of entries.values()) most = Math.max(most, count);
  return { enough: most * entryBytes, ...(doubt && { doubt }) };
}

/** Whether it is the jump of a call out of the section, whose frame the push before it has made. */
function isJumpOfOutsideCall(program: CodeProgram, index: number): boolean {
  const jump = program.transfers.jumps.get(index);
  return (
    jump?.kind === "call" && jump.targets.length === 0 && program.facts[index].rule?.transfer === "indirect"
  );
}

/**
 * The push or call that goes deepest, and the bytes that are then in use even if no branch splits the warp. The frame
 * of a call into the driver, as for `printf`, does not count: ptxas leaves it out of the kernel's size.
 */
export function deepestFrame(program: CodeProgram): { index: number; bytes: number } | undefined {
  const entryBytes = program.codec.target.conventions.controlStackEntryBytes;
  if (!entryBytes) return undefined;
  const nodes = nodesOf(program);
  let deepest: { index: number; bytes: number } | undefined;
  for (const [node, depth] of framesOf(nodes)) {
    const { index, successors } = nodes[node];
    if (!successors.some(({ frames, to }) => frames > 0 && !isJumpOfOutsideCall(program, nodes[to].index)))
      continue;
    // How deep a recursion goes is not in the code.
    const bytes = (depth === MOST_FRAMES ? 1 : depth + 1) * entryBytes;
    if (bytes > (deepest?.bytes ?? 0)) deepest = { index, bytes };
  }
  return deepest;
}
