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

const volta: Architecture["registers"] = {
  R: { count: 255, constant: { name: "RZ", index: 255 } },
  P: { count: 7, constant: { name: "PT", index: 7 } },
  SB: { count: 6 },
  B: { count: 16 },
};

const turing: Architecture["registers"] = {
  ...volta,
  UR: { count: 63, constant: { name: "URZ", index: 63 } },
  UP: { count: 7, constant: { name: "UPT", index: 7 } },
};

function architecture(name: string, sibling?: string): Architecture {
  return {
    name,
    framing: { instructionBytes: 16 },
    control,
    opcodeBits: "0-11,91",
    registers: name === "sm_75" ? turing : volta,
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
  architectures: [architecture("sm_70"), architecture("sm_72", "sm_70"), architecture("sm_75", "sm_72")],
  loadTable: data,
  loadVerifier: async (target) => (await import("./verifier/index.ts")).verifierOf(target),
  loadScheduling: async () => (await import("./scheduling.ts")).scheduling,
  loadSemantics: async (target) => (await import("./semantics/index.ts")).semanticsOf(target),
  loadDescriptions: () => data("descriptions"),
} satisfies ArchPlugin;
