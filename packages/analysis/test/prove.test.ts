import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { briefly, kernelOf, proveTexts } from "./prove-helpers.ts";

/** R0 is the thread, R2 and R4 are the parameters x and y, R6 and R7 are data, and P0 differs between lanes. */
const START = `S2R R0, SR_TID.X; ULDC.64 UR4, c[0x0][0x118]; MOV R2, c[0x0][0x160]; MOV R3, c[0x0][0x164];
  MOV R4, c[0x0][0x168]; MOV R5, c[0x0][0x16c]; LDG.E.64 R6, [R2.64]; ISETP.GT.AND P0, PT, R0, R6, PT`;
const SAVE = "STG.E [R4.64], R8";
const SAVE_BOTH = "STG.E.64 [R4.64], R8";

/** In `code`, `{a | b}` is a in OLD and b in NEW, and `{a <> b}` is a then b in OLD, and b then a in NEW. */
async function verdictOn(code, options?, target = "sm_86", start = START) {
  const [old, edited] = [0, 1].map((side) =>
    `${start}; ${code}`.replace(/\{(.*?)\}/gs, (_, choice) => {
      const [first, second] = choice.split(" <> ");
      if (second === undefined) return choice.split(/(?<!\S)\|(?!\S)/)[side];
      return side === 0 ? `${first}; ${second}` : `${second}; ${first}`;
    }),
  );
  return proveTexts(kernelOf(target, old), kernelOf(target, edited), options);
}

const holds = async (_, code, expected) => expect(briefly(await verdictOn(code))).toBe(expected);
const loop = (body) =>
  `MOV R10, RZ; top: NOP; ${body}; IADD3 R10, R10, 0x1, RZ; ISETP.LT.AND P1, PT, R10, R7, PT; @P1 BRA >top`;
const divergent = (body) => `BSSY B0, >met; @P0 BRA >skip; ${body}; skip: BSYNC B0; met: NOP`;

