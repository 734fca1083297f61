import { readFileSync } from "node:fs";
import { codeOf, functionsOf, mnemonicOf, textsOf } from "./listing.ts";
import { firstError, type TargetProduct } from "./product.ts";
import { assembleTexts } from "./raw-assembly.ts";
import { cachedAnswer, type Run, type Suite, status } from "./run.ts";
import { kernelSamples, librarySamples, NPP, NVJPEG, type Sample } from "./samples.ts";
import { Scoreboard } from "./scoreboard.ts";
import { hex, type Layout, layoutOf, reuseFlags, visibleBits, type Word } from "./words.ts";

const ROUND_TRIP_COLUMNS = ["cubins", "identical", ".inst"] as const;
const COLUMNS = [
  ...ROUND_TRIP_COLUMNS,
  "instructions",
  "dump same",
  "asm right",
  "refused",
  "warned",
  "unprinted flag",
  "wrong",
] as const;
type RoundTripBoard = Pick<Scoreboard<(typeof ROUND_TRIP_COLUMNS)[number]>, "row" | "example">;
type Board = Scoreboard<(typeof COLUMNS)[number]>;

type Row = Record<(typeof COLUMNS)[number], number>;

const REQUIRED_SHARE = 0.999;

export function withoutComments(text: string): string {
  return text.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
}

function judgeRoundTrip(
  { target, name }: Sample,
  cubin: Buffer,
  product: TargetProduct,
  board: RoundTripBoard,
): void {
  const row = board.row(target);
  row.cubins++;
  const text = product.dis(new Uint8Array(cubin));
  if (text.result === undefined) {
    board.example(target, "dis fails", name, firstError(text));
    return;
  }
  const raw = text.result.match(/^\s*\.inst\b.*/gm) ?? [];
  row[".inst"] += raw.length;
  if (raw[0] !== undefined) board.example(target, "kept as .inst", name, raw[0].trim());
  const rebuilt = product.asm(withoutComments(text.result));
  if (!rebuilt.result) board.example(target, "asm fails", name, firstError(rebuilt));
  else if (cubin.equals(rebuilt.result)) row.identical++;
  else {
    const offset = cubin.findIndex((byte, index) => byte !== rebuilt.result?.[index]);
    board.example(target, "round trip differs", name, `from byte 0x${offset.toString(16)}`);
  }
}

function missKind(
  layout: Layout,
  word: Word,
  ours: Word | undefined,
  text: string,
  warning?: string,
): (typeof COLUMNS)[number] {
  if (ours === undefined) return "refused";
  // ptxas sets a few reuse flags that NVIDIA's text does not show, so no assembler could restore them.
  const flags = reuseFlags(layout, word);
  const lacksOnlyFlags = (ours | flags) === word;
  if (lacksOnlyFlags && flags.toString(2).split("1").length > text.split(".reuse").length)
    return "unprinted flag";
  return warning === undefined ? "wrong" : "warned";
}

/** Compares one function both ways. */
function judgeFunction(
  sample: Sample,
  theirs: string,
  ours: string,
  product: TargetProduct,
  board: Board,
): void {
  const { target, name } = sample;
  const row = board.row(target);
  const layout = layoutOf(target);
  const words = layout.unpack(codeOf(theirs));
  const ourWords = layout.unpack(codeOf(ours));
  const [theirTexts, ourTexts] = [textsOf(theirs), textsOf(ours)];
  const texts = words.map((_, index) => theirTexts.get(layout.addressOf(index)));
  const assembled = assembleTexts(product, layout, words, texts);
  // Lines that only we print are misses too.
  row.instructions += Math.max(words.length, ourTexts.size);

  for (const [index, word] of words.entries()) {
    const text = texts[index] ?? "";
    const miss = (kind: string, detail: string): void =>
      board.example(target, kind, mnemonicOf(text), `${hex(word)} \`${text}\` ${detail} (${name})`);
    const ourText = ourTexts.get(layout.addressOf(index));
    if (ourText === text && ourWords[index] === word) row["dump same"]++;
    else miss("dump differs", `is \`${ourText}\``);

    const { word: ourWord, message } = assembled[index];
    if (ourWord !== undefined && visibleBits(layout, ourWord) === visibleBits(layout, word))
      row["asm right"]++;
    else {
      const kind = missKind(layout, word, ourWord, text, message);
      row[kind]++;
      miss(
        `asm ${kind}`,
        [ourWord === undefined ? "" : `differs in ${hex(ourWord ^ word)}`, message].join(" ").trim(),
      );
    }
  }
}

async function judgeSamples(
  run: Run,
  title: string,
  samples: readonly Sample[],
  agrees: (row: Row) => boolean,
  enough = Infinity,
): Promise<boolean> {
  const board: Board = new Scoreboard(title, COLUMNS, run.examples);
  for (const sample of samples) {
    const { toolkit, target, name } = sample;
    if (board.row(target).instructions >= enough) continue;
    status(name);
    const path = sample.path();
    const cubin = readFileSync(path);
    const product = await run.product.on(target);
    judgeRoundTrip(sample, cubin, product, board);

    const listing = cachedAnswer(toolkit, ["cuobjdump -sass", cubin], () =>
      toolkit.run("cuobjdump", ["-sass", path]).toString("latin1"),
    );
    const ours = product.dump(new Uint8Array(cubin));
    if (!ours.result) board.example(target, "dump fails", name, firstError(ours));
    for (const [kernel, theirs] of functionsOf(listing)) {
      judgeFunction(sample, theirs, ours.result?.get(kernel) ?? "", product, board);
    }
  }
  status("");
  return board.print((row) => row.identical === row.cubins && row[".inst"] + row.wrong === 0 && agrees(row));
}

function nearlyAllComeBack(row: Row): boolean {
  return Math.min(row["dump same"], row["asm right"]) >= REQUIRED_SHARE * row.instructions;
}

/** Every one prints alike and is taken back. It may differ only in bits that NVIDIA's text does not show. */
function allAgree(row: Row): boolean {
  return row["dump same"] === row.instructions && row.refused === 0;
}

export const nvjpeg: Suite = (run) =>
  judgeSamples(run, "nvJPEG", librarySamples(run, NVJPEG), nearlyAllComeBack);

export const kernels: Suite = (run) =>
  judgeSamples(
    run,
    "examples/kernels: plain, -rdc=true, -lineinfo and -G",
    kernelSamples(run),
    nearlyAllComeBack,
  );

/** Whole cubins in a seeded order, from the toolkits in turn, until each target has enough instructions. */
export const npp: Suite = (run) => {
  const turns = new Map<string, number>();
  const samples = librarySamples(run, NPP)
    .map((sample) => {
      const queue = `${sample.toolkit.version} ${sample.target}`;
      const turn = turns.get(queue) ?? 0;
      turns.set(queue, turn + 1);
      return { sample, turn };
    })
    .sort((a, b) => a.sample.target.localeCompare(b.sample.target) || a.turn - b.turn)
    .map(({ sample }) => sample);
  return judgeSamples(run, `NPP, sampled with seed ${run.seed}`, samples, allAgree, run.nppInstructions);
};

export const nppRoundTrips: Suite = async (run) => {
  const board = new Scoreboard(
    "NPP, every cubin through the text and back",
    ROUND_TRIP_COLUMNS,
    run.examples,
  );
  for (const sample of librarySamples(run, NPP)) {
    status(sample.name);
    judgeRoundTrip(sample, readFileSync(sample.path()), await run.product.on(sample.target), board);
  }
  status("");
  return board.print((row) => row.identical === row.cubins && row[".inst"] === 0);
};
