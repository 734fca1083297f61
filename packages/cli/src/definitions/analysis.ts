import { type Command, Option } from "commander";
import { BINARY, type ContextOf, type Define, narrowing, tablesOption } from "./options.ts";

const CODE = `${BINARY}, a listing, .wsass or .cuasm; with --arch, also lines of instructions`;

function readingCode(command: Command): Command {
  return narrowing(command)
    .option("--raw", "read bare instruction words; needs --arch")
    .addOption(tablesOption());
}

export function defineAnalysisCommands(define: Define, contextOf: ContextOf): void {
  readingCode(
    define(
      "cfg",
      "draw the control-flow graph",
      "cfg reduce.cubin -o reduce.svg",
      "cfg reduce.cubin --format json --liveness",
    ),
  )
    .argument("<file>", CODE)
    .addOption(
      new Option(
        "-f, --format <format>",
        "what to write (default: by the output's extension, else mermaid)",
      ).choices(["mermaid", "dot", "svg", "json"]),
    )
    .option("--split-calls", "end a block at each call")
    .option("--brief", "draw each block's offset and length in place of its instructions")
    .option("--liveness", "add each block's live registers to the JSON")
    .option("-o, --output <file>", "where to write the graph (default: stdout)")
    .action(async (file, options) =>
      (await import("../commands/cfg.ts")).cfg(file, options, contextOf(options)),
    );
}
