import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { passBumpsToAll } from "../changesets.ts";
import { corpusFolder, REPOSITORY, runTool, SetupError, Toolkit } from "../corpus.ts";
import { codeBlocks, runShown } from "../doc-pages.ts";
import { PLUGINS } from "../plugins.ts";
import { roundTripInBrowser } from "./browser.ts";
import { Folder, tarballsIn } from "./folder.ts";

const HELP = `Usage: npm run test:install -- [--only NAME,NAME] [--corpus FOLDER]

Installs warpsmith into empty folders, as a stranger would, and uses it there. The git install takes
the last commit. "guide" follows docs/plugins.md, learning a whole table; it runs only when named.`;

const example = (name: string): string => join(REPOSITORY, "examples", name);
const SAXPY = example("saxpy.sm_86.cubin");
const LIBRARIES = /^warpsmith-(?!all|arch-(?!kit))/;
/** The playground, the extension, and what they alone depend on. */
const ONLY_FOR_EDITORS =
  /(^|\/)(playground|@codemirror|@lezer|comlink|idb-keyval|marked|vite|vscode-languageclient)$/;

function assertMainJob(folder: Folder, cubin: string): void {
  folder.run(folder.warpsmith, "dis", cubin, "-o", "k.wsass");
  folder.run(folder.warpsmith, "asm", "k.wsass", "-o", "k.cubin");
  assert.ok(readFileSync(join(folder.path, "k.cubin")).equals(readFileSync(cubin)), `${cubin} changed`);
}

function installedFiles(folder: Folder): string[] {
  return readdirSync(join(folder.path, "node_modules"), { recursive: true, encoding: "utf8" });
}

function assertNothingForEditors(folder: Folder): void {
  const installed = installedFiles(folder);
  assert.deepEqual(
    installed.filter((path) => ONLY_FOR_EDITORS.test(path)),
    [],
  );
}

function assertAllPlugins(folder: Folder): void {
  const files = installedFiles(folder);
  assert.ok(
    files.some((file) => file.endsWith("THIRD-PARTY-NOTICES.txt")),
    "the bundle lacks its notices",
  );
  assert.equal(
    JSON.parse(folder.run(folder.warpsmith, "plugins", "--json")).length,
    Object.keys(PLUGINS).length,
  );
  for (const target of ["sm_52", "sm_75", "sm_86", "sm_120"])
    assertMainJob(folder, example(`cubins/saxpy.${target}.cubin`));
}

class Installs {
  readonly #scratch: string;
  readonly #corpus: string;
  #tarballs: string | undefined;
  #everything: Folder | undefined;

  constructor(scratch: string, corpus: string) {
    this.#scratch = scratch;
    this.#corpus = corpus;
  }

  get tarballs(): string {
    if (this.#tarballs === undefined) {
      this.#tarballs = join(this.#scratch, "tarballs");
      new Folder(this.#scratch, "packing").run(
        "npm",
        "--prefix",
        REPOSITORY,
        "run",
        "tarballs",
        "--",
        this.#tarballs,
      );
    }
    return this.#tarballs;
  }

