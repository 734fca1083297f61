import { Limits } from "@warpsmith/cubin/format";
import type { Argument, Line } from "../syntax/line.ts";

/** Counts the bytes that a few characters can ask for, so that a short text cannot fill the memory. */
export class Budget {
  #left: number = Limits.cubinBytes;

  /** Returns the argument's value. */
  take(count: Argument, maximum = Number.MAX_SAFE_INTEGER): number {
    return this.spend(count, count.number(maximum));
  }

  spend(asker: Argument | Line, bytes: number): number {
    if (bytes > this.#left)
      throw asker.error(
        "limit",
        `the cubin would have more than ${Limits.cubinBytes} bytes`,
        "use a smaller number",
      );
    this.#left -= bytes;
    return bytes;
  }
}
