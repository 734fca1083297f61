/** A node of `nvdisasm -bbcfg -poff`: its instructions' offsets, and the nodes that it leads to. */
export interface DrawnBlock {
  readonly offsets: readonly number[];
  readonly successors: DrawnBlock[];
}

const CLUSTER = /^subgraph "cluster_(.*)" \{$/;
const NODE = /^"(.*)"$/;
const EDGE = /^"(.*)":\w+:\w+ -> "(.*)":\w+:\w+ /;
/** An offset, or the start of a dual-issue pair's second line, which has none. */
const INSTRUCTION = /(?:\\l|>)(?:([0-9a-f]{4,}):\\ |(?:\\ ){6,}(?=[@A-Z]))/g;
const [WORD_BYTES, BUNDLE_BYTES] = [8, 32];

/** Each function's blocks, by its name. */
export function readDrawnGraphs(dot: string): Map<string, DrawnBlock[]> {
  const functions = new Map<string, DrawnBlock[]>();
  const nodes = new Map<string, DrawnBlock>();
  const edges: string[][] = [];
  let blocks: DrawnBlock[] = [];
  let name = "";
  let offset = 0;
  for (const line of dot.split("\n")) {
    if (line.startsWith("[label=")) {
      const offsets = Array.from(line.matchAll(INSTRUCTION), ([, digits]) => {
        offset = digits ? Number.parseInt(digits, 16) : offset + WORD_BYTES;
        if (!digits && offset % BUNDLE_BYTES === 0) offset += WORD_BYTES;
        return offset;
      });
      blocks.push({ offsets, successors: [] });
      nodes.set(name, blocks[blocks.length - 1]);
      continue;
    }
    const cluster = CLUSTER.exec(line);
    if (cluster) {
      blocks = [];
      functions.set(cluster[1], blocks);
    }
    const edge = EDGE.exec(line);
    if (edge) edges.push(edge.slice(1));
    name = NODE.exec(line)?.[1] ?? name;
  }
  for (const [from, to] of edges) {
    const [source, target] = [nodes.get(from), nodes.get(to)];
    if (!source || !target)
      throw new Error(`nvdisasm draws an edge from ${from} to ${to}, but not both blocks`);
    source.successors.push(target);
  }
  return functions;
}

/** For each instruction, where nvdisasm says that a thread goes next. */
export function drawnSuccessors(blocks: readonly DrawnBlock[]): Map<number, number[]> {
  const startsOf = (block: DrawnBlock): number[] =>
    block.offsets.length > 0 ? [block.offsets[0]] : block.successors.flatMap(startsOf);
  return new Map(
    blocks.flatMap(({ offsets, successors }) =>
      offsets.map((offset, at) => [
        offset,
        at + 1 < offsets.length ? [offsets[at + 1]] : successors.flatMap(startsOf),
      ]),
    ),
  );
}
