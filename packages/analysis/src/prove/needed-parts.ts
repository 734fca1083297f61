// Lifting two large cubins costs far more than proving one of their kernels, so a proof lifts only what it compares.
import { type CodeSection, type Cubin, codeSections } from "@warpsmith/cubin";
import {
  ENTRY_POINT,
  isCode,
  isRelocationTable,
  readRelocations,
  SectionFlag,
  sameBytes,
  withoutFunctions,
} from "@warpsmith/cubin/format";
import { groupBy } from "@warpsmith/program";
import { DATA, LOADED_RELOCATIONS } from "./declarations.ts";
import { type Both, both } from "./verdict.ts";

function haveSameSharedData(cubins: Both<Cubin>): boolean {
  const [old, edited] = cubins.map(({ sections }) =>
    sections.filter(({ name, flags }) => DATA.test(name) && !(flags & SectionFlag.infoLink)),
  );
  return old.length === edited.length && old.every(({ data }, at) => sameBytes(data, edited[at].data));
}

/** The sections whose address is taken outside themselves and their own constants. */
function addressedSections({ sections, symbols }: Cubin): Set<number> {
  const tables = sections.filter((table) => isRelocationTable(table) && LOADED_RELOCATIONS.test(table.name));
  return new Set(
    tables.flatMap((table) => {
      const relocated = sections[table.info];
      const owner = relocated && isCode(relocated) ? relocated.index : relocated?.info;
      return readRelocations(table)
        .map(({ symbol }) => symbols[symbol]?.section)
        .filter((section) => section !== owner);
    }),
  );
}

/** The two cubins as far as a proof needs them. */
export interface NeededParts {
  readonly cubins: Both<Cubin>;
  /** The symbols of the functions that need no decoding, since their code is the same on both sides. */
  readonly unread: ReadonlySet<string>;
}

/**
 * Leaves out the kernels that are not `chosen`. Device functions stay, since a chosen kernel may call them, and so do
 * the kernels whose address is taken, since it may launch them. All is needed if the data that the functions share has
 * changed: it may hold the addresses of any function's code.
 */
export function neededParts(cubins: Both<Cubin>, chosen: readonly string[] | undefined): NeededParts {
  const unread = new Set<string>();
  if (!haveSameSharedData(cubins)) return { cubins, unread };
  const wanted = chosen && new Set(chosen);
  const functions = both((side) => codeSections(cubins[side]));
  const callable = new Set(
    functions.flatMap((all, side) => {
      const addressed = addressedSections(cubins[side]);
      return all.flatMap(({ name, symbol, section }) =>
        cubins[side].symbols[symbol]?.other & ENTRY_POINT && !addressed.has(section.index) ? [] : name,
      );
    }),
  );
  const isNeeded = ({ name }: CodeSection): boolean => !wanted || wanted.has(name) || callable.has(name);
  for (const [name, all] of groupBy(functions.flat().filter(isNeeded), ({ name }) => name))
    if (all.every(({ code }) => sameBytes(code, all[0].code))) unread.add(name);
  const others = both((side) => functions[side].filter((one) => !isNeeded(one)));
  if (others.every(({ length }) => length === 0)) return { cubins, unread };
  return { cubins: both((side) => withoutFunctions(cubins[side], others[side])), unread };
}