describe("values", () => {
  test.each([
    ["independent instructions", `{FMUL R8, R6, R6 <> FADD R9, R7, R7}; ${SAVE_BOTH}`, "proved"],
    ["a write above a read", `{FMUL R8, R6, R6 <> FADD R6, R7, R7}; ${SAVE}`, "different operand"],
    ["two writes", `{FMUL R8, R6, R6 <> FADD R8, R7, R7}; ${SAVE}`, "different operand"],
    ["a renamed register", `FMUL {R9 | R20}, R6, R6; FADD R8, {R9 | R20}, R7; ${SAVE}`, "proved"],
    ["a renamed pair", "IMAD.WIDE {R8 | R20}, R0, 0x4, R4; STG.E [{R8 | R20}.64], R6", "proved"],
    [
      "a pair whose upper half is in use",
      "MOV R21, R7; IMAD.WIDE {R8 | R20}, R0, 0x4, R4; STG.E [{R8 | R20}.64], R21",
      "different operand",
    ],
    [
      "a renamed predicate",
      `FSETP.GT.AND {P1 | P5}, PT, R6, R7, PT; SEL R8, R6, R7, {P1 | P5}; ${SAVE}`,
      "proved",
    ],
    [
      "a renamed predicate that P2R packs",
      `FSETP.GT.AND {P1 | P5}, PT, R6, R7, PT; P2R R8, PR, RZ, 0x7f; ${SAVE}`,
      "different operand",
    ],
    [
      "a renamed uniform register",
      `ULDC {UR6 | UR9}, c[0x0][0x160]; IADD3 R8, R6, {UR6 | UR9}, RZ; ${SAVE}`,
      "proved",
    ],
    ["a lost descriptor", `{ | UMOV UR5, URZ}; STG.E [R4.64], R6`, "different operand"],
    [
      "a guarded write, read under its guard",
      "@P0 FMUL {R8 | R7}, R6, R6; @P0 STG.E [R4.64], {R8 | R7}",
      "proved",
    ],
    [
      "a guarded write, read by all",
      "MOV R8, R0; @P0 FMUL {R8 | R7}, R6, R6; STG.E [R4.64], {R8 | R7}",
      "different operand",
    ],
    [
      "a guarded write, read after its guard changes",
      "MOV R8, R0; @P0 FMUL {R8 | R7}, R6, R6; ISETP.GT.AND P0, PT, R0, 0x1, PT; @P0 STG.E [R4.64], {R8 | R7}",
      "different operand",
    ],
    [
      "a guarded write that other lanes read",
      `MOV R9, R0; @P0 FMUL {R9 | R7}, R6, R6; @P0 SHFL.BFLY PT, R8, {R9 | R7}, 0x1, 0x1f; ${SAVE}`,
      "different operand",
    ],
    ["writes under opposite guards", `{@P0 MOV R8, R6 <> @!P0 MOV R8, R7}; ${SAVE}`, "proved"],
    ["a value in place of an unset register", `PRMT R8, R6, 0x1010, {R20 | R7}; ${SAVE}`, "proved"],
    [
      "an unset register in place of a value",
      `PRMT R8, R6, 0x5410, {R7 | R20}; ${SAVE}`,
      "different operand",
    ],
    [
      "a value in place of one of two reads of an unset register",
      `LOP3.LUT R8, R20, {R20 | R7}, RZ, 0x3c, !PT; ${SAVE}`,
      "different operand",
    ],
    [
      "an unset register beside a real change",
      `PRMT R8, {R6 | R0}, 0x1010, {R20 | R7}; ${SAVE}`,
      "different operand",
    ],
    [
      "two like instructions, of which one reads RZ",
      `{FSEL R8, R6, R7, P0 <> FSEL R9, RZ, R7, P0}; ${SAVE_BOTH}`,
      "proved",
    ],
    [
      "a hidden bit in the second of two like instructions",
      `FSEL R8, R6, R7, P0; FSEL R9, R7, R6, P0 { | &bits[100:100]=0x1}; ${SAVE_BOTH}`,
      "different instruction",
    ],
    ["a negated guard", "{@P0 | @!P0} STG.E [R4.64], R6", "different instruction"],
    ["dead code", `{FMUL R20, R6, R6 | FADD R21, R7, R6}; STG.E [R4.64], R6`, "proved"],
    ["a copy", `{ | MOV R9, R6}; FMUL R8, {R6 | R9}, R7; ${SAVE}`, "proved"],
    ["a copy of RZ", "MOV R8, RZ; FADD R9, R6, {R8 | RZ}; STS [R0], R9; STS [R6], {R8 | RZ}", "proved"],
    ["RZ in place of one", "MOV R8, 0x1; STS [R0], {R8 | RZ}", "different instruction"],
    ["RZ in place of half a pair", "MOV R8, RZ; MOV R9, R6; STS.64 [R0], {R8 | RZ}", "different instruction"],
    [
      "RZ in place of a guarded zero",
      "MOV R8, R6; @P0 MOV R8, RZ; STS [R0], {R8 | RZ}",
      "different instruction",
    ],
    ["RZ in place of a count from zero", loop("STS [R0], {R10 | RZ}"), "different instruction"],
    [
      "a number that is added from a register",
      `MOV R9, 0x5; IADD3 R8, R6, {0x5 | R9}, RZ; ${SAVE}`,
      "proved",
    ],
    [
      "another number from a register",
      `MOV R9, 0x5; IADD3 R8, R6, {0x5 | -R9}, RZ; ${SAVE}`,
      "different instruction",
    ],
    ["MOV and IMAD.MOV", `{MOV R8, R6 | IMAD.MOV.U32 R8, RZ, RZ, R6}; ${SAVE}`, "proved"],
    ["a copy that negates", `{MOV R8, R6 | IMAD.MOV R8, RZ, RZ, -R6}; ${SAVE}`, "different instruction"],
    ["a copy of some bytes", `{MOV R8, R6 | MOV R8, R6, 0x3}; ${SAVE}`, "different instruction"],
    ["commuted factors", `FFMA R8, {R6, -R7 | R7, -R6}, R0; ${SAVE}`, "proved"],
    ["a factor and the addend", `FFMA R8, R6, {R7, R0 | R0, R7}; ${SAVE}`, "different operand"],
    ["a difference turned round", `FADD R8, {R6, -R7 | R7, -R6}; ${SAVE}`, "different operand"],
    [
      "a comparison turned round",
      `ISETP.GT.AND P1, PT, {R6, R7 | R7, R6}, PT; @P1 STG.E [R4.64], R6`,
      "different operand",
    ],
    [
      "a truth table that is not symmetric",
      `LOP3.LUT R8, {R6, R7 | R7, R6}, RZ, 0x30, !PT; ${SAVE}`,
      "different operand",
    ],
    [
      "a reassociated sum of floats",
      `FADD R8, R6, {R7 | R0}; FADD R8, R8, {R0 | R7}; ${SAVE}`,
      "different operand",
    ],
    ["another rounding", `{FADD | FADD.RZ} R8, R6, R7; ${SAVE}`, "different instruction"],
    ["another number", `FADD R8, R6, {1 | 2}; ${SAVE}`, "different instruction"],
    ["another number's upper word", `DADD R8, R6, {1 | 2}; ${SAVE_BOTH}`, "different instruction"],
    ["another special register", `S2R R8, {SR_TID.Y | SR_TID.Z}; ${SAVE}`, "different instruction"],
    [
      "a lost carry",
      `IADD3 R8, {P1 | P2}, R6, R7, RZ; IADD3.X R9, RZ, RZ, RZ, P1, !PT; ${SAVE_BOTH}`,
      "different operand",
    ],
    [
      "one unset register, and then two",
      `LOP3.LUT R8, R20, {R20 | R21}, RZ, 0x3c, !PT; ${SAVE}`,
      "different instruction",
    ],
  ])("%s", holds);
});

