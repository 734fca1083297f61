import {
  Limits,
  type Part,
  type Placement,
  SectionFlag,
  SectionType,
  type SegmentImage,
} from "@warpsmith/cubin/format";
import {
  classOf,
  rankOf,
  type SectionClass,
  type StandardHeader,
  standardHeader,
} from "../facts/standard-sections.ts";
import { readHex } from "../syntax/hex.ts";
import type { Argument, Arguments } from "../syntax/line.ts";
import { isRemoved } from "../syntax/names.ts";
import type { Problems } from "../syntax/problems.ts";
import { SEGMENT_TYPES, TablePart } from "../syntax/vocabulary.ts";
import { Budget } from "./budget.ts";
import { PLACE_USAGE } from "./defaults.ts";
import type { Module, SectionSource } from "./module.ts";

const SEGMENT_USAGE =
  "TYPE [flags=N] [covers=CLASS+…] [first=S] [last=S] [align=N] [address=N] [physical=N] [offset=N] [filesize=N] [memsize=N]";
const COVERS = ["constants", "code", "data", "parameters", "table"];

/** A section that will be in the file. */
export interface OutputSection extends SectionSource {
  readonly standard: StandardHeader;
  readonly type: number;
  readonly flags: number;
  readonly rank: number;
  index: number;
  place?: Arguments["options"];
}

type Slot = OutputSection | { readonly table: keyof typeof TablePart; readonly place?: Arguments["options"] };

export function bytesOfArgument(argument: Argument): Uint8Array {
  const text = argument.name();
  const { bytes, end } = readHex(text);
  if (end === text.length) return bytes;
  throw argument.error("syntax", "expected pairs of hexadecimal digits", 'write them in quotes: "00ff"');
}

/** Decides which sections the file has, their numbers, their order in the file and the segments over them. */
export class SectionTable {
  /** By number, from 1. */
  readonly list: OutputSection[];
  readonly byKey = new Map<string, OutputSection>();
  readonly budget: Budget = new Budget();
  readonly #slots: Slot[] = [];
  readonly #module: Module;
  readonly #problems: Problems;

  constructor(module: Module, keepMercury: boolean, problems: Problems) {
    this.#module = module;
    this.#problems = problems;
    for (const source of module.sections.values()) {
      const section = problems.attempt(() => this.#describe(source));
      if (section && (keepMercury || !(section.flags & SectionFlag.mercury)))
        this.byKey.set(source.key, section);
    }
    for (const line of module.lines(".place")) problems.attempt(() => this.#place(line.read(PLACE_USAGE, 1)));
    for (const table of ["sections", "segments"] as const) {
      const needed = table === "sections" || module.lines(".segment").length > 0;
      if (needed && !this.#slots.some((slot) => "table" in slot && slot.table === table))
        this.#slots.push({ table });
    }
    const unplaced = [...this.byKey.values()].filter(({ place }) => !place);
    for (const rank of [...new Set(unplaced.map((section) => section.rank))].sort((a, b) => a - b)) {
      const after = this.#slots.findLastIndex((slot) => "key" in slot && slot.rank <= rank);
      this.#slots.splice(after + 1, 0, ...unplaced.filter((section) => section.rank === rank));
    }

    // `index=` is only written where the table's order is not the file's.
    let last = 0;
    this.list = this.#slots.filter((slot) => "key" in slot);
    for (const section of this.list) {
      last = problems.attempt(() => section.place?.index?.number()) ?? last;
      section.index = last;
    }
    this.list.sort((a, b) => a.index - b.index);
    for (const [position, section] of this.list.entries()) section.index = position + 1;
  }

  #describe(source: SectionSource): OutputSection {
    const { conventions } = this.#module.codec.target;
    const standard = standardHeader(source.key, this.#module.relocatable, conventions);
    const type = source.options.type?.choice(SectionType) ?? standard.type;
    const flags = source.options.flags?.number(Number.MAX_SAFE_INTEGER) ?? standard.flags;
    return {
      ...source,
      standard,
      type,
      flags,
      rank: rankOf(source.key, { type, flags }, conventions),
      index: 0,
    };
  }

  #place({ values, options }: Arguments): void {
    const key = values[0].name();
    const section = this.byKey.get(key);
    const table = Object.entries(TablePart).find(([, name]) => name === key)?.[0] as keyof typeof TablePart;
    if (section?.place)
      throw values[0].error("duplicate-place", "this section already has a place", "delete one of the lines");
    if (section) {
      section.place = options;
      this.#slots.push(section);
    } else if (table) this.#slots.push({ table, place: options });
  }

  /** A section's number, given as a number or a name. One that was removed with its kernel is 0. */
  numberOf(argument: Argument): number {
    if (argument.isNumber) return argument.number();
    const key = argument.name();
    const section = this.byKey.get(key);
    if (section || isRemoved(key)) return section?.index ?? 0;
    throw argument.error(
      "unknown-section",
      `there is no section ${argument.text}`,
      "declare it with .section",
    );
  }

  /** The section whose bytes this one shares, unless it was given contents of its own. */
  aliasOf({ place, body }: OutputSection): OutputSection | undefined {
    const own = body.some(({ directive }) => directive !== ".symbol");
    return place?.alias && !own ? this.list[this.numberOf(place.alias) - 1] : undefined;
  }

  placements(hasBytes: (section: OutputSection) => boolean): Placement[] {
    return this.#slots.flatMap(
      (slot) => this.#problems.attempt(() => this.#placements(slot, hasBytes)) ?? [],
    );
  }

  #placements(slot: Slot, hasBytes: (section: OutputSection) => boolean): Placement[] {
    const { gap, filler, offset, at } = slot.place ?? {};
    const before: Placement[] = [];
    if (gap) before.push({ filler: new Uint8Array(this.budget.take(gap)) });
    if (filler) before.push({ filler: bytesOfArgument(filler) });
    const part = "key" in slot ? slot.index : slot.table;
    if (part === "end") return before;
    const alias = "key" in slot ? this.aliasOf(slot) : undefined;
    if (alias) return [{ part, alias: alias.index }];
    const empty =
      "key" in slot ? !hasBytes(slot) : part === "segments" && this.#module.lines(".segment").length === 0;
    const fixed = at ?? offset;
    if (!fixed || !empty) return [...before, { part }];
    return [
      { part, offset: fixed.number(Number.MAX_SAFE_INTEGER, -Limits.cubinBytes), fromStart: fixed === at },
    ];
  }

