// C = alpha * A * B, for row-major A (m by k), B (k by n) and C (m by n), each aligned to 16 bytes.
// m and n are multiples of TILE, and k is a positive multiple of DEPTH.
// Launch a grid of n / TILE by m / TILE blocks, of THREADS threads each.

.const TILE = 64                            // rows and columns of C in a block
.const DEPTH = 8                            // columns of A and rows of B in one turn of the loop
.assert TILE == 64 || TILE == 128, "TILE is 64 or 128"
.assert DEPTH == 8 || DEPTH == 16, "DEPTH is 8 or 16"

.const SIDE = TILE / 8                      // each thread has 8 by 8 elements of C
.const THREADS = SIDE * SIDE
.const ROW = TILE * 4                       // bytes in a row of a slab in shared memory
.const SLAB = DEPTH * ROW                   // one slab of A, transposed, or of B
.const STAGE = 2 * SLAB                     // one of each; there are two stages
.const LOADS = SLAB / 16 / THREADS          // 16-byte loads for each thread and slab

// Global memory is reached through a descriptor, which NVIDIA's text shows only from sm_90 on.
.macro LOAD guard, to, pointer, offset
  .if TARGET_SM >= 90
    @guard LDG.E.128 to, desc[global][pointer.64 + offset] ;
  .else
    @guard LDG.E.128 to, [pointer.64 + offset] &desc=global ;
  .endif
.endmacro

.macro STORE pointer, offset, from
  .if TARGET_SM >= 90
    STG.E.128 desc[global][pointer.64 + offset], from ;
  .else
    STG.E.128 [pointer.64 + offset], from &desc=global ;
  .endif
.endmacro

