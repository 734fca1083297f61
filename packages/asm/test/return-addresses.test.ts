import { expect, test } from "vitest";
import { checkStructure } from "../dist/index.js";
import { build, insertBefore, listing, NOP, textOf } from "./helpers.ts";

const CALL = "CALL.REL.NOINC `(f)";

/** Assembles lines with plain numbers as a compiler would, then moves all by one instruction. */
async function moved(caller, callee) {
  const code = (lines) => lines.map((line) => `[B------:R-:W-:-:S05] ${line} ;`);
  const head = [".wsass 1", ".target sm_86", ".kernel k"];
  const { cubin, codec } = await build(
    [
      ...head,
      ...code([...caller, "EXIT"]),
      ".subroutine f",
      ...code([...callee, "RET.REL.NODEC R8 0x0"]),
    ].join("\n"),
  );
  const edited = await build(insertBefore(await textOf(cubin), /^ +\[B/, NOP));
  const lines = edited.cubin && [...listing(edited.cubin, codec).values()];
  return {
    ...edited,
    found: checkStructure(cubin, codec),
    moves: lines?.filter((line) => /^MOV.*0x/.test(line)),
  };
}

test.each([
  ["before the call", ["MOV R8, 0x20", CALL], [], ["MOV R8, 0x30"]],
  ["by the subroutine", [CALL], ["MOV R8, 0x10"], ["MOV R8, 0x20"]],
  ["by the subroutine, through a copy", [CALL], ["MOV R9, 0x10", "MOV R8, R9"], ["MOV R9, 0x20"]],
  ["beside an equal argument", ["MOV R8, 0x30", "MOV R4, 0x30", CALL], [], ["MOV R8, 0x40", "MOV R4, 0x30"]],
  [
    "by the subroutine, after an equal argument",
    ["MOV R4, 0x20", CALL],
    ["MOV R8, 0x20"],
    ["MOV R4, 0x20", "MOV R8, 0x30"],
  ],
  [
    "before the call, with an equal constant in the subroutine",
    ["MOV R8, 0x20", CALL],
    ["MOV R2, 0x20"],
    ["MOV R8, 0x30", "MOV R2, 0x20"],
  ],
])("a return address that is loaded %s follows the call", async (_, caller, callee, moves) => {
  expect(await moved(caller, callee)).toMatchObject({ found: [], codes: [], moves });
});

test("a second load into the same register is warned of", async () => {
  expect(await moved(["MOV R8, 0x20", CALL, "MOV R8, 0x20"], [])).toMatchObject({
    moves: ["MOV R8, 0x30", "MOV R8, 0x20"],
    diagnostics: [{ severity: "warning", message: expect.stringContaining("equals a return address") }],
  });
});

test.each([
  ["nowhere", [CALL]],
  ["in two registers that cannot be told apart", ["MOV R4, 0x30", "MOV R6, 0x30", CALL]],
])("a call whose return address is loaded %s may not move", async (_, caller) => {
  expect(await moved(caller, [])).toMatchObject({ bytes: undefined, codes: ["untracked-address"] });
});
