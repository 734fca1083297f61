/*
 * Tunes V8 for a command that runs for a second or two. Its defaults suit a server: it compiles many functions, each with
 * much inlined into it. Here that takes as long as the work itself, and the hot loops run unoptimised while they wait
 * their turn.
 *
 * A changed flag makes V8 refuse the stored bytecode (code-cache.ts), so call this once the command's code is loaded.
 */

/** For less, loading `node:v8` costs more than it saves. */
const LEAST_BYTES = 1 << 20;
/** For an input this large, V8's time spent compiling is negligible, and the heap's growth is what to limit. */
export const HUGE_BYTES: number = 32 << 20;

/** Later versions have a quick compiler of their own for warm functions, and lack this flag. */
const budget = (bytes: number): string =>
  Number.parseInt(process.versions.v8, 10) <= 11 ? ` --interrupt-budget=${bytes}` : "";
/** Most of what a command builds lives to its end, and a small young generation copies it again and again. */
const YOUNG = "--semi-space-growth-factor=16";
const SHORT_RUN = `${YOUNG} --max-inlined-bytecode-size-cumulative=200${budget(250_000)}`;
/** For work that has hardly a hot loop. */
const SPREAD_RUN = `${YOUNG} --no-turbo-inlining${budget(400_000)}`;
/** By default the heap may grow to four times its live size before it is collected. */
const LARGE_HEAP = "--heap-growing-percent=20";

/** After some idle seconds V8 would shrink the heap and drop compiled code, and the next keystroke take four times as long. */
const STAY_WARM = "--no-memory-reducer";
/**
 * Scheduling 5,000 instructions makes some 50 MB of short-lived objects. In a heap of the usual size they reach the old
 * generation, and every fifth keystroke waits for a full garbage collection.
 */
const STAY_YOUNG = "--max-semi-space-size=64 --initial-old-space-size=128 --no-allocation-site-pretenuring";

let isTuned = false;

async function tune(flags: string): Promise<void> {
  if (isTuned) return;
  isTuned = true;
  (await import("node:v8")).setFlagsFromString(flags);
}

/** `bytes` is the size of the cubins that this thread alone will work on. */
export async function tuneFor(bytes: number): Promise<void> {
  if (bytes >= LEAST_BYTES) await tune(bytes < HUGE_BYTES ? SHORT_RUN : LARGE_HEAP);
}

/** For work that is spread over so many functions that tuning pays even on a small cubin, as a proof's is. */
export function expectShortRun(): Promise<void> {
  return tune(SPREAD_RUN);
}

/** For a language server, which must be quick from its first seconds on, and stay so. The heap's sizes hold only for threads that start later. */
export function expectKeystrokes(): Promise<void> {
  return tune(`${SHORT_RUN} ${STAY_WARM} ${STAY_YOUNG}`);
}
