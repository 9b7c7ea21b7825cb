// Solves a triangular system of up to SIDE rows in place, by substitution. A work-item takes LANES
// columns, in registers on a GPU. An upper triangle is a lower one with its indices reversed.

#if THREADS == 1
#define ROW_LOOP KEEP_ROLLED
#define END size
#else
#define ROW_LOOP UNROLL
#define END SIDE
#endif
#define EACH_LANE VECTOR_LOOP for (int q = 0; q < LANES; ++q)
#define AT(i) (upper ? size - 1 - (i) : (i))

KERNEL(THREADS)(long rows, long columns, long upper, long unit PARAMETERS) {
  const int size = rows;
  local element lower[SIDE][SIDE] __attribute__((aligned(16))); // by columns, and the identity beyond `size`
  _Pragma("unroll 16") EACH_SHARED(e, 0, SIDE * SIDE) {
    const int i = TRIANGLE_ALONG_ROWS ? e / SIDE : e % SIDE, j = TRIANGLE_ALONG_ROWS ? e % SIDE : e / SIDE;
    const element stored = triangle(AT(min(i, size - 1)), AT(min(j, size - 1)) ARGUMENTS);
    lower[j][i] = i < size && j + unit <= i ? stored : FROM_REAL(i == j);
  }

  const long first = get_global_id(0) * LANES;
  const int lanes = clamp(columns - first, 0l, (long)LANES);
  element x[SIDE][LANES];
  ROW_LOOP for (int i = 0; i < END; ++i) {
    if (LANES > 1 && lanes == LANES)
      EACH_LANE x[i][q] = entry(AT(i), first + q ARGUMENTS);
    else
      for (int q = 0; q < LANES; ++q)
        x[i][q] = i < size && q < lanes ? entry(AT(i), first + q ARGUMENTS) : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  ROW_LOOP for (int j = 0; j < END; ++j) {
    element solved[LANES];
    EACH_LANE solved[q] = x[j][q] = unit ? x[j][q] : OVER(x[j][q], lower[j][j]);
    ROW_LOOP for (int i = THREADS == 1 ? j + 1 : 0; i < END; ++i)
      if (i > j) {
        const element factor = lower[j][i];
        EACH_LANE x[i][q] -= TIMES(factor, solved[q]);
      }
  }

  ROW_LOOP for (int i = 0; i < END; ++i) {
    if (LANES > 1 && lanes == LANES)
      EACH_LANE put(AT(i), first + q, x[i][q] ARGUMENTS);
    else
      for (int q = 0; q < LANES; ++q)
        if (i < size && q < lanes)
          put(AT(i), first + q, x[i][q] ARGUMENTS);
  }
}
