// Installs, builds and runs a task with only Node and npm: npx supplies the pinned pnpm.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
const task = process.argv[2];

/** Set-up output goes to stderr, so that `npm start` can be piped. */
function pnpm(args, stdout = 2) {
  const { status } = spawnSync(`npx --yes ${packageManager} ${args}`, {
    shell: true,
    stdio: ["ignore", stdout, 2],
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1" },
  });
  if (status !== 0) process.exit(status ?? 1);
}

pnpm("install --frozen-lockfile");
pnpm(`exec turbo run ${task === "typecheck" ? task : "build"} --output-logs=errors-only`);
if (task === "test") pnpm("exec vitest run", 1);
