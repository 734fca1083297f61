/*
 * PTX for the probe kernels. `$r`, `$d`, `$h` and `$p` read a value of 32, 64 or 16 bits or a predicate, and
 * their capitals make one. `$s` is an address in shared memory. `(a|b)` stands for one of its choices.
 */

const INTEGER = [
  "(add|sub|min|max).(s32|u32) $R, $r, $r",
  "add.s32 $R, $r, 77",
  "(and|or|xor).b32 $R, $r, $r",
  "(shl.b32|shr.s32|shr.u32) $R, $r, ($r|3)",
  "shf.(l|r).(wrap|clamp).b32 $R, $r, $r, $r",
  "mad.(lo|hi).(s32|u32) $R, $r, $r, $r",
  "(mul.lo|mul.hi|mul24.lo).(s32|u32) $R, $r, $r",
  "mad.wide.(s32|u32) $D, $r, $r, $d",
  "mul.wide.(s32|u32) $D, $r, ($r|12)",
  "mul.wide.u16 $R, $h, $h",
  "(add|sub|min|max|mul.lo|mul.hi).(s64|u64) $D, $d, $d",
  "(and|xor).b64 $D, $d, $d",
  "(shl.b64|shr.u64) $D, $d, ($r|5)",
  "(abs.s32|popc.b32|clz.b32|brev.b32|bfind.u32) $R, $r",
  "(bfe.u32|bfe.s32|prmt.b32|sad.u32) $R, $r, $r, $r",
  "bfi.b32 $R, $r, $r, $r, $r",
  "lop3.b32 $R, $r, $r, $r, 0x96",
  "(vadd|vmin|vabsdiff).s32.s32.s32 $R, $r.b1, $r.h0",
  "vabsdiff4.u32.u32.u32.add $R, $r, $r, $r",
  "cvt.(s64.s32|u64.u32) $D, $r",
  "cvt.u32.u64 $R, $d",
  "cvt.(u16.u32|sat.s16.s32|sat.u8.s32) $H, $r",
  "cvt.(s32.s16|u32.u16|s32.s8) $R, $h",
  "mov.b64 $D, {$r, $r}",
  "mov.b64 {$R, $R}, $d",
  "mov.b32 {$H, $H}, $r",
];

const PREDICATES = [
  "setp.(lt|eq|ge).(s32|u32|f32) $P, $r, $r",
  "setp.(lt|ne).(s64|u64|f64) $P, $d, $d",
  "setp.gt.(and|or).(s32|f32) $P, $r, $r, $p",
  "setp.lt.and.f64 $P, $d, $d, $p",
  "set.lt.(f32.f32|u32.s32) $R, $r, $r",
  "(and|xor).pred $P, $p, $p",
  "selp.(b32|f32) $R, $r, $r, $p",
  "selp.b64 $D, $d, $d, $p",
  "slct.b32.(s32|f32) $R, $r, $r, $r",
  "vote.sync.ballot.b32 $R, $p, -1",
  "vote.sync.(any|all).pred $P, $p, -1",
  "bar.red.popc.u32 $R, 0, $p",
  "bar.red.or.pred $P, 0, $p",
];

const FLOATING = [
  "(add.rn|mul.rn|min|max).f32 $R, $r, $r",
  "fma.rn.f32 $R, $r, $r, $r",
  "(rcp|rsqrt|sqrt|ex2|lg2|sin).approx.ftz.f32 $R, $r",
  "(add.rn|mul.rn|min).f64 $D, $d, $d",
  "fma.rn.f64 $D, $d, $d, $d",
  "(rcp.approx.ftz.f64|cvt.rni.f64.f64|cvt.rn.f64.s64|cvt.rzi.s64.f64) $D, $d",
  "cvt.(rn.f32.s32|rz.f32.u32|rzi.s32.f32|rmi.f32.f32|sat.f32.f32|rni.sat.u8.f32) $R, $r",
  "cvt.(f64.f32|rn.f64.s32|rzi.s64.f32) $D, $r",
  "cvt.(rn.f32.f64|rzi.s32.f64|rn.f32.u64) $R, $d",
  "cvt.(rn|rz).f16.f32 $H, $r",
  "cvt.(f32.f16|rn.f32.s16) $R, $h",
];

const MEMORY = [
  "ld(.global|.global.nc|.volatile.global|.local|.const|).b32 $R, [$d]",
  "ld(.global|.local|.const|).b64 $D, [$d]",
  "ld(.global|.global.nc|.local|).v4.b32 {$R, $R, $R, $R}, [$d]",
  "ld.shared.(b32|u8) $R, [$s]",
  "ld.shared.b64 $D, [$s]",
  "st(.global|.local|).b32 [$d], $r",
  "st(.global|.local|).b64 [$d], $d",
  "st.shared.(b32|b8) [$s], $r",
  "st.shared.b64 [$s], $d",
  "atom(.global|).(add.u32|add.f32|exch.b32) $R, [$d], $r",
  "atom(.global|).cas.b64 $D, [$d], $d, $d",
  "atom.shared.(add.u32|max.s32|exch.b32) $R, [$s], $r",
  "atom.shared.cas.b32 $R, [$s], $r, $r",
  "red.global.add.(u32|f32) [$d], $r",
  "tex.2d.v4.f32.f32 {$R, $R, $R, $R}, [texture, {$r, $r}]",
  "tex.1d.v4.s32.s32 {$R, $R, $R, $R}, [(texture|$d), {$r}]",
  "tex.level.3d.v4.f32.f32 {$R, $R, $R, $R}, [texture, {$r, $r, $r, $r}], $r",
  "tld4.r.2d.v4.f32.f32 {$R, $R, $R, $R}, [texture, {$r, $r}]",
  "suld.b.2d.b32.trap {$R}, [texture, {$r, $r}]",
  "sust.b.2d.b32.trap [texture, {$r, $r}], {$r}",
  "shfl.sync.(idx|bfly|up).b32 $R, $r, ($r|1), 31, -1",
  "mov.u32 $R, %(tid.y|laneid|ctaid.y|smid|clock|lanemask_lt)",
];

