import {
  CUDA_MACHINE,
  type ElfImage,
  hex,
  type Part,
  SEGMENT_HEADER_BYTES,
  SectionType,
  type SegmentImage,
} from "@warpsmith/cubin/format";
import { OS_ABI } from "../assemble/link.ts";
import { checksum } from "../facts/checksum.ts";
import { classOf } from "../facts/standard-sections.ts";
import { hexOf } from "../syntax/hex.ts";
import { quote } from "../syntax/names.ts";
import { FILE_TYPES, SEGMENT_TYPES, TablePart } from "../syntax/vocabulary.ts";
import type { FileView } from "./file-view.ts";
import { nameIn, optionsText } from "./kernel-head.ts";
import { guardLine } from "./labels.ts";
import { wrapped } from "./table-text.ts";

function elfLine(view: FileView): string {
  const { header, sections, bytes } = view.cubin;
  const note = header.abiVersion >= 8 && sections[header.flags >>> 24]?.type === SectionType.note;
  return `.elf${optionsText({
    abi: header.abiVersion,
    osabi: header.osAbi !== OS_ABI[header.abiVersion] && hex(header.osAbi),
    type: nameIn(FILE_TYPES, header.type),
    machine: header.machine !== CUDA_MACHINE && header.machine,
    version: header.version !== 1 && header.version,
    entry: header.entry !== 0 && hex(header.entry),
    flags: hex(note ? header.flags & 0xffffff : header.flags),
    note: note && view.section(header.flags >>> 24),
    names: view.section(header.namesIndex) !== ".shstrtab" && view.section(header.namesIndex),
    phentsize: header.segmentHeaderBytes !== SEGMENT_HEADER_BYTES && header.segmentHeaderBytes,
    checksum: hex(checksum(bytes)),
  })}`;
}

function symbolOrder(view: FileView): string[] {
  const { symbols, sections } = view.cubin;
  const names = [...symbols.keys()].slice(1).map((index) => view.symbol(index));
  const locals = Math.max(0, (sections.find(({ type }) => type === SectionType.symtab)?.info ?? 0) - 1);
  return [
    ...wrapped(".symbols", names.slice(0, locals)),
    ".globals",
    ...wrapped(".symbols", names.slice(locals)),
  ];
}

function placeLines(view: FileView, { layout }: Required<ElfImage>): string[] {
  const nameOf = (part: Part): string => (typeof part === "number" ? view.section(part) : TablePart[part]);
  const order = layout.flatMap((step) => ("part" in step && typeof step.part === "number" ? step.part : []));
  const inTableOrder = order.every((part, position) => part === position + 1);
  const lines: string[] = [];
  let filler = "";
  for (const step of layout) {
    if ("filler" in step) {
      filler = optionsText(
        step.filler.some((byte) => byte !== 0)
          ? { filler: quote(hexOf(step.filler)) }
          : { gap: step.filler.length },
      );
      continue;
    }
    const options = optionsText({
      alias: "alias" in step && nameOf(step.alias),
      at: "offset" in step && step.fromStart && step.offset,
      offset: "offset" in step && !step.fromStart && step.offset,
      index: !inTableOrder && typeof step.part === "number" && step.part,
    });
    lines.push(`.place ${nameOf(step.part)}${filler}${options}`);
    filler = "";
  }
  return filler ? [...lines, `.place ${TablePart.end}${filler}`] : lines;
}

/** By the kinds of section that it covers where that is exact, so that it takes in new kernels. */
function spanOptions(view: FileView, [first, last]: readonly [Part, Part]): string {
  if (typeof first !== "number" || typeof last !== "number") return " covers=table";
  const classes = view.cubin.sections.map((section) => classOf(section.name, section));
  const covers = [...new Set(classes.slice(first, last + 1))].filter((name) => name !== undefined);
  const covered = (name: string | undefined): boolean => covers.some((candidate) => candidate === name);
  if (classes.findIndex(covered) === first && classes.findLastIndex(covered) === last)
    return ` covers=${covers.join("+")}`;
  return optionsText({ first: view.section(first), last: view.section(last) });
}

function segmentLine(view: FileView, segment: SegmentImage): string {
  const nonZero = (value = 0): string | false => value !== 0 && hex(value);
  const options = optionsText({
    align: segment.align !== 8 && segment.align,
    address: nonZero(segment.address),
    physical: nonZero(segment.physicalAddress),
    offset: nonZero(segment.offset),
    filesize: nonZero(segment.fileSize),
    memsize: nonZero(segment.memorySize),
  });
  return `.segment ${nameIn(SEGMENT_TYPES, segment.type)} flags=${segment.flags}${segment.span ? spanOptions(view, segment.span) : ""}${options}`;
}

function guardLines({ opaque, cautions, cubin }: FileView): string[] {
  return [
    ...[...opaque].map((index) =>
      guardLine(
        ".frozen",
        `${cubin.sections[index].name} is unusual and kept as bytes, which no edit updates`,
        "correct those bytes yourself",
      ),
    ),
    ...[...cautions].map(([reason, remedy]) => guardLine(".caution", reason, remedy)),
  ];
}

/** The lines that only keep the file as it was. */
export function layoutLines(view: FileView, image: Required<ElfImage>): string[] {
  return [
    elfLine(view),
    ...guardLines(view),
    ...symbolOrder(view),
    ...placeLines(view, image),
    ...image.segments.map((segment) => segmentLine(view, segment)),
  ];
}
