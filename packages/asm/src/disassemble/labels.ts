import { hex } from "@warpsmith/cubin/format";
import type { Code } from "../facts/code.ts";
import { registerFingerprints } from "../facts/named-registers.ts";
import { quote } from "../syntax/names.ts";
import { LABEL_PREFIX, MARK_PREFIX } from "../syntax/vocabulary.ts";

export function guardLine(directive: ".caution" | ".frozen", reason: string, remedy: string): string {
  return `${directive} ${quote(reason)}, ${quote(remedy)}`;
}

/** Names for the places in one kernel's code. Asking for a name is what puts it in the text. */
export class Labels {
  readonly labelled = new Set<number>();
  readonly marked = new Set<number>();
  /** By instruction index, in the spelling that holds inside and outside the kernel. */
  readonly subroutines = new Map<number, { readonly inside: string; readonly outside: string }>();
  /** `.pinned`, `.watched`, `.caution` and `.frozen` lines. */
  readonly guards = new Set<string>();
  readonly #code: Code;
  #fingerprintOf: ((register: string) => number) | undefined;

  constructor(code: Code) {
    this.#code = code;
  }

  labelName(index: number): string {
    return LABEL_PREFIX + this.#code.codec.frame.entryAddressOf(index).toString(16);
  }

  markName(index: number): string {
    return MARK_PREFIX + this.#code.addressOf(index).toString(16);
  }

  /**
   * A place between instructions. Where a bundle's first instruction has two addresses, `exact`
   * says which of them this use would have there.
   */
  label(address: number, { exact = false, outside = false } = {}): string | undefined {
    const { frame } = this.#code.codec;
    if (address === this.#code.size) return ".end";
    const index = this.#code.indexAt(address);
    if (index === undefined) return undefined;
    const isEntry = frame.entryAddressOf(index) === address;
    const subroutine = this.subroutines.get(index);
    if (subroutine && isEntry) return outside ? subroutine.outside : subroutine.inside;
    this.labelled.add(index);
    const wantsExact = exact && frame.perGranule > 1 && frame.addressOf(index) === address;
    return this.labelName(index) + (!isEntry || wantsExact ? "@exact" : "");
  }

  /** For symbols and debug data, where 0 means the start whatever is put there. */
  position(address: number, options?: { exact?: boolean; outside?: boolean }): string | undefined {
    return address === 0 ? ".start" : this.label(address, options);
  }

  /** One instruction itself, wherever it goes. */
  mark(address: number): string | undefined {
    const index = this.#code.indexAt(address);
    if (index === undefined || this.#code.addressOf(index) !== address) return undefined;
    this.marked.add(index);
    return this.markName(index);
  }

  /** A return address, which follows its call even when something is inserted there. */
  after(address: number): string | undefined {
    const index = this.#code.indexAt(address);
    const call = index ? this.mark(this.#code.addressOf(index - 1)) : undefined;
    return call && `${call}@after`;
  }

  /** Refuses to move any instruction whose address is among `numbers`. */
  pin(numbers: Iterable<number>, reason: string): void {
    for (const number of numbers) {
      const name = this.mark(number) ?? this.label(number);
      if (name) this.guards.add(`.pinned ${name}, ${hex(number)}, ${quote(reason)}`);
    }
  }

  /** Warns when a register comes to be used in other ways. */
  watch(register: string, reason: string): void {
    this.#fingerprintOf ??= registerFingerprints(this.#code);
    this.guards.add(`.watched ${register}, ${hex(this.#fingerprintOf(register))}, ${quote(reason)}`);
  }

  /** Warns of any change to the code. */
  caution(reason: string, remedy: string): void {
    this.guards.add(guardLine(".caution", reason, remedy));
  }

  /** Refuses any change to the code. */
  freeze(reason: string, remedy: string): void {
    this.guards.add(guardLine(".frozen", reason, remedy));
  }

  /** A name if there is one; otherwise the number, and a warning for any edit. */
  orNumber(name: string | undefined, address: number, holder: string): string {
    if (!name)
      this.caution(
        `${holder} holds ${hex(address)}, which is no instruction's address and stays as it is`,
        "check that number",
      );
    return name ?? hex(address);
  }
}
