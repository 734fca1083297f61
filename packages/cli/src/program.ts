import { readFileSync } from "node:fs";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import type { Context } from "./context.ts";
import { type Diagnostics, PROGRAM } from "./diagnostics.ts";
import { print, printError } from "./output.ts";
import { Plugins } from "./plugins.ts";
import { startProgress } from "./terminal.ts";

/** Also takes "90a", "sm90a" and nvdisasm's "SM90a". */
function parseTarget(text: string): string {
  const chip = /^(?:sm_?)?(\d{2,}[a-z]?)$/i.exec(text)?.[1];
  if (chip === undefined) throw new InvalidArgumentError("Write a target such as sm_86 or sm_90a.");
  return `sm_${chip.toLowerCase()}`;
}

function parseRegExp(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
}

function parseEntry(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Write a number that `warpsmith list` shows.");
  return Number(text);
}

const archOption = (meaning: string) => new Option("-a, --arch <target>", meaning).argParser(parseTarget);
const entryOption = (meaning: string) => new Option("--entry <number>", meaning).argParser(parseEntry);
const tablesOption = () =>
  new Option("--tables <folder>", "use the tables that `learn` wrote there").env("WARPSMITH_TABLES");

function narrowing(command: Command): Command {
  return command
    .addOption(archOption("only this architecture, such as sm_90"))
    .option("-k, --kernel <name>", "only this kernel: mangled, demangled or a glob")
    .addOption(entryOption("only this cubin of a container, as `list` numbers them"));
}

const BINARY = "a cubin, fatbin, executable, .so, .o or .a";

