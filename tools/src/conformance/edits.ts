import { spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Toolkit } from "../corpus.ts";
import { factsOf, type Seen } from "./address-facts.ts";
import { type Elf, readElf } from "./elf.ts";
import { firstError, type TargetProduct } from "./product.ts";
import { MARKER, programsOf } from "./program.ts";
import { cachedAnswer, type Run, randomStream, type Suite, shuffled, status, wanted } from "./run.ts";
import { kernelSamples, librarySamples, NVJPEG, type Sample } from "./samples.ts";
import { Scoreboard } from "./scoreboard.ts";

const COLUMNS = ["cubins", "NOPs", "facts", "same", "restored", "refused", "warned", "wrong"] as const;
type Board = Scoreboard<(typeof COLUMNS)[number]>;

const MARKER_LINE = `    [B------:R-:W-:-:S01]  ${MARKER} ;\n`;
const ONE_LINE_IN = 12;
const SMALL_CUBIN_BYTES = 300_000;
const SEPARATOR = "\0";
/** These change when Mercury's sections are dropped. */
const MERCURY_TRACES = [".shstrtab", ".strtab", ".nv.compat"];

function see(run: Run, toolkit: Toolkit, cubin: Buffer): Seen & { complaints: string } {
  const elf = readElf(cubin);
  const answer = cachedAnswer(toolkit, ["nvdisasm -c -g -gp, cuobjdump -elf", cubin], () => {
    const path = join(run.scratch, "edited.cubin");
    writeFileSync(path, cubin);
    const [code, dump] = [
      ["nvdisasm", "-c", "-g", "-gp"],
      ["cuobjdump", "-elf"],
    ].map(([tool, ...args]) =>
      spawnSync(toolkit.tool(tool), [...args, path], { encoding: "latin1", maxBuffer: 2 ** 29 }),
    );
    const failure = code.status === 0 && dump.status === 0 ? "" : "a tool failed";
    const frames = dump.stdout
      .split(/^(?=\.section )/m)
      .find((part) => part.startsWith(".section .debug_frame"));
    return [code.stdout, frames ?? "", code.stderr + dump.stderr + failure].join(SEPARATOR);
  });
  const [listing, frames, complaints] = answer.split(SEPARATOR);
  return { elf, programs: programsOf(listing), frames, complaints };
}

function firstDifference(before: readonly string[], after: readonly string[]): string | undefined {
  const index = before.findIndex((fact, at) => fact !== after[at]);
  if (index < 0) return after[before.length];
  const [was, is = ""] = [before[index], after[index]];
  const column = [...was].findIndex((character, at) => character !== is[at]);
  const around = (fact: string): string => fact.slice(Math.max(0, column - 60), column + 60);
  return `${was.split(":")[0]}: \`${around(was)}\` became \`${around(is)}\``;
}

/** Takes the markers out again. Returns what did not come back. */
function restore(
  product: TargetProduct,
  edited: Uint8Array,
  cubin: Buffer,
  original: Elf,
): string | undefined {
  const text = product.dis(edited);
  if (text.result === undefined) return firstError(text);
  const lines = text.result.split("\n").filter((line) => !line.includes(MARKER));
  const restored = product.asm(lines.join("\n"));
  if (!restored.result) return firstError(restored);
  if (cubin.equals(restored.result)) return undefined;
  const { sections } = readElf(Buffer.from(restored.result));
  const changed = [...original.sections.values()].find(
    ({ name, data }) => !sections.get(name)?.data.equals(data) && !MERCURY_TRACES.includes(name),
  );
  return changed?.name ?? (original.hasMercury ? undefined : "the file's layout");
}

