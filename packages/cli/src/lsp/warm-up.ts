/*
 * An instruction that is typed without a control field has its whole kernel scheduled. In a large kernel the first two
 * such keystrokes take three times as long as later ones, since V8 has not yet compiled the scheduler. So the server
 * types into a copy of the first large kernel that it opens, and that time is spent before the user does.
 */
import { setImmediate } from "node:timers/promises";
import { Document } from "@warpsmith/editor";

/** A smaller kernel is quick anyway, and a larger one would take too long. */
const [LEAST_INSTRUCTIONS, MOST_INSTRUCTIONS] = [1500, 15_000];
const ROUNDS = 3;
/** The scheduler takes other paths for a written control field than for an open one, so both are typed. */
const TYPED = "[B------:R-:W-:-:S05] NOP ;\nNOP ;\n";

let isWarm = false;

/** Call it once the document has been read. It does nothing the second time. */
export async function warmUp({ format, units, uri, workspace }: Document): Promise<void> {
  if (isWarm || format !== "wsass") return;
  const unit = units.find(({ kernels }) => {
    const count = kernels.reduce((sum, { program }) => sum + program.count, 0);
    return count >= LEAST_INSTRUCTIONS && count <= MOST_INSTRUCTIONS;
  });
  if (!unit) return;
  const [{ program, placeOf }] = unit.kernels;
  const middle = placeOf(program.count >> 1);
  // Nothing can be typed into an included file. The copy is then only read again.
  const [line, text] = middle && !middle.file ? [middle.line - 1, TYPED] : [0, ""];
  isWarm = true;
  const copy = new Document(uri, unit.text, workspace);
  const start = { line, character: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    await setImmediate();
    copy.edit({ range: { start, end: start }, text });
    await copy.step();
  }
}