describe("control flow", () => {
  test.each([
    [
      "hoisted out of a loop",
      `MOV R8, RZ; { | FMUL R9, R6, R6}; ${loop("{FMUL R9, R6, R6 | }; FADD R8, R8, R9")}; ${SAVE}`,
      "proved",
    ],
    [
      "hoisted, though its source changes",
      `MOV R8, R6; { | FMUL R9, R8, R6}; ${loop("{FMUL R9, R8, R6 | }; FADD R8, R8, R9")}; ${SAVE}`,
      "different operand",
    ],
    [
      "sunk out of a loop",
      `${loop("FADD R6, R6, R6; {FMUL R8, R6, R6 | }")}; { | FMUL R8, R6, R6}; ${SAVE}`,
      "proved",
    ],
    [
      "sunk into a loop that overwrites it",
      `{MOV R8, RZ | }; ${loop("{ | MOV R8, RZ}; FADD R8, R8, R6")}; ${SAVE}`,
      "different operand",
    ],
    [
      "a loop with a second way in, which brings another value",
      `MOV R8, R6; @P0 BRA >top; MOV R8, {R7 | R0}; BRA >side; top: NOP; ${SAVE}; side: NOP; @P0 BRA >top`,
      "different operand",
    ],
    [
      "a loop that writes back what a register held",
      `MOV R8, R6; ${loop(`${SAVE}; { | MOV R9, R8; MOV R8, R9}`)}`,
      "proved",
    ],
    [
      "hoisted above a branch",
      `{ | FMUL R8, R6, R6}; ${divergent(`{FMUL R8, R6, R6 | }; ${SAVE}`)}`,
      "proved",
    ],
    [
      "hoisted over what the other path needs",
      `MOV R8, R7; { | FMUL R8, R6, R6}; ${divergent("{FMUL R8, R6, R6 | }")}; ${SAVE}`,
      "different operand",
    ],
    [
      "a load hoisted out of a loop",
      `{ | LDS R8, [R0]}; ${loop(`{LDS R8, [R0] | }; ${SAVE}; BAR.SYNC 0x0`)}`,
      "unproved moved",
    ],
    ["a load hoisted above its test", `{@P0 EXIT <> LDG.E R8, [R2.64+0x100]}; ${SAVE}`, "unproved moved"],
    ["a store hoisted above its test", "{@P0 EXIT <> STG.E [R4.64], R6}", "different added"],
    [
      "values that part only in the third turn",
      `MOV R8, RZ; MOV R9, RZ; MOV R11, RZ; ${loop("MOV R8, R9; MOV R9, R11; MOV R11, {R6 | R7}")}; ${SAVE}`,
      "different operand",
    ],
    ["another target", "@P0 BRA {>a | >b}; STS [R0], R6; a: STS [R0], R7; b: NOP", "different added"],
    [
      "a far target with a near one's lowest word",
      "@P0 BRA {0xa0 | 0x1000000a0}; STS [R0], R6",
      "different flow",
    ],
    [
      "a target that differs only above its lowest word",
      "CALL.REL.NOINC {0x2000000a0 | 0x1000000a0}; STS [R0], R6",
      "different instruction",
    ],
    ["a dropped exit", "{@P0 EXIT | }; STS [R0], R6", "unproved flow"],
    [
      "a register that a subroutine reads",
      "MOV {R8 | R9}, R6; MOV R20, >back; MOV R21, RZ; CALL.REL.NOINC >sub; back: EXIT; .subroutine sub; STS [R0], R8; RET.REL.NODEC R20 `(.start)",
      "different operand",
    ],
    [
      "a register that a subroutine overwrites",
      "MOV {R8 | R9}, R6; MOV R20, >back; MOV R21, RZ; CALL.REL.NOINC >sub; back: STS [R0], {R8 | R9}; EXIT; .subroutine sub; MOV R9, R7; RET.REL.NODEC R20 `(.start)",
      "different operand",
    ],
    [
      "a register renamed on both sides of a call",
      "MOV {R8 | R9}, R6; { | NOP}; MOV R20, >back; MOV R21, RZ; CALL.REL.NOINC >sub; back: EXIT; .subroutine sub; STS [R0], {R8 | R9}; RET.REL.NODEC R20 `(.start)",
      "proved",
    ],
    [
      "a uniform register that the other path overwrites",
      `ULDC {UR6 | UR7}, c[0x0][0x160]; BSSY B0, >met; @P0 BRA >other; UMOV UR7, 0x5; STS [UR7], R6; BRA >done; other: STS [{UR6 | UR7}], R7; done: BSYNC B0; met: NOP`,
      "unproved uniform",
    ],
  ])("%s", holds);
});

