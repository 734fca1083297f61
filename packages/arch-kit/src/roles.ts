// Operand roles that the tables lack or have wrong. They are checked against what ptxas compiles.
import type { RoleCorrection } from "@warpsmith/core";

const channels = (mask: number): number => mask.toString(2).replaceAll("0", "").length;

/**
 * The width of a texture instruction's second source. It holds what follows the coordinates: a handle, a
 * level, offsets, a depth and a sample. `.SCR` splits up to four values, coordinates included, between the
 * two sources.
 */
function textureArguments(syntax: string): number {
  // On TLD4 the first `.B` may be the blue channel.
  const [name] = syntax.replace(/^(TLD4(\.SCR)?)\.[RGBA]\b/, "$1").split(" ");
  if (name.includes(".TXD")) return 4;
  const extras = (name.match(/\.(B|LB|LL|AOFFI|DC|MS)\b/g)?.length ?? 0) + (name.includes(".PTP") ? 2 : 0);
  if (!name.includes(".SCR")) return Math.max(extras, 1);
  // An array's index, a clamp and a footprint's granularity share a register.
  const shared = /^FOOTPRINT|\.LC\b/.test(name) || (syntax.includes("ARRAY") && !name.includes(".UAI"));
  const coordinates = Number(/(\d)D\b/.exec(syntax)?.[1] ?? 3) + Number(shared);
  return coordinates + extras === 4 ? 2 : 1;
}

/** A 256-bit access names a register for each half, and packs into it the words of that half that its mask selects. */
export function wideAccess(
  lower: RegExp,
  upper: RegExp,
  access: "read" | "write",
  mask: string,
): RoleCorrection[] {
  return [
    { syntax: lower, access, mask, width: 1, widthOf: (_, words) => Math.max(channels(words & 0xf), 1) },
    { syntax: upper, access, mask, width: 1, widthOf: (_, words) => Math.max(channels(words >> 4), 1) },
  ];
}

/** A MOV with a mask as its last operand writes only where the mask says. */
export const MASKED_MOVE: RoleCorrection = {
  syntax: /^MOV(32I)? %R, [^,]+, imm$/,
  access: "partial-write",
  width: 1,
};

export const CORRECTIONS_SINCE_VOLTA: readonly RoleCorrection[] = [
  MASKED_MOVE,
  // The predicate after a load's address says whether it fills with zeros.
  { syntax: /^LD(G|GSTS)?\b.*\], !?%P\b/, width: 1 },
  // R2UR.OR either sets the predicate or leaves it, so an earlier R2UR's result stays live.
  { syntax: /^R2UR\.OR\b\S* %P/, access: "partial-write", width: 1 },
  // A texture's channels are packed, the first two into the second result. Halves take half the room.
  { syntax: /^T(EX|LD4?|XD)\b\S*\.F16\S* (P, )?(R, )?%R/, access: "write", width: 1 },
  {
    syntax: /^T(EX|LD4?|XD|MML|XQ)\b\S* (P, )?%R/,
    access: "write",
    mask: "72-75",
    width: 1,
    widthOf: (_, mask) => Math.max(channels(mask) - 2, 1),
  },
  {
    syntax: /^T(EX|LD4?|XD|MML|XQ)\b\S* (P, )?R, %R/,
    access: "write",
    mask: "72-75",
    width: 1,
    widthOf: (_, mask) => (channels(mask) > 1 ? 2 : 1),
  },
  { syntax: /^(TEX|TLD4?|FOOTPRINT)\b\S* (P, )?R, R, R, %R/, width: 1, widthOf: textureArguments },
];
