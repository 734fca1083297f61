import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Toolkit } from "../corpus.ts";
import { cachedAnswer, type Run, type Suite, status } from "./run.ts";
import { NPP, NVJPEG } from "./samples.ts";
import { Scoreboard } from "./scoreboard.ts";

const GROWTH_BYTES = 64 * 1024;
const DUMPED_TARGETS = ["sm_52", "sm_86", "sm_120"];

/** The library's own `nvjpegGetProperty`, which needs no GPU, after its constructors have run. */
const LOADER = `
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **arguments) {
  void *library = dlopen(arguments[1], RTLD_NOW);
  if (!library) return puts(dlerror()), 1;
  int (*property)(int, int *) = (int (*)(int, int *))dlsym(library, "nvjpegGetProperty"), major = 0;
  return !property || property(0, &major) != 0 || major < 12;
}`;

function filesIn(folder: string): string[] {
  return readdirSync(folder)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((file) => join(folder, file));
}

function sameFile(left: string, right: string): boolean {
  return readFileSync(left).equals(readFileSync(right));
}

function librariesOf(run: Run, pattern: RegExp): { toolkit: Toolkit; name: string; path: string }[] {
  return run.toolkits.flatMap((toolkit) =>
    toolkit
      .install([pattern === NPP ? "libnpp" : "libnvjpeg"])
      .libraries(pattern)
      .map((library) => ({ toolkit, ...library })),
  );
}

/** `extract` against `cuobjdump -xelf all`: the same names and the same bytes. */
export const extract: Suite = async (run) => {
  const board = new Scoreboard(
    "extract against cuobjdump -xelf all",
    ["theirs", "ours", "same"],
    run.examples,
  );
  for (const { toolkit, name, path } of [...librariesOf(run, NVJPEG), ...librariesOf(run, NPP)]) {
    status(path);
    const label = `${toolkit.version} ${name}`;
    const theirs = toolkit.cubins(name).map((cubin) => cubin.path);
    const folder = mkdtempSync(join(run.scratch, "extract-"));
    const { stderr } = run.product.command("extract", path, "-o", folder);
    const ours = filesIn(folder);
    const matches = (file: string, index: number): boolean =>
      basename(file) === basename(ours[index] ?? "") && sameFile(file, ours[index]);
    Object.assign(board.row(label), {
      theirs: theirs.length,
      ours: ours.length,
      same: theirs.filter(matches).length,
    });
    const miss = theirs.findIndex((file, index) => !matches(file, index));
    if (miss >= 0) board.example(label, "differs", basename(theirs[miss]), `${ours[miss]} ${stderr}`);
    rmSync(folder, { recursive: true });
  }
  status("");
  return board.print((row) => row.same === row.theirs && row.ours === row.theirs);
};

/** cuobjdump aligns the hex across a whole cubin, and we across a function, so as to print as we go. */
function linesOf(listing: string): string[] {
  return listing.replace(/ +(?=\/\* 0x)/g, " ").split("\n");
}

/** All that `dump --no-comments` prints for a library, headers too. */
export const wholeDump: Suite = async (run) => {
  const board = new Scoreboard(
    "dump of libnvjpeg against cuobjdump -sass",
    ["theirs", "ours", "same"],
    run.examples,
  );
  for (const { toolkit, name, path } of librariesOf(run, NVJPEG)) {
    const present = toolkit.cubins(name).map(({ target }) => target);
    for (const target of (run.targets ?? DUMPED_TARGETS).filter((wanted) => present.includes(wanted))) {
      const label = `${toolkit.version} ${target}`;
      status(label);
      const theirs = linesOf(
        cachedAnswer(toolkit, ["cuobjdump -sass -arch", target, basename(path)], () =>
          toolkit.run("cuobjdump", ["-sass", "-arch", target, path]).toString("latin1"),
        ),
      );
      const dumped = run.product.command("dump", "--no-comments", "--arch", target, path);
      const ours = linesOf(dumped.stdout.toString("latin1"));
      const same = theirs.filter((line, index) => line === ours[index]).length;
      Object.assign(board.row(label), { theirs: theirs.length, ours: ours.length, same });
      const miss = theirs.findIndex((line, index) => line !== ours[index]);
      if (miss >= 0)
        board.example(label, "differs", `line ${miss + 1}`, `\`${theirs[miss]}\` is \`${ours[miss]}\``);
    }
  }
  status("");
  return board.print((row) => row.same === row.theirs && row.ours === row.theirs);
};

/** The cubin with enough NOPs in its first kernel to be 64 KB longer. */
async function grown(run: Run, target: string, path: string): Promise<Uint8Array | undefined> {
  const product = await run.product.on(target);
  const cubin = readFileSync(path);
  const text = product.dis(new Uint8Array(cubin)).result ?? "";
  // Dropping Mercury's sections gives some of the growth back.
  for (let count = GROWTH_BYTES / 16; ; count *= 2) {
    const nops = Array.from(
      { length: count },
      (_, index) => `[B------:R-:W-:Y:S0${1 + (index % 9)}] NOP ;\n`,
    );
    const { result } = product.asm(text.replace(/^(?=[ \t]*\[B)/m, nops.join("")));
    if (!result || result.length >= cubin.length + GROWTH_BYTES) return result;
  }
}

/** Patches a longer cubin into nvJPEG. cuobjdump must find it and all the others, and the library must load. */
export const patch: Suite = async (run) => {
  const board = new Scoreboard(
    "patch of libnvjpeg",
    ["growth", "cubins", "found", "as expected", "loads"],
    run.examples,
  );
  const [loader, edited, patched] = ["loader", "edited.cubin", "patched.so"].map((file) =>
    join(run.scratch, file),
  );
  spawnSync("cc", ["-x", "c", "-", "-o", loader, "-ldl"], { input: LOADER, stdio: ["pipe", 2, 2] });

  for (const { toolkit, name, path } of librariesOf(run, NVJPEG)) {
    const cubins = toolkit.cubins(name);
    for (const target of run.targets ?? DUMPED_TARGETS) {
      const chosen = cubins.find(
        (cubin) => cubin.target === target && readFileSync(cubin.path).includes(".text."),
      );
      if (!chosen) continue;
      const label = `${toolkit.version} ${target}`;
      status(label);
      const row = board.row(label);
      row.cubins = cubins.length;
      const cubin = (await grown(run, target, chosen.path)) ?? new Uint8Array();
      writeFileSync(edited, cubin);
      row.growth = cubin.length - readFileSync(chosen.path).length;
      const result = run.product.command("patch", path, edited, "-o", patched);
      if (result.status !== 0) {
        board.example(label, "patch fails", basename(chosen.path), `${result.stderr}`);
        continue;
      }
      const folder = mkdtempSync(join(run.scratch, "patched-"));
      toolkit.run("cuobjdump", ["-xelf", "all", patched], folder);
      const found = filesIn(folder);
      const expected = cubins.map((other) => (other === chosen ? edited : other.path));
      row.found = found.length;
      row["as expected"] = found.filter(
        (file, index) => expected[index] && sameFile(file, expected[index]),
      ).length;
      row.loads = spawnSync(loader, [patched], { stdio: ["ignore", 2, 2] }).status === 0 ? 1 : 0;
    }
  }
  status("");
  return board.print(
    (row) =>
      row.growth >= GROWTH_BYTES &&
      row.found === row.cubins &&
      row["as expected"] === row.cubins &&
      row.loads === 1,
  );
};
