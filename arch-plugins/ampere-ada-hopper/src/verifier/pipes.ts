import type { Pipe } from "@warpsmith/core";

export function pipesOf(target: string): Pipe[] {
  const fastDoubles = /^sm_(80|90)/.test(target);
  return [
    {
      name: "alu",
      match:
        /^(IADD3?|LOP3|SHF|LEA|[IF]SETP?|F?SEL|MOV|PRMT|[IF]MNMX3?|PLOP3|P2R|R2P|IABS|BMSK|SGXT|VABSDIFF4?|I2IP?|F2FP|I2FP|F2IP|VI\w+)\b/,
    },
    { name: "vote", match: /^VOTE\b/ },
    { name: "cs2r", match: /^(CS2R|LEPC|RPCMOV)\b/ },
    { name: "wide", match: /^IMAD\S*\.(WIDE|HI)/, roles: { 0: "d", 3: "c" }, halves: true },
    { name: "fma", match: /^(FFMA2?|FMUL2?|FADD2?|IMAD|IMUL|IDP|FSWZADD)\b/ },
    { name: "half", match: /^(V?H(ADD|MUL|FMA|SETP?|MNMX)2?)\b/ },
    { name: "double", match: /^D(ADD|MUL|FMA|SETP)\b/, ...(!fastDoubles && { variable: true }) },
    { name: "mma", match: /^[HIBQO]MMA\b/, roles: { 3: "c" } },
    { name: "dmma", match: /^DMMA\b/, roles: { 3: "c" }, ...(!fastDoubles && { variable: true }) },
    { name: "shared", match: /^(LDS|STS|ATOMS|LDSM|STSM)\b/, variable: true },
    { name: "shuffle", match: /^(SHFL|MOVM|MATCH|REDUX)\b/, variable: true },
    { name: "global", match: /^(LDG|STG|ATOMG|REDG?|LDGSTS|LDGDEPBAR)\b/, variable: true },
    { name: "local", match: /^(LDL|STL)\b/, variable: true },
    { name: "generic", match: /^(LD|ST|ATOM|QSPC|CCTL)\b/, variable: true },
    { name: "constant", match: /^LDCU?\b/, variable: true },
    { name: "texture", match: /^(TEX|TLD4?|TMML|TXD|TXQ|SU\w+)\b/, variable: true },
    { name: "special", match: /^(MUFU|F2F|F2I|I2F|FRND|POPC|FLO|BREV|FCHK)\b/, variable: true },
    {
      name: "system",
      match: /^(S2R|S2UR|B2R|BMOV|R2UR|BAR|MEMBAR|SYNCS|UTMA\w+|UBLK\w+|UTC\w+|LDTM|STTM)\b/,
      variable: true,
    },
    { name: "gmma", match: /^.GMMA\b/ },
    { name: "uldc", match: /^(ULDC|UMOV)\b/ },
    { name: "voteu", match: /^VOTEU\b/ },
    { name: "uniform", match: /^U/ },
    {
      name: "branch",
      match: /^(BRA|BRXU?|JM[PX]U?|CALL|RET|EXIT|BREAK|BSSY|BSYNC|WARPSYNC|YIELD|NANOSLEEP|BPT|KILL)\b/,
    },
    { name: "nop", match: /^(NOP|DEPBAR)\b/ },
  ];
}