  #spanOf(covers: readonly string[]): [Part, Part] | undefined {
    if (covers.includes("table")) return ["segments", "segments"];
    const covered = this.list.filter((section) => covers.includes(classOf(section.key, section) ?? ""));
    return covered.length > 0 ? [covered[0].index, covered[covered.length - 1].index] : undefined;
  }

  #segment({ values, options }: Arguments): SegmentImage & { covers: string[] } {
    const covers = options.covers?.terms.map(({ value }) => String(value)) ?? [];
    if (options.covers && !covers.every((name) => COVERS.includes(name))) {
      throw options.covers.error("unknown-name", "a segment cannot cover this", `use ${COVERS.join(", ")}`);
    }
    const [first, last] = [options.first, options.last].map((bound) => {
      const index = bound && this.numberOf(bound);
      if (!bound || (index && index <= this.list.length)) return index;
      throw bound.error("unknown-section", "the section that bounds this segment is gone", "name another");
    });
    const large = (option?: Argument): number =>
      option?.number(Number.MAX_SAFE_INTEGER, -Number.MAX_SAFE_INTEGER) ?? 0;
    return {
      type: values[0].choice(SEGMENT_TYPES),
      flags: options.flags?.number() ?? 4,
      align: options.align ? large(options.align) : 8,
      address: large(options.address),
      physicalAddress: large(options.physical),
      offset: large(options.offset),
      fileSize: large(options.filesize),
      memorySize: large(options.memsize),
      span: first && last ? [first, last] : this.#spanOf(covers),
      covers,
    };
  }

  /** A segment whose sections are gone goes too, and a new kind of section gets one. */
  segments(): SegmentImage[] {
    const segments = this.#module
      .lines(".segment")
      .flatMap((line) => this.#problems.attempt(() => this.#segment(line.read(SEGMENT_USAGE, 1))) ?? []);
    if (segments.length === 0) return [];
    const { separateSegments } = this.#module.codec.target.conventions;
    const added = new Set(
      this.list.filter(({ place }) => !place).map((section) => classOf(section.key, section)),
    );
    for (const name of added) {
      if (!name || segments.some(({ covers }) => covers.includes(name))) continue;
      const joined =
        separateSegments || name === "data"
          ? undefined
          : segments.find(({ covers }) => covers.includes("code"));
      const covers = [...(joined?.covers ?? []), name];
      const flags = ({ code: 5, data: 6 } as Partial<Record<SectionClass, number>>)[name] ?? 4;
      const blank = { type: SEGMENT_TYPES.load, flags, align: 8, address: 0, physicalAddress: 0 };
      const segment = { ...(joined ?? blank), covers, span: this.#spanOf(covers) };
      const start = (other: SegmentImage): number =>
        typeof other.span?.[0] === "number" ? other.span[0] : separateSegments ? 0 : Infinity;
      const later = segments.findIndex(
        (other) => other.type === SEGMENT_TYPES.load && start(other) > start(segment),
      );
      if (joined) segments[segments.indexOf(joined)] = segment;
      else segments.splice(later < 0 ? segments.length : later, 0, segment);
    }
    return segments.filter(({ covers, span }) => span || covers.length === 0);
  }
}
