// Solves a triangular system of up to SIDE rows in place on a CPU, with a work-group for each column. It
// serves where the columns are too few for substitute.cl, whose small blocks would then be all launch.
//
// Expects SIDE, TRIANGLE_ALONG_ROWS (the triangle's layout); `element` from define_numbers; PARAMETERS from
// the emitter; the macros of arithmetic.cl.

KERNEL(1)(long rows, long columns, long upper, long unit PARAMETERS) {
  RUN_ONCE(1);
  const long column = get_group_id(0);
  element x[SIDE];
  for (long i = 0; i < rows; ++i)
    x[i] = entry(i, column ARGUMENTS);
  for (long step = 0; step < rows; ++step) {
    const long i = upper ? rows - 1 - step : step;
    element solved = x[i];
#if TRIANGLE_ALONG_ROWS
    const long first = upper ? i + 1 : 0;
    element sum = 0;
    VECTOR_LOOP for (long j = first; j < first + step; ++j)
      sum += TIMES(triangle(i, j ARGUMENTS), x[j]);
    solved -= sum;
#endif
    x[i] = solved = unit ? solved : OVER(solved, triangle(i, i ARGUMENTS));
#if !TRIANGLE_ALONG_ROWS
    const long first = upper ? 0 : i + 1, end = upper ? i : rows;
    VECTOR_LOOP for (long r = first; r < end; ++r)
      x[r] -= TIMES(triangle(r, i ARGUMENTS), solved);
#endif
  }
  for (long i = 0; i < rows; ++i)
    entry_put(i, column, x[i] ARGUMENTS);
}
