import { attributesOf, type Elf, wordsOf } from "./elf.ts";
import type { Program } from "./program.ts";

// Says all that a cubin says, with each code address replaced by the number of the instruction that it
// names. An edit that only inserts markers must leave every one of these facts as it was.

/** A cubin as NVIDIA's tools and our own ELF reader see it. */
export interface Seen {
  readonly elf: Elf;
  readonly programs: ReadonlyMap<string, Program>;
  /** What `cuobjdump -elf` says of `.debug_frame`. */
  readonly frames: string;
}

type Meaning = "target" | "instruction";

/** For each attribute that lists instructions: the words in an element, and which is the offset. */
const OFFSET_LISTS = new Map<number, readonly [number, number]>([
  ...[0x1c, 0x1d, 0x27, 0x28, 0x31, 0x46].map((id) => [id, [1, 0]] as const),
  [0x2e, [2, 0]],
  [0x39, [4, 0]],
  [0x44, [2, 0]],
  [0x55, [2, 1]],
]);
const INDIRECT_BRANCHES = 0x34;
const RETURN_ADDRESS_REACH = 64;
const LEPC_REACH = 8;
const MOVE = /^(?:@\S+ )?MOV(?:32I)? R\d+, (0x[0-9a-f]+)$/;
const INDIRECT_CALL = /CALL\.REL\S* R\d|INDIRECT_CALL/;
const STRUCTURE = /^\.(?:text\.|rela?\.|nv\.info|symtab|strtab|shstrtab|nv\.compat)|debug/;

function indirectBranches(words: readonly number[]): { start: number; targets: number[] }[] {
  const branches = [];
  for (let start = 0; start < words.length; start += 3 + words[start + 2]) {
    branches.push({ start, targets: words.slice(start + 3, start + 3 + words[start + 2]) });
  }
  return branches;
}

/** A pointer to one of these is a plain number, in a section that calls through pointers. */
function pointerValues({ elf, programs }: Seen, section: string): number[] {
  if (!programs.get(section)?.lines.some(({ text }) => INDIRECT_CALL.test(text))) return [];
  return elf.symbols
    .filter((symbol) => symbol.isFunction && symbol.section === section && symbol.value > 0)
    .map(({ value }) => value);
}

/** The instructions whose immediate is an address that nvdisasm gives no label. */
function addressMoves(original: Seen, section: string, program: Program): Map<number, Meaning> {
  const { lines } = program;
  const moved = lines.map(({ text }) => Number(MOVE.exec(text)?.[1] ?? NaN));
  const pointers = pointerValues(original, section);
  const moves = new Map<number, Meaning>();
  for (const [index, { text, address }] of lines.entries()) {
    if (pointers.includes(moved[index])) moves.set(index, "target");
    if (/\bCALL\./.test(text)) {
      const loader = moved.lastIndexOf(address + 16, index);
      if (loader >= 0 && index - loader <= RETURN_ADDRESS_REACH) moves.set(loader, "target");
      // A subroutine with one caller may load the address itself.
      else if (text.includes("`($") && moved.includes(address + 16, index))
        moves.set(moved.indexOf(address + 16, index), "target");
    } else if (/\bLEPC R\d+$/.test(text)) {
      const loader = moved.indexOf(address, index);
      if (loader >= 0 && loader - index <= LEPC_REACH) moves.set(loader, "instruction");
    }
  }
  return moves;
}

function* codeFacts(original: Seen, seen: Seen): Generator<string> {
  for (const [section, program] of seen.programs) {
    const before = original.programs.get(section);
    const moves = before && addressMoves(original, section, before);
    const width = program.lines[0]?.address % 16 === 8 ? 8 : 16;
    for (const [index, { text, address, origin }] of program.lines.entries()) {
      const meaning = moves?.get(index);
      const plain = meaning
        ? text.replace(/0x\w+$/, (value) => program[meaning](Number(value)))
        : text.replace(
            /(?<=\bBRXU?\b.*R\w+ )-0x\w+/,
            (value) => `base ${address + width - Number(value.slice(1))}`,
          );
      yield `code: ${section} #${index} ${program.withoutLabels(plain)} ${origin}`;
    }
  }
}