// pointer = the address of base[row * width + column]
.macro ELEMENT pointer, base, row, width, column
    .reg index
    IMAD index, row, width, column ;
    IMAD.WIDE.U32 pointer, index, four, c[0x0][`(base)] ;
.endmacro

// The next slabs, from global memory into registers.
.macro FETCH guard
  .repeat l, LOADS
    LOAD guard, nextA[4 * l], fromA, l * THREADS / TILE * 16
    LOAD guard, nextB[4 * l], fromB[2 * l], 0
  .endrepeat
.endmacro

// From there into shared memory. A is turned, so that both slabs are read along their rows.
.macro STASH guard
  .repeat l, LOADS
    .repeat e, 4
      @guard STS [toA + shared + (l * THREADS / TILE * 4 + e) * ROW], nextA[4 * l + e] ;
    .endrepeat
    @guard STS.128 [toB + shared + SLAB + l * THREADS * 16], nextB[4 * l] ;
  .endrepeat
.endmacro

// This thread's 8 values of A and 8 of B for one step. Even and odd steps have their own registers.
.macro FRAGMENTS step
  .repeat half, 2
    LDS.128 x[step % 2 * 8 + 4 * half], [readA + shared + step * ROW + half * ROW / 2] ;
    LDS.128 y[step % 2 * 8 + 4 * half], [readB + shared + SLAB + step * ROW + half * ROW / 2] ;
  .endrepeat
.endmacro

// Their outer product. Odd rows run backwards, so every FFMA shares a source with the one before it.
.macro PRODUCT step
  .repeat i, 8
    .repeat turn, 8
      .const j = i % 2 ? 7 - turn : turn
      FFMA sum[8 * i + j], x[step % 2 * 8 + i], y[step % 2 * 8 + j], sum[8 * i + j] ;
    .endrepeat
  .endrepeat
.endmacro

.kernel sgemm
    .param m, i32
    .param n, i32
    .param k, i32
    .param alpha, f32
    .param A, ptr
    .param B, ptr
    .param C, ptr
    .shared 2 * STAGE align=16
    .attribute MAX_THREADS THREADS, 1, 1

    .reg sum[64], x[16], y[16], nextA[4 * LOADS], nextB[4 * LOADS]
    .reg fromA[2], fromB[2 * LOADS], toA, toB, readA, readB
    .reg thread, top, left, row, column, width, four, remaining
    .ureg global[2], shared
    .pred more, carry

.schedule
    S2R thread, SR_TID.X ;
    S2R left, SR_CTAID.X ;
    S2R top, SR_CTAID.Y ;
  .if TARGET_SM >= 90
    // A block's shared memory lies in its own window of the cluster's, after 1 KiB of the system's.
    .ureg rank
    ULDC.64 global, c[0x0][0x208] ;
    S2UR rank, SR_CgaCtaId ;
    UMOV shared, 0x400 ;
    ULEA shared, rank, shared, 24 ;
  .else
    ULDC.64 global, c[0x0][0x118] ;
    UMOV shared, 0 ;
  .endif
    MOV four, 4 ;
    MOV width, c[0x0][`(n)] ;
    MOV remaining, c[0x0][`(k)] ;
    SHF.L.U32 left, left, log2(TILE), RZ ;
    SHF.L.U32 top, top, log2(TILE), RZ ;

    // A thread loads four neighbours in one row of A…
    LOP3.LUT row, thread, TILE - 1, RZ, 0xc0, !PT ;
    SHF.R.U32.HI column, RZ, log2(TILE), thread ;
    SHF.L.U32 column, column, 2, RZ ;
    LEA toA, column, row, log2(TILE) ;
    SHF.L.U32 toA, toA, 2, RZ ;
    IADD3 row, row, top, RZ ;
    ELEMENT fromA, A, row, remaining, column

    // …and four in each of some rows of B.
    LOP3.LUT column, thread, TILE / 4 - 1, RZ, 0xc0, !PT ;
    LEA column, column, left, 2 ;
    SHF.L.U32 toB, thread, 4, RZ ;
  .repeat l, LOADS
    .reg line
    SHF.R.U32.HI line, RZ, log2(TILE / 4), thread ;
    IADD3 line, line, l * THREADS * 4 / TILE, RZ ;
    ELEMENT fromB[2 * l], B, line, width, column
  .endrepeat
    FETCH PT

    // Its rows of C are two runs of four, half a tile apart, and so are its columns.
    SHF.R.U32.HI row, RZ, log2(SIDE), thread ;
    LOP3.LUT column, thread, SIDE - 1, RZ, 0xc0, !PT ;
    SHF.L.U32 readA, row, 4, RZ ;
    SHF.L.U32 readB, column, 4, RZ ;
    LEA top, row, top, 2 ;
    LEA left, column, left, 2 ;
  .repeat e, 64
    MOV sum[e], RZ ;
  .endrepeat
    STASH PT
.endschedule
    BAR.SYNC.DEFER_BLOCKING 0x0 ;

// One stage is multiplied while the other is filled.
loop:
.schedule
    FRAGMENTS 0
    IADD3 remaining, remaining, -DEPTH, RZ ;
    ISETP.GT.AND more, PT, remaining, RZ, PT ;
    IADD3 fromA[0], carry, fromA[0], 4 * DEPTH, RZ ;
    IADD3.X fromA[1], RZ, fromA[1], RZ, carry, !PT ;
  .repeat l, LOADS
    IMAD.WIDE.U32 fromB[2 * l], width, 4 * DEPTH, fromB[2 * l] ;
  .endrepeat
    LOP3.LUT toA, toA, STAGE, RZ, 0x3c, !PT ;
    LOP3.LUT toB, toB, STAGE, RZ, 0x3c, !PT ;
    FETCH more
  .repeat step, DEPTH
    .if step + 1 < DEPTH
      FRAGMENTS step + 1
    .endif
    PRODUCT step
  .endrepeat
    STASH more
    LOP3.LUT readA, readA, STAGE, RZ, 0x3c, !PT ;
    LOP3.LUT readB, readB, STAGE, RZ, 0x3c, !PT ;
.endschedule
    BAR.SYNC.DEFER_BLOCKING 0x0 ;
    @more BRA `(loop) ;

.schedule
    .reg scale
    MOV four, 4 ;                           // again, so that it takes no register in the loop
    MOV scale, c[0x0][`(alpha)] ;
  .repeat i, 8
    .reg line, toC[2], result[8]
    IADD3 line, top, i % 4 + i / 4 * TILE / 2, RZ ;
    ELEMENT toC, C, line, width, left
    .repeat j, 8
      FMUL result[j], sum[8 * i + j], scale ;
    .endrepeat
    STORE toC, 0, result[0]
    STORE toC, ROW / 2, result[4]
  .endrepeat
.endschedule
    EXIT ;
