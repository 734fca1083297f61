import { RECORD_WORDS } from "@warpsmith/codec";
import type { Report } from "@warpsmith/core";
import { viewOf, wordsOf } from "@warpsmith/cubin/format";
import { ORIGINAL_INSTRUCTION } from "../assemble/encode.ts";
import type { Commenter } from "../comments.ts";
import { conventionalRecord, type Padding, paddedCount, usualPadding } from "../facts/code.ts";
import type { AddressSite } from "../facts/code-addresses.ts";
import { findJumpTables } from "../facts/kernel-file.ts";
import { classOf } from "../facts/standard-sections.ts";
import type { FileView, KernelView } from "./file-view.ts";
import { LinePrinter } from "./line-printer.ts";

const COMMENT_COLUMN = 76;

/** Gives labels to the addresses in and about a kernel's code, and writes its instructions. */
export class CodeText {
  /** For instructions that a relocation completes. */
  readonly notes = new Map<number, string>();
  readonly #view: FileView;
  readonly #kernel: KernelView;
  readonly #operands = new Map<number, Map<number, string>>();

  constructor(view: FileView, kernel: KernelView) {
    this.#view = view;
    this.#kernel = kernel;
    const { addresses, labels, code } = kernel;
    for (const site of addresses.sites) {
      const name = this.#nameOf(site);
      labels.orNumber(name, site.address, "an instruction");
      if (name)
        this.#operands.set(
          site.index,
          (this.#operands.get(site.index) ?? new Map()).set(site.position, `\`(${name})`),
        );
    }
    for (const { index } of addresses.unsettled) {
      labels.pin(
        [code.addressOf(index)],
        "it is a call, and the instruction that loads its return address (the mark with @after) is not known",
      );
    }
    for (const index of addresses.doubtful) {
      labels.caution(
        `the number in the instruction marked ${labels.mark(code.addressOf(index))} equals a return address, and was taken for a constant`,
        "if it is an address, write the call's mark with @after there",
      );
    }
    this.#jumpTables();
    if (addresses.callsThroughPointers) this.#functionPointers();
  }

