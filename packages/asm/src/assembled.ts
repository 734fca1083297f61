import type { TextPlace } from "@warpsmith/core";

/** A cubin, and the way back to the text that it was made from. */
export interface Assembled {
  readonly bytes: Uint8Array;
  /** The line of the instruction at that offset of a kernel. Undefined for padding. */
  placeOf(kernel: string, offset: number): TextPlace | undefined;
}
