/*
 * An instruction that is typed without a control field has its whole kernel scheduled. In a large kernel the first two
 * such keystrokes take three times as long as later ones, since V8 has not yet compiled the scheduler. So the server
 * schedules a copy of the first large kernel that it opens, and that time is spent before anyone types.
 */
import { setImmediate } from "node:timers/promises";
import { Document } from "@warpsmith/editor";

/** A smaller kernel is quick anyway, and a larger one would take too long. */
const [LEAST_INSTRUCTIONS, MOST_INSTRUCTIONS] = [1500, 15_000];
const ROUNDS = 3;
/** One control field in so many is left open, so that both the written and the open ones are met. */
const OPEN_EVERY = 16;

let isWarm = false;

/** Call it once the document has been read. It does nothing the second time. */
export async function warmUp({ format, units, uri, workspace }: Document): Promise<void> {
  if (isWarm || format !== "wsass") return;
  const unit = units.find(({ kernels }) => {
    const count = kernels.reduce((sum, { program }) => sum + program.count, 0);
    return count >= LEAST_INSTRUCTIONS && count <= MOST_INSTRUCTIONS;
  });
  if (!unit) return;
  isWarm = true;
  let seen = 0;
  const text = unit.text.replace(/^\s*\[B[^\]]*\]/gm, (field) => (seen++ % OPEN_EVERY === 0 ? "" : field));
  for (let round = 0; round < ROUNDS; round++) {
    await setImmediate();
    await new Document(uri, text, workspace).step();
  }
}
