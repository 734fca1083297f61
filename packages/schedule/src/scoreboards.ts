/*
 * Gives scoreboards to instructions of variable latency, and adds the waits for them.
 *
 * There are only a few scoreboards, so accesses must share, and a wait then lasts until all of them are over. Two
 * global loads that are used together lose nothing by sharing, but a shared-memory load that shares with them is held
 * up for hundreds of cycles. So each access in turn takes the scoreboard on which the fewest cycles are estimated to be
 * lost, and the first instruction on each path that needs it gets a wait.
 *
 * In a maze of branches, each access may be in flight in most of the kernel, and following them all takes quadratic
 * time. So the searches have a budget. A search beyond it is overdue: it adds a wait wherever it has got to, which is
 * always safe and also ends later searches there.
 */
import { lowestBit } from "@warpsmith/codec/table";
import { accessesOf, isOpen, type LateAccess, mustWait, Search, scoreboardsFor } from "./in-flight.ts";
import {
  ALL_SCOREBOARDS,
  bitOf,
  hasLocation,
  type InstructionGraph,
  NONE,
  type Node,
} from "./instruction-graph.ts";
import { LastUses } from "./last-uses.ts";
import { StraightRuns } from "./straight-runs.ts";

/** Rough cycles: for each instruction that goes by, until sources are read, and for an added instruction. */
const CYCLES_PER_STEP = 2;
const READING_LATENCY = 12;
const IDLE_COST = 1000;
const LONGEST_LOOK_BACK = 32;
/** Accesses that end within this part of their latency of each other lose little by sharing. */
const SHARING_TOLERANCE = 1 / 8;

/**
 * The search budget, in instructions visited: each search's own, and a reserve that longer searches share.
 */
const VISITS_PER_SEARCH = 256;
const RESERVE_PER_KERNEL = 100_000;
const RESERVE_PER_INSTRUCTION = 64;
/** Choosing a scoreboard is only an estimate, so all choices together have a smaller budget too. */
const CHOICES_PER_KERNEL = 50_000;
const CHOICES_PER_INSTRUCTION = 12;
/** Once that or the reserve is spent, a choice looks only this far ahead. The waits keep their budget. */
const VISITS_PER_HASTY_CHOICE = 64;
/** Passing over this many instructions takes about as long as visiting one. */
const SKIPS_PER_VISIT = 8;
/**
 * A search over budget passes at most this many instructions that cannot take a wait, then inserts a NOP that
 * can.
 */
const LONGEST_DELAY = 32;

function latencyOf({ node, stage }: LateAccess): number {
  return stage === "results" ? node.kind.latency : READING_LATENCY;
}

/** Whether a wait here ends the access. An instruction whose guard is false may skip its wait, so a wait that
 * this pass added to a guarded instruction does not count. */
function isTrusted(node: Node, covering: number): boolean {
  return (node.waits & covering & (node.guarded ? ~node.openWaits : -1)) !== 0;
}

/** Whether an instruction just before has waited for the access under the same guard. */
function isCoveredUnderGuard(access: LateAccess, node: Node): boolean {
  const covering = scoreboardsFor(access.stage, access.node);
  const { guard, negated } = node;
  for (
    let [at, steps] = [node, 0];
    guard !== NONE && at.previous.length === 1 && steps < LONGEST_LOOK_BACK;
    steps++
  ) {
    [at] = at.previous;
    if (at === access.node || hasLocation(at.writes, guard)) return false;
    if (at.waits & covering && at.guard === guard && at.negated === negated) return true;
  }
  return false;
}

/** Gives scoreboards to the accesses that something must wait for, and adds the waits. */
class Scoreboards {
  readonly #graph: InstructionGraph;
  readonly #count: number;
  /** The scoreboards that count groups of asynchronous copies. Sharing one would lengthen their waits. */
  #counting = 0;
  readonly #warned = new Set<Node>();
  #reserve: number;
  #choiceBudget: number;
  /** The accesses whose searches went over budget, and so get their waits early. */
  readonly #overdue = new Set<LateAccess>();
  readonly #runs: StraightRuns;
  readonly #lastUses: LastUses;
  /** By node and scoreboard, the estimated cycles that a wait there would take, and the longest latency in flight. */
  #busy = new Uint16Array(0);
  #slowest = new Uint16Array(0);
  /** By node, a bit for each scoreboard that is busy there. */
  #busyMask = new Uint8Array(0);

  constructor(graph: InstructionGraph) {
    this.#graph = graph;
    this.#runs = new StraightRuns(graph);
    this.#lastUses = new LastUses(graph);
    this.#count = graph.machine.codec.scoreboards;
    const { length } = graph.request.instructions;
    this.#reserve = RESERVE_PER_KERNEL + RESERVE_PER_INSTRUCTION * length;
    this.#choiceBudget = CHOICES_PER_KERNEL + CHOICES_PER_INSTRUCTION * length;
  }

