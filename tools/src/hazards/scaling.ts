import { CodeProgram } from "@warpsmith/analysis";
import type { Checker } from "@warpsmith/analysis/check";
import { assembleRaw, RECORD_WORDS } from "@warpsmith/codec";

/**
 * A kernel that is hard on a search from each producer: its stores are never waited for, their address
 * is never overwritten, and a branch can pass over each. Six instructions, so that bundles repeat too.
 */
function repeated(checker: Checker, instructions: number): Uint32Array {
  const { codec } = checker.timing;
  const text = `[B------:R-:W0:-:S02] LDS R2, [R0] ;
    [B0-----:R-:W-:Y:S13] FSETP.GT.AND P0, PT, R2, R3, PT ;
    [B------:R-:W-:Y:S05] @P0 BRA ${codec.frame.entryAddressOf(4)} ;
    [B------:R-:W-:-:S01] STS [R1], R3 ;
    [B------:R-:W-:Y:S06] FADD R4, R4, R2 ;
    [B------:R-:W-:-:S01] STS [R1+0x4], R3 ;`;
  const code = assembleRaw(codec, text, ({ message }) => {
    throw new Error(message);
  });
  const unit = codec.frame.unpack(code as Uint8Array);
  const records = new Uint32Array(Math.ceil((instructions * RECORD_WORDS) / unit.length) * unit.length);
  for (let at = 0; at < records.length; at += unit.length) records.set(unit, at);
  return records;
}

/** The least CPU time of a few runs on a kernel of this size. */
export function secondsFor(checker: Checker, instructions: number): number {
  const records = repeated(checker, instructions);
  const times = Array.from({ length: 3 }, () => {
    const started = process.cpuUsage();
    checker.check(new CodeProgram(checker.timing.codec, records));
    const { user, system } = process.cpuUsage(started);
    return (user + system) / 1e6;
  });
  return Math.min(...times);
}
