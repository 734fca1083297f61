import { type BinaryPlace, InputError } from "@warpsmith/core";

/** Each is several times what NVIDIA's largest libraries need. Beyond them, input is refused before any work. */
export const Limits = {
  /** Of one cubin, as it is read, unpacked or assembled. */
  cubinBytes: 2 ** 30,
  /** Of one ELF file. */
  sections: 2 ** 20,
  symbols: 2 ** 22,
  /** Of all names in one table together, since many names can share the same bytes. */
  nameBytes: 2 ** 28,
  /** Of one text. After that many, the rest is not read. */
  errors: 10_000,
  /** Of one line of `.wsass` or `.cuasm`, in characters. */
  lineLength: 2 ** 18,
} as const;

/** Refuses a `count` of `what` above `limit`. */
export function requireWithin(count: number, limit: number, what: string, at: BinaryPlace): void {
  if (count <= limit) return;
  throw new InputError({
    code: "limit",
    message: `there are ${count} ${what}; the limit is ${limit}`,
    hint: "no compiler writes that many, so the file is probably damaged: copy, extract or build it again",
    at,
  });
}
