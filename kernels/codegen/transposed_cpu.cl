// A CPU's tiles for the transposed operands of an expression; see transposed_operands.hpp. Each of
// these is for EACH_TRANSPOSED, and entry (a, b) of a tile is entry (tile_top + a, tile_left + b) of the part.
//
// Expects SIDE (the side of a tile); LANES, FOR_VECTORS from the emitter.

// Columns are padded so as not to fall into the same sets of the cache.
#define DECLARE_TILE(n, type) type tile_##n[SIDE][SIDE + LANES] __attribute__((aligned(64)));
// The hardware does not prefetch runs as short as a tile's.
#define LINES_AHEAD 3
#define FILL_TILE(n, type)                                                 \
  for (long b = 0; b < tile_width; ++b) {                                  \
    for (long a = 0; a < tile_height; a += 64 / sizeof(type))              \
      transposed_##n##_ahead(tile_top + a, tile_left + b + LINES_AHEAD ARGUMENTS); \
    FOR_VECTORS for (long a = 0; a < tile_height; ++a)                     \
      tile_##n[b][a] = transposed_##n(tile_top + a, tile_left + b ARGUMENTS); \
  }

// Turns LANES entries of row a, from column b. Single loads are faster than a gather.
#define TURN_LANES(n, type) \
  type turned_##n[LANES];   \
  UNROLL for (int q = 0; q < LANES; ++q) turned_##n[q] = tile_##n[b + q][a];
#define TURNED_LANES(n, type) , turned_##n
#define TURNED(n, type) , tile_##n[b][a]