  #nameOf({ kind, address }: AddressSite): string | undefined {
    const { labels } = this.#kernel;
    if (kind === "start") return ".start";
    if (kind === "return") return labels.after(address);
    if (kind === "counter") return labels.mark(address);
    if (kind !== "fromNext") return labels.label(address);
    const base = labels.position(address);
    return base && `${base} - .next`;
  }

  /** A label as it is written in one of the file's sections. */
  #labelIn(sectionIndex: number, address: number): string {
    const kernel = this.#kernel;
    const outside = this.#view.homeOf(this.#view.cubin.sections[sectionIndex]) !== kernel;
    const label = kernel.labels.label(address, { outside });
    return label && outside
      ? `{${kernel.id}}:${label}`
      : kernel.labels.orNumber(label, address, "a jump table");
  }

  #jumpTables(): void {
    const { code, branches, labels, constants } = this.#kernel;
    const listed = new Map(branches.map((branch) => [branch.offset, branch]));
    for (let index = 0; index < code.count; index++) {
      if (code.role(index) !== "indirectBranch") continue;
      const branch = listed.get(code.addressOf(index));
      if (branch?.targets.length === 0) continue;
      const tables = branch && findJumpTables(this.#kernel, branch);
      if (!branch || !tables) {
        const own = constants.filter((section) => this.#view.homeOf(section) === this.#kernel);
        labels.pin(
          branch?.targets ?? own.flatMap(({ data }) => wordsOf(data)),
          "a jump table that was not found may hold that address",
        );
        labels.caution(
          "the table of one of its indirect branches was not found",
          "make sure that the branch's targets have not moved",
        );
        continue;
      }
      if (branch.targets.length === 1 && tables.offsets.length > 1) {
        labels.caution(
          "a jump table of one entry cannot be told from constants that equal it",
          "check the labels among its constants",
        );
      }
      const text = this.#view.data(tables.section);
      for (const offset of tables.offsets) {
        branch.targets.forEach((target, entry) => {
          text.replace(offset + entry * 4, 4, `.word ${this.#labelIn(tables.section.index, target)}`);
        });
      }
    }
  }

  /** In a whole program a function pointer is a plain offset, and only its value gives it away. */
  #functionPointers(): void {
    const { labels, code } = this.#kernel;
    const starts = new Set(
      [...labels.subroutines.keys()].map((index) => BigInt(code.codec.frame.entryAddressOf(index))),
    );
    starts.delete(0n);
    if (starts.size === 0) return;
    labels.caution(
      "it calls through function pointers, which are plain integers: those that equal a subroutine's address were taken for pointers and follow it, and no others do",
      "check the numbers that name a subroutine in its code and in the file's data, or build with -rdc=true",
    );
    for (const section of this.#view.cubin.sections) {
      const kind = classOf(section.name, section);
      const home = this.#view.homeOf(section);
      if ((kind !== "data" && kind !== "constants") || (home && home !== this.#kernel)) continue;
      const bytes = viewOf(section.data);
      for (let offset = 0; offset + 8 <= section.data.length; offset += 8) {
        const value = bytes.getBigUint64(offset, true);
        if (starts.has(value))
          this.#view.data(section).replace(offset, 8, `.quad ${this.#labelIn(section.index, Number(value))}`);
      }
    }
  }

  /** How many instructions are written; the rest is padding that `asm` puts back. Call it once all labels exist. */
  extent(): { count: number; padding?: Padding } {
    const { code, labels } = this.#kernel;
    const { codec, records } = code;
    const usual = usualPadding(codec.target.conventions);
    const filler = conventionalRecord(codec, codec.target.conventions.padding);
    let least = code.count;
    const isFiller = (index: number): boolean =>
      filler?.every((word, at) => records[index * RECORD_WORDS + at] === word) ?? false;
    const isNamed = (index: number): boolean =>
      labels.marked.has(index) || labels.labelled.has(index) || labels.subroutines.has(index);
    while (least > 0 && isFiller(least - 1) && !isNamed(least - 1)) least--;
    for (const padding of [usual, { ...usual, minimum: 0 }, { minimum: 0, multiple: codec.frame.granule }]) {
      for (let count = least; count <= code.count; count++) {
        if (paddedCount(codec, count, padding) === code.count)
          return { count, padding: padding === usual ? undefined : padding };
      }
    }
    return { count: code.count };
  }

  /** With no `output`, only the instructions that hold a label are spelled out. */
  *lines(
    count: number,
    subroutineLines: ReadonlyMap<number, string>,
    output?: { report: Report; comment?: Commenter },
  ): Iterable<string> {
    const { code, labels, kernel } = this.#kernel;
    const printer = LinePrinter.of(code.codec);
    const bare: number[] = [];
    for (let index = 0; index < count; index++) {
      if (subroutineLines.has(index)) yield `\n${subroutineLines.get(index)}`;
      if (labels.labelled.has(index)) yield `${labels.labelName(index)}:`;
      const operands = this.#operands.get(index);
      const { text, raw } =
        output || operands
          ? printer.line(code.records, index, operands)
          : { text: ORIGINAL_INSTRUCTION, raw: false };
      if (raw) bare.push(index);
      const line = `    ${text}${labels.marked.has(index) ? `${raw ? " ;" : ""} .at ${labels.markName(index)}` : ""}`;
      const note = this.notes.get(index);
      const comment = output?.comment?.(index, code.codec.constantOffset(code.records, index, 0));
      const remark = note && comment ? `${note}; ${comment}` : (note ?? comment);
      yield output && remark ? `${line.padEnd(COMMENT_COLUMN)} // ${remark}` : line;
    }
    if (bare.length === 0) return;
    output?.report({
      severity: "warning",
      code: "bare-word",
      message: `${bare.length === 1 ? "an instruction is" : `${bare.length} instructions from here on are`} kept as .inst, because the tables cannot give ${bare.length === 1 ? "it" : "them"} as text`,
      hint: "it still assembles to the same bytes; `warpsmith learn` can extend the tables",
      at: { section: kernel.section.name, offset: code.addressOf(bare[0]) },
    });
  }
}
