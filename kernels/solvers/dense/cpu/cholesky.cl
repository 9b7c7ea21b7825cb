// Cholesky's factorization of a block of up to SIDE, on a CPU. A column is divided by its root only as it
// is stored. A pivot that is not positive is left on the diagonal as it is, for the host to find.
//
// Expects ALONG_ROWS (the matrix's layout), SIDE; `element`, `number`
// from define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl.

#define ROW(e) (ALONG_ROWS ? (e) / SIDE : (e) % SIDE)
#define COLUMN(e) (ALONG_ROWS ? (e) % SIDE : (e) / SIDE)

KERNEL(1)(long rows PARAMETERS) {
  RUN_ONCE(1);
  local element block[SIDE][SIDE + 1]; // by columns
  const int size = rows;
  KEEP_ROLLED for (int e = 0; e < SIDE * SIDE; ++e)
    block[COLUMN(e)][ROW(e)] = entry(min(max(ROW(e), COLUMN(e)), size - 1), min(COLUMN(e), size - 1) ARGUMENTS);

  for (int j = 0; j < size; ++j)
    for (int c = j + 1; c < size; ++c) {
      const element factor = CONJ(block[j][c]) / REAL_PART(block[j][j]);
      VECTOR_LOOP for (int i = 0; i < SIDE; ++i)
        block[c][i] -= TIMES(block[j][i], factor);
    }

  KEEP_ROLLED for (int e = 0; e < SIDE * SIDE; ++e) {
    const number pivot = REAL_PART(block[COLUMN(e)][COLUMN(e)]), root = pivot > 0 ? sqrt(pivot) : pivot;
    if (COLUMN(e) <= ROW(e) && ROW(e) < size)
      entry_put(ROW(e), COLUMN(e), ROW(e) == COLUMN(e) ? FROM_REAL(root) : block[COLUMN(e)][ROW(e)] / root ARGUMENTS);
  }
}
