// Solves a triangular system of up to SIDE rows in place on a CPU, for SPAN columns, each row of which is a
// few vectors. An upper triangle is a lower one with its indices reversed.
//
// Expects SIDE, SPAN, TRIANGLE_ALONG_ROWS (the triangle's layout); `element` from define_numbers; PARAMETERS
// from the emitter; the macros of arithmetic.cl.

#define AT(i) (upper ? size - 1 - (i) : (i))
#define EACH_COLUMN(count) VECTOR_LOOP for (int q = 0; q < (count); ++q)

KERNEL(1)(long rows, long columns, long upper, long unit PARAMETERS) {
  RUN_ONCE(1);
  const long first = get_group_id(0) * SPAN;
  const int size = rows, count = min(columns - first, (long)SPAN);
  local element lower[SIDE][SIDE + 1]; // by columns
  KEEP_ROLLED for (int e = 0; e < SIDE * SIDE; ++e) {
    const int i = TRIANGLE_ALONG_ROWS ? e / SIDE : e % SIDE, j = TRIANGLE_ALONG_ROWS ? e % SIDE : e / SIDE;
    lower[j][i] = triangle(AT(min(i, size - 1)), AT(min(j, size - 1)) ARGUMENTS);
  }

  element x[SIDE][SPAN];
  for (int i = 0; i < size; ++i)
    EACH_COLUMN(count) x[i][q] = entry(AT(i), first + q ARGUMENTS);
  for (int j = 0; j < size; ++j) {
    element solved[SPAN];
    EACH_COLUMN(count) solved[q] = unit ? x[j][q] : OVER(x[j][q], lower[j][j]);
    EACH_COLUMN(count) entry_put(AT(j), first + q, solved[q] ARGUMENTS);
    for (int i = j + 1; i < size; ++i) {
      const element factor = lower[j][i];
      EACH_COLUMN(count) x[i][q] -= TIMES(factor, solved[q]);
    }
  }
}
