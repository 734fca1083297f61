import type { RegisterNumbering } from "@warpsmith/codec";
import type { Block, RegisterUses } from "@warpsmith/core";
import type { DataflowEdge, InstructionClass, TimingPort } from "@warpsmith/program";
import {
  ALWAYS,
  type CodeProgram,
  findLoopNest,
  type Machine,
  NEVER,
  operandWaitOf,
} from "@warpsmith/program";
import type {
  NamedOperand,
  RequestedInstruction,
  ScheduleProblem,
  ScheduleRequest,
  Variable,
  WrittenControl,
} from "./request.ts";

export const ALL_SCOREBOARDS: number = ~0;
export const NONE = -1;
/** More than any latency, and yet a small integer, which V8 keeps without a box. */
export const UNKNOWN_CYCLES: number = 1 << 20;

/** Shared by the many instructions that have none. */
const NO_NODES: readonly Node[] = [];
const NO_NAMES: readonly NamedOperand[] = [];

const LOOP_WEIGHT = 8;
const DEEPEST_WEIGHED_LOOP = 4;

/** One register that an instruction reads or writes. */
export interface Use {
  /** The register in `codec.numbering`. Values from `numbering.limit` up are elements of variables. */
  location: number;
  readonly port: TimingPort;
  /** An index into its kind's operands, and which register of that operand it is. */
  readonly operand: number;
  readonly part: number;
  /** Whether only a scoreboard tells when the access is over. */
  readonly late: boolean;
}

/** An instruction while it is being scheduled. */
export class Node {
  // A search looks at these first members for every node that it passes, so they lie together in memory.
  /** Its place, for passes that keep arrays. Added nodes are numbered after all others. */
  id: number;
  /** Scratch space for searches: the last one that came here, and what it found. */
  visit = 0;
  note = 0;
  /** The one that comes next, if there is no other. */
  onlyNext: Node | undefined = undefined;
  waits: number;
  /** Bloom filters, with a bit for each location modulo 31, to tell quickly that two instructions share none. */
  readFilter = 0;
  writeFilter = 0;
  /** Whether it may have to wait for registers that it does not name. */
  waitsForUnnamed: boolean;
  /** Cycles until the next instruction issues. */
  cycles = UNKNOWN_CYCLES;
  writeScoreboard: number;
  readScoreboard: number;
  /** The scoreboards that its operands name. */
  namedScoreboards = 0;

  readonly source: number;
  readonly kind: InstructionClass;
  /** The parts of its control code that the author wrote. The others are called open. */
  readonly written: Omit<WrittenControl, "openWaits">;
  readonly openWaits: number;
  readonly hasOpenStall: boolean;
  readonly reads: readonly Use[];
  readonly writes: readonly Use[];
  previous = NO_NODES;
  #next = NO_NODES;
  /** Idle instructions that were added in front of it. */
  added = NO_NODES;
  guarded = false;
  negated = false;
  /** Whether it calls or returns out of the section, or branches to unknown targets. */
  toUnknownCode = false;
  /** Whether it may be reordered. One under `@!PT` may not: it is there only to pass time. */
  movable: boolean;
  /** The later instructions whose registers must be ready when this one issues. */
  handsOverTo = NO_NODES;
  mayReuse = false;
  writtenReuse = 0;
  reuse = 0;
  /** Its estimated execution count, relative to the kernel's entry. */
  weight = 1;

  constructor(
    id: number,
    source: number,
    kind: InstructionClass,
    written: WrittenControl,
    reads: Use[],
    writes: Use[],
  ) {
    this.id = id;
    this.reads = reads;
    this.writes = writes;
    this.waitsForUnnamed = kind.has.awaitsAll;
    this.source = source;
    this.kind = kind;
    // Written controls come in many shapes, and V8 throws compiled code away when it meets a new one.
    const { stall, leastStall, yield: yields, waitMask, writeScoreboard, readScoreboard } = written;
    this.written = { stall, leastStall, yield: yields, waitMask, writeScoreboard, readScoreboard };
    this.movable = kind.movable;
    this.hasOpenStall = stall === undefined;
    this.waits = waitMask ?? 0;
    this.openWaits = written.openWaits ?? (waitMask === undefined ? ALL_SCOREBOARDS : 0);
    this.writeScoreboard = writeScoreboard ?? NONE;
    this.readScoreboard = readScoreboard ?? NONE;
    this.updateFilters();
  }

  get next(): readonly Node[] {
    return this.#next;
  }

  set next(nodes: readonly Node[]) {
    this.#next = nodes;
    this.onlyNext = nodes.length === 1 ? nodes[0] : undefined;
  }