const RARE = [
  "(div.rn.f32|div.u32|rem.s32) $R, $r, $r",
  "(div.rn.f64|div.u64) $D, $d, $d",
  "(bar.sync 0|bar.sync $r|bar.arrive 1, 64|membar.cta|membar.gl|bar.warp.sync $r)",
  "mov.u64 $D, %(clock64|globaltimer)",
  "isspacep.(global|shared) $P, $d",
  "prefetch.global.L2 [$d]",
  "activemask.b32 $R",
  "txq.width.b32 $R, [texture]",
  "tex.grad.2d.v4.f32.f32 {$R, $R, $R, $R}, [texture, {$r, $r}], {$r, $r}, {$r, $r}",
];

const C2 = "{$R, $R}";
const C4 = "{$R, $R, $R, $R}";
const R2 = "{$r, $r}";
const R4 = "{$r, $r, $r, $r}";
const MMA = "mma.sync.aligned";

/** By the first chip that has them. */
const LATER: Readonly<Record<number, readonly string[]>> = {
  53: [
    "(add|mul).rn.f16x2 $R, $r, $r",
    "fma.rn.f16x2 $R, $r, $r, $r",
    "add.rn.f16 $H, $h, $h",
    "setp.lt.f16 $P, $h, $h",
    "set.gt.f16x2.f16x2 $R, $r, $r",
  ],
  61: ["(dp4a|dp2a.lo).s32.s32 $R, $r, $r, $r"],
  70: [
    "match.any.sync.b32 $R, $r, -1",
    "(nanosleep.u32 $r|ld.acquire.gpu.b32 $R, [$d]|st.release.gpu.b32 [$d], $r)",
    "(bmsk.clamp.b32|szext.clamp.s32) $R, $r, $r",
  ],
  72: ["cvt.pack.sat.u8.s32.b32 $R, $r, $r, $r"],
  75: [
    `${MMA}.m16n8k8.row.col.f32.f16.f16.f32 ${C4}, ${R2}, {$r}, ${R4}`,
    `${MMA}.m16n8k8.row.col.f16.f16.f16.f16 ${C2}, ${R2}, {$r}, ${R2}`,
    `${MMA}.m8n8k16.row.col.s32.s8.s8.s32 ${C2}, {$r}, {$r}, ${R2}`,
    `ldmatrix.sync.aligned.m8n8.x2.shared.b16 ${C2}, [$s]`,
    "(movmatrix.sync.aligned.m8n8.trans.b16|tanh.approx.f32|ex2.approx.f16x2) $R, $r",
  ],
  80: [
    `${MMA}.m16n8k16.row.col.f32.(f16.f16|bf16.bf16).f32 ${C4}, ${R4}, ${R2}, ${R4}`,
    `${MMA}.m16n8k16.row.col.f16.f16.f16.f16 ${C2}, ${R4}, ${R2}, ${R2}`,
    `${MMA}.m16n8k8.row.col.f32.tf32.tf32.f32 ${C4}, ${R4}, ${R2}, ${R4}`,
    `${MMA}.m16n8k4.row.col.f32.tf32.tf32.f32 ${C4}, ${R2}, {$r}, ${R4}`,
    `${MMA}.m16n8k32.row.col.s32.s8.s8.s32 ${C4}, ${R4}, ${R2}, ${R4}`,
    `${MMA}.m16n8k16.row.col.s32.s8.s8.s32 ${C4}, ${R2}, {$r}, ${R4}`,
    `${MMA}.m8n8k4.row.col.f64.f64.f64.f64 {$D, $D}, {$d}, {$d}, {$d, $d}`,
    "redux.sync.(add|min).s32 $R, $r, -1",
    "(min.f16x2|max.bf16x2|cvt.rn.f16x2.f32|cvt.rn.bf16x2.f32) $R, $r, $r",
    "fma.rn.(bf16x2|relu.f16x2) $R, $r, $r, $r",
  ],
  89: ["cvt.rn.satfinite.e4m3x2.f32 $H, $r, $r", "cvt.rn.f16x2.e4m3x2 $R, $h"],
  90: [
    "(add|min|max).s16x2 $R, $r, $r",
    "elect.sync $R|$P, -1",
    `stmatrix.sync.aligned.m8n8.x2.shared.b16 [$s], ${R2}`,
  ],
  100: ["(add|mul).rn.f32x2 $D, $d, $d", "fma.rn.f32x2 $D, $d, $d, $d", "max.f32 $R, $r, $r, $r"],
};

export interface Operations {
  readonly all: readonly string[];
  /** Those that the uniform datapath can run. */
  readonly scalar: readonly string[];
  /** Those of variable latency, which are issued in bursts to see which waits the compiler leaves out. */
  readonly slow: readonly string[];
}

export function operationsOf(sm: number): Operations {
  const later = Object.entries(LATER).flatMap(([first, operations]) =>
    sm >= Number(first) ? operations : [],
  );
  const common = [...INTEGER, ...PREDICATES, ...FLOATING, ...MEMORY, ...later];
  return {
    all: [...common, ...common, ...RARE],
    scalar: [...INTEGER, ...PREDICATES.slice(0, 9), ...FLOATING.slice(0, 2), FLOATING[6], MEMORY[0]],
    slow: [...MEMORY, ...FLOATING.slice(2), ...later],
  };
}
