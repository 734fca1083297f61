/*
 * An instruction that is typed without a control field has its whole kernel scheduled. In a large kernel the first two
 * such keystrokes take three times as long as later ones, since V8 has not yet compiled the scheduler. So the server
 * types into a copy of the first large kernel that it opens, and that time is spent before the user does.
 */
import { setTimeout } from "node:timers/promises";
import { Document } from "@warpsmith/editor";

/** A smaller kernel is quick anyway, and a larger one would take too long. */
const [LEAST_INSTRUCTIONS, MOST_INSTRUCTIONS] = [1500, 15_000];
const ROUNDS = 3;
/** The scheduler takes other paths for a written control field than for an open one, so both are typed. */
const TYPED = "[B------:R-:W-:-:S05] NOP ;\nNOP ;\n";
/** In ms. A message takes several turns of the event loop to reach its handler, so one turn is too few. */
const PAUSE = 2;

let isWarm = false;

/** Call it once the document has been read. It does nothing the second time, and stops when it is no longer wanted. */
export async function warmUp(
  { format, units, uri, workspace }: Document,
  isWanted: () => boolean,
): Promise<void> {
  if (isWarm || format !== "wsass") return;
  const unit = units.find(({ kernels }) => {
    const count = kernels.reduce((sum, { program }) => sum + program.count, 0);
    return count >= LEAST_INSTRUCTIONS && count <= MOST_INSTRUCTIONS;
  });
  if (!unit) return;
  const [{ program, placeOf, byLine }] = unit.kernels;
  const middle = placeOf(program.count >> 1);
  // Nothing can be typed into an included file, and what is typed into a repeat multiplies. The copy is then only
  // read again.
  const canType = middle && !middle.file && byLine.get(middle.line)?.length === 1;
  const [line, text] = canType ? [middle.line - 1, TYPED] : [0, ""];
  isWarm = true;
  const copy = new Document(uri, unit.text, workspace);
  const start = { line, character: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    await setTimeout(PAUSE);
    if (!isWanted()) return;
    copy.edit({ range: { start, end: start }, text });
    await copy.step();
  }
}
