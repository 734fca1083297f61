import { Toolkit, toolkitVersionFor } from "../corpus.ts";
import { mnemonicOf, textsOf } from "./listing.ts";
import { sampleWords } from "./random-sample.ts";
import { assembleTexts } from "./raw-assembly.ts";
import { cachedAnswer, type Run, randomStream, type Suite, status } from "./run.ts";
import { Scoreboard } from "./scoreboard.ts";
import { isClean, WordOracle } from "./word-oracle.ts";
import { hex, type Word } from "./words.ts";

export const TARGETS = [
  "sm_52",
  "sm_61",
  "sm_70",
  "sm_75",
  "sm_80",
  "sm_86",
  "sm_89",
  "sm_90a",
  "sm_100a",
  "sm_120a",
];
const COLUMNS = [
  "opcodes",
  "words",
  "dump same",
  "dump refused",
  "dump wrong",
  "asm same",
  "asm refused",
  "asm wrong",
] as const;
const REQUIRED_SHARE = 0.995;

async function judgeTarget(
  run: Run,
  target: string,
  board: Scoreboard<(typeof COLUMNS)[number]>,
): Promise<void> {
  const toolkit = new Toolkit(run.corpus, toolkitVersionFor(target)).install([]);
  const oracle = new WordOracle(toolkit, target, run.scratch);
  const { layout } = oracle;
  const textsFor = (words: readonly Word[]): (string | undefined)[] =>
    cachedAnswer(toolkit, ["nvdisasm -b", target, layout.pack(words)], () => oracle.texts(words).join("\n"))
      .split("\n")
      .map((text) => text || undefined);

  const sample = cachedAnswer(
    toolkit,
    ["sample of words", target, `${run.seed} ${run.wordsPerOpcode}`],
    () => {
      const { words, opcodes } = sampleWords(oracle, run.wordsPerOpcode, randomStream(run.seed, target));
      return [opcodes, ...words].join(" ");
    },
  );
  const [opcodes, ...words] = sample.split(" ").map(BigInt);
  while (words.length % layout.perGroup !== 0) words.pop();
  status(`${target}: ${words.length} words`);

  const product = await run.product.on(target);
  const texts = textsFor(words);
  const ourTexts = textsOf(product.dumpRaw(layout.pack(words)));
  const assembled = assembleTexts(product, layout, words, texts);
  const textsBack = textsFor(assembled.map(({ word }) => word ?? layout.nop));

  const row = board.row(target);
  row.opcodes = Number(opcodes);
  for (const [index, text] of texts.entries()) {
    if (!isClean(text)) continue;
    row.words++;
    const miss = (kind: (typeof COLUMNS)[number], detail: string): void => {
      row[kind]++;
      const place = `${hex(words[index])} at 0x${layout.addressOf(index).toString(16)}`;
      board.example(target, kind, mnemonicOf(text), `${place} \`${text}\` ${detail}`);
    };
    const ours = ourTexts.get(layout.addressOf(index));
    if (ours === text) row["dump same"]++;
    else if (ours?.startsWith(".inst")) miss("dump refused", "");
    else miss("dump wrong", `is \`${ours}\``);

    const { word, message } = assembled[index];
    if (word === undefined) miss("asm refused", `${message}`);
    else if (textsBack[index] === text) row["asm same"]++;
    else miss("asm wrong", `gives ${hex(word)} \`${textsBack[index] ?? "(illegal)"}\``);
  }
}

/** Random words that nvdisasm prints cleanly: do we print the same, and does that text assemble to the same text? */
export const randomWords: Suite = async (run) => {
  const board = new Scoreboard(
    `Random words, ${run.wordsPerOpcode} an opcode, seed ${run.seed}`,
    COLUMNS,
    run.examples,
  );
  for (const target of run.targets ?? TARGETS) await judgeTarget(run, target, board);
  status("");
  return board.print(
    (row) =>
      row.words > 0 &&
      row["dump wrong"] + row["asm wrong"] === 0 &&
      Math.min(row["dump same"], row["asm same"]) >= REQUIRED_SHARE * row.words,
  );
};
