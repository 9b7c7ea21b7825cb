// Takes a Hermitian band to a tridiagonal matrix. Sweep s clears column s by a reflector I - u·uᴴ of the WIDTH rows from s + 1. That fills the
// block below, whose first column the next step clears, and so on down the band. A work-group has a sweep, and waits until the one
// before it is two steps ahead. Groups draw their sweeps in order, so none waits for one that has not begun.
//
// The reflectors are kept in square blocks: one for each step of each WIDTH sweeps.
//
// Expects FENCES (whether it is for NVIDIA's PTX), KEEPS (whether to store the reflectors), THREADS (8 for each row), WIDTH; `element`, `number` from
// define_numbers; the macros of arithmetic.cl.

#define OWN (WIDTH / 8)
#define EACH_OWN(q, j) UNROLL for (int q = 0, j = share * OWN; q < OWN; ++q, ++j)
#define ENTRY(i, j) corner[(j) * (2 * WIDTH - 1) + (i)]
#define NEGLIGIBLE_SQUARE (sizeof(number) == 4 ? 0x1p-100f : (number)0x1p-100f * 0x1p-100f * 0x1p-100f)

#if FENCES
#define FENCE() asm volatile("fence.acq_rel.gpu;" ::: "memory")
#else
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif

typedef element partial_sums[8][WIDTH];

INLINE element sum_of_shares(local const partial_sums* sums, int i) {
  element total = (*sums)[0][i];
  UNROLL for (int share = 1; share < 8; ++share)
    total += (*sums)[share][i];
  return total;
}

// The sum of conj(x)·y, in four chains.
INLINE element inner_product(local const element* x, local const element* y) {
  element sums[4] = {0};
  UNROLL for (int i = 0; i < WIDTH; ++i)
    sums[i % 4] += TIMES(CONJ(x[i]), y[i]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// `progress` has the steps that each sweep has ended, and then the number of the next sweep.
KERNEL(THREADS)(volatile global element* band, global element* reflectors, volatile global int* progress, long order, long most_steps) {
  local partial_sums by_rows, by_columns, of_diagonal;
  local element turned[WIDTH][WIDTH + 1], column[WIDTH], u[WIDTH], left_sums[WIDTH], image[WIDTH];
  local int drawn;
  const int i = get_local_id(0) % WIDTH, share = get_local_id(0) / WIDTH;
  const bool leads = get_local_id(0) == 0;

  for (;;) {
    if (leads)
      drawn = atomic_inc(progress + order);
    SYNC();
    const int sweep = drawn;
    if (sweep >= order - 1)
      return;
    const long block = sweep / WIDTH;
    global element* kept = reflectors + ((block * most_steps - block * (block - 1) / 2) * WIDTH + sweep % WIDTH) * WIDTH;
    element own_u[OWN] = {0};

    for (int step = 0, top = sweep + 1; top < order; ++step, top += WIDTH, kept += WIDTH * WIDTH) {
      if (leads && sweep > 0) {
        while (progress[sweep - 1] < step + 2)
          ;
        FENCE();
      }
      SYNC();
      // In the first step the block beside the diagonal has only the sweep's own column.
      volatile global element* const corner = band + top * (2L * WIDTH);
      const int left = step == 0 ? -1 : -WIDTH;
      element beside[OWN], diagonal[OWN], sum = 0;
      EACH_OWN(q, j) {
        beside[q] = left + j < 0 ? ENTRY(i, left + j) : 0;
        diagonal[q] = ENTRY(max(i, j), min(i, j));
      }
      EACH_OWN(q, j) {
        diagonal[q] = i == j ? FROM_REAL(REAL_PART(diagonal[q])) : i < j ? CONJ(diagonal[q]) : diagonal[q];
        sum += TIMES(beside[q], own_u[q]);
      }
      by_rows[share][i] = sum;
      SYNC();

      sum = sum_of_shares(&by_rows, i);
      EACH_OWN(q, j)
        turned[j][i] = beside[q] -= TIMES(sum, CONJ(own_u[q]));
      if (share == 0)
        column[i] = beside[0];
      SYNC();

      const number square = REAL_PART(inner_product(column, column)), norm = sqrt(square), size = ABS(column[0]);
      const element pivot = (size > NEGLIGIBLE_SQUARE ? column[0] / size : FROM_REAL(1)) * norm;
      const number factor = square < NEGLIGIBLE_SQUARE ? 0 : 1 / sqrt(square + size * norm);
      const element row_u = (column[i] + (i == 0 ? pivot : 0)) * factor;
      element down = 0;
      sum = 0;
      EACH_OWN(q, j) {
        own_u[q] = (column[j] + (j == 0 ? pivot : 0)) * factor;
        down += TIMES(CONJ(own_u[q]), turned[i][j]);
        sum += TIMES(diagonal[q], own_u[q]);
      }
      by_columns[share][i] = down;
      of_diagonal[share][i] = sum;
      SYNC();

      const element row_image = sum_of_shares(&of_diagonal, i);
      if (share == 0)
        u[i] = row_u, image[i] = row_image;
      if (share == 1)
        left_sums[i] = sum_of_shares(&by_columns, i);
      if (KEEPS && share == 2)
        kept[i] = row_u;
      SYNC();

      const number energy = REAL_PART(inner_product(u, image));
      EACH_OWN(q, j) {
        if (left + j < 0)
          ENTRY(i, left + j) = j > 0 ? beside[q] - TIMES(row_u, left_sums[j]) : i == 0 ? -pivot : 0;
        if (i >= j)
          ENTRY(i, j) = diagonal[q] - TIMES(row_u, CONJ(image[j])) - TIMES(row_image - energy * row_u, CONJ(own_u[q]));
      }
      SYNC();
      if (leads) {
        FENCE();
        progress[sweep] = top + WIDTH < order ? step + 1 : INT_MAX;
      }
    }
    SYNC();
  }
}