async function judge(run: Run, sample: Sample, board: Board): Promise<void> {
  const { toolkit, target, name } = sample;
  const product = await run.product.on(target);
  const cubin = readFileSync(sample.path());
  const text = product.dis(new Uint8Array(cubin));
  const random = randomStream(run.seed, name);
  let inserted = 0;
  const edit = (text.result ?? "").replace(/^(?=[ \t]*\[B)/gm, () => {
    if (inserted > 0 && random() % ONE_LINE_IN !== 0) return "";
    inserted++;
    return MARKER_LINE;
  });
  if (text.result !== undefined && inserted === 0) return;

  const row = board.row(target);
  row.cubins++;
  const outcome = text.result === undefined ? { ...text, result: undefined } : product.asm(edit);
  if (!outcome.result) {
    const { code } = outcome.diagnostics.find(({ severity }) => severity === "error") ?? { code: "crash" };
    const kind = code === "crash" ? "wrong" : "refused";
    row[kind]++;
    board.example(target, kind, code, `${firstError(outcome)} (${name})`);
    return;
  }

  const [before, after] = [cubin, Buffer.from(outcome.result)].map((bytes) => see(run, toolkit, bytes));
  const facts = factsOf(before, before);
  const markers = [...after.programs.values()].reduce((sum, program) => sum + program.markers, 0);
  row.NOPs += inserted;
  row.facts += facts.length;
  const fault =
    (after.complaints && `NVIDIA's tools: ${after.complaints.trim()}`) ||
    (markers !== inserted && `markers: ${markers} of ${inserted} arrived`) ||
    (after.elf.hasMercury && "Mercury: its sections outlived the edit") ||
    firstDifference(facts, factsOf(after, before));
  if (fault) {
    const warning = outcome.diagnostics.find(
      ({ severity, code }) => severity === "warning" && !/mercury/.test(code),
    );
    const kind = warning ? "warned" : "wrong";
    row[kind]++;
    board.example(target, kind, `${fault.split(":")[0]} ${warning?.code ?? ""}`.trim(), `${fault} (${name})`);
    return;
  }
  row.same++;
  const lost = restore(product, outcome.result, cubin, before.elf);
  if (lost === undefined) row.restored++;
  else board.example(target, "not restored", lost.slice(0, 20), `${lost} (${name})`);
}

export function editSuite(title: string, samplesOf: (run: Run) => Sample[], mayRefuse: boolean): Suite {
  return async (run) => {
    const board: Board = new Scoreboard(
      `NOPs inserted into ${title}, seed ${run.seed}`,
      COLUMNS,
      run.examples,
    );
    for (const sample of samplesOf(run)) {
      status(sample.name);
      await judge(run, sample, board);
    }
    status("");
    return board.print(
      (row) => row.wrong === 0 && row.restored === row.same && (mayRefuse || row.same === row.cubins),
    );
  };
}

export const nvjpegEdits = editSuite("nvJPEG", (run) => librarySamples(run, NVJPEG), false);

/** Some of them are meant to be refused or warned of: `-G` builds, and function pointers. */
export const kernelEdits = editSuite("examples/kernels", kernelSamples, true);

/** These libraries have gigabytes of code, so only small cubins are taken, as many of each target. */
function trainingSamples(run: Run): Sample[] {
  return run.toolkits.flatMap((toolkit) => {
    const cubins = toolkit
      .install(["libcurand", "libcublas"])
      .libraries(/^(curand|cublas|cublasLt)$/)
      .flatMap(({ name }) => toolkit.cubins(name))
      .filter(({ target, path }) => wanted(run, target) && statSync(path).size <= SMALL_CUBIN_BYTES);
    const taken = new Map<string, number>();
    return shuffled(cubins, randomStream(run.seed))
      .filter(({ target, path }) => {
        const count = taken.get(target) ?? 0;
        const takes =
          count < (Number.isFinite(run.cubins) ? run.cubins : 5) && readFileSync(path).includes(".text.");
        taken.set(target, count + Number(takes));
        return takes;
      })
      .map(({ target, path }) => ({
        toolkit,
        target,
        name: `${toolkit.version}/${basename(path)}`,
        path: () => path,
      }));
  });
}

export const libraryEdits = editSuite("cuRAND, cuBLAS and cuBLASLt", trainingSamples, false);
