// Solves a triangular system of up to SIDE rows in place, with a work-group for each column. It
// serves where the columns are too few for substitute.cl, whose small blocks would then be all launch.
// TRIANGLE_ALONG_ROWS gives the layout of `triangle`, and a GPU solves STEP rows at a time.
//
// Expects SIDE, STEP, THREADS (the size of a group), TRIANGLE_ALONG_ROWS; `element` from
// define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl.

#if THREADS == 1

KERNEL(1)(long rows, long upper, long unit PARAMETERS) {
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

#else

// An upper triangle is a lower one with its indices reversed. Beyond the end is the last row again.
#define AT(i) (upper ? size - 1 - min(i, size - 1) : min(i, size - 1))
#define LANES (THREADS / STEP) // work-items to a row
#define RUN 4                  // rows that are solved between two barriers

KERNEL(THREADS)(long rows, long upper, long unit PARAMETERS) {
  local element x[SIDE], partial[LANES][STEP + 1], block[STEP][STEP + 1], pending[STEP];
  const int t = get_local_id(0), size = rows;
  const int row = TRIANGLE_ALONG_ROWS ? t / LANES : t % STEP, lane = TRIANGLE_ALONG_ROWS ? t % LANES : t / STEP;
  const long column = get_group_id(0);
  for (int i = t; i < SIDE; i += THREADS)
    x[i] = entry(AT(i), column ARGUMENTS);
  // This work-item's share of the next STEP rows, left of the diagonal block and in it.
  element line[SIDE / LANES], square[STEP / LANES];
  UNROLL for (int q = 0; q < SIDE / LANES; ++q)
    line[q] = 0;
  UNROLL for (int q = 0; q < STEP / LANES; ++q)
    square[q] = triangle(AT(row), AT(lane + q * LANES) ARGUMENTS);
  SYNC();

  KEEP_ROLLED for (int top = 0; top < size; top += STEP) {
    element sum = 0;
    UNROLL for (int q = 0; q < SIDE / LANES; ++q)
      sum += TIMES(line[q], q * LANES < top ? x[lane + q * LANES] : 0);
    partial[lane][row] = sum;
    UNROLL for (int q = 0; q < STEP / LANES; ++q)
      block[lane + q * LANES][row] = square[q];
    // These reads overlap with the solving of this block.
    const int next = top + STEP;
    const long i = AT(next + row);
    UNROLL for (int q = 0; q < SIDE / LANES; ++q)
      if (q * LANES < next && next < size)
        line[q] = triangle(i, upper ? size - 1 - lane - q * LANES : lane + q * LANES ARGUMENTS);
    UNROLL for (int q = 0; q < STEP / LANES; ++q)
      square[q] = triangle(i, AT(next + lane + q * LANES) ARGUMENTS);
    barrier(CLK_LOCAL_MEM_FENCE);

    element own = x[top + t % STEP];
    UNROLL for (int other = 0; other < LANES; ++other)
      own -= partial[other][t % STEP];
    KEEP_ROLLED for (int first = 0; first < STEP; first += RUN) {
      if (t >= first && t < first + RUN)
        pending[t] = own;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (t >= first && t < STEP) {
        element solved[RUN];
        UNROLL for (int a = 0; a < RUN; ++a) {
          const int j = first + a;
          solved[a] = pending[j];
          UNROLL for (int b = 0; b < RUN; ++b)
            if (b < a)
              solved[a] -= TIMES(block[first + b][j], solved[b]);
          solved[a] = unit ? solved[a] : OVER(solved[a], block[j][j]);
          own = t == j ? solved[a] : t > j ? own - TIMES(block[j][t], solved[a]) : own;
        }
      }
    }
    if (t < STEP)
      x[top + t] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = t; i < size; i += THREADS)
    entry_put(AT(i), column, x[i] ARGUMENTS);
}

#endif
