import fc from "fast-check";
import { expect, test } from "vitest";
import { Assembler } from "../dist/index.js";
import { CONTROL, codecFor, RECORDED_TARGETS, recordedWords } from "./helpers.ts";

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

const EDGES = [0, 1, 2, 3, 4, 6, 7, 8, 0x1f, 0x20, 62, 63, 0x7f, 0x80, 252, 254, 255, 256];
const WIDE_EDGES = [...EDGES, 0x7ffc, 0x8000, 0x7ffff, 0x80000, 0x800000, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];

/** The same line with some other registers and numbers, legal or not. */
function withOtherValues(text, picks) {
  let used = 0;
  return text.replace(/(?<=R)\d+|(?<=0x)[\da-f]+/g, (digits, at) => {
    const pick = picks[used++ % picks.length];
    if (pick % 3 > 0) return digits;
    const edges = text[at - 1] === "R" ? EDGES : WIDE_EDGES;
    return edges[(pick / 3) % edges.length].toString(edges === EDGES ? 10 : 16);
  });
}

test.each(RECORDED_TARGETS)("%s: earlier lines change nothing in a line's bits or faults", async (target) => {
  const codec = await codecFor(target);
  const picks = fc.sample(fc.array(fc.nat(9999), { minLength: 7, maxLength: 7 }), { seed: 1, numRuns: 997 });
  let problems = [];
  const options = {
    mode: "raw",
    report: ({ message }) => problems.push(message),
    resolve: (name) => Number(name.slice(1)),
  };
  const outcome = (assembler, line, address) => {
    const words = new Uint32Array(4);
    problems = [];
    assembler.beginKernel();
    return `${line} ${assembler.encode(line, 0, line.length, 1, words, 0, address)} ${words} ${problems}`;
  };
  const seasoned = new Assembler(codec, options);
  const differing = [];
  let count = 0;
  for (const { text, address } of recordedWords(target)) {
    for (let turn = 0; turn < 8; turn++) {
      let line =
        CONTROL + withOtherValues(text.replace(/\?PM\d/, ""), turn < 2 ? [1] : picks[count++ % picks.length]);
      if (turn % 2) line = line.replace(/(?<= )0x[\da-f]+(?= *;)/, (value) => `\`(L${Number(value)})`);
      const at = address + 32 * (turn >> 2);
      const [alone, later] = [new Assembler(codec, options), seasoned].map((one) => outcome(one, line, at));
      if (alone !== later) differing.push([alone, later]);
    }
  }
  expect(differing).toEqual([]);
});
