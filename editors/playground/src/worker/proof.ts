// Whether the edited text still computes what the opened file did.
import { type Outcome, Prover } from "@warpsmith/analysis/prove";
import type { TextPlace } from "@warpsmith/core";
import { readCubin } from "@warpsmith/cubin";
import { sameBytes } from "@warpsmith/cubin/format";
import { type Document, problemsOf } from "@warpsmith/editor";
import type { EditedSource } from "./edited-source.ts";

/** A proof reads the whole cubin twice, which for a longer text takes seconds. */
const MOST_LINES_PROVED_UNASKED = 30_000;

export interface Proof {
  readonly outcome: Outcome | "unchanged" | "on-request" | "none";
  readonly title: string;
  readonly details: readonly string[];
  /** Of the instruction that is at fault. */
  readonly line?: number;
}

const TITLES = { different: "Differs from the original", unproved: "Not proved equal to the original" };

function placeIn(document: Document, name: string, offset: number): TextPlace | undefined {
  for (const unit of document.units) {
    const kernel = unit.kernels.find((one) => one.name === name);
    const place = kernel?.placeOf(kernel.program.indexAt(offset) ?? -1);
    if (place) return place.file ? place : { ...place, line: (document.lineOf(unit, place.line) ?? 0) + 1 };
  }
  return undefined;
}

export async function prove(source: EditedSource, isAsked: boolean): Promise<Proof> {
  const { document } = source;
  const unchanged: Proof = { outcome: "unchanged", title: "The same bytes as the original", details: [] };
  if (document.format === "listing")
    return {
      outcome: "none",
      title: "A listing is read-only",
      details: ["Open its cubin or library to edit the code."],
    };
  if (!source.isEdited && problemsOf(document).some(({ severity }) => severity === "error"))
    return {
      outcome: "none",
      title: "Not edited yet",
      details: ["The file came with errors: see Problems."],
    };
  if (!source.isEdited)
    return {
      ...unchanged,
      title: "Not edited yet",
      details: ["Try it: turn a wait such as B0----- into B------, or swap two lines."],
    };
  if (document.lineCount > MOST_LINES_PROVED_UNASKED && !isAsked)
    return {
      outcome: "on-request",
      title: "Edited, and not yet proved",
      details: ["For a file of this size that takes some seconds."],
    };
  const [original, bytes] = [await source.original(), await document.assemble()];
  if (!original || !bytes)
    return {
      outcome: "none",
      title: "Nothing to prove",
      details: [`The ${original ? "text does" : "original did"} not assemble.`],
    };
  if (sameBytes(original.bytes, bytes)) return unchanged;
  const cubin = readCubin(bytes);
  if (cubin.target !== original.target)
    return {
      outcome: "unproved",
      title: TITLES.unproved,
      details: [`The original is for ${original.target}.`],
    };
  const { codec, checker } = await document.workspace.tools(cubin.target);
  const placeOf = (kernel: string, offset: number) => placeIn(document, kernel, offset);
  const verdicts = new Prover(codec, checker?.timing.verifier).proveCubins(original, { cubin, placeOf });
  const failed =
    verdicts.find(({ outcome }) => outcome === "different") ?? verdicts.find(({ reason }) => reason);
  if (!failed?.reason || failed.outcome === "proved") {
    const assumptions = new Set(verdicts.flatMap((verdict) => verdict.assumptions));
    const details = [
      "It computes the same on every input, and has no new hazard.",
      ...[...assumptions].map((text) => `Assuming that ${text}.`),
    ];
    return { outcome: "proved", title: "Proved equal to the original", details };
  }
  const {
    kernel,
    outcome,
    reason: { message, hint, culprit },
  } = failed;
  const line = culprit?.at && !culprit.at.file ? culprit.at.line - 1 : undefined;
  return {
    outcome,
    title: TITLES[outcome],
    details: [verdicts.length > 1 ? `In ${kernel}, ${message}` : message, hint],
    line,
  };
}
