import { mnemonicOf } from "./listing.ts";
import { status } from "./run.ts";
import { isClean, type WordOracle } from "./word-oracle.ts";
import { type Layout, NO_YIELD, REUSE_SHIFT, SAFE_CONTROL, type Word } from "./words.ts";

// Finds legal words of every opcode by asking nvdisasm alone. Our tables have no part in it.

/** Each try sets a bit with chance 1/2, 1/4, 1/8 and so on. Some opcodes are legal only when sparse. */
const SCAN_THINNINGS = [0, 0, 0, 1, 2, 3, 4, 5];
const ROUNDS = 9;
/** In the first rounds all bits are drawn afresh. Later ones redraw some bits of a legal word. */
const UNIFORM_ROUNDS = 3;

class WordMaker {
  readonly opcodeMask: Word;
  readonly opcodes: readonly Word[];
  readonly #layout: Layout;
  readonly #random: () => number;

  constructor(layout: Layout, random: () => number) {
    this.#layout = layout;
    this.#random = random;
    const bundled = layout.perGroup > 1;
    const place = (code: bigint): Word => (bundled ? code << 51n : (code & 0xfffn) | ((code >> 12n) << 91n));
    this.opcodeMask = place(0x1fffn);
    // nvdisasm refuses opcode 0 without saying where it is.
    this.opcodes = Array.from({ length: 0x2000 }, (_, code) => place(BigInt(code))).filter(
      (opcode) => bundled || (opcode & 0xfffn) !== 0n,
    );
  }

  bits(thinning: number): Word {
    let bits = 0n;
    for (let part = 0; part < 4; part++) bits = (bits << 32n) | BigInt(this.#random());
    bits = BigInt.asUintN(Number(this.#layout.controlShift), bits);
    return thinning === 0 ? bits : bits & this.bits(thinning - 1);
  }

  /** One word in four has reuse flags, and no yield to hide them. */
  word(seed: Word, bits: Word, withReuse: boolean): Word {
    const { controlShift } = this.#layout;
    const reuse = withReuse && this.#random() % 4 === 0;
    const control = reuse
      ? SAFE_CONTROL | NO_YIELD | (BigInt(this.#random() % 8) << REUSE_SHIFT)
      : SAFE_CONTROL;
    const body = BigInt.asUintN(Number(controlShift), bits) & ~this.opcodeMask;
    return body | (seed & this.opcodeMask) | (control << controlShift);
  }
}

/** Up to `perOpcode` random words for each opcode that nvdisasm knows. */
export function sampleWords(
  oracle: WordOracle,
  perOpcode: number,
  random: () => number,
): { words: Word[]; opcodes: number } {
  const maker = new WordMaker(oracle.layout, random);
  // Where opcodes vary in length, the opcode bits hold operands too, and the mnemonic tells them apart.
  const groupOf = (word: Word, text: string): string =>
    oracle.layout.perGroup > 1 ? mnemonicOf(text) : String(word & maker.opcodeMask);
  const groups = new Map<string, { seeds: Word[]; flawed: Word[]; sample: Word[] }>();
  const ask = (candidates: readonly Word[], keep: boolean): void => {
    for (const [index, text] of oracle.texts(candidates).entries()) {
      if (text === undefined) continue;
      const word = candidates[index];
      const group = groups.get(groupOf(word, text)) ?? { seeds: [], flawed: [], sample: [] };
      groups.set(groupOf(word, text), group);
      (isClean(text) ? group.seeds : group.flawed).push(word);
      if (keep && isClean(text) && group.sample.length < perOpcode) group.sample.push(word);
    }
  };

  status("scanning opcodes");
  ask(
    SCAN_THINNINGS.flatMap((thinning) =>
      maker.opcodes.map((code) => maker.word(code, maker.bits(thinning), false)),
    ),
    false,
  );
  for (let round = 0; round < ROUNDS; round++) {
    const candidates = [...groups.values()].flatMap(({ seeds, flawed, sample }) =>
      Array.from({ length: (perOpcode - sample.length) * 3 }, () => {
        const pool = seeds.length > 0 ? seeds : flawed;
        const seed = pool[random() % pool.length];
        const bits = round < UNIFORM_ROUNDS ? maker.bits(0) : seed ^ maker.bits(1 + (round % 3));
        return maker.word(seed, bits, true);
      }),
    );
    status(`round ${round + 1}: ${candidates.length} words`);
    if (candidates.length > 0) ask(candidates, true);
  }
  const samples = [...groups.values()].map(({ sample }) => sample).filter((sample) => sample.length > 0);
  return { words: samples.flat(), opcodes: samples.length };
}