  /** The scoreboards that it raises. */
  get raises(): number {
    return bitOf(this.writeScoreboard) | bitOf(this.readScoreboard);
  }

  /** The predicate that guards it, or NONE. */
  get guard(): number {
    return (this.guarded ? this.reads[this.reads.length - 1]?.location : undefined) ?? NONE;
  }

  updateFilters(): void {
    this.readFilter = filterOf(this.reads);
    this.writeFilter = filterOf(this.writes);
  }
}

export function bitOf(scoreboard: number): number {
  return scoreboard === NONE ? 0 : 1 << scoreboard;
}

function filterOf(uses: readonly Use[]): number {
  let filter = 0;
  for (let at = 0; at < uses.length; at++) filter |= 1 << (uses[at].location % 31);
  return filter;
}

export function hasLocation(uses: readonly Use[], location: number): boolean {
  for (let at = 0; at < uses.length; at++) if (uses[at].location === location) return true;
  return false;
}

export interface NodeBlock {
  /** The place of its first instruction. */
  readonly start: number;
  nodes: Node[];
  readonly successors: readonly DataflowEdge[];
}

function scoreboardsNamedBy(program: CodeProgram, index: number): number {
  const wait = operandWaitOf(program, index);
  return wait ? wait.zeroed | bitOf(wait.counted?.scoreboard ?? NONE) : 0;
}

function leadsToUnknownCode({ transfers }: CodeProgram, { end, successors, calls }: Block): boolean {
  const returns = transfers.jumps.get(end - 1)?.kind === "return";
  if (returns && !successors.some(({ kind }) => kind === "return")) return true;
  return successors.some(({ to }) => to < 0) || calls.at(-1)?.callees.length === 0;
}

/** Whether its registers can be renamed: it shares none with code elsewhere, and does not change their count. */
export function hasOwnRegisters(machine: Machine, program: CodeProgram): boolean {
  if (program.graph.blocks.some((block) => leadsToUnknownCode(program, block))) return false;
  return program.facts.every((_, index) => !machine.kindAt(program, index).has.resizes);
}

/** One code section as the passes see it: basic blocks of instructions that know their neighbours. */
export class InstructionGraph {
  readonly machine: Machine;
  /** The instructions in the order in which they were given. */
  readonly program: CodeProgram;
  readonly request: ScheduleRequest;
  readonly variables: readonly Variable[];
  /** The location of each variable's first element, and one past the last variable's. */
  readonly firstLocation: number[];
  readonly numbering: RegisterNumbering;
  readonly blocks: NodeBlock[] = [];
  readonly problems: ScheduleProblem[] = [];
  readonly #idle: InstructionClass;
  #visits = 0;
  #size = 0;
  #nodes: Node[] = [];

