/*
 * What one warp's addresses cost the memory system.
 *
 * Shared memory and L1 have 32 banks of one word, and a wavefront gets one word from each. So 32 threads that read a
 * column of a 32 × 32 matrix of floats all want one bank, and take 32 wavefronts. Wider accesses go a half or a quarter
 * of the warp at a time. Global memory moves in sectors of 32 bytes, however few of their bytes are wanted.
 *
 * L1 must also look its lines up, and serves no two lanes at once for having the same address. Both show in the
 * measurements of gpu-strides, in RRZE-HPC/gpu-benches.
 */
import { lowestBit } from "@warpsmith/codec/table";
import type { MemoryAccess } from "@warpsmith/core";

const LANES = 32;
const BANKS = 32;
const SECTOR_BYTES = 32;
const LINE_BYTES = 128;
const LINES_IN_WAVEFRONT = 4;

/**
 * The wavefronts or sectors that an access takes, and the fewest that the same number of distinct bytes could
 * take.
 */
type Cost = readonly [actual: number, ideal: number];

/** Each lane's address. The high words only tell buffers apart. */
interface Addresses {
  readonly lows: Int32Array;
  readonly highs: Int32Array;
}

const pieces = new Float64Array(LANES);
const inBank = new Uint8Array(BANKS);

/** Fills `pieces` with the different pieces of this size that the lanes' addresses lie in, and gives their number. */
function gather({ lows, highs }: Addresses, lanes: number, size: number): number {
  let [count, highest] = [0, -1];
  for (let rest = lanes; rest !== 0; rest &= rest - 1) {
    const lane = lowestBit(rest);
    const piece = Math.floor(((highs[lane] >>> 0) * 2 ** 32 + (lows[lane] >>> 0)) / size);
    // Addresses mostly rise, and then need no search.
    let at = piece > highest ? -1 : count - 1;
    while (at >= 0 && pieces[at] !== piece) at--;
    if (at < 0) pieces[count++] = piece;
    highest = Math.max(highest, piece);
  }
  return count;
}

/** Whether each lane has the same address as the lane whose number differs from its own in this bit. */
function pairsUp({ lows }: Addresses, lanes: number, bit: number): boolean {
  for (let lane = 0; lane < LANES; lane++)
    if ((lanes >> lane) & (lanes >> (lane ^ bit)) & 1 && lows[lane] !== lows[lane ^ bit]) return false;
  return true;
}

export function wavefrontsOf(
  addresses: Addresses,
  lanes: number,
  { bytes, verb }: MemoryAccess,
  space: "shared" | "global",
): Cost {
  const words = Math.ceil(bytes / 4);
  // Where neighbours read the same address, twice as many lanes go at once.
  const isPaired =
    space === "shared" &&
    words > 1 &&
    verb === "read" &&
    [1, 2].some((bit) => pairsUp(addresses, lanes, bit));
  const together = (LANES / words) * (isPaired ? 2 : 1);
  let [actual, ideal] = [0, 0];
  for (let first = 0; first < LANES; first += together) {
    const count = gather(addresses, lanes & ((-1 >>> (LANES - together)) << first), 4 * words);
    let most = 0;
    inBank.fill(0);
    for (let at = 0; at < count; at++) most = Math.max(most, ++inBank[pieces[at] % (BANKS / words)]);
    actual += most;
    ideal += Math.min(1, most);
  }
  const lines = space === "shared" ? 0 : gather(addresses, lanes, LINE_BYTES);
  return [Math.max(actual, Math.ceil(lines / LINES_IN_WAVEFRONT)), ideal];
}

export function sectorsOf(addresses: Addresses, lanes: number, { bytes }: MemoryAccess): Cost {
  const wanted = gather(addresses, lanes, bytes) * bytes;
  return [gather(addresses, lanes, SECTOR_BYTES), Math.ceil(wanted / SECTOR_BYTES)];
}
