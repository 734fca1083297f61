import type { Architecture, ArchPlugin, ControlLayout } from "@warpsmith/core";
import { conventionsOf } from "./conventions.ts";
import { flowOf } from "./flow.ts";

const control: ControlLayout = {
  stall: 64,
  yield: 68,
  writeScoreboard: 69,
  readScoreboard: 72,
  waitMask: 75,
  reuse: 81,
  reuseBits: 4,
  stallsNeedingYield: [],
  yieldHidesReuse: false,
  dualIssue: true,
};

function architecture(name: string, sibling?: string): Architecture {
  return {
    name,
    framing: {
      instructionBytes: 8,
      bundle: { instructions: 3, slotBits: 21, padding: "[B------:R-:W-:Y:S00] NOP ;" },
    },
    control,
    opcodeBits: "51-63",
    registers: {
      R: { count: 255, constant: { name: "RZ", index: 255 } },
      P: { count: 7, constant: { name: "PT", index: 7 } },
      SB: { count: 6 },
    },
    hiddenOperands: [],
    conventions: conventionsOf(name),
    flow: flowOf(name),
    learning: {
      variableLengthOpcodes: true,
      fatalOpcodes: [],
      exit: "EXIT",
      unchartable: /^(BRA|BRX|JMP|JMX|CAL|JCAL|PRET|SSY|PBK|PCNT|PEXIT|PLONGJMP)<.*c\[/,
      unchartedRoles: {},
      sibling,
    },
  };
}

async function data<Content>(name: string): Promise<Content> {
  return (await import(`../data/${name}.json`, { with: { type: "json" } })).default;
}

export default {
  apiVersion: 1,
  architectures: [
    architecture("sm_50"),
    architecture("sm_52", "sm_50"),
    architecture("sm_53", "sm_52"),
    architecture("sm_60", "sm_53"),
    architecture("sm_61", "sm_60"),
    architecture("sm_62", "sm_61"),
  ],
  loadTable: data,
  loadVerifier: async (target) => (await import("./verifier/index.ts")).verifierOf(target),
  loadScheduling: async () => (await import("./scheduling.ts")).scheduling,
  loadSemantics: async (target) => (await import("./semantics/index.ts")).semanticsOf(target),
  loadDescriptions: () => data("descriptions"),
} satisfies ArchPlugin;
