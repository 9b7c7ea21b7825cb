// The first half of every packing kernel: a work-group of THREADS reads a square BLOCK of one of the
// operands into local memory, in whichever direction that runs, with zeros beyond its edges.
//
// Expects A_PANEL (the rows in a panel of A), BLOCK, B_PANEL (the rows in a panel of B), THREADS;
// `number` from define_numbers; PARAMETERS from the emitter; the macros of product.cl.

// The extra column puts the entries of a column in different banks.
typedef number block_row[BLOCK + 1];

typedef struct {
  bool of_b;
  uint panel_rows;
  uint row_in_panel;
  long row, level;
  // Where the block's first level begins in its panel, if the packed copy has a place for each number.
  long offset;
} block_place;

INLINE block_place read_block_of(bool of_b, local block_row* block, uint index, long rows, long depth,
                                 long padded_depth PARAMETERS) {
  const bool along_depth = ALONG_DEPTH(of_b);
  const uint panel_rows = of_b ? B_PANEL : A_PANEL;
  const uint line = (along_depth ? padded_depth : parts_in(rows, panel_rows) * panel_rows) / BLOCK;
  const long top = (long)(along_depth ? index / line : index % line) * BLOCK;
  const long first = (long)(along_depth ? index % line : index / line) * BLOCK;

  const int along = get_local_id(0) % BLOCK, across = get_local_id(0) / BLOCK;
  number values[BLOCK * BLOCK / THREADS];
#define ROW(q) (along_depth ? across + q * (THREADS / BLOCK) : along)
#define LEVEL(q) (along_depth ? along : across + q * (THREADS / BLOCK))
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q) {
    const long i = top + ROW(q), l = first + LEVEL(q);
    values[q] = i < rows && l < depth ? entry(of_b, i, l) : 0;
  }
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q)
    block[ROW(q)][LEVEL(q)] = values[q];
#undef LEVEL
#undef ROW
  return (block_place){of_b, panel_rows, top % panel_rows, top, first, (top / panel_rows * padded_depth + first) * panel_rows};
}

INLINE block_place read_block(local block_row* block, long m, long n, long depth, long padded_depth PARAMETERS) {
  // Neighbouring groups read neighbouring memory, from the end of B: that is what is likely in cache.
  const uint index = get_num_groups(0) - 1 - get_group_id(0);
  const uint blocks_of_a = parts_in(m, A_PANEL) * (A_PANEL / BLOCK) * (padded_depth / BLOCK);
  const block_place place =
      index < blocks_of_a ? read_block_of(false, block, index, m, depth, padded_depth ARGUMENTS)
                          : read_block_of(true, block, index - blocks_of_a, n, depth, padded_depth ARGUMENTS);
  barrier(CLK_LOCAL_MEM_FENCE);
  return place;
}
