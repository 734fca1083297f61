import {
  bitsOf,
  type Choice,
  choicesOf,
  type Form,
  maskOf,
  nearestWord,
  type Opcode,
  rowCount,
  scatter,
} from "@warpsmith/codec/table";
import { notableValues } from "../encodings/layouts.ts";
import { wordInRow } from "../encodings/lookup.ts";
import { blend, type Word, type WordSpace, ZEROS } from "../oracle/word.ts";
import { Random } from "../random.ts";

/** The word of this form that is nearest to `wanted`. The bits in `kept` are taken from it as they are. */
export function wordOfForm(form: Form, space: WordSpace, wanted: Word, kept: Word = ZEROS): Word | undefined {
  return nearestWord(form, blend(space.blank, wanted, space.probed), kept);
}

const MAX_ROWS_PROBED = 256;
const RANDOM_WORDS = 24;

/** Words that exercise all that a table says of an opcode: each form, and each row, legal or not. */
export function probesOfOpcode(opcode: Opcode, space: WordSpace): Word[] {
  const random = new Random(`check ${opcode.entry.pattern}`);
  const words: Word[] = [];
  const done = new Set<Choice>();
  for (const form of opcode.forms) {
    const bases = Array.from({ length: 6 }, () => wordOfForm(form, space, random.word())).filter(
      (word) => word !== undefined,
    );
    if (bases.length === 0) continue;
    words.push(...bases);
    for (const field of form.fields) {
      for (const value of notableValues(field)) words.push(blend(random.pick(bases), value, field.mask));
    }
    for (const choice of [opcode.select, ...choicesOf(form)]) {
      if (done.has(choice) || choice === opcode.guard) continue;
      done.add(choice);
      const count = rowCount(choice.inputs);
      for (let probe = 0; probe < Math.min(count, MAX_ROWS_PROBED); probe++) {
        const row = count > MAX_ROWS_PROBED ? random.below(count) : probe;
        const word = wordInRow(choice.inputs, row, random.pick(bases), random);
        if (word) words.push(word);
      }
    }
  }
  for (let count = 0; count < RANDOM_WORDS; count++) words.push(randomWord(opcode, space, random));
  return words;
}

const FRESH_WORDS = 100;
const FRESH_WORDS_PER_CHOICE = 12;
/** For each pair of modifiers. */
const ACCEPTED_WORDS_PER_PAIR = 10;
const BASES_PER_FORM = 3;
const MOST_COMBINATIONS = 2048;

/** Words that the table was not fitted to, more of them for an intricate opcode. */
export function freshWords(opcode: Opcode, space: WordSpace, round: number): Word[] {
  const random = new Random(`fresh ${round} ${opcode.entry.pattern}`);
  const choices = opcode.modifiers.length + opcode.requires.length + opcode.forms.length;
  const length = FRESH_WORDS + FRESH_WORDS_PER_CHOICE * choices;
  return [
    ...Array.from({ length }, () => randomWord(opcode, space, random)),
    ...modifierCombinations(opcode, space, random),
  ];
}

/** Words that the table calls legal. Few random words are, where modifiers are legal only in some combinations. */
export function acceptedWords(opcode: Opcode, space: WordSpace, round: number): Word[] {
  const random = new Random(`accepted ${round} ${opcode.entry.pattern}`);
  const { forms, modifiers } = opcode;
  return Array.from({ length: ACCEPTED_WORDS_PER_PAIR * modifiers.length ** 2 }).flatMap(
    (_, at) =>
      wordOfForm(forms[at % forms.length], space, blend(random.word(), ZEROS, space.control.reuseMask)) ?? [],
  );
}

/**
 * Legal words with new values in all the bits that decide what is legal. Some modifiers are legal only together, as in
 * ATOMS.POPC.INC.32, so no path of single legal flips leads to them.
 */
function modifierCombinations(opcode: Opcode, space: WordSpace, random: Random): Word[] {
  const bases = opcode.forms.flatMap((form) =>
    Array.from({ length: BASES_PER_FORM }).flatMap(() => wordOfForm(form, space, random.word()) ?? []),
  );
  const strict = [opcode.select, ...opcode.forms.flatMap(choicesOf)].filter(
    (choice) => choice.legalRows().length < rowCount(choice.inputs),
  );
  const inputs = strict.flatMap(({ inputs }) => inputs.filter(({ isBit }) => isBit));
  const all = maskOf(inputs.map(({ bits }) => bits[0]));
  const bits = bitsOf(blend(all, ZEROS, space.control.reuseMask));
  if (bases.length === 0 || bits.length === 0) return [];
  const isWhole = 2 ** bits.length <= MOST_COMBINATIONS;
  const mask = maskOf(bits);
  return Array.from({ length: Math.min(2 ** bits.length, MOST_COMBINATIONS) }, (_, index) => {
    const base = random.pick(bases);
    const flags = random.oneIn(4) ? blend(base, random.word(), space.control.reuseMask) : base;
    if (isWhole)
      return blend(blend(base, ZEROS, space.control.reuseMask), scatter(BigInt(index), bits), mask);
    return blend(flags, random.word(), blend(ZEROS, index % 2 ? mask : random.word(), mask));
  });
}

function randomWord({ fixed }: Opcode, space: WordSpace, random: Random): Word {
  const bits = blend(random.word(), ZEROS, space.control.reuseMask);
  return blend(blend(space.blank, bits, space.probed), fixed.value, fixed.mask);
}
