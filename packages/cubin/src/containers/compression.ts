import { InputError } from "@warpsmith/core";
import { damaged } from "../bytes.ts";
import { packLz4, unpackLz4 } from "./lz4.ts";

export type Compression = "none" | "lz4" | "zstd";

/** Several times the largest cubin in NVIDIA's libraries. */
const MAX_UNPACKED_BYTES = 2 ** 30;
const ZSTD_LEVEL = 12;

export async function unpack(
  kind: Compression,
  packed: Uint8Array,
  size: number,
  place: string,
): Promise<Uint8Array> {
  if (kind === "none") return packed;
  if (size > MAX_UNPACKED_BYTES)
    throw damaged(place, 0x38, `it would unpack to ${size} bytes; the limit is 1 GiB`);
  if (kind === "lz4") return unpackLz4(packed, size, place);

  // Streamed, so that a frame which lies about its size cannot take more memory than the entry names.
  const { Decompress } = await import("fzstd");
  const output = new Uint8Array(size);
  let end = 0;
  const stream = new Decompress((chunk) => {
    if (end + chunk.length > size) throw damaged(place, 0, "the zstd data is longer than its header says");
    output.set(chunk, end);
    end += chunk.length;
  });
  try {
    stream.push(packed, true);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw damaged(place, 0, `the zstd data cannot be unpacked: ${(error as Error).message}`);
  }
  if (end < size) throw damaged(place, 0, "the zstd data is shorter than its header says");
  return output;
}

export async function pack(kind: Compression, data: Uint8Array): Promise<Uint8Array> {
  if (kind === "none") return data;
  if (kind === "lz4") return packLz4(data);
  const zstd = await import("@bokuweb/zstd-wasm");
  await zstd.init();
  return zstd.compress(data, ZSTD_LEVEL);
}
