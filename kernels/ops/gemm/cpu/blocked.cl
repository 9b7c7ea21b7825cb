// The cpu back end. A work-item is a core. It takes a block of C, packs the operands of that block
// into its own scratch as it goes, and multiplies them a register tile of ROWS x COLUMNS at a time.
// Local memory and barriers would only cost here.
//
// Expects DEPTH (the depth of a panel), DIGITS (the digits in a word, or 0), ROWS, STRIP (the columns
// of B that are packed at once), VECTORS (the vectors in a row of the register tile), WIDTH (the
// numbers in a vector); `element`, `number`, PARTS, FLOATING from define_numbers; PARAMETERS, BATCHED,
// SET_MEMBER, LANES, EACH_LANE from the emitter; the macros of product.cl, panels.cl and vectors.cl.

#define TILE (ROWS * COLUMNS)

// Adds the product of two panels to a tile of sums, of which only the first `vectors` columns count.
INLINE WITH_VNNI void multiply_columns(global const number* a, global const vec* b, long depth,
                                       global vec* tile, bool first, int vectors) {
  vec sums[ROWS][VECTORS];
  UNROLL for (int i = 0; i < ROWS; ++i)
    UNROLL for (int v = 0; v < VECTORS; ++v) {
      sums[i][v] = 0;
      if (v < vectors)
        PREFETCH(tile + i * VECTORS + v);
    }
  // Unrolled, sums of integers would be regrouped, and need more registers than there are.
#if FLOATING || DIGITS == 4
  _Pragma("unroll 2")
#else
  KEEP_ROLLED
#endif
  for (long l = 0; l < depth; ++l) {
    PREFETCH(a + A_PANEL + l * ROWS); // the next panel
    UNROLL for (int i = 0; i < ROWS; ++i) {
      const vec x = a[A_INDEX(i, l)];
      UNROLL for (int v = 0; v < VECTORS; ++v)
        if (v < vectors)
          sums[i][v] = multiply_add(x, b[l * VECTORS + v], sums[i][v]);
    }
  }
  UNROLL for (int i = 0; i < ROWS; ++i)
    UNROLL for (int v = 0; v < VECTORS; ++v)
      if (v < vectors)
        tile[i * VECTORS + v] = first ? sums[i][v] : tile[i * VECTORS + v] + sums[i][v];
}

#if DIGITS == 4
static __attribute__((noinline)) WITH_VNNI
#else
INLINE
#endif
void multiply_panels(global const number* a, global const vec* b, long depth, global vec* tile, bool first,
                     long columns) {
  if (columns > VECTORS / 2 * WIDTH)
    multiply_columns(a, b, depth, tile, first, VECTORS);
  else
    multiply_columns(a, b, depth, tile, first, VECTORS / 2);
}

INLINE void store_tile(global const number* tile, long top, long rows, long left, long columns,
                       long shift PARAMETERS) {
  KEEP_ROLLED for (long i = 0; i < rows; ++i) {
    long j = 0;
    KEEP_ROLLED for (; j + LANES * PARTS <= columns; j += LANES * PARTS) {
      element sums[LANES];
      result_t values[LANES];
      UNROLL for (int q = 0; q < LANES; ++q)
        sums[q] = JOINED(tile + i * COLUMNS + j + q * PARTS);
      const long first = (left + j) >> (PARTS - 1);
      result_lanes(top + i, first, sums, values ARGUMENTS);
      EACH_LANE(put(shift + top + i, j, values[q] ARGUMENTS));
    }
    KEEP_ROLLED for (; j < columns; j += PARTS)
      store(shift, top + i, left + j, epilogue_reads(top + i, left + j), tile + i * COLUMNS + j);
  }
}

// `parts` counts the members of a batch, or else the parts of the depth.
COMPILED_ONCE void multiply_blocks(long group, long groups, global number* scratch, long scratch_size, long m,
                                long n, long k, long block_rows, long block_columns, long parts PARAMETERS) {
  const long blocks_n = parts_in(n, block_columns), blocks = parts_in(m, block_rows) * blocks_n;
  // The sums stay in scratch until they are finished, because the epilogue may read C.
  const bool keeps_sums = k > DEPTH;
  global number* const sums = scratch + group * scratch_size;
  global number* const b = sums + (keeps_sums ? block_rows * block_columns : TILE);
  global number* const a = b + min(k, (long)DEPTH) * min(block_columns, (long)STRIP);

  for (long task = group; task < blocks * parts; task += groups) {
    const long part = BATCHED ? 0 : task / blocks;
    SET_MEMBER(task / blocks);
    const long top = task % blocks / blocks_n * block_rows;
    const long left = task % blocks_n * block_columns;
    const long rows = min(block_rows, m - top), columns = min(block_columns, n - left);
    const long begin = k * part / parts, end = BATCHED ? k : k * (part + 1) / parts;
    // Passes of equal depth: a shallow last one would cost as much traffic as a deep one.
    const long pass = parts_in(parts_in(end - begin, parts_in(end - begin, DEPTH)), WIDTH) * WIDTH;

    for (long first = begin; first < end; first += pass) {
      const long depth = min(pass, end - first);
      global number* tile = sums;
      pack_a(a, top, rows, first, depth ARGUMENTS);
      for (long strip = 0; strip < columns; strip += STRIP) {
        const long width = min((long)STRIP, columns - strip);
        pack_b(b, left + strip, width, first, depth ARGUMENTS);
        for (long i = 0; i < rows; i += ROWS)
          for (long j = 0; j < width; j += COLUMNS, tile += keeps_sums ? TILE : 0) {
            global const vec* const panel = (global const vec*)(b + j * depth);
            // What the epilogue needs comes from memory while the last sums are formed.
            for (int r = 0; r < ROWS && first + depth == end; ++r)
              UNROLL for (int v = 0; v < VECTORS; ++v)
                result_ahead(top + i + r, (left + strip + j + v * WIDTH) >> (PARTS - 1) ARGUMENTS);
            multiply_panels(a + i * A_PITCH, panel, depth, (global vec*)tile, first == begin, width - j);
            if (first + depth == end)
              store_tile(tile, top + i, min((long)ROWS, rows - i), left + strip + j,
                         min((long)COLUMNS, width - j), part * m ARGUMENTS);
          }
      }
    }
  }
}

KERNEL(1)(global number* scratch, long scratch_size, long m, long n, long k, long block_rows,
          long block_columns, long parts PARAMETERS) {
  RUN_ONCE(1);
  multiply_blocks(get_group_id(0), get_num_groups(0), scratch, scratch_size, m, n, k, block_rows, block_columns,
                  parts ARGUMENTS);
}
