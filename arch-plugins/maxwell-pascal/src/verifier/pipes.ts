import type { Pipe } from "@warpsmith/core";

export function pipesOf(target: string): Pipe[] {
  const fastHalves = /^sm_(53|60|62)/.test(target);
  return [
    {
      name: "alu",
      match:
        /^(IADD(3|32I)?|LOP(3|32I)?|SH[FLR]|LEA|ISCADD(32I)?|[IFPC]SETP?|[IF]CMP|SEL|MOV(32I)?|PRMT|[IF]MNMX|P2R|R2P|BF[EI]|XMAD|V[A-NP-Z]\w+|RRO|F(FMA|MUL|ADD)(32I)?|FSWZADD|CS2R)\b/,
    },
    { name: "vote", match: /^VOTE\b/ },
    { name: "dot", match: /^IDP\b/ },
    { name: "half", match: /^H(ADD|MUL|FMA|SETP?)2/, ...(!fastHalves && { variable: true }) },
    { name: "double", match: /^D(ADD|MUL|FMA|SETP?|MNMX)\b/, variable: true },
    { name: "shared", match: /^(LDS|STS|ATOMS)\b/, variable: true },
    { name: "shuffle", match: /^SHFL\b/, variable: true },
    { name: "global", match: /^(LDG|STG|RED)\b/, variable: true },
    { name: "local", match: /^(LDL|STL)\b/, variable: true },
    { name: "generic", match: /^(LD|ST|ATOM|CCTL)\b/, variable: true },
    { name: "constant", match: /^LDC\b/, variable: true },
    { name: "texture", match: /^(TEXS?|TLD4?S?|TMML|TXD|TXQ|SU\w+)\b/, variable: true },
    { name: "special", match: /^(MUFU|[FI]2[FI]|POPC|FLO|FCHK|IMUL(32I)?|IMAD\w*)\b/, variable: true },
    { name: "system", match: /^(S2R|B2R|BAR|MEMBAR)\b/, variable: true },
    { name: "branch", match: /^(BRA|BRX|JM[PX]|J?CAL|RET|EXIT|BRK|SYNC|CONT|BPT|KIL)\b/ },
    { name: "nop", match: /^(NOP|DEPBAR|SSY|PBK|PCNT|PRET)\b/ },
  ];
}
