// The frame of every product on Hopper's tensor cores. One work-group stays on each multiprocessor
// and walks over tiles of C: two warpgroups multiply, and one thread of the third feeds them.
//
// A warp's sums are FRAGMENTS_M x FRAGMENTS_N fragments of 16 x 8. In each, lane 4g + t holds
// columns 2t and 2t + 1 of rows g and g + 8. C runs along its columns, so the eight values of g
// write a whole sector.

#if METHOD == FP16X3
#define SCALES_PARAMETER , global const float* scales
#define SCALES_ARGUMENT , scales
// The product of two scales may overflow. With the smaller first, only a result that must does.
#define UNSCALED(sum, i, j) ((sum) * fmin(scales[i], scales[m + (j)]) * fmax(scales[i], scales[m + (j)]))
#else
#define SCALES_PARAMETER
#define SCALES_ARGUMENT
#define UNSCALED(sum, i, j) (sum)
#endif

#define IN_ROW (FRAGMENTS_N * 4)
#define BATCH (DIGITS ? 32 : 16)

// No read of a batch may wait for another, so there is no branch among them: beyond the edges the
// last entry is read instead, and nothing is written.
INLINE void store_batch(number* sums, long top, long left, int last_row, int last_column, long m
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
      store(0, top + ROW(q), left + COLUMN(q), reads[q / PARTS], sums + q);
#undef COLUMN
#undef ROW
}

// Stores a warp's sums, a BATCH at a time. The loop is rolled, and moves the sums up as it goes:
// unrolled, the epilogue would be fetched from memory for each entry.
INLINE void store_sums(number* sums, long first_row, long first_column, long m, long n SCALES_PARAMETER PARAMETERS) {
  KEEP_ROLLED for (uint done = 0; done < FRAGMENTS_M * IN_ROW; done += BATCH) {
    const long top = first_row + done / IN_ROW * FRAGMENT_STEP, left = first_column + done % IN_ROW * 2;
    const int last_row = min(m - 1 - top, (long)TILE_M), last_column = min(n - PARTS - left, (long)TILE_N);
    // Bytes multiply so fast that the tests for edges are worth a second copy of the epilogue.
    if (DIGITS && last_row >= 8 && last_column >= 2 * BATCH - 7)
      store_batch(sums, top, left, TILE_M, TILE_N, m SCALES_ARGUMENT ARGUMENTS);
    else
      store_batch(sums, top, left, last_row, last_column, m SCALES_ARGUMENT ARGUMENTS);
    UNROLL for (int q = BATCH; q < FRAGMENTS_M * IN_ROW; ++q)
      sums[q - BATCH] = sums[q];
  }
}

// Every multiprocessor ends its tile at about the same time, and would then wait for memory.
INLINE void prefetch_epilogue(uint2 tile, long m, long n PARAMETERS) {
  const uint line = 128 / sizeof(element), lines_down = TILE_M / line;
  KEEP_ROLLED for (uint e = get_local_id(0); e < lines_down * TILE_N / PARTS; e += 32 * CONSUMER_WARPS)
    result_ahead(min((long)tile.x * TILE_M + e % lines_down * line, m - 1),
                 min((long)tile.y * TILE_N / PARTS + e / lines_down, n / PARTS - 1) ARGUMENTS);
}

KERNEL(384)(global const char* a, global const char* b, long m, long n, long stage_count
#if METHOD != UNSCANNED
            , global const verdict* found
#endif
            SCALES_PARAMETER PARAMETERS) {
  // The driver compiles for sm_90, which has no wgmma, and accepts this line only inside a kernel.
  asm volatile(".target sm_90a");
  local char memory[STAGES * STAGE_BYTES] __attribute__((aligned(1024)));
  local ulong barriers[2 * STAGES];
#if METHOD != UNSCANNED
  if (found->method != METHOD)
    return;
#endif
  ring stages = {memory, (uint)(ulong)barriers, 0, 0};
  const uint t = get_local_id(0), depth = stage_count;
  const uint tiles_m = parts_in(m, TILE_M), tiles_n = parts_in(n, TILE_N);
  if (t == 0)
    set_up(stages);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint warp = t / 32;
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(warp)); // marks it uniform
  if (warp >= CONSUMER_WARPS) {
    // The feeders hand their registers to the others.
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (t == 32 * CONSUMER_WARPS)
      for (uint index = get_group_id(0); index < tiles_m * tiles_n; index += get_num_groups(0)) {
        const uint2 tile = tile_at(index, tiles_m, tiles_n, BAND);
        for (uint s = 0; s < depth; ++s)
          fill_stage(&stages, a + ((size_t)tile.x * depth + s) * A_BYTES,
                     b + ((size_t)tile.y * depth + s) * B_BYTES);
      }
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    for (uint index = get_group_id(0); index < tiles_m * tiles_n; index += get_num_groups(0)) {
      number sums[FRAGMENTS_M][FRAGMENTS_N * 4];
      UNROLL for (int i = 0; i < FRAGMENTS_M; ++i)
        UNROLL for (int q = 0; q < FRAGMENTS_N * 4; ++q)
          sums[i][q] = 0;
      const uint2 tile = tile_at(index, tiles_m, tiles_n, BAND);
      KEEP_ROLLED for (uint s = 0; s < depth; ++s) {
        if (s == depth - min(depth, 8u))
          prefetch_epilogue(tile, m, n ARGUMENTS);
        multiply_stage(&stages, warp, sums);
      }

      const long top = (long)tile.x * TILE_M + warp_origin(warp).x + t % 32 / 4;
      const long left = (long)tile.y * TILE_N + warp_origin(warp).y + t % 4 * 2;
      store_sums(sums[0], top, left, m, n SCALES_ARGUMENT ARGUMENTS);
    }
  }
}