describe("size", () => {
  const times = (count, code) => Array.from({ length: count }, (_, at) => code(at)).join("; ");
  const untimed = async (code) =>
    briefly(await verdictOn(code.replace(/(^|; )(?=@|[A-Z]{3})/g, "$1[B012345:R-:W-:Y:S13] ")));

  test.each([
    ["R8", "proved"],
    ["R9", "different operand"],
  ])("a write is seen through a chain of 400 loops that overlap (%s)", async (stored, expected) => {
    const chain = times(400, (at) => `l${at}: NOP; @P0 BRA >l${Math.max(0, at - 1)}`);
    const writes = "FADD R8, R8, R6; FADD R9, R9, R7; @P0 BRA >l399";
    const code = `MOV R8, RZ; MOV R9, RZ; top: NOP; STS [R0], {R8 | ${stored}}; {NOP | NOP; NOP}; ${chain.replace(">l0", ">top")}; ${writes}`;
    expect(await untimed(code)).toBe(expected);
  });

  test("a hundred stores may each read a register that is set on one path only", async () => {
    const register = (at) => `{R${at + 10} | R8}`;
    const store = (at) =>
      `@P0 BRA >a${at}; MOV ${register(at)}, ${at + 1}; a${at}: NOP; @P0 BRA >b${at}; STS [RZ+${4 * at}], ${register(at)}; b${at}: NOP`;
    expect(briefly(await verdictOn(`MOV R8, R7; ${times(100, store)}`))).toBe("proved");
  });
});

