import { hex, printable } from "./escape.ts";
import { type EdgeStyle, edgeStyles, type GraphBlock, type KernelGraph, titleOf } from "./kernel-graph.ts";

export interface DrawOptions {
  /** Shows each block's offset and length in place of its instructions. */
  readonly brief?: boolean;
}

export const EDGE_COLOURS: Readonly<Record<EdgeStyle, string>> = {
  "fall-through": "#6b7280",
  branch: "#2563eb",
  loop: "#c2410c",
  indirect: "#7c3aed",
  call: "#0f766e",
  return: "#0f766e",
  unknown: "#dc2626",
};

/** Graphviz refuses a quoted string of more than 16 kB. */
const LONGEST_STRING = 1000;
const LONGEST_NAME = 60;

function quoted(text: string): string {
  return printable(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
}

/** Each line is set flush left. */
function label(lines: readonly string[]): string {
  const parts = [""];
  for (const line of lines) {
    const text = `${quoted(line.slice(0, LONGEST_STRING))}\\l`;
    if (parts[parts.length - 1].length > LONGEST_STRING) parts.push("");
    parts[parts.length - 1] += text;
  }
  return parts.map((part) => `"${part}"`).join(" + ");
}

export function blockLines(block: GraphBlock, { brief }: DrawOptions): string[] {
  const { offset, instructions } = block;
  if (brief) return [`${hex(offset)} ×${instructions.length}`];
  const name = block.function ?? "";
  const heading = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
  return [
    ...(heading ? [`${heading}:`] : []),
    ...instructions.map(({ offset, text }) => `${hex(offset)}  ${text}`),
  ];
}

/** The classes that a style sheet can colour a block by. */
export function blockClasses({ reachable, loopDepth }: GraphBlock): string {
  return ["block", loopDepth > 0 && "in-loop", !reachable && "unreachable"].filter(Boolean).join(" ");
}

function bodyOf(graph: KernelGraph, prefix: string, options: DrawOptions): string[] {
  const styleOf = edgeStyles(graph);
  const nodes = graph.blocks.map((block) => {
    const look = !block.reachable ? ", style=dashed" : block.loopDepth > 0 ? ', fillcolor="#fff7ed"' : "";
    const id = `${prefix}block_${block.offset}`;
    return `${id} [id=${id}, class="${blockClasses(block)}"${look}, label=${label(blockLines(block, options))}];`;
  });
  const edges = graph.edges.flatMap((edge) => {
    const { from, to, kind } = edge;
    const style = styleOf(edge);
    const target = to === null ? `${prefix}unknown_${from}` : `${prefix}block_${to}`;
    const look = { call: ", style=dashed", return: ", style=dotted, constraint=false" }[kind as string] ?? "";
    const line = `${prefix}block_${from} -> ${target} [class="${style}", color="${EDGE_COLOURS[style]}"${look}];`;
    return to === null ? [`${target} [label="?", shape=circle];`, line] : [line];
  });
  return nodes.concat(edges);
}

/** One Graphviz graph. Several kernels become clusters. */
export function toDot(graphs: readonly KernelGraph[], options: DrawOptions = {}): string {
  const lines =
    graphs.length === 1
      ? bodyOf(graphs[0], "", options)
      : graphs.flatMap((graph, number) => [
          `subgraph cluster_${number} {`,
          `  label=${label([titleOf(graph)])};`,
          ...bodyOf(graph, `k${number}_`, options).map((line) => `  ${line}`),
          "}",
        ]);
  const font = 'fontname="Courier", fontsize=10';
  const head = [
    "digraph flow {",
    `graph [${font}, nodesep=0.25, ranksep=0.28];`,
    `node [${font}, shape=box, style=filled, fillcolor="#f8fafc", color="#94a3b8", height=0.25];`,
    "edge [arrowsize=0.6];",
  ];
  return `${head.concat(lines).join("\n  ")}\n}\n`;
}
