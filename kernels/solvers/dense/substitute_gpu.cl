// Substitution on a GPU. A work-item has a RUN of rows of OWN columns in registers. The runs take
// turns: one solves its own rows and hands them on, and all the later ones subtract them.
//
// Expects RUN, SIDE (the side of a block), SPAN (the columns for each group), THREADS (the size of a
// group); `element` from define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl and
// substitute.cl.

#define PLACES (THREADS * RUN / SIDE)
#define OWN (SPAN / PLACES)
#define EACH_OWN(i, q) UNROLL for (int i = 0; i < RUN; ++i) UNROLL for (int q = 0; q < OWN; ++q)

KERNEL(THREADS)(long rows, long columns, long upper, long unit PARAMETERS) {
  local triangle_column lower[SIDE];
  local element solved[2][RUN][OWN][PLACES];
  const int size = rows, place = get_local_id(0) % PLACES, top = get_local_id(0) / PLACES * RUN;
  const long first = get_group_id(0) * SPAN + place;
#define INSIDE(i, q) (top + i < size && first + q * PLACES < columns)
  element x[RUN][OWN];
  EACH_OWN(i, q) x[i][q] = INSIDE(i, q) ? entry(AT(top + i), first + q * PLACES ARGUMENTS) : 0;
  load_triangle(lower, size, upper, unit ARGUMENTS);
  SYNC();

  KEEP_ROLLED for (int turn = 0; turn < size; turn += RUN) {
    const int page = turn / RUN % 2;
    if (turn == top) {
      EACH_OWN(j, q) {
        x[j][q] = unit ? x[j][q] : OVER(x[j][q], lower[top + j][top + j]);
        UNROLL for (int i = 0; i < RUN; ++i)
          if (i > j)
            x[i][q] -= TIMES(lower[top + j][top + i], x[j][q]);
      }
      EACH_OWN(j, q) solved[page][j][q][place] = x[j][q];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top > turn)
      EACH_OWN(j, q)
        UNROLL for (int i = 0; i < RUN; ++i)
          x[i][q] -= TIMES(lower[turn + j][top + i], solved[page][j][q][place]);
  }

  EACH_OWN(i, q)
    if (INSIDE(i, q))
      entry_put(AT(top + i), first + q * PLACES, x[i][q] ARGUMENTS);
}
