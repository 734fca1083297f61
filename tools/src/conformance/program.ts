import { bare } from "./listing.ts";

/** What the edits suite inserts. No compiler writes it, so it can be told from the program. */
export const MARKER = "@!P6 NOP";

export interface Line {
  readonly address: number;
  readonly text: string;
  /** The source and PTX lines that nvdisasm gives it. */
  readonly origin: string;
}

/** A code section as nvdisasm prints it, without markers or padding. */
export class Program {
  readonly lines: Line[] = [];
  readonly #labels = new Map<string, number>();
  markers = 0;

  constructor(listing: string) {
    const origins = { source: "", ptx: "" };
    for (const line of listing.split("\n")) {
      const label = /^(\.L\w+):/.exec(line);
      const instruction = /^\s*\/\*([0-9a-f]+)\*\/\s+([^.\s].*)/.exec(line);
      if (label) this.#labels.set(label[1], this.lines.length);
      else if (line.includes("//## File"))
        origins[line.includes(".nv_debug_ptx") ? "ptx" : "source"] = line.trim();
      else if (instruction) {
        const text = bare(instruction[2].replace(/\s+/g, " ").trim());
        const address = Number.parseInt(instruction[1], 16);
        if (text === MARKER) this.markers++;
        else this.lines.push({ address, text, origin: origins.source + origins.ptx });
      }
    }
    while (this.lines.at(-1)?.text === "NOP") this.lines.pop();
  }

  /** The instruction that runs first after a jump to `address`, markers aside. */
  target(address: number): string {
    let [low, high] = [0, this.lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lines[middle].address < address) low = middle + 1;
      else high = middle;
    }
    return `#${low}`;
  }

  /** The instruction at exactly `address`. */
  instruction(address: number): string {
    const name = this.target(address);
    return this.lines[Number(name.slice(1))]?.address === address ? name : `a place before ${name}`;
  }

  withoutLabels(text: string): string {
    return text.replace(
      /\.L_\w+/g,
      (label) => `#${Math.min(this.#labels.get(label) ?? NaN, this.lines.length)}`,
    );
  }
}

/** By section name. */
export function programsOf(listing: string): Map<string, Program> {
  const parts = listing.split(/^\s*\.section\s+([^,\s]+),.*$/m);
  const programs = new Map<string, Program>();
  for (let index = 1; index < parts.length; index += 2)
    programs.set(parts[index], new Program(parts[index + 1]));
  return programs;
}
