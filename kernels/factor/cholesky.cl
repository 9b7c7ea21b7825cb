// Cholesky's factorization of a block of up to SIDE, by one work-group. A pivot that is not positive
// is left on the diagonal as it is, for the host to find.

#define ROW_LANES (THREADS == 1 ? 1 : SIDE)
#define EACH_ENTRY(i, j)                                                                          \
  _Pragma("unroll 16") EACH_SHARED(e, 0, SIDE * SIDE)                                             \
    for (int i = ALONG_ROWS ? e / SIDE : e % SIDE, j = ALONG_ROWS ? e % SIDE : e / SIDE, once = 1; once; once = 0)

KERNEL(THREADS)(long rows PARAMETERS) {
  local element block[SIDE][SIDE + 1]; // by columns
  local number roots[SIDE];
  const int size = rows, t = get_local_id(0);
  EACH_ENTRY(i, j)
    block[j][i] = entry(min(max(i, j), size - 1), min(j, size - 1) ARGUMENTS);
  SYNC();

  // A column is divided by its root only as it is stored, so a step needs one barrier.
  for (int j = 0; j < size; ++j) {
    const number pivot = REAL_PART(block[j][j]), root = sqrt(pivot), reciprocal = 1 / root;
    if (t == 0)
      roots[j] = pivot > 0 ? root : pivot;
    for (int i = j + 1 + t % ROW_LANES; i < size; i += ROW_LANES) {
      const element own = block[j][i] * reciprocal;
      _Pragma("unroll 4") for (int c = j + 1 + t / ROW_LANES; c <= i; c += THREADS / ROW_LANES)
        block[c][i] -= TIMES(own, CONJ(block[j][c] * reciprocal));
    }
    SYNC();
  }

  EACH_ENTRY(i, j)
    if (j <= i && i < size)
      put(i, j, i == j ? FROM_REAL(roots[j]) : block[j][i] * (1 / roots[j]) ARGUMENTS);
}
