import { type Attribute, AttributeFormat, ByteWriter, SectionType } from "@warpsmith/cubin/format";
import {
  type AttributeKind,
  compatKinds,
  INDIRECT_BRANCHES,
  infoKinds,
  PER_FUNCTION,
} from "../facts/attribute-kinds.ts";
import type { Argument, Line } from "../syntax/line.ts";
import { type Problems, suggest } from "../syntax/problems.ts";
import { attributeName, readAttributeLine } from "./kernel.ts";
import { evaluate, fitted, type Scope, valuesOf } from "./scope.ts";
import { bytesOfArgument, type OutputSection } from "./sections.ts";
import type { SymbolTable } from "./symbols.ts";

const GROUP_OFFSETS = "COOP_GROUP_INSTR_OFFSETS";
/** It has one word for each of the group offsets. */
const GROUP_MASKS = "COOP_GROUP_MASK_REGIDS";

export interface AttributeContext {
  readonly section: OutputSection;
  readonly scope: Scope;
  readonly symbols: SymbolTable;
  readonly problems: Problems;
  /** In a kernel, the records that `auto` stands for. */
  readonly derived?: ReadonlyMap<string, readonly Attribute[]>;
}

/** `Array.flat` is many times slower, and a large cubin has tens of thousands of elements. */
function joined<T>(groups: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (let group = 0; group < groups.length; group++)
    for (let at = 0; at < groups[group].length; at++) all.push(groups[group][at]);
  return all;
}

/** Turns `.attribute` lines, each with the `.element` lines that follow it, into records. */
export class AttributeWriter {
  /** The attributes that the text has named. */
  readonly mentioned = new Set<string>();
  readonly #context: AttributeContext;
  readonly #lines: readonly Line[];

  constructor(context: AttributeContext, lines: readonly Line[]) {
    this.#context = context;
    this.#lines = lines;
  }

  #kindOf(name: Argument): AttributeKind {
    const kinds = this.#context.section.type === SectionType.compat ? compatKinds : infoKinds;
    if (name.isNumber) return kinds.of(name.number(255));
    const written = attributeName(name.name());
    const kind = kinds.byName.get(written);
    if (kind) return kind;
    throw name.error(
      "unknown-attribute",
      `there is no attribute ${name.text}`,
      suggest(written, kinds.byName.keys(), "use the name that `cuobjdump -elf` prints, or its number"),
    );
  }

  #groups(position: number): (readonly Argument[])[] {
    const groups: (readonly Argument[])[] = [readAttributeLine(this.#lines[position]).values.slice(1)];
    for (let next = position + 1; this.#lines[next]?.directive === ".element"; next++) {
      groups.push(this.#lines[next].read("VALUE, …", 1, Infinity).values);
    }
    return groups.filter((group) => group.length > 0);
  }

  recordsAt(position: number): readonly Attribute[] {
    const { values, options } = readAttributeLine(this.#lines[position]);
    const kind = this.#kindOf(values[0]);
    const groups = this.#groups(position);
    const all = joined(groups);
    this.mentioned.add(kind.name);
    const keyword = all.length === 1 && !all[0].terms[0].quoted ? all[0].text : "";
    if (keyword === "none" || keyword === "auto" || keyword === "reversed") {
      const records = this.#context.derived?.get(kind.name);
      if (records) return keyword === "auto" ? records : keyword === "none" ? [] : records.toReversed();
      throw all[0].error(
        "derived-attribute",
        `${kind.name} does not follow from the kernel`,
        "write its values, or delete the line",
      );
    }

    const { id } = kind;
    const format =
      options.format?.number(4, 1) ??
      (all.length === 0 && !options.bytes ? AttributeFormat.flag : kind.format);
    const writer = new ByteWriter();
    if (format !== AttributeFormat.payload) {
      if (all.length > 1) throw all[1].error("syntax", `${kind.name} takes one number`, "remove the others");
      return [{ id, format, value: all[0]?.number(0xffff) ?? 0, payload: writer.finish() }];
    }
    const { section, symbols } = this.#context;
    const aboutFunction = PER_FUNCTION.includes(kind.name) && all.length > 0 && !all[0].isNumber;
    if (aboutFunction && !symbols.find(all[0].name(), section.kernel)) return [];
    const words = this.#words(kind, groups, all);
    if (words.length === 0 && all.length > 0) return [];
    for (const word of words) writer.u32(word);
    if (options.bytes) writer.bytes(bytesOfArgument(options.bytes));
    if (writer.length > 0xffff)
      throw values[0].error("number-range", "an attribute can hold 65,535 bytes at most", "shorten it");
    return [{ id, format, value: writer.length, payload: writer.finish() }];
  }

  #words(kind: AttributeKind, groups: readonly (readonly Argument[])[], all: readonly Argument[]): number[] {
    if (kind.name === INDIRECT_BRANCHES && !all.every(({ isNumber }) => isNumber)) {
      const words: number[] = [];
      for (const group of groups) {
        if (group.length < 2)
          throw group[0].error(
            "syntax",
            "expected a mark, flags and targets",
            "write .element MARK, 0, LABEL, …",
          );
        // The number of targets comes after the offset and the flags.
        for (const element of this.#elements(kind, group, "i"))
          for (const word of element.toSpliced(2, 0, element.length - 2)) words.push(word);
      }
      return words;
    }
    const layout = kind.layout ?? "n";
    const elements: number[][][] = [];
    for (let at = 0; at < all.length; at += layout.length)
      elements.push(this.#elements(kind, all.slice(at, at + layout.length), layout));
    if (kind.name !== GROUP_MASKS) return joined(joined(elements));
    const offsetsAt = this.#lines.findIndex(
      (line) =>
        line.directive === ".attribute" &&
        this.#kindOf(readAttributeLine(line).values[0]).name === GROUP_OFFSETS,
    );
    const marks = offsetsAt < 0 ? [] : this.#groups(offsetsAt).flat();
    return elements.flatMap(([[mask]], index) =>
      marks[index] ? (valuesOf(marks[index], this.#context.scope) ?? []).map(() => mask) : mask,
    );
  }

  /** An element is repeated for each instruction that carries its mark, and dropped if none does. */
  #elements(kind: AttributeKind, element: readonly Argument[], layout: string): number[][] {
    const { scope, symbols, section, problems } = this.#context;
    const marked = layout.indexOf("i");
    const offsets = element[marked] ? valuesOf(element[marked], scope) : [0n];
    if (!offsets) {
      const message = `no instruction is marked ${element[marked].text}, so ${kind.name} no longer lists it`;
      problems.warn(
        element[marked].place,
        "mark-gone",
        message,
        `if the instruction is still there, put \`.at ${element[marked].text}\` after its semicolon`,
      );
    }
    return (offsets ?? []).map((offset) =>
      element.map((argument, position) => {
        if (layout[position] === "s" && !argument.isNumber)
          return symbols.require(argument, section.kernel).index;
        return Number(fitted(argument, position === marked ? offset : evaluate(argument, scope), 4));
      }),
    );
  }
}