  get everything(): Folder {
    if (this.#everything === undefined) {
      const { typescript, "@types/node": types } = JSON.parse(
        readFileSync(join(REPOSITORY, "package.json"), "utf8"),
      ).devDependencies;
      this.#everything = new Folder(this.#scratch, "everything");
      this.#everything.install(
        ...tarballsIn(this.tarballs),
        `typescript@${typescript}`,
        `@types/node@${types}`,
      );
    }
    return this.#everything;
  }

  git(): void {
    const folder = new Folder(this.#scratch, "git");
    folder.install(`git+${pathToFileURL(REPOSITORY).href.replace(/\/$/, "")}`);
    assertAllPlugins(folder);
    assertNothingForEditors(folder);
  }

  onePlugin(): void {
    const folder = new Folder(this.#scratch, "one-plugin");
    folder.install(...tarballsIn(this.tarballs, LIBRARIES), ...tarballsIn(this.tarballs, /blackwell/));
    assertMainJob(folder, example("cubins/saxpy.sm_120.cubin"));
    assertNothingForEditors(folder);
    const refused = folder.attempt(folder.warpsmith, "dis", SAXPY);
    assert.equal(refused.status, 1);
    const mixed = folder.attempt(folder.warpsmith, "dump", example("saxpy.lz4.fatbin"));
    assert.equal(mixed.status, 0);
    assert.match(mixed.stdout, /code for sm_120[\s\S]*FFMA/);
    assert.match(mixed.stderr, /skip.*sm_86|sm_86.*skip/);
    assert.equal(folder.attempt(folder.warpsmith, "check", example("saxpy.lz4.fatbin")).status, 1);
    // The hint must work as it is written.
    const [, hinted] = /`(npm install [^`]*)`/.exec(refused.stderr) ?? [];
    folder.run("bash", "-c", hinted.replace("FOLDER", '"$0"'), this.tarballs);
    assertMainJob(folder, SAXPY);
  }

  /** The first program of docs/library.md, compiled strictly against the installed declarations. */
  typescript(): void {
    const folder = this.everything;
    const { text } = codeBlocks("docs/library.md").filter(({ language }) => language === "ts")[0];
    cpSync(SAXPY, join(folder.path, "examples", "saxpy.sm_86.cubin"));
    folder.write("edit.ts", text);
    folder.write("mistyped.ts", text.replace("cubin.target", "86"));
    const tsc = ["tsc", "--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"];
    assert.match(
      folder.attempt("npx", ...tsc, "--noEmit", "mistyped.ts").stdout,
      /not assignable to parameter of type 'string'/,
    );
    folder.run("npx", ...tsc, "edit.ts");
    folder.run(process.execPath, "edit.js");
    assert.match(folder.run(folder.warpsmith, "dump", "edited.cubin"), /FFMA\.RZ/);
  }

  /** The scaffold builds, is found before the official plugin, and keeps the contract once it has a table. */
  scaffold(): void {
    const folder = this.everything;
    const plugin = "warpsmith-arch-volta";
    folder.run(
      process.execPath,
      join(REPOSITORY, "tools", "new-arch"),
      plugin,
      "--target",
      "sm_70",
      "--like",
      "sm_72",
    );
    folder.run("npx", "tsc", "-p", plugin);
    cpSync(join(folder.path, plugin), join(folder.path, "node_modules", plugin), { recursive: true });
    const check = ["plugins", "--check", "--arch", "sm_70"];
    assert.match(folder.attempt(folder.warpsmith, ...check).stderr, /make the table with `warpsmith learn`/);
    for (const copy of [plugin, `node_modules/${plugin}`])
      cpSync(
        join(REPOSITORY, "arch-plugins/volta-turing/data/sm_70.json"),
        join(folder.path, copy, "data/sm_70.json"),
      );
    assert.match(folder.run(folder.warpsmith, ...check), /sm_70: ok/);
    folder.run("npm", "--prefix", plugin, "test");
    assertMainJob(folder, example("cubins/saxpy.sm_70.cubin"));
    folder.run(folder.warpsmith, "check", example("cubins/saxpy.sm_70.cubin"));
  }

  changeset(): void {
    const folder = new Folder(this.#scratch, "versions");
    const clone = join(folder.path, "clone");
    folder.run("git", "clone", "--quiet", REPOSITORY, clone);
    for (const file of readdirSync(join(clone, ".changeset")).filter((name) => name.endsWith(".md")))
      rmSync(join(clone, ".changeset", file));
    folder.write(
      "clone/.changeset/forms.md",
      '---\n"@warpsmith/arch-blackwell": major\n---\n\nRemove a form.\n',
    );
    passBumpsToAll(join(clone, ".changeset"));
    const changeset = join(REPOSITORY, "node_modules", ".bin", "changeset");
    assert.equal(
      runShown('git add .changeset; "$CHANGESET" status --since HEAD --output plan.json', clone, {
        CHANGESET: changeset,
      }).status,
      0,
    );
    const { releases } = JSON.parse(readFileSync(join(clone, "plan.json"), "utf8"));
    const bumped = (releases as { name: string; type: string }[])
      .filter(({ type }) => type !== "none")
      .map(({ name, type }) => `${name} ${type}`);
    assert.deepEqual(bumped.filter((one) => !one.startsWith("@warpsmith/tools")).sort(), [
      "@warpsmith/all major",
      "@warpsmith/arch-blackwell major",
    ]);
  }

  guide(): void {
    const toolkit = new Toolkit(this.#corpus, "12.9").install([]);
    const steps = codeBlocks("docs/plugins.md").filter(({ language }) => language === "sh");
    const { status, printed } = runShown(
      steps.map(({ text }) => text).join(""),
      new Folder(this.#scratch, "guide").path,
      {
        CHECKOUT: REPOSITORY,
        WARPSMITH_CORPUS: this.#corpus,
        PATH: dirname(toolkit.tool("nvcc")) + delimiter + process.env.PATH,
      },
    );
    console.log(printed.slice(printed.indexOf("wrote ")));
    assert.equal(status, 0, printed);
  }
}

const CHECKS: Readonly<Record<string, (installs: Installs) => void | Promise<void>>> = {
  git: (installs) => installs.git(),
  tarballs: ({ everything }) => assertAllPlugins(everything),
  "one-plugin": (installs) => installs.onePlugin(),
  typescript: (installs) => installs.typescript(),
  browser: ({ everything }) => roundTripInBrowser(join(everything.path, "node_modules"), readFileSync(SAXPY)),
  scaffold: (installs) => installs.scaffold(),
  changeset: (installs) => installs.changeset(),
  guide: (installs) => installs.guide(),
};

await runTool(async () => {
  const { values } = parseArgs({
    options: { help: { type: "boolean" }, only: { type: "string" }, corpus: { type: "string" } },
  });
  if (values.help) return console.log(`${HELP}\nThe names are ${Object.keys(CHECKS).join(", ")}.`);
  const names = values.only?.split(",") ?? Object.keys(CHECKS).filter((name) => name !== "guide");
  const unknown = names.find((name) => !Object.hasOwn(CHECKS, name));
  if (unknown)
    throw new SetupError(`There is no check "${unknown}". They are ${Object.keys(CHECKS).join(", ")}.`);
  const scratch = mkdtempSync(join(tmpdir(), "warpsmith-"));
  const installs = new Installs(scratch, corpusFolder(values.corpus));
  for (const name of names) {
    try {
      await CHECKS[name](installs);
      console.log(`pass  ${name}`);
    } catch (error) {
      console.log(`FAIL  ${name}\n${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  rmSync(scratch, { recursive: true, force: true });
});
