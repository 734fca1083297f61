import { InputError, type Report } from "@warpsmith/core";
import { alignUp, ByteWriter, sameBytes } from "../bytes.ts";
import { type Cubin, readCubin } from "../cubin.ts";
import { type ByteSource, SectionFlag } from "../elf.ts";
import { codeSections } from "../kernels.ts";
import { replaceMember } from "./archive.ts";
import { type LocatedEntry, locateEntries, unpackEntry } from "./entries.ts";
import { rewriteEntry } from "./fatbin.ts";
import { growSection } from "./host.ts";
import { chunksOf, type Piece, Splicer } from "./splice.ts";

export interface PatchOptions {
  readonly report: Report;
  /** The number of the cubin to replace, where its architecture and kernels do not tell. */
  readonly entry?: number;
}

/** A cubin does not record the `f` suffix, and older fatbins do not record the `a`. */
function smOf(target: string): string {
  return target.replace(/[af]$/, "");
}

function namesIn(cubin: Cubin): Set<string> {
  return new Set(codeSections(cubin).map(({ name }) => name));
}

async function chooseEntry(
  source: ByteSource,
  cubin: Cubin,
  { report, entry: number }: PatchOptions,
): Promise<LocatedEntry> {
  const cubins = locateEntries(source).filter(({ entry }) => entry.kind === "cubin");
  const candidates = cubins.filter(({ entry }) => smOf(entry.target) === smOf(cubin.target));
  const refuse = (message: string, hint: string): InputError =>
    new InputError({ code: "patch-target", message, hint });
  if (candidates.length === 0) {
    const present = [...new Set(cubins.map(({ entry }) => entry.target))].join(", ");
    throw refuse(
      `the file has no cubin for ${cubin.target}`,
      present ? `it has cubins for ${present}` : `build it with -arch=${cubin.target}`,
    );
  }
  const numbersOf = (list: readonly LocatedEntry[]): string =>
    list.map(({ entry }) => entry.number).join(", ");
  if (number !== undefined) {
    const chosen = candidates.find(({ entry }) => entry.number === number);
    if (chosen) return chosen;
    throw refuse(
      `the file has no cubin ${number} for ${cubin.target}`,
      `those for ${cubin.target} are ${numbersOf(candidates)}`,
    );
  }

  const names = namesIn(cubin);
  let same: LocatedEntry[] = [];
  const similar: LocatedEntry[] = [];
  for (const candidate of candidates) {
    const old = readCubin(await unpackEntry(source, candidate.entry));
    if (old.relocatable !== cubin.relocatable) continue;
    const oldNames = [...namesIn(old)];
    const shared = oldNames.filter((name) => names.has(name)).length;
    if (shared === names.size && shared === oldNames.length) same.push(candidate);
    else if (shared > 0) similar.push(candidate);
  }
  const exact = same.filter(({ entry }) => entry.target.replace(/f$/, "") === cubin.target);
  if (exact.length > 0) same = exact;
  const found = same.length > 0 ? same : similar;
  if (found.length !== 1) {
    const kind = cubin.relocatable ? "relocatable " : "";
    throw found.length === 0
      ? refuse(
          `no ${kind}${cubin.target} cubin in the file has any of the new cubin's kernels`,
          "name the one to replace with --entry; `list` shows their numbers",
        )
      : refuse(
          `cubins ${numbersOf(found)} all have the new cubin's kernels`,
          "name the one to replace with --entry",
        );
  }
  if (same.length === 0) {
    report({
      severity: "warning",
      code: "kernels-differ",
      message: `cubin ${numbersOf(found)} is replaced, although it has only some kernels in common with the new one`,
      hint: "the program cannot launch a kernel that is gone, and does not register one that is new",
    });
  }
  return found[0];
}

function warnOfPtx({ fatbin, entry }: LocatedEntry, report: Report): void {
  const portable = fatbin.entries.filter(({ kind }) => kind === "ptx" || kind === "lto");
  if (portable.length === 0) return;
  const listed = portable
    .map(({ kind, target }) => `${kind === "ptx" ? "PTX" : "LTO IR"} for ${target}`)
    .join(", ");
  report({
    severity: "warning",
    code: "ptx-left",
    message: `the same fatbin still holds ${listed}, without the edit; the driver compiles that for a GPU that no cubin fits, or when CUDA_FORCE_PTX_JIT is set`,
    hint: `to leave no PTX, build with -gencode arch=${entry.target.replace("sm", "compute")},code=${entry.target}`,
  });
}

function replaceEntry({ region, fatbin, stored }: LocatedEntry, replacement: Uint8Array): Piece[] {
  const { source, host } = region;
  const between = (offset: number, end: number): Piece => ({ offset, length: end - offset });
  const length = fatbin.length - stored.whole.length + replacement.length;
  const header = new ByteWriter()
    .bytes(source.read(fatbin.offset, fatbin.headerLength))
    .set(8, 8, length - fatbin.headerLength);
  const rebuilt = [
    header.finish(),
    between(fatbin.offset + fatbin.headerLength, stored.whole.offset),
    replacement,
    between(stored.whole.offset + stored.whole.length, fatbin.offset + fatbin.length),
  ];
  const splicer = new Splicer(source.size);
  if (!host) {
    splicer.replace(fatbin, rebuilt);
    return splicer.pieces();
  }

  const regionEnd = region.offset + region.length;
  const next = region.fatbins.find(({ offset }) => offset > fatbin.offset)?.offset ?? regionEnd;
  const room = next - fatbin.offset;
  if (length <= room) {
    splicer.replace({ offset: fatbin.offset, length: room }, [...rebuilt, new Uint8Array(room - length)]);
    return splicer.pieces();
  }
  const growth = alignUp(length - room, 8);
  return growSection({
    source,
    tables: host.tables,
    section: host.tables.sections[host.section],
    contents: [
      between(region.offset, fatbin.offset),
      ...rebuilt,
      new Uint8Array(room + growth - length),
      between(next, regionEnd),
    ],
    grown: fatbin.offset - region.offset,
    growth,
    fatbinStarts: new Set(region.fatbins.map(({ offset }) => offset - region.offset)),
  });
}

/** Replaces the cubin that has the new one's architecture and kernels. Yields the new file in chunks. */
export async function patchContainer(
  source: ByteSource,
  newCubin: Uint8Array,
  options: PatchOptions,
): Promise<Iterable<Uint8Array>> {
  const cubin = readCubin(newCubin);
  const located = await chooseEntry(source, cubin, options);
  if (sameBytes(await unpackEntry(source, located.entry), newCubin))
    return chunksOf(source, [{ offset: 0, length: source.size }]);
  warnOfPtx(located, options.report);
  const { region, stored } = located;
  const mercury = cubin.sections.some(({ flags }) => flags & SectionFlag.mercury);
  const pieces = replaceEntry(located, await rewriteEntry(region.source, stored, newCubin, mercury));
  return chunksOf(source, region.member ? replaceMember(source, region.member, pieces) : pieces);
}
