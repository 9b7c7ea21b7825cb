// The first half of every packing kernel: a work-group of THREADS reads a square BLOCK of an
// operand into local memory, in whichever direction the operand runs, with zeros beyond its edges.

// The extra column puts the entries of a column in different banks.
typedef number block_row[BLOCK + 1];

// Returns the row and the depth at which the block begins.
INLINE long2 read_block(local block_row* block, long rows, long depth, long padded_rows,
                        long padded_depth PARAMETERS) {
  // Neighbouring groups read neighbouring memory, from the end: that is what is likely in cache.
  const uint line = (ALONG_DEPTH ? padded_depth : padded_rows) / BLOCK;
  const uint group = get_num_groups(0) - 1 - get_group_id(0);
  const long2 along_first = (long2)(group % line, group / line) * BLOCK;
  const long2 origin = ALONG_DEPTH ? along_first.yx : along_first;

  const int along = get_local_id(0) % BLOCK, across = get_local_id(0) / BLOCK;
  number values[BLOCK * BLOCK / THREADS];
#define ROW(q) (ALONG_DEPTH ? across + q * (THREADS / BLOCK) : along)
#define LEVEL(q) (ALONG_DEPTH ? along : across + q * (THREADS / BLOCK))
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q) {
    const long i = origin.x + ROW(q), l = origin.y + LEVEL(q);
    values[q] = i < rows && l < depth ? entry(i, l) : 0;
  }
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q)
    block[ROW(q)][LEVEL(q)] = values[q];
#undef LEVEL
#undef ROW
  barrier(CLK_LOCAL_MEM_FENCE);
  return origin;
}
