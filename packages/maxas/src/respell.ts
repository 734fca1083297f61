const SHORT_FLOAT = /^(FADD|FMUL|FFMA|FCMP|FMNMX|FSET|FSETP|DADD|DMUL|DFMA|DMNMX|DSET|DSETP)$/;
const DECIMAL = /(?<=^|,\s*)[-+]?\d+(\.\d*)?(e[-+]?\d+)?(?=\.NEG|\s*,|\s*$)/gi;

/** What maxas lets an author write, in the words of today's disassembler. Most spell out a default. */
const OPCODES: readonly (readonly [RegExp, string])[] = [
  [/^((?:[FD](?:ADD|MUL|FMA)|F2F|I2F)\b.*)\.RN\b/, "$1"],
  [/^(F2I\b.*)\.ROUND\b/, "$1"],
  [/^XMAD\.S16(?!\.[SU]16)/, "XMAD.S16.U16"],
  [/^XMAD\.U16(\.U16)?(?!\.S16)/, "XMAD"],
  [/^((?:LD|ST)[GSLC]?\b.*)\.32$/, "$1"],
  [/^((?:LD|ST)S\b.*)\.(C[GISV]|WT)\b/, "$1"],
  [/^LDS\.U$/, "LDS.U.32"],
  [/^STS\.U\b/, "STS"],
  [/^(LDG?\b.*)\.CS\b/, "$1.CI"],
  [/^(LDG?\b.*)\.WT\b/, "$1.CV"],
  [/^(STG?\b.*)\.CI\b/, "$1.CS"],
  [/^(STG?\b.*)\.CV\b/, "$1.WT"],
  [/^LDC\.IL(\..+)/, "LDC$1.IL"],
  [/^(ATOM(?:\.E)?\.(?!CAS)\w+)\.64$/, "$1.U64"],
  [/^DP4A$/, "DP4A.U32.U32"],
  [/^DP2A\.(LO|HI)$/, "$&.U32.U32"],
  [/^DP4A\.(?<a>[SU])32\.(?<b>[SU])32$/, "IDP.4A.$<a>8.$<b>8"],
  [/^DP2A\.(LO|HI)\.(?<a>[SU])32\.(?<b>[SU])32$/, "IDP.2A.$1.$<a>16.$<b>8"],
  // Video instructions are signed, 32 bits wide and without a second operation unless they say otherwise.
  [/^(VADD|VMNMX)\.SD\b/, "$1"],
  [/^VABSDIFF\.UD\b/, "VABSDIFF"],
  [/^(V[A-Z]+\b.*)\.S32\.S32\b/, "$1"],
];
/** In these, the lowest half or byte of a source is what its bare name means. */
const HAS_LOW_DEFAULT = /^(XMAD|[FI]2[FI]|V[A-Z]+)$/;
const LONG_FLOAT = /^F(ADD|MUL|FMA)32I$/;
const SHORT_INTEGERS = 2 ** 20;

export interface Spelling {
  readonly opcode: string;
  readonly operands: string;
}

/** A short immediate holds a float's top 20 bits. maxas drops the others. */
function truncated(value: number, isDouble: boolean): number {
  const view = new DataView(new ArrayBuffer(8));
  if (isDouble) view.setFloat64(0, value);
  else view.setFloat32(0, value);
  view.setBigUint64(0, (view.getBigUint64(0) >> 44n) << 44n);
  return isDouble ? view.getFloat64(0) : view.getFloat32(0);
}

function floatBits(value: number): string {
  return `0x${new Uint32Array(Float32Array.of(value).buffer)[0].toString(16)}`;
}

/** Turns what only maxas, or an old cuobjdump, would write into the assembler's spelling. */
export function respell(written: Spelling, onTruncation: (literal: string, value: number) => void): Spelling {
  const opcode = OPCODES.reduce((text, [old, present]) => text.replace(old, present), written.opcode);
  const [name] = opcode.split(".");
  let operands = written.operands.replace(/(?<![\w.])(?<!\de[-+])0+(?=\d)/gi, "");
  operands = operands.replace(/(?<=\[\s*\w+)\s+(?=\d)/, "+");
  if (HAS_LOW_DEFAULT.test(name)) operands = operands.replace(/\.[HB]0\b/g, "");
  else if (LONG_FLOAT.test(name))
    operands = operands.replace(/(?<=,\s*)0x([\da-f]{1,8})\b/i, (_, bits) => `0f${bits.padStart(8, "0")}`);
  else if (name === "IADD3") {
    // The field is sign-extended, though NVIDIA prints it without a sign.
    operands = operands.replace(/(?<=,\s*)-(0x[\da-f]+|\d+)\b/i, (literal, size) =>
      size > 0 && size <= SHORT_INTEGERS / 2 ? `${SHORT_INTEGERS - size}` : literal,
    );
  } else if (SHORT_FLOAT.test(name)) {
    operands = operands.replace(DECIMAL, (literal) => {
      const isDouble = name.startsWith("D");
      const value = truncated(+literal, isDouble);
      if (value === (isDouble ? +literal : Math.fround(+literal))) return literal;
      onTruncation(literal, value);
      return `${value}`;
    });
  } else if (name === "MOV32I") {
    operands = operands.replace(/[-+]?(\d+\.\d*(e[-+]?\d+)?|\bINF)$/i, (literal) =>
      floatBits(+literal.replace(/INF/i, "Infinity")),
    );
  }
  return { opcode, operands };
}
