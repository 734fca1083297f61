import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { readElf } from "./conformance/elf.ts";
import { WARPSMITH } from "./conformance/product.ts";
import { compiled } from "./conformance/samples.ts";
import { corpusFolder, runTool, SetupError, Toolkit } from "./corpus.ts";

const HELP = `Usage: npm run bench -- [--corpus FOLDER] [--target sm_86] [--runs 5]

Times warpsmith beside cuobjdump, whole process against whole process, with the output discarded.`;

const LARGE_INSTRUCTIONS = 500_000;
const SMALL_BYTES = 10_000;
const SCALE = 10;

/** Loaded before the measured script, to report its peak memory in KB on descriptor 3. */
const MEMORY_PROBE = `process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)));`;

type Command = readonly string[];

function execute([program, ...args]: Command): { seconds: number; probe: string } {
  const discard = openSync("/dev/null", "w");
  const start = performance.now();
  const { status, stderr, output } = spawnSync(program, args, { stdio: ["ignore", discard, "pipe", "pipe"] });
  const seconds = (performance.now() - start) / 1000;
  closeSync(discard);
  if (status !== 0) throw new SetupError(`${[program, ...args].join(" ")} failed: ${stderr}`);
  return { seconds, probe: `${output[3]}` };
}

/** Each command's median time. They take turns, so that a busy moment hits all alike. */
function race(runs: number, ...commands: Command[]): number[] {
  const rounds = Array.from({ length: runs }, () => commands.map((command) => execute(command).seconds));
  return commands.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[runs >> 1]);
}

function instructionsIn(path: string, target: string): number {
  const code = [...readElf(readFileSync(path)).sections.values()].filter(({ name }) =>
    name.startsWith(".text."),
  );
  const bytes = code.reduce((sum, { data }) => sum + data.length, 0);
  return /^sm_[56]/.test(target) ? (bytes / 32) * 3 : bytes / 16;
}

function nearest(paths: readonly string[], measure: (path: string) => number, wanted: number): string {
  const distances = paths.map((path) => Math.abs(measure(path) - wanted));
  return paths[distances.indexOf(Math.min(...distances))];
}

/** One cubin with each code section repeated in place, which no library is large enough to supply. */
function repeatCode(cubin: Buffer, times: number): Buffer {
  const file = Buffer.from(cubin);
  const parts = [file];
  let end = file.length;
  for (let index = 0; index < file.readUInt16LE(0x3c); index++) {
    const header = file.subarray(file.readUInt32LE(0x28) + 64 * index);
    if (header.readUInt32LE(4) !== 1 || !(header.readUInt32LE(8) & 4)) continue;
    const [offset, size] = [header.readUInt32LE(24), header.readUInt32LE(32)];
    parts.push(...Array(times).fill(cubin.subarray(offset, offset + size)));
    header.writeUInt32LE(end, 24);
    header.writeUInt32LE(size * times, 32);
    end += size * times;
  }
  return Buffer.concat(parts);
}

