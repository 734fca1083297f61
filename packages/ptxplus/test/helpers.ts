import { toPtxPlus } from "../dist/index.js";

export const PTX = `.version 1.4
.target sm_13
.tex .u64 line;
.tex .u64 image;
.entry k (
  .param .u64 out,
  .param .s32 count)
{
  tex.1d.v4.f32.s32 {%f1,%f2,%f3,%f4},[line,{%r1,%r2,%r3,%r4}];
  tex.2d.v4.u32.f32 {%r1,%r2,%r3,%r4},[image,{%f1,%f2,%f3,%f4}];
}
`;

export const ELF = `.section .symtab\tSYMTAB
 index  value  size  info  other  shndx  name
   0    0      0     0     0      0      (null)
   1    0      0     3     0      5      .nv.global
   2    0      4     11    0      5      total
   3    0      0     1a    0      0      line
   4    0      0     1a    0      0      image

.nv.constant0\tPROGBITS
0x00000007

.nv.constant1.k\tPROGBITS
0x0000001f  0x00000100

.section .rel.nv.constant14\tREL
4    total    R_NV_32
`;

/** A kernel `k` of these instructions, which are separated by semicolons and eight bytes apart. */
export function listing(code, name = "k") {
  const lines = code
    .split(";")
    .map((text, index) => `\t/*${(index * 8).toString(16).padStart(4, "0")}*/  /*0x0*/ \t${text.trim()};\n`);
  return `\tcode for sm_13\n\t\tFunction : ${name}\n${lines.join("")}\t\t..........\n`;
}

export function convert(code, { ptx = PTX, elf = ELF, sass = listing(code), ...options } = {}) {
  const warnings = [];
  const files = Object.entries({ ptx, sass, elf }).map(([part, text]) => [
    part,
    { name: `in.${part}`, text },
  ]);
  const text = toPtxPlus(Object.fromEntries(files), { ...options, report: (found) => warnings.push(found) });
  const body = (text.split("\n\t\n")[1] ?? "").split("\n\n\tl_exit")[0].trim().replaceAll("\n\t", " ");
  return { text, body, warnings, codes: warnings.map(({ code }) => code) };
}

/** The errors of a conversion that must fail. */
export function errorsOf(work) {
  try {
    work();
  } catch (error) {
    if (error.diagnostics) return error.diagnostics;
    throw error;
  }
  throw new Error("the conversion succeeded");
}
