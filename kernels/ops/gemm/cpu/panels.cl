// Packs parts of the operands for blocked.cl: up to DEPTH deep, with zeros beyond the last row.
// Expects A_ALONG_DEPTH (A's layout), B_ALONG_DEPTH (B's layout), DEPTH, ROWS (the rows of the register
// tile), VECTORS (the vectors in a row of the register tile), WIDTH (the numbers in a vector); `number`
// from define_numbers; PARAMETERS from the emitter; the macros of product.cl.

#define COLUMNS (VECTORS * WIDTH)

// A number of A is broadcast, so its panels of ROWS keep the direction that the operand has.
// Their rows are padded so as not to fall into the same sets of the cache.
#define A_PITCH (DEPTH + WIDTH)
#define A_PANEL (ROWS * A_PITCH)
#define A_INDEX(i, l) (A_ALONG_DEPTH ? (i) * A_PITCH + (l) : (l) * ROWS + (i))

// The compiler joins these into one load where the operand is contiguous.
#define GATHER(values, count, value) \
  number values[count];              \
  UNROLL for (int q = 0; q < count; ++q) values[q] = value

INLINE void pack_a(global number* panels, long top, long rows, long first, long depth PARAMETERS) {
  const long whole_rows = rows / ROWS * ROWS, whole_depth = A_ALONG_DEPTH ? depth / WIDTH * WIDTH : depth;
#if A_ALONG_DEPTH
  for (long i = 0; i < whole_rows; i += ROWS)
    for (long l = 0; l < whole_depth; l += WIDTH)
      KEEP_ROLLED for (int r = 0; r < ROWS; ++r) {
        GATHER(values, WIDTH, a_entry(top + i + r, first + l + q));
        *(global vec*)(panels + (i + r) * A_PITCH + l) = load_vec(values);
      }
#else
  // A few lines of the operand at a time, so that whole cache lines are both read and written.
  for (long start = 0; start < depth; start += 8)
    for (long i = 0; i < whole_rows; i += ROWS)
      KEEP_ROLLED for (long l = start; l < min(start + 8, depth); ++l) {
        GATHER(values, ROWS, a_entry(top + i + q, first + l));
        UNROLL for (int q = 0; q < ROWS; ++q)
          panels[i * A_PITCH + A_INDEX(q, l)] = values[q];
      }
#endif
  for (long i = whole_depth < depth ? 0 : whole_rows; i < rows; i += ROWS)
    KEEP_ROLLED for (long l = i < whole_rows ? whole_depth : 0; l < depth; ++l)
      KEEP_ROLLED for (int r = 0; r < ROWS; ++r)
        panels[i * A_PITCH + A_INDEX(r, l)] = i + r < rows ? a_entry(top + i + r, first + l) : 0;
}

// B is laid out [panel][l][COLUMNS], so that a step of the product reads VECTORS in a row.
#define B_INDEX(j, l) (((j) / COLUMNS * depth + (l)) * COLUMNS + (j) % COLUMNS)

INLINE void pack_b(global number* panels, long left, ulong columns, long first, long depth PARAMETERS) {
  const ulong whole_columns = columns / WIDTH * WIDTH;
  const long whole_depth = B_ALONG_DEPTH ? depth / WIDTH * WIDTH : depth;
#if B_ALONG_DEPTH
  for (ulong j = 0; j < whole_columns; j += WIDTH)
    for (long l = 0; l < whole_depth; l += WIDTH) {
      vec square[WIDTH];
      KEEP_ROLLED for (int v = 0; v < WIDTH; ++v) {
        GATHER(values, WIDTH, b_entry(left + j + v, first + l + q));
        square[v] = load_vec(values);
      }
      transpose(square);
      UNROLL for (int v = 0; v < WIDTH; ++v)
        *(global vec*)(panels + B_INDEX(j, l + v)) = square[v];
    }
#else
  for (long start = 0; start < depth; start += 8)
    for (ulong j = 0; j < whole_columns; j += WIDTH)
      KEEP_ROLLED for (long l = start; l < min(start + 8, depth); ++l) {
        GATHER(values, WIDTH, b_entry(left + j + q, first + l));
        *(global vec*)(panels + B_INDEX(j, l)) = load_vec(values);
      }
#endif
  for (ulong j = whole_columns; j % COLUMNS != 0 || j < columns; j += WIDTH)
    for (long l = 0; l < depth; ++l)
      *(global vec*)(panels + B_INDEX(j, l)) = 0;
  for (ulong j = whole_depth < depth ? 0 : whole_columns; j < columns; ++j)
    KEEP_ROLLED for (long l = j < whole_columns ? whole_depth : 0; l < depth; ++l)
      panels[B_INDEX(j, l)] = b_entry(left + j, first + l);
}
