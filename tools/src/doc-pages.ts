import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./corpus.ts";

export interface CodeBlock {
  readonly language: string;
  readonly text: string;
}

/** The fenced blocks of a page, whose path is relative to the repository. */
export function codeBlocks(page: string): CodeBlock[] {
  const markdown = readFileSync(join(REPOSITORY, page), "utf8");
  return Array.from(markdown.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm), ([, language, text]) => ({
    language,
    text,
  }));
}

/** A command of a `console` block, and the lines shown after it. */
export interface ShownCommand {
  readonly command: string;
  readonly status: number;
  readonly output: readonly string[];
}

export function shownCommands({ text }: CodeBlock): ShownCommand[] {
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((step) => {
      // A command goes on over continued lines and a here-document.
      const [command] = /^.*<<-?\s*'?(\w+)'?.*\n[\s\S]*?\n\1$|^(?:.*\\\n)*.*/m.exec(step) ?? [step];
      const status = Number(/# exits (\d)$/.exec(command)?.[1] ?? 0);
      return {
        command,
        status,
        output: step
          .slice(command.length)
          .split("\n")
          .filter((line) => line.trim()),
      };
    });
}

/** The first shown line that `printed` lacks. They must come in order, and `…` stands for anything. */
export function firstMissing(shown: readonly string[], printed: string): string | undefined {
  const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();
  const text = squeeze(printed);
  let from = 0;
  return shown.find((line) =>
    line
      .split("…")
      .map(squeeze)
      .some((piece) => {
        const at = text.indexOf(piece, from);
        from = at + piece.length;
        return at < 0;
      }),
  );
}

/** Runs bash with `warpsmith` as the checkout's command. stderr is mixed into the output. */
export function runShown(
  commands: string,
  cwd: string,
  variables: NodeJS.ProcessEnv = {},
): { status: number | null; printed: string } {
  const WARPSMITH = join(REPOSITORY, "packages", "all", "bin", "warpsmith.js");
  const script = `exec 2>&1\nwarpsmith() { "$NODE" "$WARPSMITH" "$@"; }\n${commands}`;
  const env = { ...process.env, NODE: process.execPath, WARPSMITH, ...variables };
  const { status, stdout } = spawnSync("bash", ["-eo", "pipefail", "-c", script], {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { status, printed: stdout };
}
