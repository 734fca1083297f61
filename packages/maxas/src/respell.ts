const SHORT_FLOAT = /^(FADD|FMUL|FFMA|FCMP|FMNMX|FSET|FSETP|DADD|DMUL|DFMA|DMNMX|DSET|DSETP)$/;
const DECIMAL = /(?<=^|,\s*)[-+]?\d+(\.\d*)?(e[-+]?\d+)?(?=\.NEG|\s*,|\s*$)/gi;

/** maxas's spellings of opcodes, and those of today's disassembler. */
const OPCODES: readonly (readonly [RegExp, string])[] = [];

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
  if (SHORT_FLOAT.test(name)) {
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
