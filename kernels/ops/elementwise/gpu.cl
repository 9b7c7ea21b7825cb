// An element-wise statement on a GPU. A work-group takes a tile of THREADS * EACH entries, whose
// width is a power of two. With TRANSPOSED parts it is a square of SIDE.
//
// Expects EACH, EACH_TRANSPOSED (f(n, type) for each), SIDE, THREADS, TRANSPOSED; PARAMETERS, SIZES, BATCHED,
// SET_MEMBER from the emitter.

#define DECLARE(n, type) local type tile_##n[SIDE][SIDE + 1];
#define STAGE(n, type)                                                                          \
  {                                                                                             \
    type values[EACH];                                                                          \
    UNROLL for (int q = 0; q < EACH; ++q)                                                       \
      values[q] = transposed_##n(top + min(COLUMN(q), height - 1), left + min(ROW(q), width - 1) ARGUMENTS); \
    UNROLL for (int q = 0; q < EACH; ++q)                                                       \
      tile_##n[COLUMN(q)][ROW(q)] = values[q];                                                  \
  }
#define TURNED(n, type) , tile_##n[ROW(q)][COLUMN(q)]

KERNEL(THREADS)(SIZE_PARAMETERS PARAMETERS) {
  const long4 sizes = SIZES;
  const long rows = sizes.x, columns = sizes.y, tile_rows = sizes.z, tile_columns = sizes.w;
  EACH_TRANSPOSED(DECLARE)
  const uint t = get_local_id(0), shift = 31 - clz(TRANSPOSED ? SIDE : (uint)tile_columns);
  const uint tiles_across = (columns + tile_columns - 1) >> shift, tiles = parts_in(rows, tile_rows) * tiles_across;
  const uint group = BATCHED ? (uint)get_group_id(0) % tiles : get_group_id(0);
  SET_MEMBER((uint)get_group_id(0) / tiles);
  const long top = group / tiles_across * tile_rows, left = group % tiles_across * tile_columns;
  const uint height = min(tile_rows, rows - top), width = min(tile_columns, columns - left);
#define ROW(q) ((t + (q) * THREADS) >> shift)
#define COLUMN(q) ((t + (q) * THREADS) & ((1u << shift) - 1))

#define READ(q) read(top + ROW(q), left + COLUMN(q) ARGUMENTS)
#define PUT(q, reads)                                                                  \
  put(top + ROW(q), left + COLUMN(q),                                                  \
      result(top + ROW(q), left + COLUMN(q), reads EACH_TRANSPOSED(TURNED) ARGUMENTS) ARGUMENTS)

  // All is read before any is used, so that the reads overlap.
  reads_t reads[EACH];
  const bool whole = height == tile_rows && width == tile_columns;
  if (whole)
    UNROLL for (int q = 0; q < EACH; ++q)
      reads[q] = READ(q);
#if TRANSPOSED
  EACH_TRANSPOSED(STAGE)
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (whole) {
    UNROLL for (int q = 0; q < EACH; ++q)
      PUT(q, reads[q]);
  } else {
    KEEP_ROLLED for (int q = 0; q < EACH; ++q)
      if (ROW(q) < height && COLUMN(q) < width)
        PUT(q, READ(q));
  }
}
