import { randomStream } from "../conformance/run.ts";
import type { Source } from "./build.ts";

const TYPES = ["u32", "s32", "u64", "s64", "u16", "s8", "float", "double"] as const;
type Type = (typeof TYPES)[number];

const KERNELS_PER_FILE = 25;
const STATEMENTS = 14;

/** Helpers that leave nothing undefined, so that both compilers owe the same answer. */
const PRELUDE = `#include <math.h>
#include "harness.h"
template <class T> FN T divisor(T b) { return b == 0 || b == (T)-1 ? 7 : b; }
template <class T> FN T bounded(T x) { return x == x && x < (T)1e30 && x > (T)-1e30 ? x : 1; }
`;

// In a pattern, $ is an expression of the same type, and a type in braces is one of that type.
const FOR_INTEGERS = [
  ...[
    "$ + $",
    "$ - $",
    "$ + $ + $",
    "$ - $ - $",
    "$ * $",
    "$ * $ + $",
    "-$",
    "~$",
    "$ & $",
    "$ | $",
    "$ ^ $",
  ],
  ...[
    "$ & $ ^ $",
    "min($, $)",
    "max($, $)",
    "$ << ({u32} % BITS)",
    "$ >> ({u32} % BITS)",
    "$ << SHIFT",
    "$ >> SHIFT",
  ],
  ...[
    "($ << SHIFT) + $",
    "$ - ($ >> SHIFT)",
    "$ / divisor($)",
    "$ % divisor($)",
    "$ / divisor(NUMBER)",
    "$ * NUMBER",
  ],
  ...["{bool} ? $ : $", "$ + {bool}", "{u32}", "{s32}", "{u64}", "{s64}", "{u16}", "{s8}"],
];
const FOR_FLOATS = [
  ...[
    "$ + $",
    "$ - $",
    "$ * $",
    "$ / $",
    "-$",
    "fabs($)",
    "fma($, $, $)",
    "sqrt(fabs($))",
    "floor($)",
    "rint($)",
  ],
  ...[
    "fmin(bounded($) + 2, -fabs(bounded($)) - 1)",
    "fmax(bounded($) + 2, -fabs(bounded($)) - 1)",
    "{bool} ? $ : $",
    "bounded($)",
    "{float}",
    "{double}",
    "{s32}",
    "{u64}",
    "{s8}",
    "{u16}",
  ],
];
const PATTERNS: Readonly<Record<Type | "bool", readonly string[]>> = {
  u32: [
    ...FOR_INTEGERS,
    ...[
      "__umulhi($, $)",
      "__popc($)",
      "__clz($)",
      "__brev($)",
      "__byte_perm($, $, $ & 0x7777)",
      "__funnelshift_l($, $, $)",
    ],
    ...[
      "__float2uint_rz(bounded({float}))",
      "__float_as_uint(bounded({float}))",
      "__usad($, $, $)",
      "{u64} >> 32",
    ],
  ],
  s32: [
    ...FOR_INTEGERS,
    "__mulhi($, $)",
    "__mul24($, $)",
    "__float2int_rn(bounded({float}))",
    "__double2int_rd(bounded({double}))",
    "__ffsll({u64})",
  ],
  u64: [
    ...FOR_INTEGERS,
    "__umul64hi($, $)",
    "(u64){u32} * {u32} + $",
    "(u64){u32} << 32 | {u32}",
    "__double2ull_rz(bounded({double}))",
  ],
  s64: [...FOR_INTEGERS, "__mul64hi($, $)", "(s64){s32} * {s32} + $", "__float2ll_ru(bounded({float}))"],
  u16: FOR_INTEGERS,
  s8: FOR_INTEGERS,
  float: [
    ...FOR_FLOATS,
    "__fmaf_rz($, $, $)",
    "__fadd_ru($, $)",
    "__saturatef($) + 1",
    "__ll2float_rd({s64})",
  ],
  double: [...FOR_FLOATS, "__dmul_rd($, $)", "__dadd_rz($, $)"],
  bool: [
    ...TYPES.flatMap((type) => ["<", ">=", "==", "!="].map((test) => `{${type}} ${test} {${type}}`)),
    "$ && $",
    "$ || !$",
    "$ != $",
  ],
};