function* attributeFacts({ elf, programs }: Seen): Generator<string> {
  for (const [name, { data }] of elf.sections) {
    if (!name.startsWith(".nv.info")) continue;
    const program = programs.get(name.replace(".nv.info", ".text"));
    for (const { id, words } of attributesOf(data)) {
      const shown: (string | number)[] = [...words];
      const list = OFFSET_LISTS.get(id);
      if (program && list) {
        const [stride, first] = list;
        for (let at = first; at < words.length; at += stride) shown[at] = program.instruction(words[at]);
      } else if (program && id === INDIRECT_BRANCHES) {
        for (const { start, targets } of indirectBranches(words)) {
          shown[start] = program.instruction(words[start]);
          shown.splice(start + 3, targets.length, ...targets.map((target) => program.target(target)));
        }
      }
      yield `attribute 0x${id.toString(16)}: ${name} ${shown.join(" ")}`;
    }
  }
}

/** Which words of a data section hold addresses, and in which code section. */
function addressWords(original: Seen, name: string): Map<number, string> {
  const words = wordsOf(original.elf.sections.get(name)?.data ?? Buffer.alloc(0));
  const found = new Map<number, string>();
  if (name === ".nv.global.init") {
    for (const section of original.programs.keys()) {
      const pointers = pointerValues(original, section);
      for (let at = 0; at < words.length; at += 2) if (pointers.includes(words[at])) found.set(at, section);
    }
  }
  const kernel = /^\.nv\.constant2\.(.*)/.exec(name)?.[1];
  const info = original.elf.sections.get(`.nv.info.${kernel}`);
  const tables = attributesOf(info?.data ?? Buffer.alloc(0))
    .filter(({ id }) => id === INDIRECT_BRANCHES)
    .flatMap((attribute) => indirectBranches(attribute.words));
  for (const { targets } of tables.filter((table) => table.targets.length > 1)) {
    for (let at = 0; at < words.length; at++) {
      if (!targets.every((target, slot) => words[at + slot] === target)) continue;
      for (const slot of targets.keys()) found.set(at + slot, `.text.${kernel}`);
    }
  }
  return found;
}

function* dataFacts(original: Seen, { elf, programs }: Seen): Generator<string> {
  for (const [name, { data }] of elf.sections) {
    if (STRUCTURE.test(name)) continue;
    const addresses = addressWords(original, name);
    const words = wordsOf(data).map(
      (word, at) => programs.get(addresses.get(at) ?? "")?.target(word) ?? word,
    );
    yield `data: ${name} ${words.join(" ")}`;
  }
}

function* linkFacts({ elf, programs }: Seen): Generator<string> {
  for (const { name, section, value, size, isFunction } of elf.symbols) {
    const program = programs.get(section);
    if (!program) yield `symbol: ${name} ${section} ${value} ${size}`;
    else {
      const overshoot = isFunction && value + size > (elf.sections.get(section)?.data.length ?? 0);
      const whole = value + size === elf.sections.get(section)?.data.length;
      yield `symbol: ${name} ${program.target(value)} to ${program.target(value + size)} ${whole} ${overshoot}`;
    }
  }
  for (const { section, offset, type, symbol, addend } of elf.relocations) {
    // Line programs vary in length, so what they hold is judged through nvdisasm.
    const place = programs.get(section)?.instruction(offset) ?? (section.includes("line") ? "" : offset);
    const added = addend && (programs.get(symbol.section)?.target(symbol.value + addend) ?? addend);
    yield `relocation: ${section} ${place} type ${type} ${symbol.name} ${added}`;
  }
}

function* frameFacts({ elf, programs, frames }: Seen): Generator<string> {
  for (const entry of frames.split("Debug Frame Description Entry").slice(1)) {
    const field = (name: string): string => new RegExp(`${name}:\\s+(\\S+)`).exec(entry)?.[1] ?? "";
    const symbol = elf.symbols.find(({ name }) => name === field("function"));
    const program = programs.get(symbol?.section ?? "");
    if (!program) continue;
    let address = Number(field("initial_location"));
    const rows = [address + Number(field("address_range")), address];
    for (const [, delta] of entry.matchAll(/DW_CFA_advance_loc\d? delta (-?\d+)/g)) {
      address = (address + 4 * Number(delta)) >>> 0;
      rows.push(address);
    }
    yield `frame: ${field("function")} ${rows.map((row) => program.target(row)).join(" ")}`;
  }
}

/** `original` shows which plain numbers are addresses. */
export function factsOf(seen: Seen, original: Seen): string[] {
  return [
    ...codeFacts(original, seen),
    ...attributeFacts(seen),
    ...dataFacts(original, seen),
    ...linkFacts(seen),
    ...frameFacts(seen),
  ];
}