/** Each command is imported only when it runs, so that none pays for the others. */
function defineCommands(program: Command, contextOf: (options: { tables?: string }) => Context): void {
  const define = (name: string, summary: string, ...examples: string[]): Command =>
    program
      .command(name)
      .description(summary)
      .addHelpText("after", `\nExample:\n${examples.map((line) => `  warpsmith ${line}`).join("\n")}`);

  narrowing(define("list", "list the cubins and kernels in a file", "list libkernels.so --arch sm_90"))
    .argument("<file>", BINARY)
    .option("--json", "print JSON")
    .action(async (file, options) =>
      (await import("./commands/list.ts")).list(file, options, contextOf(options)),
    );

  narrowing(define("dis", "turn a cubin into editable text", "dis saxpy.cubin -o saxpy.wsass"))
    .argument("<file>", `${BINARY}; of a container, one cubin is taken whole`)
    .option("-o, --output <file>", "where to write the text (default: stdout)")
    .addOption(tablesOption())
    .action(async (file, options) =>
      (await import("./commands/dis.ts")).dis(file, options, contextOf(options)),
    );

  define(
    "asm",
    "turn text into a cubin, or into bare instruction words",
    "asm saxpy.wsass -o saxpy.cubin",
    "asm --raw --arch sm_86 code.txt -o code.bin",
  )
    .argument("<file>", "a .wsass or .cuasm file; with --raw, lines of `[control] text ;`")
    .requiredOption("-o, --output <file>", "where to write the result; - is stdout")
    .option("--raw", "write bare words, from address 0")
    .addOption(archOption("the target, for --raw"))
    .option("--no-check", "do not check the result's structure")
    .option("--strict", "make what that check finds errors")
    .addOption(tablesOption())
    .action(async (file, options) =>
      (await import("./commands/asm.ts")).asm(file, options, contextOf(options)),
    );

  narrowing(
    define(
      "dump",
      "print the listing that `cuobjdump -sass` prints",
      "dump saxpy.cubin --control --filter 'LDG|STG'",
      "dump --raw --arch sm_86 code.bin",
    ),
  )
    .argument("<file>", `${BINARY}, or a listing with hex; with --raw, bare instruction words`)
    .option("--raw", "read bare words, and print them as `nvdisasm -b` does; needs --arch")
    .option("--control", "show each instruction's control field")
    .option("--filter <regex>", "only the instructions whose text matches", parseRegExp)
    .option("--bits", "show the bits of each field")
    .option("--no-comments", "leave out demangled names, parameter names and source lines")
    .addOption(new Option("--json", "print JSON").conflicts("bits"))
    .option("-o, --output <file>", "where to write the listing (default: stdout)")
    .addOption(tablesOption())
    .action(async (file, options) =>
      (await import("./commands/dump.ts")).dump(file, options, contextOf(options)),
    );

  narrowing(
    define(
      "verify",
      "decode and re-encode every instruction, and check each cubin's structure",
      "verify saxpy.cubin listing.txt",
    ),
  )
    .argument("<files...>", `each ${BINARY}, a listing, or a .wsass or .cuasm file`)
    .option("--json", "print JSON")
    .addOption(tablesOption())
    .action(async (files, options) =>
      (await import("./commands/verify.ts")).verify(files, options, contextOf(options)),
    );

  narrowing(define("extract", "write out every cubin in a container", "extract libkernels.so -o cubins"))
    .argument("<file>", BINARY)
    .requiredOption("-o, --output <folder>", "where to write the *.cubin files")
    .action(async (file, options) =>
      (await import("./commands/extract.ts")).extract(file, options, contextOf(options)),
    );

  define("patch", "replace a cubin inside a container", "patch app edited.cubin -o app.patched")
    .argument("<file>", "a fatbin, executable, .so, .o or .a")
    .argument("<cubin>", "replaces the cubin that has its architecture and kernel names")
    .requiredOption("-o, --output <file>", "where to write the patched file")
    .addOption(entryOption("replace this cubin, as `list` numbers them"))
    .action(async (file, cubin, options) =>
      (await import("./commands/patch.ts")).patch(file, cubin, options, contextOf(options)),
    );

  define(
    "explain",
    "show an instruction's fields, bits and operand roles, or an opcode's forms",
    "explain --arch sm_86 'IMAD.WIDE R2, R4, R5, c[0x0][0x168]'",
    "explain --arch sm_90a HGMMA",
  )
    .argument("[instruction...]", "text, a word in hexadecimal, or a bare opcode; none lists the opcodes")
    .addOption(archOption("the target").makeOptionMandatory())
    .addOption(tablesOption())
    .action(async (words, options) =>
      (await import("./commands/explain.ts")).explain(words, options, contextOf(options)),
    );

  define("plugins", "list the installed plugins and their targets", "plugins --json")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./commands/plugins.ts")).plugins(options, contextOf(options)));

  define(
    "learn",
    "build a target's encoding table by probing nvdisasm, or extend it from listings",
    "learn --arch sm_86 listing.txt -o tables",
  )
    .argument("[listings...]", "cuobjdump listings whose instructions the table should cover")
    .addOption(archOption("the target").makeOptionMandatory())
    .requiredOption("-o, --output <folder>", "where to write the table; use it with --tables")
    .option("--nvdisasm <path>", "the nvdisasm to ask (default: the one on PATH)")
    .option("--cache <folder>", "where nvdisasm's answers are kept")
    .addOption(tablesOption())
    .action(async (listings, options) =>
      (await import("./commands/learn.ts")).learn(listings, options, contextOf(options)),
    );
}

/** Returns 2 if the command line is wrong, and otherwise 0. */
export async function runProgram(
  binUrl: string,
  args: readonly string[],
  diagnostics: Diagnostics,
): Promise<number> {
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const program = new Command(PROGRAM)
    .description("Reads, edits and writes NVIDIA GPU machine code. A file named - is stdin or stdout.")
    .version(version)
    .exitOverride()
    .showHelpAfterError("hint: add --help to see the options and an example")
    .configureOutput({
      writeOut: print,
      writeErr: printError,
      outputError: (text, write) => write(`${PROGRAM}: ${text}`),
    });
  defineCommands(program, ({ tables }) => ({
    plugins: new Plugins(binUrl, tables || undefined, diagnostics.reportFor(PROGRAM)),
    diagnostics,
    progress: startProgress,
  }));
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? 0 : 2;
  }
}
