import {
  closeSync,
  fchmodSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { ClosedPipe, errorCode, onFile, whenReady } from "./errors.ts";
import { statusIfAny } from "./file-status.ts";

export type Chunk = string | Uint8Array;
export type Write = (chunk: Chunk) => void;

const STDOUT = 1;
const STDERR = 2;

/** Writes at once, so that a slow reader holds us up and nothing piles up in memory. */
function writeFully(descriptor: number, name: string, chunk: Chunk): void {
  const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
  onFile("write", name, () => {
    try {
      for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(descriptor, bytes, done));
    } catch (error) {
      throw errorCode(error) === "EPIPE" ? new ClosedPipe() : error;
    }
  });
}

export function print(chunk: Chunk): void {
  writeFully(STDOUT, "standard output", chunk);
}

export function printError(text: string): void {
  try {
    writeFully(STDERR, "standard error", text);
  } catch {
    // There is nowhere left to complain, and the work itself can go on.
  }
}

/** A file that appears whole on `commit`, or not at all. */
class PendingFile {
  readonly #path: string;
  readonly #descriptor: number;
  /** Undefined for a device or a pipe, which cannot be replaced. */
  readonly #swap: { from: string; to: string } | undefined;

  constructor(path: string, mode: bigint | undefined) {
    this.#path = path;
    const existing = onFile("write", path, () => statusIfAny(path));
    if (!existing || existing.isFile()) {
      const to = existing ? realpathSync(path) : path;
      this.#swap = { from: join(dirname(to), `.warpsmith-${process.pid}-${Date.now()}.tmp`), to };
    }
    this.#descriptor = onFile("write", path, () =>
      openSync(this.#swap?.from ?? path, this.#swap ? "wx" : "w"),
    );
    const permissions = mode ?? existing?.mode;
    if (this.#swap && permissions !== undefined) fchmodSync(this.#descriptor, Number(permissions & 0o777n));
  }

  readonly write: Write = (chunk) => writeFully(this.#descriptor, this.#path, chunk);

  commit(): void {
    const swap = this.#swap;
    if (swap) onFile("write", this.#path, () => renameSync(swap.from, swap.to));
  }

  close(): void {
    closeSync(this.#descriptor);
    if (this.#swap) rmSync(this.#swap.from, { force: true });
  }
}

function openOutput(
  path: string | undefined,
  mode?: bigint,
): Pick<PendingFile, "write" | "commit" | "close"> {
  if (path === undefined || path === "-") return { write: print, commit() {}, close() {} };
  return new PendingFile(path, mode);
}

/** Writes a file whole or not at all. Without a path, or with "-", it writes to stdout. */
export function writeOutput(path: string | undefined, chunks: Iterable<Chunk>, mode?: bigint): void {
  const output = openOutput(path, mode);
  try {
    for (const chunk of chunks) output.write(chunk);
    output.commit();
  } finally {
    output.close();
  }
}

/** The same for output that is made as it goes. The file is kept if `produce` returns true. */
export async function streamOutput(
  path: string | undefined,
  produce: (write: Write) => Promise<boolean>,
): Promise<void> {
  const output = openOutput(path);
  try {
    if (await produce(output.write)) output.commit();
  } finally {
    output.close();
  }
}

export function makeFolder(path: string): void {
  onFile("write", path, () => mkdirSync(path, { recursive: true }));
}

/** Names come from the input, and must not bring escape sequences or line breaks with them. */
export function printable(name: string): string {
  return name.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** Aligns numbers right and text left. The first row is the heading. */
export function formatTable(rows: readonly (readonly (string | number)[])[]): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, String(row[column]).length), 0),
  );
  const line = (row: readonly (string | number)[]): string =>
    row
      .map((cell, column) =>
        typeof rows.at(-1)?.[column] === "number"
          ? String(cell).padStart(widths[column])
          : String(cell).padEnd(widths[column]),
      )
      .join("  ")
      .trimEnd();
  return `${rows.map(line).join("\n")}\n`;
}
