// Substitution on a CPU: each row of the SPAN columns is a few vectors.
// Expects SIDE (the side of a block), SPAN; `element` from define_numbers; PARAMETERS from the emitter;
// the macros of arithmetic.cl and substitute.cl.

#define EACH_COLUMN(count) VECTOR_LOOP for (int q = 0; q < (count); ++q)

KERNEL(1)(long rows, long columns, long upper, long unit PARAMETERS) {
  RUN_ONCE(1);
  const long first = get_group_id(0) * SPAN;
  const int size = rows, count = min(columns - first, (long)SPAN);
  local triangle_column lower[SIDE];
  load_triangle(lower, size, upper, unit ARGUMENTS);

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
