import { viewOf } from "@warpsmith/cubin/format";

/** 64 bits that tell whether bytes were edited. Not a defence against anyone who means to fool it. */
export function checksum(bytes: Uint8Array): bigint {
  const view = viewOf(bytes);
  let [low, high] = [bytes.length, 0x6a09e667];
  for (let at = 0; at < bytes.length; ) {
    const whole = at + 4 <= bytes.length;
    const word = whole ? view.getInt32(at, true) : bytes[at];
    at += whole ? 4 : 1;
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul((high + word + low) | 0, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
}