  /** Whether a search that has made this many visits is over budget. */
  #isOverdue(visits: number): boolean {
    return visits > VISITS_PER_SEARCH && --this.#reserve < 0;
  }

  /**
   * Takes a search that has made `visits` past the instructions after `node` that have nothing to do with the access
   * or the `scoreboards`, as far as the budget goes. Returns their number.
   */
  #skip(search: Search, access: LateAccess, node: Node, scoreboards: number, visits: number): number {
    const own = Math.max(0, VISITS_PER_SEARCH - visits);
    const most = own + Math.max(0, this.#reserve) * SKIPS_PER_VISIT;
    const count = this.#runs.lengthAfter(node, access, scoreboards, most);
    if (count === 0) return 0;
    this.#reserve -= Math.ceil(Math.max(0, count - own) / SKIPS_PER_VISIT);
    search.skipTo(this.#graph.nodes[node.id + count], count);
    return count;
  }

  #addWaits(node: Node, waits: number): void {
    node.waits |= waits;
    this.#runs.noteWaits(node);
  }

  /** Makes room in the arrays for the nodes that have been added. */
  #grow(): void {
    const { size } = this.#graph;
    if (size <= this.#busyMask.length) return;
    const [busy, slowest, mask] = [this.#busy, this.#slowest, this.#busyMask];
    this.#busy = new Uint16Array(2 * size * this.#count);
    this.#slowest = new Uint16Array(2 * size * this.#count);
    this.#busyMask = new Uint8Array(2 * size);
    this.#busy.set(busy);
    this.#slowest.set(slowest);
    this.#busyMask.set(mask);
  }

  assign(): void {
    const { nodes } = this.#graph;
    this.#assignCounted(nodes);
    // Slow accesses choose first, since they have most to lose. A wait for results covers sources, so those come last.
    const rank = (access: LateAccess): number => (isOpen(access) ? 0 : 1 << 16) + latencyOf(access);
    const all = accessesOf(nodes).sort((a, b) => rank(b) - rank(a));
    const accesses = ["results", "sources"].flatMap((stage) =>
      all.filter((access) => access.stage === stage),
    );
    for (const access of accesses) this.#settle(access);
    if (this.#dropNeedlessWaits(nodes, accesses)) for (const access of accesses) this.#settle(access);
    dropRepeatedWaits(this.#graph);
  }

  #settle(access: LateAccess): void {
    const { node, stage } = access;
    this.#grow();
    if (isOpen(access) && (stage === "results" ? node.writeScoreboard : node.readScoreboard) === NONE)
      this.#choose(access);
    if (!isOpen(access) || scoreboardsFor(stage, node) !== 0) this.#protect(access);
  }

  /** A wait that was added for one access may have been made needless by one that came later. Returns whether any went. */
  #dropNeedlessWaits(nodes: readonly Node[], accesses: readonly LateAccess[]): boolean {
    const needed = new Uint8Array(this.#graph.size);
    for (const access of accesses)
      if (!isOpen(access) || scoreboardsFor(access.stage, access.node) !== 0)
        this.#noteNeeded(access, needed);
    let dropped = false;
    for (const node of nodes) {
      const kept = node.waits & (~node.openWaits | needed[node.id]);
      dropped ||= kept !== node.waits;
      node.waits = kept;
    }
    return dropped;
  }

  /** Adds to `needed`, by node, the waits that the access depends on. */
  #noteNeeded(access: LateAccess, needed: Uint8Array): void {
    const { machine } = this.#graph;
    const open = isOpen(access);
    const search = new Search(this.#graph, access, !open);
    const isOverdue = this.#overdue.has(access);
    for (let visits = 1, node = search.next(); node; visits++, node = search.next()) {
      const waits = node.waits & search.covering;
      if (this.#isOverdue(visits) && !this.#lastUses.mayBeNeeded(access)) {
        search.endPath();
        continue;
      }
      if (
        waits !== 0 &&
        (isOverdue || (mustWait(machine, access, node) && !isCoveredUnderGuard(access, node)))
      )
        needed[node.id] |= waits;
      if (isTrusted(node, search.covering)) search.endPath();
      else if (open) visits += this.#skip(search, access, node, search.covering, visits);
    }
  }

  /** A group of copies must use the scoreboard that its counted wait names: 0 if any such wait names 0, else the next wait's. */
  #assignCounted(nodes: readonly Node[]): void {
    const counting = nodes.filter(
      ({ kind, namedScoreboards }) => namedScoreboards !== 0 && (kind.facts.scoreboards?.field ?? -1) >= 0,
    );
    const usesFirst = counting.length === 0 || counting.some(({ namedScoreboards }) => namedScoreboards & 1);
    let next = 0;
    for (const node of nodes.filter(({ kind }) => kind.has.counted)) {
      const field = node.kind.has.countedAsRead ? "readScoreboard" : "writeScoreboard";
      if (node.written[field] === undefined) {
        while (counting[next]?.source <= node.source) next++;
        node[field] = usesFirst ? 0 : lowestBit((counting[next] ?? counting[0]).namedScoreboards);
      }
      this.#counting |= bitOf(node[field]);
    }
  }

  /** Takes the scoreboard on which this access and others lose the fewest cycles by waiting for each other. */
  #choose(access: LateAccess): void {
    if (!this.#lastUses.mayBeNeeded(access)) return;
    const { machine } = this.#graph;
    const latency = latencyOf(access);
    const costs = Array.from({ length: this.#count }, (_, scoreboard) =>
      (this.#counting >> scoreboard) & 1 ? IDLE_COST * access.node.weight : 0,
    );
    let shared = 0;
    let isAwaited = false;
    const search = new Search(this.#graph, access, false);
    for (let visits = 1, node = search.next(); node; visits++, node = search.next()) {
      const { covering, steps } = search;
      const isHasty = --this.#choiceBudget < 0 || this.#reserve < 0;
      const overdue = this.#isOverdue(visits) || (isHasty && visits > VISITS_PER_HASTY_CHOICE);
      if (isTrusted(node, covering)) {
        search.endPath();
        continue;
      }
      shared |= this.#busyMask[node.id];
      if (
        overdue ||
        ((node.waits & covering) === 0 &&
          mustWait(machine, access, node) &&
          !isCoveredUnderGuard(access, node))
      ) {
        this.#addCostsOfWait(costs, access, node, remaining(latency, steps));
        isAwaited = true;
        search.endPath();
        continue;
      }
      if ((node.waits | node.namedScoreboards) !== 0)
        this.#addCostsOfPassing(costs, access, node, remaining(latency, steps));
      const skipped = this.#skip(search, access, node, ALL_SCOREBOARDS, visits);
      for (let id = node.id + 1; id <= node.id + skipped; id++) shared |= this.#busyMask[id];
      visits += skipped;
    }
    if (!isAwaited) return;
    // At equal cost prefer sharing, which leaves a scoreboard free for other accesses.
    const ranks = costs.map((cost, scoreboard) => 2 * cost + 1 - ((shared >> scoreboard) & 1));
    const best = ranks.indexOf(Math.min(...ranks));
    if (access.stage === "results") access.node.writeScoreboard = best;
    else access.node.readScoreboard = best;
  }

  /** The cost of holding up a wait at `node` for this many cycles. */
  #loss(access: LateAccess, node: Node, scoreboard: number, cycles: number): number {
    const latency = latencyOf(access);
    if (cycles > latency * SHARING_TOLERANCE) return cycles * node.weight;
    // Estimates are rough, so sharing with an access of another latency always costs a little.
    return (this.#slowest[node.id * this.#count + scoreboard] || latency) === latency ? 0 : node.weight;
  }

  /** `node` waits for others, while the access has `left` cycles to go. */
  #addCostsOfPassing(costs: number[], access: LateAccess, node: Node, left: number): void {
    for (let rest = node.waits | node.namedScoreboards; rest !== 0; rest &= rest - 1) {
      const scoreboard = lowestBit(rest);
      if (scoreboard >= this.#count) return;
      costs[scoreboard] += this.#loss(
        access,
        node,
        scoreboard,
        left - this.#busy[node.id * this.#count + scoreboard],
      );
      if (node.previous.includes(access.node)) costs[scoreboard] += node.weight;
    }
  }

  /** `node` has to wait for the access, and so for all others on its scoreboard. */
  #addCostsOfWait(costs: number[], access: LateAccess, node: Node, left: number): void {
    let justRaised = 0;
    for (const before of node.previous) if (before !== access.node) justRaised |= before.raises;
    for (let scoreboard = 0; scoreboard < this.#count; scoreboard++) {
      const bit = 1 << scoreboard;
      if (node.waits & bit) continue;
      costs[scoreboard] += this.#loss(
        access,
        node,
        scoreboard,
        this.#busy[node.id * this.#count + scoreboard] - left,
      );
      if (!(node.openWaits & bit)) costs[scoreboard] += IDLE_COST;
      if (justRaised & bit) costs[scoreboard] += node.weight;
    }
  }

  /** Adds a wait wherever the access is needed and none has covered it. */
  #protect(access: LateAccess): void {
    const graph = this.#graph;
    const { node: producer, stage } = access;
    const own =
      stage === "sources" && producer.readScoreboard !== NONE
        ? producer.readScoreboard
        : producer.writeScoreboard;
    const open = isOpen(access);
    const blocked: Node[] = [];
    let hasWaited = false;
    let delay = 0;
    const latency = latencyOf(access);
    const search = new Search(graph, access, !open);
    for (let visits = 1, node = search.next(); node; visits++, node = search.next()) {
      const { covering, steps } = search;
      const overdue = this.#isOverdue(visits);
      if (overdue && !this.#lastUses.mayBeNeeded(access)) {
        search.endPath();
        continue;
      }
      this.#noteBusy(node.id, 1, own, hasWaited ? 1 : remaining(latency, steps), latency);
      if (overdue && own !== NONE && !isTrusted(node, covering)) {
        this.#overdue.add(access);
        const takesWait = !node.guarded && (node.openWaits & bitOf(own)) !== 0;
        delay = takesWait ? 0 : delay + 1;
        if (takesWait || delay > LONGEST_DELAY) {
          if (takesWait) this.#addWaits(node, bitOf(own));
          else blocked.push(node);
          search.endPath();
          continue;
        }
      }
      const waits = (node.waits & covering) !== 0;
      if (!waits && mustWait(graph.machine, access, node) && !isCoveredUnderGuard(access, node)) {
        const usable = covering & node.openWaits;
        if (usable === 0) {
          if (open) blocked.push(node);
          else if (node.openWaits !== 0 && access.locations.length > 0 && !this.#warned.has(producer))
            this.#warnOfNoScoreboard(access, node);
          search.endPath();
          continue;
        }
        this.#addWaits(node, usable & bitOf(own) || 1 << lowestBit(usable));
      }
      hasWaited ||= (node.waits & covering) !== 0;
      if (isTrusted(node, covering)) search.endPath();
      else if (open) {
        const skipped = this.#skip(search, access, node, covering, visits);
        this.#noteBusy(node.id + 1, skipped, own, hasWaited ? 1 : remaining(latency, steps + 1), latency);
        visits += skipped;
      }
    }
    for (const node of blocked.length > 0 ? new Set(blocked) : blocked) {
      this.#runs.noteAdded(node);
      (node.added[0] ?? graph.addBefore(node)).waits |= bitOf(own);
    }
  }

  /** For `count` nodes in a row. An access has `left` cycles to go at the first. */
  #noteBusy(first: number, count: number, scoreboard: number, left: number, latency: number): void {
    if (scoreboard === NONE || scoreboard >= this.#count) return;
    const busy = this.#busy;
    const slowest = this.#slowest;
    const mask = this.#busyMask;
    for (let step = 0; step < count; step++) {
      const at = (first + step) * this.#count + scoreboard;
      const cycles = remaining(left, step);
      if (busy[at] < cycles) busy[at] = cycles;
      if (slowest[at] < latency) slowest[at] = latency;
      mask[first + step] |= 1 << scoreboard;
    }
  }

  #warnOfNoScoreboard({ node: producer, stage }: LateAccess, node: Node): void {
    this.#warned.add(producer);
    const part = stage === "results" ? "W" : "R";
    this.#graph.problems.push({
      severity: "warning",
      code: "no-scoreboard",
      message: `a later ${node.kind.facts.opcode} has to wait for this instruction, but its control field gives no scoreboard to wait on`,
      hint: `give it one, or leave that part open with ${part}?`,
      instruction: producer.source,
    });
  }
}

/** Drops each added wait whose scoreboard is zero on every path, because a wait for another access came first. */
function dropRepeatedWaits(graph: InstructionGraph): void {
  const nodes = graph.allNodes();
  const raisedBefore = new Uint8Array(graph.size);
  const pending = nodes.filter(({ raises }) => raises !== 0);
  for (let node = pending.pop(); node; node = pending.pop()) {
    const raised = (raisedBefore[node.id] & ~(node.guarded ? 0 : node.waits)) | node.raises;
    for (const next of node.next) {
      const known = raisedBefore[next.id];
      if ((raised & ~known) === 0) continue;
      raisedBefore[next.id] = known | raised;
      pending.push(next);
    }
  }
  for (const node of nodes)
    node.waits &= raisedBefore[node.id] | ~node.openWaits | (node.written.waitMask ?? 0);
}

/** The estimated cycles until an access completes. */
function remaining(latency: number, steps: number): number {
  return Math.max(1, latency - steps * CYCLES_PER_STEP);
}

export function assignScoreboards(graph: InstructionGraph): void {
  if (graph.machine.codec.scoreboards > 0) new Scoreboards(graph).assign();
}
