import { type Command, InvalidArgumentError, Option } from "commander";
import type { Context } from "../context.ts";

/** Adds a command with a summary and examples. Its action imports it, so that none pays for the others. */
export type Define = (name: string, summary: string, ...examples: string[]) => Command;
export type ContextOf = (options: { tables?: string }) => Context;

/** Also takes "90a", "sm90a" and nvdisasm's "SM90a". */
function parseTarget(text: string): string {
  const chip = /^(?:sm_?)?(\d{2,}[a-z]?)$/i.exec(text)?.[1];
  if (chip === undefined) throw new InvalidArgumentError("Write a target such as sm_86 or sm_90a.");
  return `sm_${chip.toLowerCase()}`;
}

export function parseRegExp(text: string): RegExp {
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

export const archOption = (meaning: string) =>
  new Option("-a, --arch <target>", meaning).argParser(parseTarget);
export const entryOption = (meaning: string) => new Option("--entry <number>", meaning).argParser(parseEntry);
export const tablesOption = () =>
  new Option("--tables <folder>", "use the tables that `learn` wrote there").env("WARPSMITH_TABLES");

export function narrowing(command: Command): Command {
  return command
    .addOption(archOption("only this architecture, such as sm_90"))
    .option("-k, --kernel <name>", "only this kernel: mangled, demangled or a glob")
    .addOption(entryOption("only this cubin of a container, as `list` numbers them"));
}

export const BINARY = "a cubin, fatbin, executable, .so, .o or .a";
