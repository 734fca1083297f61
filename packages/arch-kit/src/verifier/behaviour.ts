// What `prove` may rely on. The scheduler has rules of its own, so that a slip in either list is caught by the other.
import type { BehaviourModel, BehaviourRule, CommutingRule, MemorySpace, SumRule } from "@warpsmith/core";

const GENERIC: readonly MemorySpace[] = ["global", "shared", "local"];

const load = (syntax: RegExp, ...spaces: readonly MemorySpace[]): BehaviourRule => ({
  syntax,
  kind: "access",
  accesses: [{ spaces, address: 0 }],
});

const store = (syntax: RegExp, ...spaces: readonly MemorySpace[]): BehaviourRule => ({
  syntax,
  kind: "access",
  accesses: [{ spaces, address: 0, writes: true }],
});

const IMAGE = { kind: "access", accesses: [{ spaces: ["global"] }] } as const;

/** Forms that the compiler does not use, of opcodes that otherwise only compute. They come before all other rules. */
const EXCEPTIONS: readonly BehaviourRule[] = [
  // These modes take the bank from the address. How they do is not published, so they may fault where LDC would not.
  { syntax: /^U?LDCU?\b\S*\.(IL|ISL?)\b/, kind: "effect", keepsLanes: true, passable: true },
  // The mask chooses among four neighbouring lanes.
  { syntax: /^MOV(32I)? R, [^,]+, imm$/, kind: "pure", collective: true, perLane: true },
];

const RULES_SINCE_MAXWELL: readonly BehaviourRule[] = [
  { syntax: /^S2R R, SR_(TID\.X|LANEID)$/, kind: "pure", perLane: true, countsLanes: true },
  { syntax: /^S2R R, SR_(TID(\.[YZ])?|(EQ|L[TE]|G[TE])MASK)$/, kind: "pure", perLane: true },
  { syntax: /^(S2U?R U?R, SR_(CTAID\.[XYZ]|CgaCtaId|CgaSize|SWINHI)|CS2U?R\S* U?R, SRZ)$/, kind: "pure" },
  { syntax: /^C?S2U?R\b.* SR_(CLOCK|GLOBALTIMER|PM)/, kind: "effect", keepsLanes: true, clock: true },
  { syntax: /^C?S2U?R\b/, kind: "effect", keepsLanes: true },
  { syntax: /^(SHFL|VOTE|FSWZADD)\b/, kind: "pure", collective: true },

  { syntax: /^(ATOM[GS]?|REDG?|SU(ATOM|RED))\b/, kind: "ordered" },
  load(/^LDG\b/, "global"),
  load(/^LDS\b/, "shared"),
  load(/^LDL\b/, "local"),
  load(/^LD\b/, ...GENERIC),
  store(/^STG\b/, "global"),
  store(/^STS\b/, "shared"),
  store(/^STL\b/, "local"),
  store(/^ST\b/, ...GENERIC),
  { syntax: /^(TLD4?S?|TXQ|SULD|SUQUERY)\b|^TEXS?\b\S*\.L[LZ]\b/, ...IMAGE },
  // These take a level of detail from the neighbouring lanes' coordinates.
  { syntax: /^(TEXS?|TMML|TXD)\b/, ...IMAGE, collective: true },
  { syntax: /^SUST\b/, kind: "access", accesses: [{ spaces: ["global"], writes: true }] },

  { syntax: /^DEPBAR\b/, kind: "wait" },
  // A warp has converged before it reaches a barrier, so the same lanes are active after it.
  { syntax: /^(BAR|MEMBAR|CCTL[LT]?|ERRBAR)\b/, kind: "effect", keepsLanes: true },
];

const SUMS_SINCE_MAXWELL: readonly SumRule[] = [
  { syntax: /^(U?MOV|MOV32I|U?LDCU?)(\.(32|64|128))? /, terms: [{ source: 0 }], everyWord: true },
  { syntax: /^CS2R(\.32)? R, SRZ$/, terms: [], everyWord: true },
  { syntax: /^(IADD(32I)?|U?VIADD)(\.64)? /, terms: [{ source: 0 }, { source: 1 }] },
  { syntax: /^U?IADD3(\.64)? /, terms: [{ source: 0 }, { source: 1 }, { source: 2 }] },
  { syntax: /^U?IMAD(\.(MOV|IADD|SHL|WIDE|U32))* /, terms: [{ source: 0, times: 1 }, { source: 2 }] },
  { syntax: /^(U?LEA|ISCADD(32I)?) /, terms: [{ source: 0, shift: 2 }, { source: 1 }] },
  { syntax: /^(SHL|U?SHF\.L\.U32) /, terms: [{ source: 0, shift: 1 }] },
  // An AND with a constant usually extracts the lane from a thread's index, so it is treated as roughly a
  // copy.
  { syntax: /^LOP(32I)?\.AND R, R, imm$|^LOP3\.LUT R, R, imm, R,/, terms: [{ source: 0 }], roughly: true },
];

/** Whether a truth table stays the same when its first two inputs change places. */
const isSymmetric = (table: number): boolean => ((table >> 2) & 3) === ((table >> 4) & 3);

