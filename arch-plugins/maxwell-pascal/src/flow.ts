import { MASKED_MOVE } from "@warpsmith/arch-kit";
import type { FlowModel, TransferRule } from "@warpsmith/core";

/** The frames of the warp's stack: what pushes one, and what goes to its target. */
const FRAMES = [
  ["SSY", "SYNC"],
  ["PBK", "BRK"],
  ["PCNT", "CONT"],
  ["PLONGJMP", "LONGJMP"],
];

const plain: TransferRule[] = [
  { syntax: /^(BRA|JMP)\b/, transfer: "branch" },
  { syntax: /^BRX\b/, transfer: "indirect", local: true },
  { syntax: /^JMX\b/, transfer: "indirect" },
  { syntax: /^J?CAL\b/, transfer: "call" },
  { syntax: /^PRET\b/, transfer: "push", stack: "return" },
  { syntax: /^RET\b/, transfer: "return" },
  { syntax: /^(EXIT|KIL|RTT)\b/, transfer: "exit" },
  { syntax: /^BPT\b/, transfer: "boundary" },
  { syntax: /^PEXIT\b/, transfer: "converge" },
  ...FRAMES.flatMap(([push, pop]): TransferRule[] => [
    { syntax: new RegExp(`^${push}\\b`), transfer: "push", stack: push },
    { syntax: new RegExp(`^${pop}\\b`), transfer: "pop", stack: push },
  ]),
];

export const flow: FlowModel = {
  // Any of them may also test the condition code: `BRA CC.EQ, target`.
  transfers: plain.flatMap((rule): TransferRule[] => [
    { ...rule, syntax: new RegExp(`${rule.syntax.source}\\S* CC\\.`), conditional: true },
    rule,
  ]),
  implicit: [
    { syntax: /R\.CC\b|^R2P CC\b/, file: "CC", access: "write" },
    { syntax: /^(?!R2P).* CC\b/, file: "CC", access: "read" },
    // On the video instructions `.X` selects a byte. IMNMX starts its chain at the high word.
    { syntax: /^(?!V|IMNMX\S*\.XHI)\S+\.X(HI|MED|LO)?[. ]/, file: "CC", access: "read" },
    { syntax: /^P2R\S* R, PR\b/, file: "P", access: "read", masked: true },
    { syntax: /^R2P PR\b/, file: "P", access: "write", masked: true },
  ],
  corrections: [
    MASKED_MOVE,
    // In a compare-and-swap, the new value is in the registers after the compared one, and has no field of
    // its own.
    { syntax: /^ATOMS?\b\S*\.CAS\S*\.64 .*%R$/, width: 2 },
    { syntax: /^ATOMS?\b\S*\.CAS.*%R$/, width: 1 },
    // The addend shares its field with the result.
    { syntax: /^(FFMA|IMAD|HFMA2_)32I\b.*%R$/, width: 1 },
    // A formatted reduction takes one word.
    { syntax: /^SURED\.P\b.*\], %R/, width: 1 },
    // A cube's third coordinate and the level.
    { syntax: /^TEXS\S*\.LL\b\S* R, R, R, %R, imm, CUBE/, width: 2 },
    // Two halves fill one register.
    { syntax: /^TLDS\.F16\S* (R, )?%R/, access: "write", width: 1 },
  ],
  padding: /^NOP$/,
};
