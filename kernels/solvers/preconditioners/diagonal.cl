// What the preconditioners take from a matrix's diagonal, and from the blocks along it.
// Expects `element`, `number` from define_numbers; the macros of arithmetic.cl and csr.cl.

INLINE void find_diagonal_task(long i, csr a, global element* diagonal, global number* magnitudes) {
  element own = 0;
  number sum = 0;
  EACH_PLACE(place, a, i) {
    own = a.columns[place] == i ? a.values[place] : own;
    sum += ABS(a.values[place]);
  }
  diagonal[i] = own;
  magnitudes[i] = sum;
}

// Row i of the stacked blocks, which begin as zeros. The last is filled up with a part of the identity.
INLINE void copy_block_row_task(long i, csr a, long rows, long side, global element* blocks) {
  const long left = i / side * side;
  if (i >= rows) {
    blocks[i * side + i - left] = FROM_REAL(1);
    return;
  }
  EACH_PLACE(place, a, i)
    if (a.columns[place] >= left && a.columns[place] < left + side)
      blocks[i * side + a.columns[place] - left] = a.values[place];
}

// Row i of the sparse matrix that has those blocks.
INLINE void store_block_row_task(long i, long rows, long side, global const element* blocks, global long* starts,
                                 global int* columns, global element* values) {
  const long left = i / side * side, length = min(side, rows - left), start = left * side + (i - left) * length;
  if (i == 0)
    starts[0] = 0;
  starts[i + 1] = start + length;
  for (long k = 0; k < length; ++k) {
    columns[start + k] = left + k;
    values[start + k] = blocks[i * side + k];
  }
}
