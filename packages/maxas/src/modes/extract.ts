import { flowHintsOf, programOfListing } from "@warpsmith/analysis";
import { type Codec, type ListedInstruction, RECORD_WORDS } from "@warpsmith/codec";
import { InputError } from "@warpsmith/core";
import type { Cubin, Kernel } from "@warpsmith/cubin";
import { AttributeId, wordsOf } from "@warpsmith/cubin/format";
import { requireMaxwell } from "../assemble.ts";
import { controlText } from "../control.ts";
import { attributesOf, findKernel } from "../kernels.ts";
import { hex } from "../lower.ts";

type Constant = readonly [name: string, operand: string];

const inBank0 = (offset: number): string => `c[0x0][${hex(offset)}]`;
const DIMENSIONS = ["blockDimX", "blockDimY", "blockDimZ", "gridDimX", "gridDimY", "gridDimZ"].map(
  (name, index): Constant => [name, inBank0(8 + 4 * index)],
);
const JUMPS = /^(BRA|SSY|CAL|PBK|PCNT|PRET|PEXIT|PLONGJMP|JMP|JCAL|BRX)\b/;
const HAS_ALIGNMENT = 0x400;

/** The instruction without its control field or semicolon, with any bits that NVIDIA's text hides. */
export function instructionText(codec: Codec, records: Uint32Array, index: number, address: number): string {
  return codec.editableLine(records, index, address).text.replace(/^\[[^\]]*\]\s*|\s*;$/g, "");
}

/** How many instructions come before the branch to itself that ends the code, and the padding. */
function lengthOf(codec: Codec, records: Uint32Array): number {
  const { frame } = codec;
  let last = records.length / RECORD_WORDS - 1;
  while (last >= 0 && codec.mnemonic(records, last) === "NOP") last--;
  const target =
    last < 0 ? undefined : /^BRA (0x\w+)$/.exec(codec.text(records, last, frame.addressOf(last)) ?? "")?.[1];
  return target !== undefined && frame.indexAt(Number(target)) === last ? last : last + 1;
}

function codeLines(
  codec: Codec,
  records: Uint32Array,
  parameters: readonly Constant[],
  tables: ReadonlyMap<number, readonly number[]> = new Map(),
): string[] {
  const { frame } = codec;
  const length = lengthOf(codec, records);
  const names = new Map([...DIMENSIONS, ...parameters].map(([name, operand]) => [operand, name]));
  const labels = new Map<number, string>();
  const labelAt = (address: number): string | undefined => {
    const index = address < 0 ? undefined : frame.indexAt(address);
    if (index === undefined || index > length) return undefined;
    if (!labels.has(index)) labels.set(index, `TARGET${labels.size + 1}`);
    return labels.get(index);
  };
  const lines = Array.from({ length }, (_, index) => {
    const address = frame.addressOf(index);
    const text = instructionText(codec, records, index, address);
    if (text.startsWith(".inst")) return `${text};`;
    const [, guard = "", body] = /^(@\S+ )?(.*)$/.exec(text) as RegExpExecArray;
    const jump = JUMPS.exec(body)?.[1];
    const labelled = body.replace(/(?<= )(-?)(0x\w+)$/, (number, minus, digits) => {
      const value = (minus ? -1 : 1) * Number(digits);
      // An absolute target of 0 is left for a relocation to fill in.
      if (!jump || (jump.startsWith("J") && value === 0)) return number;
      return labelAt(jump === "BRX" ? address + frame.instructionBytes + value : value) ?? number;
    });
    if (jump === "BRX") tables.get(address)?.forEach(labelAt);
    const named = labelled.replace(
      /c\[0x0\]\s*\[0x\w+\]/g,
      (operand) => names.get(operand.replace(" ", "")) ?? operand,
    );
    return `${controlText(codec.control(records, index))} ${guard.padStart(5)}${named};`;
  });
  const mapping = (constants: readonly Constant[]): string[] =>
    constants.map(([name, operand]) => `    ${name} : ${operand}`);
  const labelLine = (index: number): string[] => (labels.has(index) ? [`${labels.get(index)}:`] : []);
  return [
    ...["<CONSTANT_MAPPING>", ...mapping(DIMENSIONS), "", ...mapping(parameters), "</CONSTANT_MAPPING>", ""],
    ...lines.flatMap((line, index) => [...labelLine(index), line]),
    ...labelLine(length),
  ];
}

function parameterConstants({ parameters, parameterBase }: Kernel): Constant[] {
  return parameters.flatMap(({ offset, size }, ordinal) =>
    Array.from(
      { length: Math.ceil(size / 4) },
      (_, word): Constant => [
        `param_${ordinal}${size > 4 ? `[${word}]` : ""}`,
        inBank0(parameterBase + offset + 4 * word),
      ],
    ),
  );
}

function alignmentsOf(cubin: Cubin, kernel: Kernel): Map<number, number> {
  const parameters = attributesOf(cubin, kernel).records.filter(({ id }) => id === AttributeId.parameter);
  return new Map(
    parameters.map(({ payload }) => {
      const [, place, details] = wordsOf(payload);
      return [place & 0xffff, details & HAS_ALIGNMENT ? 2 ** (details & 0xff) : 0];
    }),
  );
}

/** `--extract`: one kernel as a maxas source. */
export function extractKernel(cubin: Cubin, codec: Codec, name?: string): string {
  requireMaxwell(cubin.target);
  const kernel = findKernel(cubin, name);
  const { parameters, parameterBase, registers, sharedBytes, barriers } = kernel;
  const alignments = alignmentsOf(cubin, kernel);
  const header = [
    ` Kernel: ${kernel.name.replace(/\p{Cc}/gu, "?")}`,
    ...[` Arch: ${cubin.target}`, " InsCnt: ", ` RegCnt: ${registers}`, ` SharedSize: ${sharedBytes}`],
    ...[` BarCnt: ${barriers}`, ` Params(${parameters.length}):`, "\tord:addr:size:align"],
    ...parameters.map(
      ({ offset, size }, at) => `\t${at}:${hex(parameterBase + offset)}:${size}:${alignments.get(at) ?? 0}`,
    ),
    ...["", " Instructions:"],
  ];
  const tables = flowHintsOf(cubin).get(kernel.section.index)?.indirectTargets;
  const code = codeLines(codec, codec.frame.unpack(kernel.code), parameterConstants(kernel), tables);
  return [...header.map((line) => `#${line}`), "", ...code, ""].join("\n");
}

/** `-s`: the same from one function of a cuobjdump listing. */
export function extractListed(instructions: readonly ListedInstruction[], codec: Codec): string {
  requireMaxwell(codec.target.name);
  const { program, scheduled } = programOfListing(codec, instructions);
  if (scheduled) return [...codeLines(codec, program.records, []), ""].join("\n");
  const hint = "make it with `cuobjdump -sass`, which prints the control words";
  throw new InputError({ code: "listing-without-words", message: "the listing has no control codes", hint });
}
