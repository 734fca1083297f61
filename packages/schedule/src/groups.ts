import type { RegisterFile } from "@warpsmith/core";
import type { InstructionGraph, Node, Use } from "./instruction-graph.ts";
import type { Variable } from "./request.ts";

/** Elements of one variable that operands tie together, so that they take consecutive registers. */
export interface Group {
  readonly variable: number;
  readonly file: RegisterFile;
  /** The first one's location. */
  readonly first: number;
  readonly length: number;
  /** Where its first register may be, lowest first. */
  readonly choices: readonly number[];
  readonly exclusive: boolean;
  /** The place of its first use. */
  readonly appears: number;
}

interface Tie {
  readonly node: Node;
  readonly place: number;
  readonly first: number;
  readonly width: number;
}

export function variableAt({ firstLocation }: InstructionGraph, location: number): number {
  let [low, high] = [0, firstLocation.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (firstLocation[middle] <= location) low = middle;
    else high = middle;
  }
  return low;
}

export function nameAt(graph: InstructionGraph, location: number): string {
  if (location < graph.numbering.limit) return graph.numbering.nameOf(location);
  const variable = variableAt(graph, location);
  const { name, length } = graph.variables[variable];
  return length === 1 ? name : `${name}[${location - graph.firstLocation[variable]}]`;
}

function alignmentOf(file: RegisterFile, width: number): number {
  return width > 2 ? 4 : file.endsWith("P") ? 1 : width;
}

/** Whether the operand lies within its variable. If not, that is a problem. */
function fits(graph: InstructionGraph, { node, first, width }: Tie): boolean {
  const variable = variableAt(graph, first);
  const needed = first + width - graph.firstLocation[variable];
  const { name, length } = graph.variables[variable];
  if (needed <= length) return true;
  graph.problems.push({
    severity: "error",
    code: "vector-short",
    message: `this operand takes ${width} registers from ${nameAt(graph, first)} on, but ${name} has only ${length}`,
    hint: `declare it as ${name}[${needed}]`,
    instruction: node.source,
    variable,
  });
  return false;
}

function hasWidth(ties: readonly Tie[], width: number): boolean {
  for (const tie of ties) if (tie.width === width) return true;
  return false;
}

/** By location and then by place. Of those that ask the same of a location, only the first is listed. */
function tiesOf(graph: InstructionGraph): Tie[] {
  const { limit } = graph.numbering;
  const byLocation = Array.from({ length: graph.locations - limit }, (): Tie[] => []);
  const add = (uses: readonly Use[], node: Node, place: number): void => {
    for (const { location: first, part, operand } of uses) {
      if (first < limit || part > 0) continue;
      const known = byLocation[first - limit];
      const width = node.kind.spans[operand];
      if (!node.kind.has.asynchronous && hasWidth(known, width)) continue;
      const tie = { node, place, first, width };
      if (fits(graph, tie)) known.push(tie);
    }
  };
  graph.nodes.forEach((node, place) => {
    add(node.reads, node, place);
    add(node.writes, node, place);
  });
  return byLocation.flat();
}

/** The registers that a variable may take. */
export function registersFor({ machine, request }: InstructionGraph, { file, pool }: Variable): Set<number> {
  if (pool) return new Set(pool);
  const { registers, conventions } = machine.codec.target;
  const count = registers[file]?.count ?? 0;
  const end =
    file === "R" ? Math.min(request.registerLimit ?? count, count) - conventions.registerMargin + 1 : count;
  const first = machine.model.firstRegister?.[file] ?? 0;
  return new Set(Array.from({ length: end - first }, (_, offset) => first + offset));
}

function groupOf(
  graph: InstructionGraph,
  ties: readonly Tie[],
  end: number,
  allowed: ReadonlySet<number>,
  ascending: readonly number[],
): Group {
  const [{ first }] = ties;
  const variable = variableAt(graph, first);
  const { name, file, bank, exclusive = false } = graph.variables[variable];
  const element = first - graph.firstLocation[variable];
  const length = end - first;
  let choices = ascending;
  const narrow = (keep: (number: number) => boolean, message: string, hint: string, node?: Node): void => {
    const had = choices.length;
    choices = choices.filter(keep);
    if (had > 0 && choices.length === 0)
      graph.problems.push({
        severity: "error",
        code: "register-placement",
        message,
        hint,
        variable,
        instruction: node?.source,
      });
  };
  const parts = Array.from({ length }, (_, part) => part);
  if (length > 1)
    narrow(
      (number) => parts.every((part) => allowed.has(number + part)),
      `${name} needs ${length} consecutive registers, and has no such run to choose from`,
      "widen its pool",
    );
  for (const { node, first: start, width } of ties) {
    if (width === 1) continue;
    narrow(
      (number) => (number + start - first) % alignmentOf(file, width) === 0,
      `${nameAt(graph, start)} cannot start an aligned group of ${width} registers`,
      "start every wide operand at an element that is a multiple of its width, and leave room in the pool",
      node,
    );
  }
  const { count } = graph.machine.verifier.banks;
  if (bank !== undefined)
    narrow(
      (number) => (number - element - bank) % count === 0,
      `${name} cannot start in bank ${bank}`,
      "ask for another bank, or widen its pool",
    );
  // Diverged threads share uniform registers, so a uniform register that is dead on one path may be in use on
  // another.
  const isHeld = exclusive || file.startsWith("U") || ties.some(({ node }) => node.kind.has.asynchronous);
  const appears = ties.reduce((least, { place }) => Math.min(least, place), Infinity);
  return { variable, file, first, length, choices, exclusive: isHeld, appears };
}

/** The groups of all elements that are used. */
export function groupsOf(graph: InstructionGraph): Group[] {
  const ties = tiesOf(graph);
  /** By pool, or by file for the variables without one. */
  const allowedBy = new Map<Variable["pool"] | RegisterFile, [Set<number>, number[]]>();
  const groups: Group[] = [];
  for (let from = 0, to = 0; from < ties.length; from = to) {
    let end = ties[from].first + 1;
    for (; to < ties.length && ties[to].first < end; to++)
      end = Math.max(end, ties[to].first + ties[to].width);
    const variable = graph.variables[variableAt(graph, ties[from].first)];
    let allowed = allowedBy.get(variable.pool ?? variable.file);
    if (!allowed) {
      const numbers = registersFor(graph, variable);
      allowed = [numbers, [...numbers].sort((a, b) => a - b)];
      allowedBy.set(variable.pool ?? variable.file, allowed);
    }
    groups.push(groupOf(graph, ties.slice(from, to), end, ...allowed));
  }
  return groups;
}
