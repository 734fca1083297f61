import {
  ARCHITECTURE_SINCE_VOLTA,
  CONTROL_RULES_SINCE_VOLTA,
  definePlugin,
  flowWith,
  REGISTERS_SINCE_TURING,
} from "@warpsmith/arch-kit";
import { conventionsOf } from "./conventions.ts";
import { corrections } from "./roles.ts";

const flow = flowWith(corrections);

export default definePlugin({
  targets: {
    sm_100: null,
    sm_100a: "sm_100",
    sm_100f: "sm_100a",
    sm_101: "sm_100",
    sm_101a: "sm_101",
    sm_101f: "sm_101a",
    sm_103: "sm_100",
    sm_103a: "sm_103",
    sm_103f: "sm_103a",
    sm_110: "sm_101",
    sm_110a: "sm_110",
    sm_110f: "sm_110a",
    sm_120: "sm_100",
    sm_120a: "sm_120",
    sm_120f: "sm_120a",
    sm_121: "sm_120",
    sm_121a: "sm_121",
    sm_121f: "sm_121a",
  },
  architecture: (target) => ({
    ...ARCHITECTURE_SINCE_VOLTA,
    control: {
      stall: 105,
      yield: 109,
      writeScoreboard: 110,
      readScoreboard: 113,
      waitMask: 116,
      reuse: 122,
      reuseBits: 4,
      ...CONTROL_RULES_SINCE_VOLTA,
    },
    registers: { ...REGISTERS_SINCE_TURING, UR: { count: 80, constant: { name: "URZ", index: 255 } } },
    // The low bit of the byte that an FP4 pair is taken from: `.B1` and `.B3`.
    onceHiddenBits: [{ name: /^F2FP\b.*\.E2M1\.UNPACK_B$/, bit: 72 }],
    conventions: conventionsOf(target),
    flow,
  }),
  data: (name) => import(`../data/${name}.json`, { with: { type: "json" } }),
  verifier: () => import("./verifier.ts"),
  scheduling: () => import("./scheduling.ts"),
  performance: () => import("./performance.ts"),
  semantics: () => import("./semantics.ts"),
});