// Doubles are left out: of two NaNs, the first one's payload goes into the result.
const COMMUTING_SINCE_MAXWELL: readonly CommutingRule[] = [
  { syntax: /^U?F(MUL|FMA)(\.(FTZ|FMZ|R[MPZ]|SAT))* /, sources: [0, 1], product: true },
  { syntax: /^(U?FADD|F(ADD|MUL|FMA)2)(\.(FTZ|R[MPZ]|SAT))* /, sources: [0, 1] },
  // A predicate among the results would tell which source was taken.
  { syntax: /^U?(F|V?I)MNMX(\.(FTZ|[US]32))* U?R, (?!U?P)/, sources: [0, 1] },
  { syntax: /^H(ADD|MUL|FMA)2(\.(FTZ|SAT|MMA|BF16_V2))* (?!.*f16)/, sources: [0, 1] },
  { syntax: /^(U?IADD3?(\.(64|X))*|LOP\.(AND|OR|XOR)) /, sources: [0, 1] },
  { syntax: /^U?[IF]SETP\.(EQ|NE)U?(\.(U32|FTZ|AND|OR|XOR))* /, sources: [0, 1] },
  { syntax: /^U?LOP3\.LUT /, sources: [0, 1], when: (numbers) => isSymmetric(numbers[numbers.length - 1]) },
];

/** A modifier gives the size in bits, unless it is a word. A matrix is moved by rows of 16 bytes. */
function bytesAccessed(syntax: string): number {
  if (/^(LD|ST)SM\b/.test(syntax)) return 16;
  return Number(/^\S*\.[US]?(8|16|64|128|256)\b/.exec(syntax)?.[1] ?? 32) / 8;
}

/** The model with a generation's own rules, which come before the shared ones and so take precedence. */
export function behaviourWith(
  own: Partial<Pick<BehaviourModel, "rules" | "sums" | "commuting">>,
  shared: BehaviourModel = BEHAVIOUR_SINCE_MAXWELL,
): BehaviourModel {
  const { rules = [], sums = [], commuting = [] } = own;
  return {
    ...shared,
    rules: [...new Set([...EXCEPTIONS, ...rules, ...shared.rules])],
    sums: [...sums, ...shared.sums],
    commuting: [...commuting, ...shared.commuting],
  };
}

const BEHAVIOUR_SINCE_MAXWELL: BehaviourModel = {
  rules: RULES_SINCE_MAXWELL,
  sums: SUMS_SINCE_MAXWELL,
  commuting: COMMUTING_SINCE_MAXWELL,
  conjunctions: [
    { syntax: /^PSETP\.AND\.AND P(, P){4}$/ },
    { syntax: /^U?PLOP3\.LUT U?P(, U?P){4}, imm, imm$/, when: ([table]) => table === 0x80 },
  ],
  bytesAccessed,
  addressScales: { X4: 4, X8: 8, X16: 16 },
};

export const BEHAVIOUR_SINCE_VOLTA: BehaviourModel = behaviourWith({
  rules: [
    { syntax: /^U?(MOV|SEL|PRMT|P?LOP3|SHF|BMSK|SGXT|BREV|FLO|POPC|LEA|IABS)\b/, kind: "pure" },
    { syntax: /^U?(IADD3?|IMAD|IMUL|IMNMX|ISETP|IDP|VIADD(MNMX)?|VIMNMX3?|VABSDIFF4?)\b/, kind: "pure" },
    { syntax: /^U?([FD](ADD|MUL|FMA)2?|[FD]SETP?|FSEL|FMNMX3?|FRND|FCHK|MUFU|[FI]2[FI]P?)\b/, kind: "pure" },
    { syntax: /^(H(ADD|MUL|FMA|SETP?|MNMX)2|VHMNMX|U?FH(ADD|FMA)|Q(ADD|MUL|FMA)4)\b/, kind: "pure" },
    { syntax: /^(P2R|R2P|UP2UR|UR2UP|U?LDC|LDCU|QSPC)\b/, kind: "pure" },
    { syntax: /^([HIBDQO]MMA|MOVM|MATCH|C?REDUX|VOTEU|R2UR|ELECT)\b/, kind: "pure", collective: true },

    { syntax: /^(LDG?|STG?)\b\S*\.(STRONG|MMIO)\b/, kind: "ordered" },
    { ...load(/^LDSM\b/, "shared"), collective: true },
    { ...store(/^STSM\b/, "shared"), collective: true },
    {
      syntax: /^LDGSTS\b/,
      kind: "access",
      joinsGroup: true,
      accesses: [
        { spaces: ["shared"], address: 0, writes: true },
        { spaces: ["global"], address: 1 },
      ],
    },
    { syntax: /^LDGDEPBAR\b/, kind: "effect", keepsLanes: true, closesGroup: "writeScoreboard" },
    { syntax: /^UTMACMDFLUSH\b/, kind: "effect", keepsLanes: true, closesGroup: "readScoreboard" },
    { syntax: /^.GMMA\b/, kind: "effect", keepsLanes: true, asynchronous: true },
    { syntax: /^WARPGROUP\.ARRIVE\b/, kind: "effect", handsOver: true },

    { syntax: /^BSSY\b/, kind: "effect", keepsLanes: true, passable: true },
    { syntax: /^WARPSYNC\.COLLECTIVE\b/, kind: "effect", opensSharedCode: true },
    { syntax: /^USETMAXREG\.DEALLOC\b/, kind: "effect", releasesRegisters: true },
    // Proofs assume that a block's index never changes.
    { syntax: /^SETCTAID\b/, kind: "unprovable" },
  ],
  commuting: [{ syntax: /^U?IMAD(\.(MOV|WIDE|HI|U32|X))* /, sources: [0, 1] }],
});
