import { type Attribute, AttributeFormat, hex, readIndirectBranches, wordsOf } from "@warpsmith/cubin/format";
import { type AttributeKind, INDIRECT_BRANCHES, layoutOf } from "../facts/attribute-kinds.ts";
import { registersNamedBy } from "../facts/named-registers.ts";
import { hexOf } from "../syntax/hex.ts";
import type { FileView, KernelView } from "./file-view.ts";

const VALUES_PER_LINE = 8;

export function numberText(value: number | bigint): string {
  return value < 10 && value > -10 ? String(value) : hex(value);
}

export function inRows<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, row) =>
    items.slice(row * size, (row + 1) * size),
  );
}

/** The payload's words in groups, with names for the instructions and symbols among them. */
function payloadGroups(
  view: FileView,
  kind: AttributeKind,
  words: readonly number[],
  kernel?: KernelView,
): string[][] {
  const labels = kernel?.labels;
  const branches = kind.name === INDIRECT_BRANCHES ? readIndirectBranches(words) : undefined;
  if (labels && branches?.every(({ offset }) => labels.mark(offset))) {
    return branches.map(({ offset, flags, targets }) => [
      labels.orNumber(labels.mark(offset), offset, kind.name),
      numberText(flags),
      ...targets.map((target) => labels.orNumber(labels.label(target), target, kind.name)),
    ]);
  }
  const layout = layoutOf(kind, words);
  if (!layout && labels && words.length > 0) {
    labels.pin(words, `attribute ${kind.name}, whose layout is not known, may hold that address`);
    labels.caution(
      `attribute ${kind.name}, whose layout is not known, stays as it is`,
      "check that its values still hold",
    );
  }
  for (const register of kernel && layout ? registersNamedBy(kind.name, words, kernel.code) : [])
    labels?.watch(register, `attribute ${kind.name} holds its number`);
  const texts = words.map((word, index) => {
    const role = layout?.[index % layout.length];
    if (role === "s") return view.symbol(word, kernel);
    return role === "i" && labels ? labels.orNumber(labels.mark(word), word, kind.name) : numberText(word);
  });
  return inRows(texts, layout && layout.length > 1 ? layout.length : VALUES_PER_LINE);
}

export function attributeLines(
  view: FileView,
  kind: AttributeKind,
  record: Attribute,
  kernel?: KernelView,
): string[] {
  const { format, value, payload } = record;
  const extra = payload.subarray(payload.length & ~3);
  let groups = payloadGroups(view, kind, wordsOf(payload), kernel);
  if (format !== AttributeFormat.payload)
    groups = format === AttributeFormat.flag && value === 0 ? [] : [[numberText(value)]];
  const usual = groups.length === 0 && extra.length === 0 ? AttributeFormat.flag : kind.format;
  const inline = groups.length === 1 && kind.name !== INDIRECT_BRANCHES;
  const head = [
    `.attribute ${kind.name}`,
    ...(inline ? [groups[0].join(", ")] : []),
    ...(format === usual ? [] : [`format=${format}`]),
    ...(extra.length > 0 ? [`bytes="${hexOf(extra)}"`] : []),
  ];
  return [head.join(" "), ...(inline ? [] : groups.map((group) => `    .element ${group.join(", ")}`))];
}
