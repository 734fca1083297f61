import type { MemorySpace, SchedulingModel } from "@warpsmith/core";

const ANY: readonly MemorySpace[] = ["global", "shared", "local"];

export const scheduling: SchedulingModel = {
  rules: [
    {
      syntax: /^(IADD3?|LOP3|SHF|LEA|[IFD]SETP?|F?SEL|MOV|PRMT|[IF]MNMX3?|PLOP3|P2R|R2P|IABS|BMSK|SGXT)\b/,
      movable: true,
    },
    {
      syntax: /^([FD](FMA|MUL|ADD)2?|IMAD|IDP|FSWZADD|V?H(ADD|MUL|FMA|SETP?|MNMX)2?|VABSDIFF4?)\b/,
      movable: true,
    },
    {
      syntax: /^(MUFU|[FI]2[FI]P?|FRND|POPC|FLO|BREV|FCHK|[HIB]MMA|VOTEU?|R2UR|CS2R.* SRZ)\b/,
      movable: true,
    },
    {
      syntax: /^U(IADD3|IMAD|[IF]SETP|LDC|LEA|P?LOP3|MOV|SEL|SHF|PRMT|FLO|POPC|BREV|BMSK|SGXT|P2UR|R2UP)\b/,
      movable: true,
    },
    { syntax: /^(LDC|SHFL|MATCH|MOVM|S2U?R .*SR_(TID|CTAID|LANEID|..MASK))\b/, movable: true, latency: 30 },
    { syntax: /^(LDSM?)\b/, movable: true, loads: ["shared"], latency: 30 },
    { syntax: /^(STS|ATOMS)\b/, movable: true, stores: ["shared"], latency: 30 },
    { syntax: /^(LDG|SULD|TEX|TLD4?|TMML|TX[DQ])\b/, movable: true, loads: ["global"], latency: 400 },
    { syntax: /^(STG|ATOMG|RED|SU(ST|RED|ATOM))\b/, movable: true, stores: ["global"], latency: 400 },
    { syntax: /^LDL\b/, movable: true, loads: ["local"], latency: 100 },
    { syntax: /^STL\b/, movable: true, stores: ["local"] },
    { syntax: /^LD\b/, movable: true, loads: ANY, latency: 400 },
    { syntax: /^(ST|ATOM)\b/, movable: true, stores: ANY, latency: 400 },
    // Volatile and acquiring loads keep their order.
    { syntax: /^LDG?\S*\.(STRONG|MMIO)\b/, stores: ["global"] },
    // An access is over before the instruction that publishes it, or that drops the cache behind it.
    { syntax: /^(LD[GS]?|ST[GS]?|ATOM[GS]?)\b/, awaitedBy: /^(CCTL|ERRBAR)\b/ },
    { syntax: /^ATOM[GS]?\b/, signals: true },
    { syntax: /^MEMBAR\b/, awaitedBy: /^(MEMBAR|ERRBAR)\b/ },
    { syntax: /^ERRBAR\b/, drains: true },
    {
      syntax: /^(BRA|BRXU?|JMP|JMXU?|CALL|RET|EXIT|KILL|BPT|BSYNC|BREAK|NANOSLEEP|BAR|MEMBAR)\b/,
      leastStall: 5,
    },
    { syntax: /^(DEPBAR|WARPSYNC)\b/, leastStall: 4 },
    { syntax: /^(CCTL)\b/, leastStall: 11 },
  ],
  yieldFrom: 3,
  idle: "NOP",
  registerGranule: 8,
  firstRegister: { UR: 4 },
};
