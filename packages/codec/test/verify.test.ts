import ampere from "@warpsmith/arch-ampere-ada-hopper";
import maxwell from "@warpsmith/arch-maxwell-pascal";
import { describe, expect, test } from "vitest";
import { Codec, loadTarget, readListing, verifyCode, verifyListing } from "../dist/index.js";

const codecs = {
  sm_52: new Codec(await loadTarget(maxwell, "sm_52")),
  sm_86: new Codec(await loadTarget(ampere, "sm_86")),
};
const architectures = [...maxwell.architectures, ...ampere.architectures];

function check(architecture, listing) {
  const [counts, misses] = [new Map(), []];
  const instructions = [...readListing(listing, { architectures, architecture })];
  verifyListing(codecs[architecture], instructions, counts, (miss) => misses.push(miss));
  return { counts: Object.fromEntries(counts), misses: misses.map(({ code, at }) => `${at.line} ${code}`) };
}

const LOAD = "/*0000*/ LDG.E R11, [R8.64] ; /* 0x00000006080b7981 */\n/* 0x000162000c1e1900 */";
const SPIN = ".L_x_0:\n/*00f0*/ BRA `(.L_x_0); /* 0xfffffff000007947 */\n/* 0x000fc0000383ffff */";

describe("verifyListing", () => {
  test("counts by opcode", () => {
    expect(check("sm_86", `${LOAD}\n${SPIN}`)).toEqual({
      counts: { LDG: { instructions: 1, misses: 0 }, BRA: { instructions: 1, misses: 0 } },
      misses: [],
    });
  });

  test("finds a text that is not its word's", () => {
    expect(check("sm_86", LOAD.replace("R11", "R12"))).toEqual({
      counts: { LDG: { instructions: 1, misses: 1 } },
      misses: ["1 text-differs"],
    });
  });

  test("finds a label in the wrong place", () => {
    expect(check("sm_86", `.L_x_0:\n${LOAD}\n${SPIN.replace(".L_x_0:", "")}`).misses).toEqual([
      "5 text-differs",
    ]);
  });

  test("finds a word that the tables lack", () => {
    expect(check("sm_86", LOAD.replace("7981", "7000")).misses).toEqual(["1 unknown-word"]);
  });

  test("takes another spelling of the same word", () => {
    expect(check("sm_86", LOAD.replace("[R8.64]", "[R8.64+0x0]")).misses).toEqual([]);
    expect(check("sm_52", "/*0008*/ MOV R1,c[0x0] [0x20]; /* 0x4c98078000870001 */").misses).toEqual([]);
  });

  test("does not expect .reuse from an excerpt that lacks its control word", () => {
    const line = "/*0008*/ SHL R2, R0.reuse, 0x2 ; /* 0x3848000000270002 */";
    expect(check("sm_52", line).misses).toEqual([]);
    expect(check("sm_52", `/* 0x001fc400fe2007f1 */\n${line}`).misses).toEqual(["2 text-differs"]);
  });

  test("assembles a listing that has no words", () => {
    expect(check("sm_86", "/*0000*/ MOV R1, 32@lo(x) ;\n/*0010*/ MOV R300, RZ ;").misses).toEqual([
      "2 register-range",
    ]);
  });
});

test("verifyCode places a miss by section and offset", () => {
  const words = BigUint64Array.of(0x7918n, 0x000fc00000000000n, 0x7000n, 0x000fc00000000000n);
  const [counts, misses] = [new Map(), []];
  verifyCode(codecs.sm_86, { name: ".text.k", code: new Uint8Array(words.buffer) }, counts, (miss) =>
    misses.push(miss),
  );
  expect(misses).toMatchObject([
    { severity: "error", code: "unknown-word", at: { section: ".text.k", offset: 16 } },
  ]);
  expect(Object.fromEntries(counts)).toEqual({
    NOP: { instructions: 1, misses: 0 },
    "(unknown)": { instructions: 1, misses: 1 },
  });
});
