import { createHash } from "node:crypto";
import { MNEMONICS, type SourceFile } from "@warpsmith/ptxplus";

const SUFFIXES = "S SAT TRUNC CEIL FLOOR IR BEXT SFU NODEP X ANY".split(" ");
const TYPES = "U8 S8 U16 S16 U32 S32 S64 U64 S128 F16 F32 F64".split(" ");
const GUARDS = "EQ NE LT LE GT GE EQU NEU LTU LEU GTU GEU CARRY SIGN NOT_SIGN FALSE".split(" ");
const REGISTERS = ["R1", "R6", "R70", "-R3", "~R2", "|R4|", "R2L", "-R2H", "R124", "[R5]", "A2", "C1"];
const OTHERS = [
  ...["0x1f", "-0x5", "g [0x9]", "-g [A1+0x2]", "|g| [0x5]", "g [0x6].U16", "g [A3+++0x1].U8", "g [R2]"],
  ...["c [0x0] [0x1]", "-c [0x1] [A1+0x1]", "c [0x1] [0x1].S16", "c [0xe] [0x0]", "c [0x2] [0x0]"],
  ...["global14 [R1]", "local [0x8]", "local [A1+0x4]"],
];

const PTX =
  ".version 1.4\n.target sm_13\n.entry k (.param .u64 out, .param .b8 blob[8]) { exit; }\n.tex .u64 image;\n";
const ELF = `.section .symtab\tSYMTAB
 index value size info other shndx name  
 1 0 0 3 0 5 .nv.global
 2 0 4 11 0 5 total
 3 0 8 11 0 6 limits


.nv.constant0\tPROGBITS
0x00000001  0x00000002  

.nv.constant1.k\tPROGBITS
0x00000003  0x00000004  

.section .rel.nv.constant14\tREL
0    total    R_NV_32
`;

/** The operands of the instructions that take only a few forms. */
const FIXED: Readonly<Record<string, string>> = {
  ...{ BRA: "0x0", CAL: "0x0", PBK: "0x0", SSY: "0x0", BAR: "", "BAR.ARV.WAIT": "b0, 0xfff", S2R: "R1, SR1" },
  ...{
    GLD: "R4, global14 [R1]",
    GST: "global14 [R1], R4",
    LLD: "R4, local [A1+0x4]",
    LST: "local [0x8], R4",
  },
  ...{ GATOM: "R4, global14 [R1], R2", GRED: "global14 [R1], R2", VOTE: "C1, C0.NE" },
  ...{ TEX: "R4, 0x0, 0x0, 0x1, RGXX, 0x0", TEX32: "R4, 0x0, 0x0, 0x0", "R2G.U16.U8": "g [A1+0x3], R5" },
};

/** A module of one instruction with random types, modifiers and operands, sensible or not. */
export function randomModule(seed: number): { line: string } & Record<"ptx" | "sass" | "elf", SourceFile> {
  let draws = 0;
  const below = (limit: number): number =>
    createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32LE() % limit;
  const pick = <Item>(items: readonly Item[]): Item => items[below(items.length)];
  const sometimes = (oneIn: number, text: string): string => (below(oneIn) === 0 ? text : "");
  const [spelling, { operands, family }] = pick([...MNEMONICS]);
  const opcode =
    spelling.replace("CARRY", "CARRY1") +
    (family === "atomic" ? `.${pick(["IADD", "IMIN", "IMAX"])}` : "") +
    sometimes(4, `.${pick(SUFFIXES)}`) +
    sometimes(2, `.${pick(TYPES)}${sometimes(3, `.${pick(TYPES)}`)}`);
  const chosen = Array.from({ length: operands[1] }, (_, index) =>
    index === 0 ? pick(["R8", "R8", "R9H", "A1"]) : pick(below(2) === 0 ? REGISTERS : OTHERS),
  );
  const keyword = family === "compare" ? `, ${pick(GUARDS.slice(0, 12))}` : spelling === "RRO" ? ", SIN" : "";
  const flags = spelling in FIXED || operands[1] === 0 ? "" : sometimes(5, ".C2");
  const guard = spelling === "VOTE" ? "" : sometimes(3, ` (C${below(4)}.${pick(GUARDS)})`);
  const line = `${opcode}${flags} ${FIXED[spelling] ?? chosen.join(", ")}${keyword}${guard};`;
  const sass = `\tcode for sm_13\n\t\tFunction : k\n\t/*0000*/ /*0x0*/ ${line}\n\t\t........\n\n`;
  return {
    line,
    ptx: { name: "ptx", text: PTX },
    sass: { name: "sass", text: sass },
    elf: { name: "elf", text: ELF },
  };
}
