import { behaviourWith } from "@warpsmith/arch-kit/verifier";

export const behaviour = behaviourWith({
  rules: [
    { syntax: /^H\S*\.MRG_H[01]\b|^R2P CC\b/, kind: "pure", merges: true },
    { syntax: /^(MOV(32I)?|SEL|PRMT|LOP(3|32I)?|SH[FLR]|BF[EI]|FLO|POPC|P2R|R2P|LDC)\b/, kind: "pure" },
    { syntax: /^(I(ADD|MUL|MAD|SCADD)(32I)?|IADD3|IMADSP|XMAD|LEA|IDP|[IFD]MNMX|[IF]CMP)\b/, kind: "pure" },
    { syntax: /^([FD](ADD|MUL|FMA)(32I)?|[IFDPC]SETP?|FCHK|RRO|MUFU|[FI]2[FI])\b/, kind: "pure" },
    { syntax: /^(H(ADD|MUL|FMA|SETP?)2(_32I)?|V(ABSDIFF4?|ADD|MAD|MNMX|SETP?|SH[LR]))\b/, kind: "pure" },
    // An access that goes past the cache is how `volatile` is compiled.
    { syntax: /^(LDG?|STG?)\b\S*\.(CG|CV|WT)\b/, kind: "ordered" },
    { syntax: /^(SSY|PBK|PCNT)\b/, kind: "effect", keepsLanes: true, passable: true },
    { syntax: /^JMX\b/, kind: "effect", absolute: true },
    // After these, an EXIT or a pop may go where the graph does not show.
    { syntax: /^(PEXIT|SETCRSPTR)\b/, kind: "unprovable" },
  ],
  sums: [{ syntax: /^XMAD R, R, (R|imm), /, terms: [{ source: 0, times: 1 }, { source: 2 }], roughly: true }],
  commuting: [{ syntax: /^(XMAD|I(MUL|MAD)(\.U32\.U32)?(\.HI)?) R, /, sources: [0, 1] }],
});