function bench(toolkit: Toolkit, target: string, runs: number, scratch: string): void {
  const [empty, probe, text, rebuilt, huge] = [
    "empty.js",
    "probe.cjs",
    "large.wsass",
    "rebuilt.cubin",
    "huge.cubin",
  ].map((file) => join(scratch, file));
  writeFileSync(empty, "");
  writeFileSync(probe, MEMORY_PROBE);
  const ours = (...args: string[]): Command => [process.execPath, WARPSMITH, ...args];
  const megabytes = (...args: string[]): string =>
    `${Math.round(Number(execute([process.execPath, "-r", probe, WARPSMITH, ...args]).probe) / 1024)} MB`;
  const row = (what: string, figure: string, comparison: string, aim: string): void =>
    console.log(`| ${what} | ${figure} | ${comparison} | ${aim} |`);
  const seconds = (time: number): string => `${time.toFixed(2)} s`;
  const milliseconds = (time: number): string => `${Math.round(time * 1000)} ms`;

  const npp = toolkit.libraries(/^npp/).flatMap(({ name }) => toolkit.cubins(name));
  const cubins = npp.filter((cubin) => cubin.target === target).map(({ path }) => path);
  if (cubins.length === 0) throw new SetupError(`NPP ${toolkit.version} has no code for ${target}.`);
  const larger = toolkit.cubins("cublasLt").flatMap((cubin) => (cubin.target === target ? cubin.path : []));
  const large = nearest([...cubins, ...larger], (path) => instructionsIn(path, target), LARGE_INSTRUCTIONS);
  const kernels = [
    "saxpy",
    "double_math",
    "atomics_warp",
    "jump_table",
    "spills",
    "system_scope",
    "half_wmma",
  ];
  const small = nearest(
    [...cubins, ...kernels.map((kernel) => compiled(toolkit, kernel, target))].filter(
      (path) => instructionsIn(path, target) > 0,
    ),
    (path) => statSync(path).size,
    SMALL_BYTES,
  );
  const count = instructionsIn(large, target);
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, CUDA ${toolkit.version}, median of ${runs}`,
  );
  console.log(`Large: ${basename(large)}, ${count.toLocaleString("en")} instructions`);
  console.log(`Small: ${basename(small)}, ${statSync(small).size.toLocaleString("en")} bytes\n`);
  console.log("| Command | Measured | Compared | Aim |\n|---|--:|---|---|");

  execute(ours("dis", large, "-o", text));
  const [theirs, dump, asm, dis] = race(
    runs,
    [toolkit.tool("cuobjdump"), "-sass", large],
    ours("dump", large),
    ours("asm", "--no-check", text, "-o", rebuilt),
    ours("dis", large),
  );
  if (!readFileSync(rebuilt).equals(readFileSync(large))) throw new SetupError("asm gave another cubin.");
  const speed = (time: number): string => `${(theirs / time).toFixed(1)} times as fast`;
  row("`cuobjdump -sass`, large", seconds(theirs), "", "");
  row("`dump`, large", seconds(dump), speed(dump), "15");
  row("`asm --no-check`, large", seconds(asm), speed(asm), "8");
  row("`dis`, large", seconds(dis), speed(dis), "");

  const [node, smallDump] = race(runs * 5, [process.execPath, empty], ours("dump", small));
  row(
    "`dump`, small",
    milliseconds(smallDump),
    `${milliseconds(smallDump - node)} more than an empty script`,
    "100 ms",
  );

  writeFileSync(huge, repeatCode(readFileSync(large), SCALE));
  const [hugeDump] = race(runs, ours("dump", huge));
  row(
    `\`dump\`, large × ${SCALE}`,
    seconds(hugeDump),
    `${(hugeDump / dump).toFixed(1)} times as long`,
    `${SCALE}`,
  );
  row(`\`dump\`, large × ${SCALE}, memory`, megabytes("dump", huge), "", "500 MB");

  const [library] = toolkit.libraries(/^cublasLt$/);
  const name = `libcublasLt, ${Math.round(statSync(library.path).size / 2 ** 20)} MB`;
  const [whole, narrowed] = race(1, ours("list", library.path), ours("list", "--arch", target, library.path));
  row(`\`list\`, ${name}`, seconds(whole), `${seconds(narrowed)} with \`--arch ${target}\``, "");
  row(`\`list\`, ${name}, memory`, megabytes("list", library.path), "", "1 GB");
}

await runTool(() => {
  const { values } = parseArgs({
    options: {
      help: { type: "boolean" },
      corpus: { type: "string" },
      target: { type: "string", default: "sm_86" },
      runs: { type: "string", default: "5" },
    },
  });
  if (values.help) return console.log(HELP);
  if (!/^[1-9]\d*$/.test(values.runs)) throw new SetupError(HELP);
  const toolkit = new Toolkit(corpusFolder(values.corpus), "12.9").install(["libnpp", "libcublas"]);
  const scratch = mkdtempSync(join(tmpdir(), "warpsmith-"));
  try {
    bench(toolkit, values.target, Number(values.runs), scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
});
