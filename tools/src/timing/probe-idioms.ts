// Kernels for what the random probes never make the compiler emit: a branch through a table, R2P, and a call
// into the driver.
import { kernelText } from "./probe-kernel.ts";

/** Each makes %r3 of %r4 and %r5. A register has just died when one runs, so its result may take that register. */
const FOLLOWERS = [
  "ld.global.u8 %r3, [%d2+1]",
  "ld.const.u8 %r3, [table]",
  "ld.param.b32 %r3, [p3]; add.u32 %r3, %r3, 5",
  "mov.b32 %r3, 0x3c010204",
  "add.u32 %r3, %r4, 77",
  "xor.b32 %r3, %r4, %r5",
  "shr.u32 %r3, %r4, 30",
  "fma.rn.f32 %r3, %r4, %r5, %r4",
  "mad.lo.u32 %r3, %r4, %r4, %r5",
  "mul.wide.u32 %d3, %r4, %r5; st.global.b64 [%d2+64], %d3; cvt.u32.u64 %r3, %d3",
  "cvt.rn.f32.u32 %r3, %r4",
  "mov.b64 %d3, {%r4, %r5}; mul.f64 %d3, %d3, %d3; cvt.u32.u64 %r3, %d3",
  "cvt.f64.f32 %d3, %r4; cvt.u32.u64 %r3, %d3",
];
const LOAD = "ld.global.v2.b32 {%r4, %r5}, [%d2];";

/** %r0 is the same in every thread, and %r2 is not. */
function jumpTable(first: number, index: "%r0" | "%r2"): string[] {
  const cases = [0, 1, 5, 7].map((step, at) => {
    const follower = FOLLOWERS[(first + step) % FOLLOWERS.length];
    return `case${at}: ${follower}; st.global.b32 [%d2+${at * 4}], %r3; bra done;`;
  });
  return [
    LOAD,
    `cases: .branchtargets ${cases.map((_, at) => `case${at}`)}; brx.idx ${index}, cases;`,
    ...cases,
  ];
}

/** Tests of several bits of one register become one R2P. */
function bitTests(first: number, use: (bit: number) => string): string[] {
  const bits = [0, 1, 2, 3];
  return [
    LOAD,
    "ld.global.b32 %r6, [%d2+32];",
    ...bits.map((bit) => `and.b32 %r7, %r6, ${1 << bit}; setp.ne.u32 %p${bit + 3}, %r7, 0;`),
    `${first < FOLLOWERS.length ? FOLLOWERS[first] : "mov.b32 %r3, %r4"};`,
    ...bits.map(use),
    "st.global.b32 [%d2], %r3;",
  ];
}

const USES_OF_A_BIT: readonly ((bit: number) => string)[] = [
  (bit) => `selp.f32 %r3, %r3, 0f3f80000${bit}, %p${bit + 3}; add.f32 %r3, %r3, %r5;`,
  (bit) => `selp.b32 %r3, %r3, ${bit}, %p${bit + 3}; xor.b32 %r3, %r3, %r5;`,
  (bit) => `@%p${bit + 3} st.global.b32 [%d2+${bit * 4 + 4}], %r3;`,
];

const PRINT =
  "{ .param .b64 format; .param .b64 values; .param .b32 count; st.param.b64 [format], %d1; st.param.b64 [values], %d4; call (count), vprintf, (format, values); }";

/** Calls of printf with work before, between and after them. With `skip`, some threads pass over the first. */
function printing(first: number, skip: string): string[] {
  const work = (step: number): string =>
    `${FOLLOWERS[(first + step) % FOLLOWERS.length]}; st.local.b32 [stack], %r3; st.global.b32 [%d2+${step * 4}], %r3;`;
  const between = first % 2 === 0 ? [PRINT] : [work(3), PRINT];
  return [LOAD, "cvta.local.u64 %d4, stack;", skip, work(0), PRINT, "passed:", ...between, work(5)];
}

/** One text, since its kernels share a declaration. */
export function printingKernels(): string {
  const bodies = [...FOLLOWERS.keys()].flatMap((first) =>
    ["", "@%p2 bra passed;"].map((skip) => printing(first, skip)),
  );
  // An unrolled loop has one call straight after another.
  bodies.push(["mov.b64 %d4, 0;", PRINT, PRINT, PRINT, PRINT, LOAD, "st.global.b32 [%d2+8], %r4;"]);
  bodies.push([
    "mov.b64 %d4, 0; mov.b32 %r3, 0; next:",
    PRINT,
    "add.u32 %r3, %r3, 1; setp.lt.u32 %p3, %r3, %r2; @%p3 bra next; st.global.b32 [%d2], %r3;",
  ]);
  return [
    ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);",
    ...bodies.map((lines, at) => kernelText(`printing${at}`, 8, lines)),
  ].join("\n");
}

export function idiomKernels(): string[] {
  const bodies = [...FOLLOWERS.keys(), FOLLOWERS.length].flatMap((first) => [
    jumpTable(first, "%r0"),
    jumpTable(first, "%r2"),
    ...USES_OF_A_BIT.map((use) => bitTests(first, use)),
  ]);
  return bodies.map((lines, at) => kernelText(`idiom${at}`, 8, lines));
}
