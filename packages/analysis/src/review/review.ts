import { type Diagnostic, formatDiagnostic } from "@warpsmith/core";
import { bytesOfText } from "@warpsmith/cubin/format";
import { printable } from "../draw/escape.ts";

/** One kernel, or with an empty `kernel` what concerns a whole file. */
export interface ReviewCase {
  /** The symbol's name. */
  readonly kernel: string;
  readonly demangled?: string | null;
  readonly target?: string;
  readonly file: string;
  readonly failed: boolean;
  /** A row of the table, by the columns' headings. */
  readonly figures?: Readonly<Record<string, string | number | undefined>>;
  /** A finding is about `file`, unless its place names another file. */
  readonly findings?: readonly Diagnostic[];
  /** Lines that show more, such as instructions. `diff` colours those that start with + or -. */
  readonly details?: { readonly language: "diff" | "text"; readonly lines: readonly string[] };
}

export interface Review {
  /** Such as "check". */
  readonly command: string;
  readonly version?: string;
  readonly summary?: string;
  readonly cases: readonly ReviewCase[];
}

export function nameOf({ kernel, demangled, file }: ReviewCase): string {
  return demangled || kernel || file;
}

/** A symbol's name has a character for each byte. This reads those as UTF-8, where they are that. */
function decoded(name: string): string {
  if (/[^\0-\xff]/.test(name)) return name;
  const text = new TextDecoder().decode(bytesOfText(name));
  return text.includes("\ufffd") ? name : text;
}

/** The case with its kernel's name as a person reads it, wherever that stands. */
export function withReadableName(one: ReviewCase): ReviewCase {
  const kernel = decoded(one.kernel);
  if (kernel === one.kernel) return one;
  const renamed = (text: string): string => text.split(one.kernel).join(kernel);
  const findings = one.findings?.map(({ at, message, ...rest }) => ({
    ...rest,
    message: renamed(message),
    at: at && "section" in at ? { ...at, section: renamed(at.section) } : at,
  }));
  const details = one.details && { ...one.details, lines: one.details.lines.map(renamed) };
  return { ...one, kernel, demangled: one.demangled && decoded(one.demangled), findings, details };
}

/** A case's findings, formatted as in the terminal. */
export function findingLines({ findings = [], file }: ReviewCase): string[] {
  return findings.flatMap((finding) =>
    formatDiagnostic({ ...finding, message: `${finding.message} [${finding.code}]` }, file).split("\n"),
  );
}

/** The kernel's name, its findings and its details, for a terminal. */
export function describeCase(one: ReviewCase): string {
  const lines = [...findingLines(one), ...(one.details?.lines ?? []).map(printable)];
  return `${printable(`${nameOf(one)} (${one.target})`)}\n${lines.map((line) => `  ${line}\n`).join("")}`;
}
