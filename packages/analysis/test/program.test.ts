import { programOfListing, registerName, scoreboardLinks } from "@warpsmith/analysis";
import { readListing } from "@warpsmith/codec";
import { describe, expect, test } from "vitest";
import { codecOf, edgesOf, programOf } from "./flow-helpers.ts";

const named = ({ start, register }) => [...register.subarray(start[0], start[1])].map(registerName).join(" ");

describe("registers", () => {
  test.each([
    ["sm_86", "LDS.128 R4, [R2]", "R2", "R4 R5 R6 R7"],
    ["sm_86", "@!P1 LDG.E R11, [R8.64] &desc=UR6", "R8 R9 UR6 UR7 P1", "R11"],
    ["sm_86", "IMAD.WIDE R2, R4, R5, RZ", "R4 R5", "R2 R3"],
    ["sm_86", "@!PT LDS R4, [R2]", "", ""],
    ["sm_86", "P2R R0, PR, RZ, 0x5", "P0 P2", "R0"],
    ["sm_86", "R2P PR, R3, 0x42", "R3", "P1 P6"],
    ["sm_86", "LDGSTS.E.64 [R1], [R30.64], P0 &desc=UR4", "R1 R30 R31 P0 UR4 UR5", ""],
    ["sm_100", "FFMA2 R2, R4.F32x2.HI_LO, R7.F32, R8.F32x2.HI_LO", "R4 R5 R7 R8 R9", "R2 R3"],
    ["sm_120", "UP2UR UR4, UPR, URZ, 0x2", "UP1", "UR4"],
    ["sm_120", "@UP2 UMOV UR70, UR71", "UR71 UP2", "UR70"],
    ["sm_52", "IADD R2.CC, R3, R4", "R3 R4", "R2 CC"],
    ["sm_52", "IADD.X R2, R3, RZ", "R3 CC", "R2"],
    ["sm_52", "ISETP.LT.X.AND P0, PT, R3, RZ, PT", "R3 CC", "P0"],
    ["sm_52", "LOP.XOR R0, R1, R2", "R1 R2", "R0"],
    ["sm_52", "S2R R0, SR_TID.X", "", "R0"],
    ["sm_52", "R2P CC, R0, 0xf", "R0", "CC"],
    ["sm_52", "EXIT CC.EQ", "CC", ""],
    ["sm_52", "ATOM.E.CAS.64 R0, [R2], R4, R6", "R2 R3 R4 R5 R6 R7", "R0 R1"],
  ])("%s: %s", async (target, text, reads, writes) => {
    const program = programOf(await codecOf(target), text);
    expect([named(program.reads), named(program.writes)]).toEqual([reads, writes]);
  });
});

test("control codes and operands", async () => {
  const program = programOf(
    await codecOf("sm_86"),
    "[B0--3--:R1:W5:-:S04] FFMA R0, R1.reuse, R2, R3; @P0 FFMA R4, R5.reuse, R6, R7",
  );
  const { stall, yields, waitMask, readScoreboard, writeScoreboard, reuse, facts } = program;
  expect([stall, yields, waitMask, readScoreboard, writeScoreboard, reuse].map(([first]) => first)).toEqual([
    4, 0, 9, 1, 5, 1,
  ]);
  expect(facts[1]).toBe(facts[0]);
  expect(facts[0].syntax).toBe("FFMA R, R, R, R");
  expect(facts[0].operands[1]).toMatchObject({ position: 1, bit: 24, read: true, reuse: true });
});

describe("scoreboard links", () => {
  const links = async (text) =>
    scoreboardLinks(programOf(await codecOf("sm_86"), text)).map(
      ({ setter, waiter, guards }) => `${setter}>${waiter} ${guards}`,
    );

  test("follow each path to its first wait, and round loops", async () => {
    const text = `top: [B-1----:R-:W-:-:S02] NOP; [B------:R1:W0:-:S02] LDS R0, [R1]; @P0 BRA >other
      [B0-----:R-:W-:-:S02] NOP; other: [B0-----:R-:W-:-:S02] NOP; [B0-----:R-:W-:-:S05] BRA >top`;
    expect((await links(text)).sort()).toEqual(["1>0 read", "1>3 write", "1>4 write"]);
  });

  test("count what a DEPBAR leaves outstanding", async () => {
    const group = "[B------:R-:W0:-:S02] LDGDEPBAR";
    expect(await links(`${group}; ${group}; DEPBAR.LE SB0, 0x1; DEPBAR.LE SB0, 0x0; EXIT`)).toEqual([
      "0>2 write",
      "1>3 write",
    ]);
  });
});

describe("listings", () => {
  const read = async (text, report?) => {
    const codec = await codecOf("sm_86");
    return programOfListing(
      codec,
      [...readListing(text, { architectures: [codec.target], architecture: "sm_86" })],
      report,
    );
  };

  test("nvdisasm's labels and jump tables need no hex", async () => {
    const { program, scheduled } = await read(`/*0000*/ BRX R2 -0x10 (*"BRANCH_TARGETS .L_x_0,.L_x_1"*);
      .L_x_0:\n/*0010*/ BRA \`(.L_x_1) ;\n.L_x_1:\n/*0020*/ EXIT ;`);
    expect(edgesOf(program)).toEqual(["0>1 indirect", "0>2 indirect", "1>2 branch"]);
    expect(scheduled).toBe(false);
  });

  test("text that its hex contradicts draws a warning", async () => {
    const codes = [];
    const hex = "/* 0x000000000000794d */\n/* 0x000fea0003800000 */";
    const { program } = await read(`/*0000*/ EXIT ; ${hex}\n/*0010*/ NOP ; ${hex}`, ({ code, at }) =>
      codes.push([code, at.line]),
    );
    expect([codes, program.text(1)]).toEqual([[["listing-mismatch", 3]], "EXIT"]);
  });

  test("a missing line or label is refused", async () => {
    await expect(read("/*0000*/ NOP ;\n/*0020*/ EXIT ;")).rejects.toThrow("0x10 is missing");
    await expect(read("/*0000*/ BRA `(.L_x_9) ;")).rejects.toThrow(".L_x_9 is not defined");
  });
});
