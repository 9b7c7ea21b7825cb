// Solves T·X = B in place for a lower triangle T and a few columns. Where groups can WAIT, a task is SIDE
// rows of one column: it subtracts the products with the rows above as they arrive in the `mail`, solves
// with its tile of the diagonal, and sends its own on. Elsewhere a task is a whole column.
//
// The first word of the mail counts the tasks drawn.
//
// Expects SIDE, THREADS, WAIT; `element` from define_numbers; the macros of arithmetic.cl, divisor.cl,
// messages.cl and tiles.cl.

KERNEL(THREADS)(STRIDED_PARAMETERS(x), STRIDED_PARAMETERS(t), volatile global ulong* mail, long rows, long columns,
                long unit) {
  local tile_column tile[SIDE];
  local divisor divisors[SIDE];
  local element known[2][SIDE], partial[8][SIDE + 4];
  local uint shared;
  const uint task = WAIT ? draw_task((volatile global uint*)mail, &shared) : get_group_id(0);
  const int own = get_local_id(0), column = task % (uint)columns, first_block = task / (uint)columns;
  const strided x = starting_at(STRIDED(x), 0, column);
#define MAIL(block) (mail + 1 + ((long)(block) * columns + column) * SIDE * WORDS + own)

  for (int block = first_block; block < (WAIT ? first_block + 1 : parts_in(rows, SIDE)); ++block) {
    const long top = (long)block * SIDE;
    const int last = min(rows - top, (long)SIDE) - 1;
    const strided t = starting_at(STRIDED(t), top, 0);
    element solution = own <= last ? ENTRY(x, top + own, 0) : 0;
    load_diagonal(starting_at(t, 0, top), last, tile, divisors);

    element sums[OWN_ROWS];
    UNROLL for (int r = 0; r < OWN_ROWS; ++r)
      sums[r] = 0;
    KEEP_ROLLED for (int above = 0; above < block; ++above) {
      element values[MOVED(SIDE)];
      fetch(values, starting_at(t, 0, (long)above * SIDE), SIDE, (int2)(last, INT_MAX));
      if (own < SIDE) {
        uint missing;
        do {
          missing = 0;
          known[above % 2][own] = WAIT ? receive(MAIL(above), SIDE, 1, &missing) : ENTRY(x, above * SIDE + own, 0);
        } while (missing != 0);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      EACH_MOVED(q, t, SIDE)
        sums[q % OWN_ROWS] += TIMES(AS_READ(t, values[q]), known[above % 2][j]);
    }
    EACH_MOVED(q, t, 8)
      partial[j][i] = sums[q];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int j = 0; j < 8; ++j)
      solution -= partial[j][own % SIDE];

    // Each work-item has a row. All of them solve for the next four, which costs less than another barrier.
    KEEP_ROLLED for (int first = 0; first <= last; first += 4) {
      element four[4], factors[4];
      UNROLL for (int j = 0; j < 4; ++j)
        factors[j] = ROW_OF(tile[first + j], own % SIDE);
      if (own >= first && own < first + 4)
        known[0][own] = solution;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (own >= first && own < SIDE) {
        UNROLL for (int j = 0; j < 4; ++j)
          four[j] = known[0][first + j];
        solve_loaded(four, first, tile, divisors, unit);
        element rest = solution;
        UNROLL for (int j = 0; j < 4; ++j)
          rest -= TIMES(factors[j], four[j]);
        UNROLL for (int j = 0; j < 4; ++j)
          rest = own == first + j ? four[j] : rest;
        solution = rest;
      }
    }
    if (WAIT && own < SIDE)
      send(MAIL(block), SIDE, 1, solution);
    if (own <= last)
      ENTRY(x, top + own, 0) = solution;
    SYNC();
  }
}
