import { parseArgs } from "node:util";
import { corpusFolder, runTool, SetupError, Toolkit } from "../corpus.ts";
import { proveLibrary } from "./library.ts";
import { runnables } from "./runnable.ts";
import { mutate, newTally } from "./soundness.ts";
import { speed } from "./speed.ts";

const LIBRARY_TARGETS = "sm_52,sm_61,sm_70,sm_75,sm_86,sm_90,sm_100,sm_120";
const MUTATED_TARGETS = "sm_52,sm_75,sm_80,sm_90a,sm_120";
const SHAPES = "open-line,open-ifs,open-loops,backwards,nested-loops";
const HELP = `Usage: npm run proofs -- SUITE [options]

Measures \`warpsmith prove\`. Exits with 1 on a FAIL.

  library     proves a library's kernels equal to themselves, and to what the scheduler makes of them
  mutations   edits kernels at random; none whose output changes on the CPU device may be proved
  speed       times the command on kernels of 5,000 and 50,000 instructions

  --corpus FOLDER   where the tools and libraries are
  --target A,B      default: ${LIBRARY_TARGETS}, and for mutations ${MUTATED_TARGETS}
  --library NAME    nvjpeg (the default), or one of NPP's, such as nppial
  --megabytes N     of the library's cubins for each target (default: all)
  --count N         mutations for each target (default: 2000)
  --seed N          default: 1
  --shape A,B       for speed, shapes of \`npm run growth\` (default: ${SHAPES})
  --examples N      shown of each kind of mutation (default: 1)`;

await runTool(async () => {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      help: { type: "boolean" },
      corpus: text,
      target: text,
      count: { ...text, default: "2000" },
      shape: { ...text, default: SHAPES },
      seed: { ...text, default: "1" },
      examples: { ...text, default: "1" },
      library: { ...text, default: "nvjpeg" },
      megabytes: { ...text, default: "Infinity" },
    },
  });
  if (values.help) return console.log(HELP);
  const targets = (values.target ?? (positionals[0] === "library" ? LIBRARY_TARGETS : MUTATED_TARGETS)).split(
    ",",
  );
  const toolkit = (): Toolkit => new Toolkit(corpusFolder(values.corpus), "12.9");
  const suites: Record<string, () => Promise<boolean>> = {
    async mutations() {
      const [count, seed, examples] = [values.count, values.seed, values.examples].map(Number);
      const tally = newTally(seed, examples);
      const compiler = toolkit().install([]);
      for (const target of targets) await mutate(target, runnables(compiler, target), count, seed, tally);
      return tally.print((row) => row["wrongly proved"] + row["not run, proved"] === 0);
    },
    speed: async () => speed(values.shape.split(",")),
    library() {
      if (!/^(nvjpeg|npp\w+)$/.test(values.library)) throw new SetupError(HELP);
      const installed = toolkit().install([values.library === "nvjpeg" ? "libnvjpeg" : "libnpp"]);
      return proveLibrary(
        values.library,
        installed.cubins(values.library),
        targets,
        Number(values.megabytes),
      );
    },
  };
  if (positionals.length !== 1 || !Object.hasOwn(suites, positionals[0])) throw new SetupError(HELP);
  if (!(await suites[positionals[0]]())) process.exitCode = 1;
});
