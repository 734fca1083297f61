import { ZERO_REGISTER } from "./instruction.ts";

const USE = /(?<![\w$])\$(r|ofs|p|o|tmp|wide|flags)(\d+)\b/g;
const SPARE_TYPES = { tmp: ".u32", wide: ".u64", flags: ".pred" };

export type SpareFile = keyof typeof SPARE_TYPES;

/** The registers of one kernel, and their declarations. */
export class Registers {
  readonly #counts = new Map<string, number>();
  #usesZero = false;

  /** Adds every register that `text` names. Returns whether the declarations grew. */
  add(text: string): boolean {
    let grew = false;
    for (const [, file, digits] of text.matchAll(USE)) {
      if (file === "r" && +digits === ZERO_REGISTER) {
        grew ||= !this.#usesZero;
        this.#usesZero = true;
        continue;
      }
      const count = file === "p" ? 4 : +digits + 1;
      if (count <= this.#count(file)) continue;
      this.#counts.set(file, count);
      grew = true;
    }
    return grew;
  }

  #count(file: string): number {
    return this.#counts.get(file) ?? 0;
  }

  declarations(): string {
    const files = Object.entries({ r: ".u32", ofs: ".u32", p: ".pred", ...SPARE_TYPES })
      .filter(([file]) => this.#count(file) > 0)
      .map(([file, type]) => `\t.reg ${type} $${file}<${this.#count(file)}>;\n`);
    if (this.#usesZero && this.#count("r") <= ZERO_REGISTER) files.push("\n\t.reg .u32 $r124;\n");
    if (this.#count("o") > 0) files.push("\n\t.reg .u32 $o127;\n");
    return files.join("");
  }
}
