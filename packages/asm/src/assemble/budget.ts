import { Limits } from "@warpsmith/cubin/format";
import type { Argument } from "../syntax/line.ts";

/** Counts the bytes that a few characters can ask for, so that a short text cannot fill the memory. */
export class Budget {
  #left: number = Limits.cubinBytes;

  /** Returns the argument's value. */
  spend(count: Argument, bytes = count.number(Number.MAX_SAFE_INTEGER)): number {
    if (bytes > this.#left)
      throw count.error(
        "limit",
        `the cubin would have more than ${Limits.cubinBytes} bytes`,
        "use a smaller number",
      );
    this.#left -= bytes;
    return bytes;
  }
}
