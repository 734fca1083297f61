import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** npm passes its settings on to scripts, and a stranger's shell has none of them. */
export const STRANGERS_ENV: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|command|execpath|config_(local_prefix|user_agent))|INIT_CWD)/.test(name),
  ),
);

export interface Result {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** An empty project outside the checkout. */
export class Folder {
  readonly path: string;

  constructor(parent: string, name: string) {
    this.path = join(parent, name);
    mkdirSync(this.path);
    this.write("package.json", '{ "private": true, "type": "module" }');
  }

  write(file: string, contents: string | Uint8Array): void {
    writeFileSync(join(this.path, file), contents);
  }

  attempt(program: string, ...args: string[]): Result {
    return spawnSync(program, args, {
      cwd: this.path,
      env: STRANGERS_ENV,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
  }

  /** Returns stdout, and throws if the program fails. */
  run(program: string, ...args: string[]): string {
    const { status, stdout, stderr } = this.attempt(program, ...args);
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout;
  }

  install(...packages: string[]): void {
    this.run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  }

  /** The installed command. */
  get warpsmith(): string {
    return join(this.path, "node_modules", ".bin", "warpsmith");
  }
}

/** The paths of the tarballs in `folder` whose names match. */
export function tarballsIn(folder: string, pattern = /./): string[] {
  return readdirSync(folder)
    .filter((file) => pattern.test(file))
    .map((file) => join(folder, file));
}