describe("memory and other lanes", () => {
  const wide = "SHF.L.U32 R12, R0, 0x4, RZ";
  test.each([
    ["two loads", `{LDG.E R8, [R4.64] <> LDG.E R9, [R2.64+0x8]}; ${SAVE_BOTH}`, "proved"],
    ["two spaces", `{STG.E [R2.64], R6 <> LDS R8, [R0]}; ${SAVE}`, "proved"],
    ["a generic address", `{ST.E [R2.64], R6 <> LDS R8, [R0]}; ${SAVE}`, "unproved aliasing"],
    ["one base, apart", `${wide}; {STS.64 [R12], R6 <> LDS R8, [R12+0x8]}; ${SAVE}`, "proved"],
    [
      "one base, overlapping",
      `${wide}; {STS.64 [R12], R6 <> LDS R8, [R12+0x4]}; ${SAVE}`,
      "different aliasing",
    ],
    [
      "one base, the next lane's",
      `${wide}; {STS [R12], R6 <> LDS R8, [R12+0x10]}; ${SAVE}`,
      "unproved aliasing",
    ],
    [
      "one register, with another value",
      `${wide}; { | IADD3 R13, R12, -0x4, RZ; LDS R8, [R13+0x4]}; STS [R12], R6; {IADD3 R12, R12, -0x4, RZ; LDS R8, [R12+0x4] | }; ${SAVE}`,
      "unproved aliasing",
    ],
    [
      "one register, with two scales",
      `{STS [R0.X4+0x1000], R6 <> LDS R8, [R0.X8]}; ${SAVE}`,
      "unproved aliasing",
    ],
    [
      "a load that is repeated after a store elsewhere",
      `LDL R9, [R0]; {STL [R0+0x8], R6 <> LDL R8, [R0]}; ${SAVE_BOTH}`,
      "proved",
    ],
    [
      "a load that is repeated after a store there",
      `LDS R9, [R0]; STS [R0], R6; {LDS R8, [R0] | MOV R8, R9}; ${SAVE_BOTH}`,
      "different instruction",
    ],
    [
      "a load that is repeated after a wait for copies",
      `LDGSTS.E [R0], [R2.64]; [B------:R-:W0:-:S04] LDGDEPBAR; DEPBAR.LE SB0, 0x0; LDGSTS.E [R0], [R4.64]; [B------:R-:W0:-:S04] LDGDEPBAR; LDS R8, [R0]; DEPBAR.LE SB0, 0x0; {LDS R8, [R0] | }; ${SAVE}`,
      "different operand",
    ],
    [
      "one base, with an offset below it",
      `${wide}; {STS.64 [R12+-0x4], R6 <> LDS R8, [R12]}; ${SAVE}`,
      "different aliasing",
    ],
    ["two addresses without a register", "{STS [RZ], R6 <> STS [0x4], R7}", "proved"],
    [
      "two addresses without a register that overlap",
      "{STS.64 [RZ], R6 <> STS [0x4], R7}",
      "different aliasing",
    ],
    ["two stores to one place", "{STS [R0], R6 <> STS [R0], R7}", "different aliasing"],
    ["two parameters", `{STG.E [R4.64+0x8], R6 <> LDG.E R8, [R2.64+0x10]}; ${SAVE}`, "unproved aliasing"],
    ["a dropped store", "{STS [R0], R6 | }", "different missing"],
    ["a dropped load that nothing reads", "{LDS R8, [R0] | }", "proved"],
    ["an added load that nothing reads", "{ | LDS R8, [R6]}", "unproved speculated"],
    ["a load across a barrier", `{BAR.SYNC 0x0 <> LDS R8, [R0]}; ${SAVE}`, "different order"],
    ["arithmetic across a barrier", `{BAR.SYNC 0x0 <> FMUL R8, R6, R7}; ${SAVE}`, "proved"],
    ["another barrier", "BAR.SYNC {0x0 | 0x1}", "different instruction"],
    ["a store across a fence", "{STG.E [R4.64], R6 <> MEMBAR.SC.GPU}", "different order"],
    [
      "a load across a volatile load",
      `{LDG.E.STRONG.SYS R9, [R2.64] <> LDG.E R8, [R4.64]}; ${SAVE_BOTH}`,
      "different order",
    ],
    [
      "a volatile load that is not repeated",
      `LDG.E.STRONG.SYS R9, [R2.64]; {LDG.E.STRONG.SYS R8, [R2.64] | MOV R8, R9}; ${SAVE_BOTH}`,
      "different missing",
    ],
    ["a store across an atomic", "{STS [R0], R6 <> RED.E.ADD.STRONG.GPU [R4.64], R7}", "different order"],
    [
      "two readings of the clock",
      `{CS2R.32 R8, SR_CLOCKLO <> CS2R.32 R9, SR_CLOCKLO}; ${SAVE_BOTH}`,
      "different operand",
    ],
    [
      "work across the clock",
      `{CS2R.32 R8, SR_CLOCKLO <> FMUL R9, R6, R7}; ${SAVE_BOTH}`,
      "unproved surroundings",
    ],
    ["a vote across an exit", `{@P0 EXIT <> VOTE.ANY R8, PT, PT}; ${SAVE}`, "unproved moved"],
    [
      "a vote into a branch",
      `{VOTE.ANY R8, PT, PT | }; ${divergent(`{ | VOTE.ANY R8, PT, PT}; ${SAVE}`)}`,
      "unproved moved",
    ],
    [
      "a shuffle across a WARPSYNC",
      `{WARPSYNC 0xffffffff <> SHFL.BFLY PT, R8, R6, 0x1, 0x1f}; ${SAVE}`,
      "unproved moved",
    ],
  ])("%s", holds);

  test("accesses may be shuffled exactly if each two that change places may do so alone", async () => {
    const accesses = [
      "STS [R12], R6",
      "STS.64 [R12+0x8], R6",
      "STS [R12+0x14], R7",
      "LDS R20, [R12+0x4]",
      "LDS R21, [R12+0xc]",
      "LDS R22, [R6]",
      "STL [R0], R6",
      "STL.U8 [R0+0x3], R7",
      "LDL R23, [R0+0x4]",
      "STG.E [R2.64+0x10], R6",
      "STG.E [R2.64+0x20], R6",
      "STG.E [R4.64], R6",
      "LDG.E R24, [R4.64+0x4]",
      "RED.E.ADD.STRONG.GPU [R2.64], R7",
    ];
    const isProved = async (old, edited) =>
      !(await verdictOn(`${wide}; {${old.join("; ")} | ${edited.join("; ")}}`, { disjoint: [["x", "y"]] }))
        .reason;
    const alone = new Map();
    const outcomes = new Set();
    const orders = fc
      .shuffledSubarray(accesses, { minLength: 4, maxLength: 6 })
      .chain((old) => fc.tuple(fc.constant(old), fc.shuffledSubarray(old, { minLength: old.length })));
    const property = fc.asyncProperty(orders, async ([old, edited]) => {
      let expected = true;
      for (const [at, first] of old.entries()) {
        for (const second of old.slice(at + 1).filter((one) => edited.indexOf(one) < edited.indexOf(first))) {
          const key = first + second;
          if (!alone.has(key)) alone.set(key, await isProved([first, second], [second, first]));
          expected &&= alone.get(key);
        }
      }
      outcomes.add(expected);
      expect(await isProved(old, edited)).toBe(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
    expect(outcomes.size).toBe(2);
  });

  test.each([
    ["STS [R0+0x800], R7; STS [R6], R7; STS [R0+0x400], R7; LDS R8, [R0]", "unproved aliasing"],
    ["STS [R12+0x10], R7; STS [R12+0x4], R7; STS [R12+0x8], R7; LDS R8, [R12]", "unproved aliasing"],
    ["STS [R12], R7; STS [R12+0x4], R7; STS [R12+0x8], R7; LDS R8, [R12]", "different aliasing"],
  ])("a load that three stores pass is tested against each: %s", async (code, expected) => {
    const shuffled = code.replace(/(.*); (LDS.*)/, "{$2 <> $1}");
    expect(briefly(await verdictOn(`${wide}; ${shuffled}; ${SAVE}`))).toBe(expected);
  });

  test("parameters that the user calls disjoint may pass each other, and the verdict says so", async () => {
    const code = (base) =>
      `IMAD.WIDE R12, R0, 0x4, R4; IMAD.WIDE R14, R7, 0x4, ${base}; {STG.E [R12.64], R6 <> LDG.E R8, [R14.64]}; ${SAVE}`;
    const options = { disjoint: [["x", "y"]] };
    expect(await verdictOn(code("R2"), options)).toMatchObject({
      outcome: "proved",
      assumptions: ["x and y do not overlap"],
    });
    for (const base of ["R4", "R6"])
      expect(briefly(await verdictOn(code(base), options))).toBe("unproved aliasing");
  });
});

describe("Maxwell", () => {
  const start = "S2R R0, SR_TID.X; LDS.64 R6, [R0]; ISETP.GT.AND P0, PT, R0, R6, PT";
  test.each([
    [
      "a carry",
      "IADD R8.CC, R6, R7; {IADD.X R9, RZ, RZ <> IADD R10.CC, R0, R7}; STS.64 [R0], R8",
      "different operand",
    ],
    [
      "a register renamed around flags that are set from it",
      "FMUL {R8 | R9}, R6, R6; R2P CC, {R8 | R9}, 0xf; IADD.X R10, RZ, RZ; STS [R0], R10",
      "proved",
    ],
    [
      "flags that are set in part",
      "IADD R8.CC, R6, {R7 | R0}; R2P CC, R6, 0x1; IADD.X R10, RZ, RZ; STS [R0], R10",
      "different operand",
    ],
    ["a commuted sum", "IADD R8.CC, {R6, R7 | R7, R6}; IADD.X R9, RZ, RZ; STS.64 [R0], R8", "proved"],
    ["halves of a product", "XMAD.PSL R8, {R6.H1, R7 | R7.H1, R6}, R0; STS [R0], R8", "different operand"],
    [
      "hoisted above an SSY",
      "{ | FMUL R8, R6, R6}; SSY >met; @P0 SYNC; {FMUL R8, R6, R6 | }; STS [R0], R8; SYNC; met: NOP",
      "proved",
    ],
    [
      "another place to meet",
      "SSY {>met | >later}; @P0 SYNC; SYNC; met: STS [R0], R6; later: NOP",
      "different missing",
    ],
  ])("%s", async (_, code, expected) =>
    expect(briefly(await verdictOn(code, {}, "sm_52", start))).toBe(expected),
  );
});

test.each([
  ["sm_52", "IMUL R8, {R6, R7 | R7, R6}", "proved"],
  ["sm_52", "IMUL.U32.S32.HI R8, {R6, R7 | R7, R6}", "different operand"],
  ["sm_90", "VIMNMX R8, {R6, R7 | R7, R6}, PT", "proved"],
  ["sm_90", "VIMNMX R8, P1, P2, {R6, R7 | R7, R6}, PT; @P1 STS [R6], R7", "different operand"],
  ["sm_90", "{S2R R8, SR_SWINHI <> STS [R6], R7}", "proved"],
  ["sm_100", "FMUL2 R8, {R6.F32x2.HI_LO, R4.F32x2.HI_LO | R4.F32x2.HI_LO, R6.F32x2.HI_LO}", "proved"],
  ["sm_120", "IADD.64 R8, {R6, R4 | R4, R6}", "proved"],
])("a generation's own instructions: %s, %s", async (target, code, expected) => {
  const start = "S2R R0, SR_TID.X; LDS.128 R4, [R0]";
  expect(briefly(await verdictOn(`${code}; STS [R0], R8`, {}, target, start))).toBe(expected);
});

test.each([
  ["sm_86", "PLOP3.LUT P2, PT, P0, PT, PT, 0x80, 0x0", true],
  ["sm_86", "PLOP3.LUT P2, PT, PT, PT, P0, 0x80, 0x0", true],
  ["sm_120", "PLOP3.LUT P2, PT, P0, PT, PT, 0x80, 0x8", true],
  ["sm_52", "PSETP.AND.AND P2, PT, P0, PT, PT", true],
  ["sm_86", "PLOP3.LUT P2, PT, P0, PT, PT, 0x8, 0x0", false],
  ["sm_86", "PLOP3.LUT P2, PT, !P0, PT, PT, 0x80, 0x0", false],
  ["sm_86", "PLOP3.LUT P2, PT, P0, !PT, PT, 0x80, 0x0", false],
  ["sm_86", "PLOP3.LUT P2, PT, P0, P1, PT, 0x80, 0x0", false],
  ["sm_86", "PLOP3.LUT PT, P2, P0, PT, PT, 0x80, 0x0", false],
  ["sm_86", "PLOP3.LUT P2, PT, P1, PT, PT, 0x80, 0x0", false],
  ["sm_86", "@P1 PLOP3.LUT P2, PT, P0, PT, PT, 0x80, 0x0", false],
  ["sm_52", "PSETP.AND.AND PT, P2, P0, PT, PT", false],
  ["sm_52", "PSETP.AND.AND P2, PT, !P0, PT, PT", false],
  ["sm_52", "PSETP.OR.AND P2, PT, P0, PT, PT", false],
])("on %s, that %s copies P0 to P2 is %s", async (target, copy, isCopy) => {
  const tests = [0, 1, 2].map((number) => `ISETP.GT.AND P${number}, PT, R0, ${number + 1}, PT`);
  const start = `S2R R0, SR_TID.X; ${tests.join("; ")}`;
  const { outcome } = await verdictOn(`{NOP | ${copy}}; {@P0 | @P2} STS [RZ], R0`, {}, target, start);
  expect(outcome).toBe(isCopy ? "proved" : "different");
});

test.each([
  ["a parameter", "MOV R20, c[0x0][0x164]", "proved"],
  ["the block's size", "MOV R20, c[0x0][0x4]", "proved"],
  ["a constant that OLD reads too", "MOV R20, c[0x0][0x11c]", "proved"],
  ["another of the driver's constants", "MOV R20, c[0x0][0x120]", "unproved speculated"],
  ["a word at an odd place", "LDC R20, c[0x0][0x162]", "unproved speculated"],
  ["a double at an odd place", "DADD R20, R6, c[0x0][0x164]", "unproved speculated"],
  ["a bank that the cubin lacks", "FADD R20, R6, c[0x8][0x0]", "unproved speculated"],
  ["a bank that its address chooses", "LDC.IS R20, c[0x0][0x160]", "different added"],
])("dead code that reads %s", (name, code, expected) =>
  holds(name, `{NOP | ${code}}; STS [R0], R6`, expected),
);

test.each(["sm_52", "sm_86", "sm_120"])(
  "on %s, a MOV with a mask keeps some of what its register held",
  async (target) => {
    const start = "S2R R0, SR_TID.X; LDS.64 R6, [R0]";
    const verdict = async (first) =>
      briefly(await verdictOn(`${first}; MOV R8, R7, 0x3; STS [R0], R8`, {}, target, start));
    expect(await verdict("MOV R8, {R6 | R0}")).toBe("different operand");
    expect(await verdict("{MOV R8, R6 <> MOV R9, R0}")).toBe("proved");
  },
);