  constructor(machine: Machine, program: CodeProgram, request: ScheduleRequest, idle: InstructionClass) {
    this.machine = machine;
    this.program = program;
    this.request = request;
    this.numbering = machine.codec.numbering;
    this.firstLocation = [this.numbering.limit];
    this.variables = request.variables ?? [];
    this.#idle = idle;
    for (const { length } of this.variables) this.firstLocation.push(this.locations + length);

    const flow = program.graph;
    const count = request.instructions.length;
    const { depths } = findLoopNest(flow);
    const blocks = flow.blocks.filter(({ start }) => start < count);
    for (const { id, start, end, successors } of blocks) {
      const nodes = this.#nodesIn(start, end);
      const weight = (LOOP_WEIGHT ** Math.min(depths[id], DEEPEST_WEIGHED_LOOP)) | 0;
      for (const node of nodes) node.weight = weight;
      const hasUnknownTarget = successors.some(({ to }) => to < 0);
      if (end <= count) nodes[nodes.length - 1].toUnknownCode = leadsToUnknownCode(program, flow.blocks[id]);
      // A branch with no jump table may lead to any block.
      const targets = hasUnknownTarget ? blocks.map((block) => block.id) : successors.map(({ to }) => to);
      const edges: DataflowEdge[] = [];
      for (const to of new Set(targets)) if (to < blocks.length) edges.push({ to });
      this.blocks.push({ start, nodes, successors: edges });
    }
    const end = blocks.at(-1)?.end ?? 0;
    if (end < count) this.blocks.push({ start: end, nodes: this.#nodesIn(end, count), successors: [] });
    this.link();
    let later: Node[] | undefined;
    for (const node of this.nodes) {
      if (node.kind.has.handsOverRegisters) node.handsOverTo = later = [];
      else if (node.kind.has.asynchronous) later?.push(node);
    }
    for (const node of this.nodes) node.waitsForUnnamed ||= node.toUnknownCode || node.handsOverTo.length > 0;
  }

  /** Every node's `id` is below this. */
  get size(): number {
    return this.#size;
  }

  /** Every location is below this. */
  get locations(): number {
    return this.firstLocation[this.firstLocation.length - 1];
  }

  get failed(): boolean {
    return this.problems.some(({ severity }) => severity === "error");
  }

  /** In the order of their places, without those that were added. */
  get nodes(): readonly Node[] {
    return this.#nodes;
  }

  /** In the order of issue, with those that were added. */
  allNodes(): Node[] {
    const all: Node[] = [];
    const add = (node: Node): void => {
      for (const idle of node.added) add(idle);
      all.push(node);
    };
    for (const node of this.#nodes) add(node);
    return all;
  }

  /** A number for `Node.visit` that no search has used. */
  newVisit(): number {
    return ++this.#visits;
  }

  #usesOf(kind: InstructionClass, index: number, names: readonly NamedOperand[], written: boolean): Use[] {
    const { machine, program } = this;
    const { start, register, operand, part }: RegisterUses = written ? program.writes : program.reads;
    // An array that is pushed to gets room for 16 more, and passes are the faster the closer their nodes lie.
    const uses = new Array<Use>(start[index + 1] - start[index]);
    for (let at = start[index]; at < start[index + 1]; at++) {
      const { file, origin } = kind.facts.operands[operand[at]];
      let location = register[at];
      const number =
        names.length === 0 || origin === "implicit" ? NONE : location - part[at] - this.numbering.base[file];
      for (let name = number === NONE ? -1 : names.length - 1; name >= 0; name--) {
        const { variable, element, placeholder } = names[name];
        if (placeholder === number && this.variables[variable].file === file)
          location = this.firstLocation[variable] + element + part[at];
      }
      uses[at - start[index]] = {
        location,
        port: machine.portOf(kind, operand[at], part[at]),
        operand: operand[at],
        part: part[at],
        late: written ? kind.variable : machine.readsLate(kind, file),
      };
    }
    return uses;
  }

  #read(
    program: CodeProgram,
    index: number,
    { control, names = NO_NAMES, reuse }: RequestedInstruction,
  ): Node {
    const kind = this.machine.kindAt(program, index);
    const [reads, writes] = [this.#usesOf(kind, index, names, false), this.#usesOf(kind, index, names, true)];
    const node = new Node(this.#size++, index, kind, control, reads, writes);
    node.guarded = program.guard[index] !== ALWAYS;
    if (program.guard[index] === NEVER) node.movable = false;
    node.negated = program.guardNegated[index] === 1;
    node.namedScoreboards = scoreboardsNamedBy(program, index);
    const flags = program.reuse[index];
    node.writtenReuse = flags !== 0 && kind.facts.operands.some((operand) => operand.reuse) ? flags : 0;
    node.mayReuse = reuse === true && node.writtenReuse === 0;
    return node;
  }

  /** Not by `map`, whose arrays change their kind once V8 has compiled it. Every pass would then be compiled again. */
  #nodesIn(start: number, end: number): Node[] {
    const { instructions } = this.request;
    const nodes: Node[] = [];
    for (let index = start; index < Math.min(end, instructions.length); index++)
      nodes.push(this.#read(this.program, index, instructions[index]));
    return nodes;
  }

  /** Sets every instruction's neighbours from the order in its block. */
  link(): void {
    const entering = this.blocks.map((): Node[] => []);
    for (const { nodes, successors } of this.blocks)
      for (const { to } of successors) entering[to].push(nodes[nodes.length - 1]);
    this.#nodes = [];
    for (const [id, { nodes, successors }] of this.blocks.entries()) {
      const leaving: Node[] = [];
      for (const { to } of successors) leaving.push(this.blocks[to].nodes[0]);
      for (let at = 0; at < nodes.length; at++) {
        const node = nodes[at];
        node.previous = at > 0 ? [nodes[at - 1]] : entering[id];
        node.next = at + 1 < nodes.length ? [nodes[at + 1]] : leaving;
        node.id = this.#nodes.push(node) - 1;
      }
    }
  }

  /** Adds an idle instruction that every path to `node` passes. */
  addBefore(node: Node): Node {
    const idle = new Node(this.#size++, NONE, this.#idle, {}, [], []);
    idle.weight = node.weight;
    idle.previous = node.previous;
    idle.next = [node];
    for (const before of node.previous)
      before.next = before.next.map((after) => (after === node ? idle : after));
    node.previous = [idle];
    node.added = [...node.added, idle];
    return idle;
  }
}
