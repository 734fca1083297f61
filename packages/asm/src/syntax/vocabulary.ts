import { bytesOfText } from "@warpsmith/cubin/format";
import { checksum } from "../facts/checksum.ts";

export const FILE_TYPES = { relocatable: 1, executable: 2 } as const;
export const SEGMENT_TYPES = { load: 1, headers: 6 } as const;

/** The parts of a file that are not sections, as `.place` and `.segment` name them. */
export const TablePart = { sections: ".section_headers", segments: ".program_headers", end: ".end" } as const;

/** `dis` names labels and marks after their original address. Only the look of a name depends on this. */
export const LABEL_PREFIX = ".L_";
export const MARK_PREFIX = ".I_";

/** The id that `dis` gives a kernel, so that the rest of the file can refer to it whatever it is renamed to. */
export function kernelIdOf(key: string): string {
  return `k${checksum(bytesOfText(key)).toString(16).padStart(16, "0").slice(0, 6)}`;
}
