import type { Architecture, ArchPlugin, ControlLayout } from "@warpsmith/core";
import { conventionsOf } from "./conventions.ts";
import { flowOf } from "./flow.ts";

const control: ControlLayout = {
  stall: 105,
  yield: 109,
  writeScoreboard: 110,
  readScoreboard: 113,
  waitMask: 116,
  reuse: 122,
  reuseBits: 4,
  stallsNeedingYield: [0, 12, 13, 14, 15],
  yieldHidesReuse: true,
  dualIssue: false,
};

function architecture(name: string, sibling?: string): Architecture {
  return {
    name,
    framing: { instructionBytes: 16 },
    control,
    opcodeBits: "0-11,91",
    registers: {
      R: { count: 255, constant: { name: "RZ", index: 255 } },
      P: { count: 7, constant: { name: "PT", index: 7 } },
      SB: { count: 6 },
      B: { count: 16 },
      UR: { count: 80, constant: { name: "URZ", index: 255 } },
      UP: { count: 7, constant: { name: "UPT", index: 7 } },
    },
    hiddenOperands: [],
    conventions: conventionsOf(name),
    flow: flowOf(name),
    learning: {
      variableLengthOpcodes: false,
      fatalOpcodes: ["x000000000000"],
      exit: "EXIT",
      unchartable: /^JMP<|^CALL<.*cx?\[/,
      unchartedRoles: { BSSY: "w", BMOV: "w", BREAK: "rw" },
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
    architecture("sm_100"),
    architecture("sm_100a", "sm_100"),
    architecture("sm_100f", "sm_100a"),
    architecture("sm_101", "sm_100"),
    architecture("sm_101a", "sm_101"),
    architecture("sm_101f", "sm_101a"),
    architecture("sm_103", "sm_100"),
    architecture("sm_103a", "sm_103"),
    architecture("sm_103f", "sm_103a"),
    architecture("sm_110", "sm_101"),
    architecture("sm_110a", "sm_110"),
    architecture("sm_110f", "sm_110a"),
    architecture("sm_120", "sm_100"),
    architecture("sm_120a", "sm_120"),
    architecture("sm_120f", "sm_120a"),
    architecture("sm_121", "sm_120"),
    architecture("sm_121a", "sm_121"),
    architecture("sm_121f", "sm_121a"),
  ],
  loadTable: data,
  loadVerifier: async (target) => (await import("./verifier/index.ts")).verifierOf(target),
  loadScheduling: async () => (await import("./scheduling.ts")).scheduling,
  loadSemantics: async (target) => (await import("./semantics/index.ts")).semanticsOf(target),
  loadDescriptions: () => data("descriptions"),
} satisfies ArchPlugin;