/** Signed overflow is undefined, so what can overflow is done unsigned. */
const OVERFLOWS = /^[^_m{]*([-+*]|<<)/;

class KernelWriter {
  readonly #random: () => number;

  constructor(random: () => number) {
    this.#random = random;
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#random() % items.length];
  }

  #variable(type: Type): string {
    return `${type}_${this.#random() % 3}`;
  }

  #number(type: Type): string {
    if (type === "float" || type === "double")
      return `(${type})${this.#pick([0.5, 2, -1, 3, 0.1, 1e-3, -7.25, 1e10, (this.#random() % 9999) / 64])}`;
    const wide = (BigInt(this.#random()) << 32n) | BigInt(this.#random());
    return `(${type})${this.#pick([1, 3, 10, 255, -1, -16, 0x10000, 1 << (this.#random() % 31), this.#random(), this.#random() % 999, wide])}ull`;
  }

  #expression(type: Type | "bool", depth: number): string {
    if (type !== "bool" && (depth <= 0 || this.#random() % 6 === 0))
      return this.#random() % 5 === 0 ? this.#number(type) : this.#variable(type);
    const pattern = this.#pick(depth <= 0 ? PATTERNS.bool.slice(0, -3) : PATTERNS[type]);
    const bits = Number(type.slice(1));
    const unsigned =
      bits && OVERFLOWS.test(pattern.replace(/^\{bool\} \?.*/, "")) && !pattern.startsWith("(")
        ? `(u${Math.max(bits, 32)})`
        : "";
    const cast = pattern.startsWith("($")
      ? `(u${Math.max(bits, 32)})`
      : pattern.startsWith("(s64)")
        ? "(u64)"
        : unsigned;
    const text = pattern.replace(/\$|\{(\w+)\}|BITS|SHIFT|NUMBER/g, (token, other?: Type) => {
      if (token === "BITS") return String(bits);
      if (token === "SHIFT") return String(this.#random() % bits);
      if (token === "NUMBER") return this.#number(type as Type);
      return other ? this.#expression(other, depth - 1) : cast + this.#expression(type, depth - 1);
    });
    return `((${type})(${text}))`;
  }

  #statement(nesting: number): string {
    const block = (): string => `{ ${this.#statement(nesting + 1)} ${this.#statement(nesting + 1)} }`;
    const kind = nesting < 2 ? this.#random() % 12 : -1;
    if (kind === 0) return `if (${this.#expression("bool", 2)}) ${block()} else ${block()}`;
    if (kind === 1)
      return `for (u32 i = ${this.#variable("u32")} & 3; i > 0; i--) { ${block()} if (${this.#expression("bool", 1)}) break; ${block()} }`;
    const type = this.#pick([...TYPES, "u32", "s32", "u64", "s64"] as const);
    const variable = this.#variable(type);
    // Mixing in the old value keeps integers from dying out.
    const operator = type === "float" || type === "double" || this.#random() % 2 ? "=" : "^=";
    return `${variable} ${operator} ${this.#expression(type, 2 + (this.#random() % 2))};${nesting === 0 ? ` io.put(${variable});` : ""}`;
  }

  /** One variable of each type is the same for a whole block, so that the uniform datapath has work. */
  kernel(name: string): string {
    const declarations = TYPES.map((type, row) => {
      const read = { float: ["f", "tame"], double: ["d", "tameDouble"] }[type as string] ?? ["ul", "ul"];
      const uniform =
        type === "float" || type === "double"
          ? "n * 0.75f - blockIdx.x"
          : "(n + blockIdx.x) * 0x9e3779b97f4a7c15ull";
      return `${type} ${type}_0 = io.${read[0]}(${row * 3}), ${type}_1 = io.${read[1]}(${row * 3 + 2}), ${type}_2 = ${uniform};`;
    });
    const statements = Array.from({ length: STATEMENTS }, () => this.#statement(0));
    const results = TYPES.map((type) => `io.put(${type}_0, ${type}_1, ${type}_2);`);
    return `KERNEL(${name}) {\n  ${[...declarations, ...statements, ...results].join("\n  ")}\n}\n`;
  }
}

/** Kernels of random statements over every arithmetic type, with branches and loops. */
export function randomSources(seed: number, count: number): Source[] {
  return Array.from({ length: Math.ceil(count / KERNELS_PER_FILE) }, (_, file) => {
    const first = file * KERNELS_PER_FILE;
    const kernels = Array.from({ length: Math.min(KERNELS_PER_FILE, count - first) }, (_, index) => {
      const name = `random_${seed}_${first + index}`;
      return new KernelWriter(randomStream(seed, name)).kernel(name);
    });
    return { name: `random-${seed}-${file}`, text: [PRELUDE, ...kernels].join("\n") };
  });
}
