/*
 * An instruction that is typed without a control field has its whole kernel scheduled. In a large kernel the first two
 * such keystrokes take three times as long as later ones, since V8 has not yet compiled the scheduler. So the server
 * types into a copy of the first large kernel that it opens, and that time is spent before the user does.
 */
import { setTimeout } from "node:timers/promises";
import { Document, type KernelCode } from "@warpsmith/editor";

/** A smaller kernel is quick anyway, and a larger one would take too long. */
const [LEAST_INSTRUCTIONS, MOST_INSTRUCTIONS] = [1500, 15_000];
const WRITTEN = "[B------:R-:W-:-:S05] NOP ;\n";
/** Each takes the place of the one before. The scheduler takes other paths for a written control field than for an open one. */
const TYPED = [`${WRITTEN}NOP ;\n`, WRITTEN, "NOP ;\n", `${WRITTEN}NOP ;\n`];
/** In ms. A message takes several turns of the event loop to reach its handler, so one turn is too few. */
const PAUSE = 2;

/** What is typed into a repeat multiplies, so its line may stand for no more instructions than this. */
const MOST_COPIES = 16;

let isWarm = false;

/** A line from the kernel's middle on, where its main loop is likely to be. Lines count from 1. */
function lineToTypeAt({ program, placeOf, byLine }: KernelCode): number | undefined {
  for (let index = program.count >> 1; index < program.count; index++) {
    const place = placeOf(index);
    if (place && !place.file && (byLine.get(place.line)?.length ?? 0) <= MOST_COPIES) return place.line;
  }
  return undefined;
}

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
  const typedAt = lineToTypeAt(unit.kernels[0]);
  isWarm = true;
  const copy = new Document(uri, unit.text, workspace);
  const start = { line: (typedAt ?? 1) - 1, character: 0 };
  let end = start;
  for (const lines of TYPED) {
    await setTimeout(PAUSE);
    if (!isWanted()) return;
    // With nowhere to type, the copy is only read again.
    const text = typedAt === undefined ? "" : lines;
    copy.edit({ range: { start, end }, text });
    end = { line: start.line + text.split("\n").length - 1, character: 0 };
    await copy.step();
  }
}
