// The store of every product on tensor cores.
//
// A warp's sums are FRAGMENTS_M x FRAGMENTS_N fragments of 16 x 8. In each, lane 4g + t holds
// columns 2t and 2t + 1 of rows g and g + 8. C runs along its columns, so the eight values of g
// write a whole sector.
//
// Expects A_SIGNED (whether A's bytes are the signed ones), DOUBLES (whether the sums are doubles),
// METHOD (as verdict.cl names it), PIECES (the pieces of a number), TILE_M (the height of a group's
// tile), TILE_N (the width of a group's tile); `number`, PARTS from define_numbers; PARAMETERS from the
// emitter; the macros of product.cl, verdict.cl and warps.cl or wgmma.cl.

#if METHOD == FP16X3
#define SCALES_PARAMETER , global const float* scales
#define SCALES_ARGUMENT , scales
// The product of two scales may overflow. With the smaller first, only a result that must does.
#define UNSCALED(sum, i, j) ((sum) * fmin(scales[i], scales[m + (j)]) * fmax(scales[i], scales[m + (j)]))
#elif METHOD == BF16X6
#define SCALES_PARAMETER , float scale
#define SCALES_ARGUMENT , scale
#define UNSCALED(sum, i, j) ((sum) * scale)
#else
#define SCALES_PARAMETER
#define SCALES_ARGUMENT
#define UNSCALED(sum, i, j) (sum)
#endif

#if A_SIGNED
#define BYTE_TYPES "s8.u8"
#else
#define BYTE_TYPES "u8.s8"
#endif

#define IN_ROW (FRAGMENTS_N * 4)
// One piece multiplies so fast that the store shows, and is worth longer code.
#define HURRIED (PIECES == 1 && !DOUBLES)
#define BATCH (HURRIED && TILE_M > 128 ? 32 : 16)

// No read of a batch may wait for another, so there is no branch among them: beyond the edges the
// last entry is read instead, and nothing is written.
INLINE void store_batch(number* sums, long top, long left, int last_row, int last_column, long m, long shift
                        SCALES_PARAMETER PARAMETERS) {
#define ROW(q) ((q) / 2 % 2 * 8)
#define COLUMN(q) ((q) / 4 * 8 + (q) % 2)
  reads_t reads[BATCH / PARTS];
  UNROLL for (int q = 0; q < BATCH; q += PARTS) {
    const long i = top + min(ROW(q), last_row), j = left + min(COLUMN(q), last_column);
    reads[q / PARTS] = epilogue_reads(i, j);
    UNROLL for (int p = 0; p < PARTS; ++p)
      sums[q + p] = UNSCALED(sums[q + p], i, j + p);
  }
  UNROLL for (int q = 0; q < BATCH; q += PARTS)
    if (ROW(q) <= last_row && COLUMN(q) <= last_column)
      store(shift, top + ROW(q), left + COLUMN(q), reads[q / PARTS], sums + q);
#undef COLUMN
#undef ROW
}

// Stores a warp's sums, a BATCH at a time. The loop is rolled, and moves the sums up as it goes:
// unrolled, the epilogue would be fetched from memory for each entry.
INLINE void store_sums(number* sums, long first_row, long first_column, long m, long n,
                       long shift SCALES_PARAMETER PARAMETERS) {
  KEEP_ROLLED for (uint done = 0; done < FRAGMENTS_M * IN_ROW; done += BATCH) {
    const long top = first_row + done / IN_ROW * FRAGMENT_STEP, left = first_column + done % IN_ROW * 2;
    const int last_row = min(m - 1 - top, (long)TILE_M), last_column = min(n - PARTS - left, (long)TILE_N);
    if (HURRIED && last_row >= 8 && last_column >= 2 * BATCH - 7)
      store_batch(sums, top, left, TILE_M, TILE_N, m, shift SCALES_ARGUMENT ARGUMENTS);
    else
      store_batch(sums, top, left, last_row, last_column, m, shift SCALES_ARGUMENT ARGUMENTS);
    UNROLL for (int q = BATCH; q < FRAGMENTS_M * IN_ROW; ++q)
      sums[q - BATCH] = sums[q];
  }
}

// What follows `a`, `b` and the sizes in a kernel's parameters, and what it begins with.
#if METHOD == UNSCANNED
#define FINDINGS_PARAMETERS
#define RETURN_UNLESS_CHOSEN
#else
#define FINDINGS_PARAMETERS , global const verdict* found, global const float* scales, global const uint2* spans
#define RETURN_UNLESS_CHOSEN   \
  if (found->method != METHOD) \
    return;                    \
  const float scale = found->is_lifted ? 1 / (LIFT * LIFT) : 1;
#endif

#define DECLARE_SUMS                              \
  number sums[FRAGMENTS_M][FRAGMENTS_N * 4];      \
  UNROLL for (int i = 0; i < FRAGMENTS_M; ++i)    \
    UNROLL for (int q = 0; q < FRAGMENTS_N * 4; ++q) sums[i][q] = 0;

#define STORE_SUMS(tile, warp, shift)                                                              \
  store_sums(sums[0], (long)(tile).x * TILE_M + warp_origin(warp).x + get_local_id(0) % 32 / 4,    \
             (long)(tile).y * TILE_N + warp_origin(warp).y + get_local_id(0) % 4 * 2, m, n, shift SCALES_ARGUMENT ARGUMENTS)
