// An element-wise statement on a CPU. A work-item takes a tile, LANES entries at a time. With
// CROSSED parts the tile is a square of SIDE, and those are first turned into it.

// Rows are padded so as not to fall into the same sets of the cache.
#define DECLARE(n, type) type tile_##n[SIDE][SIDE + LANES] __attribute__((aligned(64)));

// LANES columns are read side by side, so that each write fills a line of the cache.
#define STAGE(n, type)                                                   \
  for (long b = 0; b < width; b += LANES)                                \
    KEEP_ROLLED for (long a = 0; a < height; ++a)                        \
      UNROLL for (int q = 0; q < LANES; ++q)                             \
        tile_##n[a][b + q] = crossed_##n(top + a, left + min(b + q, width - 1) ARGUMENTS);
#define TURNED_LANES(n, type) , tile_##n[a] + b
#define TURNED(n, type) , tile_##n[a][b]

KERNEL(1)(long rows, long columns, long tile_rows, long tile_columns PARAMETERS) {
  EACH_CROSSED(DECLARE)
  const long tiles_across = parts_in(columns, tile_columns);
  const long top = get_group_id(0) / tiles_across * tile_rows, left = get_group_id(0) % tiles_across * tile_columns;
  const long height = min(tile_rows, rows - top), width = min(tile_columns, columns - left);
  EACH_CROSSED(STAGE)

  for (long a = 0; a < height; ++a) {
    long b = 0;
    KEEP_ROLLED for (; b + LANES <= width; b += LANES) {
      const long first = left + b;
      result_t values[LANES];
      result_lanes(top + a, first EACH_CROSSED(TURNED_LANES), values ARGUMENTS);
      EACH_LANE(put(top + a, j, values[q] ARGUMENTS));
    }
    KEEP_ROLLED for (; b < width; ++b)
      put(top + a, left + b, result(top + a, left + b EACH_CROSSED(TURNED) ARGUMENTS) ARGUMENTS);
  }
}
