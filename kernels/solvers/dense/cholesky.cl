// Cholesky's factorization of a block of up to SIDE, by one work-group. A column is divided by its
// root only as it is stored, so a step needs one barrier. A pivot that is not positive is left on
// the diagonal as it is, for the host to find.
//
// Expects ALONG_ROWS (the matrix's layout), SIDE, THREADS (the size of a group); `element`, `number`
// from define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl.

#define EACH (SIDE * SIDE / THREADS)
#define ROW(e) (ALONG_ROWS ? (e) / SIDE : (e) % SIDE)
#define COLUMN(e) (ALONG_ROWS ? (e) % SIDE : (e) / SIDE)

KERNEL(THREADS)(long rows PARAMETERS) {
  RUN_ONCE(THREADS);
  local element block[SIDE][SIDE + 1]; // by columns
  const int size = rows;
  EACH_OF_SQUARE(e, SIDE)
    block[COLUMN(e)][ROW(e)] = entry(min(max(ROW(e), COLUMN(e)), size - 1), min(COLUMN(e), size - 1) ARGUMENTS);
  SYNC();

#if THREADS == 1
  for (int j = 0; j < size; ++j)
    for (int c = j + 1; c < size; ++c) {
      const element factor = CONJ(block[j][c]) / REAL_PART(block[j][j]);
      VECTOR_LOOP for (int i = 0; i < SIDE; ++i)
        block[c][i] -= TIMES(block[j][i], factor);
    }
#else
  // A work-item keeps EACH entries of one row in registers, and hands each in when it is final.
  const int i = get_local_id(0) % SIDE, first = get_local_id(0) / SIDE;
  element own[EACH];
  UNROLL for (int q = 0; q < EACH; ++q)
    own[q] = block[first + q * (THREADS / SIDE)][i];
  KEEP_ROLLED for (int j = 0; j + 1 < size; ++j) {
    const element factor = block[j][i] / REAL_PART(block[j][j]);
    element next = 0;
    UNROLL for (int q = 0; q < EACH; ++q) {
      const int c = first + q * (THREADS / SIDE);
      own[q] -= TIMES(factor, CONJ(block[j][c]));
      next = c == j + 1 ? own[q] : next;
    }
    if ((j + 1) % (THREADS / SIDE) == first)
      block[j + 1][i] = next;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif

  EACH_OF_SQUARE(e, SIDE) {
    const number pivot = REAL_PART(block[COLUMN(e)][COLUMN(e)]), root = pivot > 0 ? sqrt(pivot) : pivot;
    if (COLUMN(e) <= ROW(e) && ROW(e) < size)
      entry_put(ROW(e), COLUMN(e), ROW(e) == COLUMN(e) ? FROM_REAL(root) : block[COLUMN(e)][ROW(e)] / root ARGUMENTS);
  }
}
