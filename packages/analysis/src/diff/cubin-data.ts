import type { Cubin, Kernel, Section } from "@warpsmith/cubin";
import { companionSections, isRelocationTable, readRelocations, SymbolType } from "@warpsmith/cubin/format";

/** Bank 0 holds only the parameters. */
const CONSTANTS = /^\.nv\.constant[1-9]\d*/;
const VARIABLES = /^\.nv\.(constant\d+|global\.init)$/;

const companionsByCubin = new WeakMap<Cubin, Map<number, Section[]>>();

function companionsOf(cubin: Cubin, { section }: Kernel): Section[] {
  const companions = companionsByCubin.get(cubin) ?? companionSections(cubin);
  companionsByCubin.set(cubin, companions);
  return companions.get(section.index) ?? [];
}

/** The function's own constant banks, with its literals and jump tables, by a name such as ".nv.constant2". */
export function constantsOf(cubin: Cubin, kernel: Kernel): Map<string, Uint8Array> {
  return new Map(
    companionsOf(cubin, kernel).flatMap(({ name, data }) => {
      const bank = CONSTANTS.exec(name)?.[0];
      return bank ? [[bank, data] as const] : [];
    }),
  );
}

/** By the offset of an instruction, the symbol that is put into it. */
export function relocationsOf(cubin: Cubin, kernel: Kernel): Map<number, string> {
  const relocations = companionsOf(cubin, kernel).filter(isRelocationTable).flatMap(readRelocations);
  return new Map(
    relocations.map(({ offset, symbol, addend }) => {
      const { name = "?", section } = cubin.symbols[symbol] ?? {};
      // A place in the function itself is a return address, which moves with the code.
      return [
        offset,
        section === kernel.section.index ? "this function" : name + (addend ? `+${addend}` : ""),
      ];
    }),
  );
}

/** The initial values of `__constant__` and `__device__` variables, by their symbols. */
export function variablesOf({ symbols, sections }: Cubin): Map<string, Uint8Array> {
  return new Map(
    symbols
      .filter(
        ({ type, section }) => type !== SymbolType.section && VARIABLES.test(sections[section]?.name ?? ""),
      )
      .filter(({ size }) => size > 0n)
      .map(({ name, section, value, size }) => [
        name,
        sections[section].data.subarray(Number(value), Number(value + size)),
      ]),
  );
}

export function sameBytes(a: Uint8Array | Uint32Array | undefined, b: typeof a): boolean {
  if (!a || !b || a.length !== b.length) return a === b;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
