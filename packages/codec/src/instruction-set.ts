import type { Target } from "@warpsmith/core";
import { RECORD_WORDS, type Words } from "./bits.ts";
import { rowOf } from "./choice.ts";
import { ControlBits, STAY } from "./control.ts";
import { Field } from "./field.ts";
import { Definitions, type Form, mnemonicOf, Opcode, patternKeys } from "./opcode.ts";
import { buildVariant, type Variant } from "./variant.ts";

const CACHE_SLOTS = 1 << 15;
const KEY_SIZE = RECORD_WORDS + 1;

/** A target's table, indexed for decoding by opcode and for encoding by mnemonic. */
export class InstructionSet {
  readonly target: Target;
  readonly control: ControlBits;
  private readonly definitions: Definitions;
  private readonly opcodeField: Field;
  private readonly entryOfKey: Int16Array;
  private readonly opcodes: (Opcode | undefined)[];
  private entriesByMnemonic: Map<string, number[]> | undefined;
  /** Open addressing, from the bits that shape the text to its variant. */
  private readonly cacheKeys = new Int32Array(CACHE_SLOTS * KEY_SIZE);
  private readonly cached: (Variant | null | undefined)[] = new Array(CACHE_SLOTS).fill(undefined);
  private cachedCount = 0;
  private readonly withoutReuse = new Uint32Array(RECORD_WORDS);

  constructor(target: Target) {
    this.target = target;
    this.control = new ControlBits(target.control);
    this.definitions = new Definitions(target);
    this.opcodeField = new Field({ type: "int", bits: target.opcodeBits }, {});
    this.entryOfKey = new Int16Array(1 << this.opcodeField.bits.length).fill(-1);
    target.table.opcodes.forEach(({ pattern }, index) => {
      for (const key of patternKeys(pattern)) this.entryOfKey[key] = index;
    });
    this.opcodes = new Array(target.table.opcodes.length).fill(undefined);
  }

  /** Null for a word that the table does not know. */
  variantOf(words: Words, base: number): Variant | null {
    const entry = this.entryOfKey[this.opcodeField.read(words, base, 0)];
    if (entry < 0) return null;
    const opcode = this.opcode(entry);
    const mask = opcode.textMask;
    const k0 = words[base] & mask[0];
    const k1 = words[base + 1] & mask[1];
    const k2 = words[base + 2] & mask[2];
    const k3 = words[base + 3] & mask[3];
    const specials = rowOf(opcode.specials, words, base);
    if (specials > 0x3fffffff) return buildVariant(opcode, words, base);

    let hash = Math.imul(k0, 0x9e3779b1);
    hash = Math.imul((hash >>> 15) ^ hash ^ k1, 0x85ebca6b);
    hash = Math.imul((hash >>> 15) ^ hash ^ k2, 0xc2b2ae35);
    hash = Math.imul((hash >>> 15) ^ hash ^ k3 ^ specials, 0x27d4eb2f);
    const keys = this.cacheKeys;
    for (let slot = hash >>> 17; ; slot = (slot + 1) & (CACHE_SLOTS - 1)) {
      const at = slot * KEY_SIZE;
      const known = this.cached[slot];
      if (known === undefined) {
        const variant = buildVariant(opcode, words, base);
        keys.set([k0, k1, k2, k3, specials], at);
        this.remember(slot, variant);
        return variant;
      }
      const sameBits = keys[at] === k0 && keys[at + 1] === k1 && keys[at + 2] === k2 && keys[at + 3] === k3;
      if (sameBits && keys[at + 4] === specials) return known;
    }
  }

  /** As NVIDIA shows it, which may be without its reuse flags. */
  shownVariantOf(words: Words, base: number): Variant | null {
    const { control, withoutReuse } = this;
    if (
      !control.layout.yieldHidesReuse ||
      !control.hasReuse(words, base) ||
      control.read(words, base) & STAY
    ) {
      return this.variantOf(words, base);
    }
    for (let word = 0; word < RECORD_WORDS; word++) {
      withoutReuse[word] = words[base + word] & ~control.reuseMask[word];
    }
    return this.variantOf(withoutReuse, 0);
  }

  /** With its reuse flags wherever they name an operand. */
  fullVariantOf(words: Words, base: number): Variant | null {
    return this.variantOf(words, base) ?? this.shownVariantOf(words, base);
  }

  allOpcodes(): Opcode[] {
    return this.opcodes.map((_, entry) => this.opcode(entry));
  }

  mnemonics(): string[] {
    return [...this.mnemonicIndex().keys()].sort();
  }

  /** Those that the compiler uses most come first. `mnemonic` is in upper case. */
  formsOf(mnemonic: string): Form[] {
    return (this.mnemonicIndex().get(mnemonic) ?? [])
      .flatMap((entry) => this.opcode(entry).forms)
      .filter((form) => form.mnemonic.toUpperCase() === mnemonic)
      .sort((a, b) => (b.entry.rank ?? 0) - (a.entry.rank ?? 0) || compare(a, b));
  }

  private opcode(entry: number): Opcode {
    let opcode = this.opcodes[entry];
    if (opcode === undefined) {
      opcode = new Opcode(this.target.table.opcodes[entry], this.definitions);
      this.opcodes[entry] = opcode;
    }
    return opcode;
  }

  private remember(slot: number, variant: Variant | null): void {
    this.cached[slot] = variant;
    if (++this.cachedCount < CACHE_SLOTS * 0.75) return;
    this.cached.fill(undefined);
    this.cachedCount = 0;
  }

  private mnemonicIndex(): Map<string, number[]> {
    if (this.entriesByMnemonic) return this.entriesByMnemonic;
    const index = new Map<string, number[]>();
    this.target.table.opcodes.forEach(({ forms }, entry) => {
      for (const mnemonic of new Set(forms.map((form) => mnemonicOf(form).toUpperCase()))) {
        index.set(mnemonic, [...(index.get(mnemonic) ?? []), entry]);
      }
    });
    this.entriesByMnemonic = index;
    return index;
  }
}

/** An order that does not depend on which table an entry was inherited from. */
function compare(a: Form, b: Form): number {
  if (a.opcode === b.opcode) return a.index - b.index;
  return a.opcode.entry.pattern < b.opcode.entry.pattern ? -1 : 1;
}
