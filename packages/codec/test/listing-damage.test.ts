import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readListing, verifyListing } from "../dist/index.js";
import { codecFor, plugins } from "./helpers.ts";

const listing = readFileSync(new URL("../../cli/test/saxpy.sm_86.txt", import.meta.url), "utf8");
const { architectures } = plugins["ampere-ada-hopper"];
const codec = await codecFor("sm_86");

function read(text) {
  const problems = [];
  const report = (problem) => problems.push(problem);
  const instructions = [...readListing(text, { architectures, architecture: "sm_86", report })];
  verifyListing(codec, instructions, new Map(), report);
  return { instructions, problems };
}

test("a damaged listing is read, and each complaint has a line and a hint", () => {
  const pieces = ["", "/*", "*/", "\n", "0x", ";", "{", "}", "`(", "(*", "f".repeat(20), "\0", "R", "-", "["];
  const change = fc.tuple(fc.nat(listing.length), fc.nat(6), fc.constantFrom(...pieces));
  let refused = 0;
  fc.assert(
    fc.property(fc.array(change, { minLength: 1, maxLength: 4 }), (changes) => {
      const text = changes.reduce(
        (all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut),
        listing,
      );
      const { problems } = read(text);
      refused += Math.sign(problems.length);
      for (const problem of problems)
        expect(problem).toMatchObject({ hint: expect.any(String), at: { line: expect.any(Number) } });
    }),
    { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 200), unbiased: true },
  );
  expect(refused).toBeGreaterThan(50);
});

test("enormous lines and runs of labels around a listing change nothing", () => {
  const page = [
    "<script>".repeat(200_000),
    `Function :${" ".repeat(200_000)}`,
    ".headerflags ".repeat(50_000),
  ];
  const { instructions, problems } = read(`${page.join("\n")}\n${"a:\n".repeat(100_000)}${listing}`);
  expect([instructions.length, problems]).toEqual([24, []]);
});

test("an enormous instruction is refused", () => {
  expect(read(`/*0000*/ MOV ${"(* ".repeat(50_000)};`).problems).toMatchObject([
    { message: expect.stringContaining("more than 16384 characters") },
  ]);
});
