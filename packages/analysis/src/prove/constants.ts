/*
 * An instruction whose result is not used is compared with nothing. It can still fault, if it reads a constant that
 * does not exist or is not aligned. So NEW may read only the constants that OLD reads, and those that are declared.
 */
import { hex } from "@warpsmith/cubin/format";
import { type CodeProgram, constantBytes, constantReads, operandBytes } from "@warpsmith/program";
import type { Subject } from "./subject.ts";
import { type Both, Objected } from "./verdict.ts";

const WORD_BYTES = 4;

/** A read with a register in its address is a load, and is compared as one. */
const fixedReads = (program: CodeProgram): ReturnType<typeof constantReads> =>
  constantReads(program).filter(({ register }) => register === undefined);

/** The offsets of the words that so many bytes touch. */
function wordsAt(offset: number, bytes: number): number[] {
  const words: number[] = [];
  for (let at = offset - (offset & (WORD_BYTES - 1)); at < offset + bytes; at += WORD_BYTES) words.push(at);
  return words;
}

function isDeclared({ program, parameters = [], granted }: Subject, bank: number, offset: number): boolean {
  if (bank > 0) return offset >= 0 && offset < (granted?.declared?.bankSizes?.get(bank) ?? 0);
  // Before the parameters lie the driver's own constants, of which only a few are known.
  return (
    offset in program.codec.target.conventions.launchConstants ||
    parameters.some((one) => offset + WORD_BYTES > one.offset && offset < one.offset + one.size)
  );
}

const spelt = (bank: number, offset: number): string => `c[${hex(bank)}][${hex(offset)}]`;

function mightFault(index: number, why: string): Objected {
  return new Objected({
    outcome: "unproved",
    code: "speculated",
    message: `${why}, so this might fault, even if its result is not used`,
    hint: "remove the instruction, or correct its bank and offset",
    new: [index],
  });
}

export function requireKnownConstants([{ program: old }, edited]: Both<Subject>): void {
  const { program } = edited;
  /** OLD's reads, each with the name of its instruction, and the words that they touch. */
  const [oldReads, oldWords] = [new Set<string>(), new Set<string>()];
  for (const { index, bank, offset } of fixedReads(old)) {
    oldReads.add(`${old.facts[index].name} ${spelt(bank, offset)}`);
    for (const word of wordsAt(offset, constantBytes(old, index).most)) oldWords.add(spelt(bank, word));
  }
  for (const { index, bank, offset } of fixedReads(program)) {
    if (oldReads.has(`${program.facts[index].name} ${spelt(bank, offset)}`)) continue;
    const bytes = Math.max(WORD_BYTES, operandBytes(program, index));
    if (offset % bytes !== 0)
      throw mightFault(index, `${spelt(bank, offset)} is not aligned to ${bytes} bytes`);
    const unknown = wordsAt(offset, bytes).find(
      (word) => !oldWords.has(spelt(bank, word)) && !isDeclared(edited, bank, word),
    );
    if (unknown !== undefined)
      throw mightFault(index, `OLD does not read ${spelt(bank, unknown)} and nothing declares it`);
  }
}
