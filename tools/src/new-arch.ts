import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { inspect, parseArgs } from "node:util";
import type { Architecture } from "@warpsmith/core";
import { cachedFolder, REPOSITORY, runTool, SetupError, userPath } from "./corpus.ts";
import { JOBS } from "./regenerate/plugins.ts";

const USAGE = `Usage: tools/new-arch FOLDER --target sm_130 --like sm_120

Writes a plugin package for one target into FOLDER, whose name must start with warpsmith-arch-.
Its description starts as a copy of the --like target's. It has no table: \`warpsmith learn\` makes that.
docs/plugins.md has the steps that follow.`;

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

function manifestOf(name: string, target: string): object {
  const read = (folder: string) => JSON.parse(readFileSync(join(REPOSITORY, folder, "package.json"), "utf8"));
  const core = `^${read("packages/core").version}`;
  return {
    name,
    version: "0.1.0",
    description: `warpsmith plugin for ${target}`,
    type: "module",
    exports: { ".": "./dist/index.js" },
    files: ["data", "dist"],
    scripts: { build: "tsc" },
    warpsmith: { apiVersion: 1, targets: [target] },
    peerDependencies: { "@warpsmith/core": core },
    // Only its types are used, and a git install of warpsmith keeps it out of npm's sight.
    peerDependenciesMeta: { "@warpsmith/core": { optional: true } },
    devDependencies: { typescript: read(".").devDependencies.typescript },
  };
}

function architectureSource(like: Architecture, name: string): string {
  const { sibling: _, ...learning } = like.learning;
  const literal = inspect(
    { ...like, name, learning },
    { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: 100 },
  );
  return `import type { Architecture } from "@warpsmith/core";

// Starts from ${like.name}. The type describes each member.
export const architecture: Architecture = ${literal};
`;
}

const INDEX_SOURCE = `import type { ArchPlugin } from "@warpsmith/core";
import { architecture } from "./architecture.js";

export default {
  apiVersion: 1,
  architectures: [architecture],
  loadTable: async (target) => (await import(\`../data/\${target}.json\`, { with: { type: "json" } })).default,
} satisfies ArchPlugin;
`;

const COMPILER_OPTIONS = {
  target: "es2023",
  module: "nodenext",
  strict: true,
  declaration: true,
  rootDir: "src",
  outDir: "dist",
};

await runTool(() => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { target: { type: "string" }, like: { type: "string" }, help: { type: "boolean" } },
  });
  if (values.help) return console.log(USAGE);
  const { target = "" } = values;
  const folder = userPath(positionals[0] ?? "");
  if (positionals.length !== 1 || !/^sm_\d+[a-z]?$/.test(target)) throw new SetupError(USAGE);
  if (!/^warpsmith-arch-[a-z0-9._-]+$/.test(basename(folder)))
    throw new SetupError(
      `The command finds plugins by name: call ${basename(folder)} warpsmith-arch-SOMETHING, in lower case.`,
    );
  if (existsSync(folder)) throw new SetupError(`${folder} exists. Name a new folder.`);
  const architectures = JOBS.map(({ architecture }) => architecture);
  const like = architectures.find(({ name }) => name === values.like);
  if (!like) throw new SetupError(`--like takes one of ${architectures.map(({ name }) => name).join(", ")}.`);

  const files = {
    "package.json": json(manifestOf(basename(folder), target)),
    "tsconfig.json": json({ compilerOptions: COMPILER_OPTIONS, include: ["src"] }),
    "src/index.ts": INDEX_SOURCE,
    "src/architecture.ts": architectureSource(like, target),
    ".gitignore": "node_modules/\ndist/\n",
  };
  cachedFolder(folder, (scratch) => {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(scratch, file)), { recursive: true });
      writeFileSync(join(scratch, file), text);
    }
  });
  console.log(`Wrote ${folder}. Edit src/architecture.ts, then follow docs/plugins.md.`);
});
