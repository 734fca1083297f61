import fc from "fast-check";
import { expect, test } from "vitest";
import { Assembler } from "../dist/index.js";
import { codecFor } from "./helpers.ts";

const CONTROLS = [
  "[B------:R-:W-:-:S01]",
  "[B0-2---:R1:W3:Y:S04]",
  "[B------:R-:W-:Y:S00]",
  "[B------:R-:W-:-:S00]",
  "[B------:R-:W6:-:S01]",
  "",
];
const INSTRUCTIONS = [
  "MOV R1, R2 ;",
  "MOV R1, R23 ;",
  "MOV R1, R2",
  "MOV R300, R2 ;",
  "MOV\u00a0R1, R2 ;",
  "MOV\u00e9R1, R2 ;",
  "FFMA R0, R1.reuse, R2, R3 ;",
  "FADD R0, R1, 1.1 ;",
  "BRA 0x100 ;",
  "MOV R4, `(here) ;",
  "ULDC.64 UR4, c[0x0][0x118] ;",
  "ULDC.64 UR6, c[0x0][0x118] ;",
  "LDG.E R2, [R2.64] ;",
  "LDG.E R2, [R2.64] &desc=UR8 ;",
  "MOV R1, R2 &bits[105]=0x1 ;",
];

test.each(["sm_52", "sm_86"])("%s: a line of a long text assembles as it does alone", async (target) => {
  const codec = await codecFor(target);
  const lines = fc
    .sample(fc.tuple(fc.constantFrom(...CONTROLS), fc.constantFrom(...INSTRUCTIONS)), {
      seed: 1,
      numRuns: 600,
    })
    .map((parts) => parts.join(" "));
  const outcome = (sourceOf) => {
    const records = new Uint32Array(lines.length * 4);
    const problems = [];
    let current = 0;
    const report = ({ code, message, at }) => problems.push(`${at.line}:${at.column} ${code} ${message}`);
    const assembler = new Assembler(codec, { mode: "file", report, resolve: () => current });
    for (const [index, line] of lines.entries()) {
      const [source, start] = sourceOf(index);
      current = index;
      assembler.encode(
        source,
        start,
        start + line.length,
        index + 1,
        records,
        index,
        codec.frame.addressOf(index),
      );
    }
    return { words: records.join(), problems };
  };
  const long = lines.map((line) => line.padEnd(199)).join("\n");
  const alone = outcome((index) => [lines[index], 0]);
  expect(outcome((index) => [long, index * 200])).toEqual(alone);
  expect(alone.problems.length).toBeLessThan(lines.length * 2);
});
