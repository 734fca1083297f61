// Holds the prover against the CPU device: a mutation that changes a kernel's output must not be proved.
import { Prover } from "@warpsmith/analysis/prove";
import { assembleAuthored } from "@warpsmith/asm/authoring";
import { InputError } from "@warpsmith/core";
import { type Cubin, codeSections, readCubin } from "@warpsmith/cubin";
import { randomStream, status } from "../conformance/run.ts";
import { Scoreboard } from "../conformance/scoreboard.ts";
import { SetupError } from "../corpus.ts";
import { textOf } from "../run/edits.ts";
import { type Chip, chipOf } from "../run/harness.ts";
import { isInstruction, type Lines, linesOf, retimed } from "./listing.ts";
import { Dice, MUTATIONS, type Mutation, NothingToEdit } from "./mutations.ts";
import { NOT_RUN, type Runnable } from "./runnable.ts";

const COLUMNS = [
  "mutations",
  "other output",
  "same output",
  "proved",
  "wrongly proved",
  "not run",
  "not run, proved",
] as const;
export type Tally = Scoreboard<(typeof COLUMNS)[number]>;

/** It gives unknown words, and changes bits that the text hides. */
const FLIPPED_BIT = "a flipped bit";
const KINDS = [...Object.keys(MUTATIONS), FLIPPED_BIT];
/** A kind of mutation is passed over once this many draws in a row have found nothing to edit. */
const MOST_DRAWS = 200;

interface Original extends Runnable {
  readonly lines: Lines;
  readonly expected: string;
}

interface Mutant {
  readonly cubin: Cubin;
  readonly description: string;
}

function describe(before: Lines, after: Lines): string {
  const first = after.findIndex((line, at) => line !== before[at]);
  const same = after.toReversed().findIndex((line, at) => line !== before.at(-1 - at));
  const [old, edited] = [before, after].map((lines) =>
    lines
      .slice(first, lines.length - same)
      .slice(0, 12)
      .map((line) => line.trim())
      .join(" "),
  );
  return `from line ${first + 1}, \`${old}\` became \`${edited}\``;
}

function assembled(lines: Lines, { machine }: Chip): Cubin | undefined {
  const bytes = assembleAuthored(lines.join("\n"), machine, { report() {} })?.bytes;
  return bytes && readCubin(bytes);
}

function edited(
  { lines }: Original,
  { edit, keepsControl }: Mutation,
  dice: Dice,
  chip: Chip,
): Mutant | undefined {
  const before = keepsControl ? lines : lines.map(retimed);
  const after = edit(before, dice);
  if (!after || after.join() === before.join()) return undefined;
  const cubin = assembled(after, chip);
  return cubin && { cubin, description: describe(before, after) };
}

function flipped({ cubin, lines }: Original, dice: Dice, { codec }: Chip): Mutant {
  const { code } = dice.pick(codeSections(cubin));
  const byte = dice.below(Math.min(code.length, codec.frame.sizeOf(lines.filter(isInstruction).length)));
  const bit = dice.below(8);
  const bytes = cubin.bytes.slice();
  bytes[code.byteOffset - cubin.bytes.byteOffset + byte] ^= 1 << bit;
  return { cubin: readCubin(bytes), description: `bit ${bit} of byte 0x${byte.toString(16)}` };
}

function draw(
  kind: string,
  originals: readonly Original[],
  dice: Dice,
  chip: Chip,
): [Original, Mutant] | undefined {
  for (let draws = 0; draws < MOST_DRAWS; draws++) {
    const original = dice.pick(originals);
    try {
      const mutant =
        kind === FLIPPED_BIT ? flipped(original, dice, chip) : edited(original, MUTATIONS[kind], dice, chip);
      if (mutant) return [original, mutant];
    } catch (error) {
      if (!(error instanceof NothingToEdit)) throw error;
    }
  }
  return undefined;
}

/** Undefined if it is proved. */
function objectionTo(prover: Prover, { cubin, name }: Original, mutant: Cubin): string | undefined {
  try {
    return prover.proveCubins(cubin, mutant, { kernels: [name] })[0].reason?.code;
  } catch (error) {
    if (error instanceof InputError) return "refused";
    throw error;
  }
}

export const newTally = (seed: number, examples: number): Tally =>
  new Scoreboard(`Mutations judged by the CPU device, seed ${seed}`, COLUMNS, examples);

/** Adds `count` mutations to the tally, as many of each kind that the kernels have a place for. */
export async function mutate(
  target: string,
  kernels: readonly Runnable[],
  count: number,
  seed: number,
  tally: Tally,
): Promise<void> {
  const chip = await chipOf(target);
  const prover = new Prover(chip.codec, chip.machine.verifier);
  const originals: Original[] = [];
  for (const kernel of kernels) {
    const expected = await kernel.output(chip, kernel.cubin);
    if (!expected || expected === NOT_RUN) throw new SetupError(`${kernel.name} does not run on ${target}.`);
    const original = { ...kernel, expected, lines: linesOf(textOf(kernel.cubin, chip.codec)) };
    // If new control codes alone spoilt a kernel, its mutations would test nothing.
    const plain = assembled(original.lines.map(retimed), chip);
    if (!plain || objectionTo(prover, original, plain) || (await kernel.output(chip, plain)) !== expected)
      throw new SetupError(
        `${kernel.name} is not the same on ${target} once its control codes are worked out anew.`,
      );
    originals.push(original);
  }
  const kinds = new Set(KINDS);
  for (let made = 0; made < count; ) {
    for (const kind of kinds) {
      if (made === count) break;
      status(`${target} ${made}`);
      const drawn = draw(kind, originals, new Dice(randomStream(seed, target, kind, made)), chip);
      if (!drawn) {
        kinds.delete(kind);
        continue;
      }
      made++;
      const [original, { cubin, description }] = drawn;
      const objection = objectionTo(prover, original, cubin);
      const output = await original.output(chip, cubin);
      const isSame = output === original.expected;
      const row = tally.row(kind);
      const detail = `${target} ${original.name}: ${description}`;
      row.mutations++;
      if (output === NOT_RUN) {
        row["not run"]++;
        if (objection) continue;
        row["not run, proved"]++;
        console.log(`Proved, but the device cannot run it: ${detail}`);
        continue;
      }
      row[isSame ? "same output" : "other output"]++;
      if (!objection) row[isSame ? "proved" : "wrongly proved"]++;
      if (!objection && !isSame) console.log(`Wrongly proved: ${detail}`);
      else if (objection && isSame)
        tally.example(kind, "with the same output, but not proved", objection, detail);
    }
  }
  status("");
}
