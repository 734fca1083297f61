import { blockLines, type DrawOptions } from "./dot.ts";
import { printable } from "./escape.ts";
import { type GraphEdge, type KernelGraph, titleOf } from "./kernel-graph.ts";

/** Mermaid reads HTML, Markdown, `%%` directives and `$$` formulas even inside quotes. */
function quoted(text: string): string {
  return printable(text).replace(/[#"&<>`%$\\]/g, (character) => `#${character.charCodeAt(0)};`);
}

function edgeLine({ from, to, kind }: GraphEdge, prefix: string): string {
  const source = `${prefix}block_${from}`;
  if (to === null) return `${source} -.->|unknown| ${prefix}unknown_${from}(("?"))`;
  return `${source} ${kind === "call" || kind === "return" ? `-.->|${kind}|` : "-->"} ${prefix}block_${to}`;
}

function bodyOf({ blocks, edges }: KernelGraph, prefix: string, options: DrawOptions): string[] {
  const nodes = blocks.map((block) => {
    const lines = options.brief ? blockLines(block, options) : block.instructions.map(({ text }) => text);
    return `${prefix}block_${block.offset}["${lines.map(quoted).join("<br/>")}"]:::myblock`;
  });
  return nodes.concat(edges.map((edge) => edgeLine(edge, prefix)));
}

/** One flowchart, with reprospect's names. Several kernels become subgraphs. */
export function toMermaid(graphs: readonly KernelGraph[], options: DrawOptions = {}): string {
  const lines =
    graphs.length === 1
      ? bodyOf(graphs[0], "", options)
      : graphs.flatMap((graph, number) => [
          `subgraph kernel_${number}["${quoted(titleOf(graph))}"]`,
          ...bodyOf(graph, `k${number}_`, options).map((line) => `\t${line}`),
          "end",
        ]);
  return `${["flowchart TD", ...lines, "classDef myblock text-align:left"].join("\n\t")}\n`;
}
