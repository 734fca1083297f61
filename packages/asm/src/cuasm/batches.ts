import { type Codec, RECORD_WORDS } from "@warpsmith/codec";

/** Runs of two or more batched instructions that set one scoreboard, with no wait for it and no branch among them. */
function batchesIn(codec: Codec, records: Uint32Array, mnemonic: RegExp): number[][] {
  const batches: number[][] = [];
  let open: number | null = null;
  for (let index = 0; index * RECORD_WORDS < records.length; index++) {
    const { waitMask, writeScoreboard } = codec.control(records, index);
    if (open !== null && ((waitMask >> open) & 1 || codec.hasTarget(records, index))) open = null;
    if (writeScoreboard === null || !mnemonic.test(codec.mnemonic(records, index) ?? "")) continue;
    if (open !== writeScoreboard) batches.push([]);
    batches[batches.length - 1].push(index);
    open = writeScoreboard;
  }
  return batches.filter((batch) => batch.length > 1);
}

/** `.cuasm` cannot say where a batch starts and ends, so this marks them as the compiler does. Returns the starts. */
export function markBatches(codec: Codec, records: Uint32Array): number[] {
  const { batches } = codec.target.conventions;
  if (!batches) return [];
  const mark = (index: number, bit: number): void => {
    records[index * RECORD_WORDS + (bit >> 5)] |= 1 << (bit & 31);
  };
  const isMarked = (index: number): boolean =>
    codec.instructions.control.hasReuse(records, index * RECORD_WORDS);
  const unmarked = batchesIn(codec, records, batches.mnemonic).filter((batch) => !batch.some(isMarked));
  for (const batch of unmarked) {
    mark(batch[0], batches.firstBit);
    mark(batch[batch.length - 1], batches.lastBit);
  }
  return unmarked.map(([first]) => first);
}
