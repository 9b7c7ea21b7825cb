// Solves X·Tᵀ = B in place for a lower triangle T, with a task for each tile of X. A task subtracts the
// products of the tiles on its left, as they become ready, and then solves with a tile of T's diagonal.
// Cholesky's factorization is the case in which T is the conjugate of X's own top square: a task on the
// diagonal then factors its tile. A pivot that is not positive is left as it is, for the host to find.
//
// `counters` has the number of tasks drawn, and then the number of tiles done in each row of tiles. Where
// groups cannot WAIT, X has one column of tiles, and is one tile if it is factored.
//
// Expects SIDE, THREADS, WAIT; `element` from define_numbers; the macros of arithmetic.cl, divisor.cl and tiles.cl.

#define DEPTH (SIDE / 2)

// A work-item owns 4 x 4 entries of the tile, which it keeps by columns.
#define OWN_TOP ((int)(get_local_id(0) % (SIDE / 4) * 4))
#define OWN_LEFT ((int)(get_local_id(0) / (SIDE / 4) * 4))

INLINE void subtract_outer_product(element own[4][4], local const chunk* of_x, local const chunk* of_t) {
  element x[4], t[4];
  read_four(x, of_x, OWN_TOP);
  read_four(t, of_t, OWN_LEFT);
  UNROLL for (int j = 0; j < 4; ++j)
    UNROLL for (int i = 0; i < 4; ++i)
      own[j][i] -= TIMES(x[i], t[j]);
}

// The conjugate of Cholesky's factor.
INLINE corner factored(corner a) {
  UNROLL for (int j = 0; j < 4; ++j) {
    a.divisors[j] = root_of(REAL_PART(a.columns[j][j]));
    UNROLL for (int i = 1; i < 4; ++i)
      a.columns[j][i] = CONJ(divided(a.columns[j][i], a.divisors[j]));
    UNROLL for (int later = 1; later < 4; ++later)
      UNROLL for (int i = 1; i < 4; ++i)
        if (later > j && i >= later)
          a.columns[later][i] -= TIMES(CONJ(a.columns[j][i]), a.columns[j][later]);
  }
  return a;
}

#if WAIT
// OpenCL promises no order of memory between groups, but PTX does.
#if defined(__x86_64__) || defined(__aarch64__)
#define DEVICE_FENCE() __sync_synchronize()
#else
#define DEVICE_FENCE() asm volatile("fence.acq_rel.gpu;" ::: "memory")
#endif

// Waits until two rows of tiles both have more than `known` done, and gives how many both have.
INLINE int await_more(volatile global uint* first, volatile global uint* second, uint known, local uint* shared) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    uint done;
    do
      done = min(*first, *second);
    while (done <= known);
    DEVICE_FENCE();
    *shared = done;
  }
  SYNC();
  return *shared;
}

INLINE void subtract_products(element own[4][4], strided x, strided t, int depth, int2 last, local tile_column* tile) {
  element of_x[MOVED(DEPTH)], of_t[MOVED(DEPTH)];
  KEEP_ROLLED for (int fetched = 0; fetched <= depth; fetched += DEPTH) {
    if (fetched < depth) {
      fetch(of_x, starting_at(x, 0, fetched), DEPTH, (int2)(last.x, INT_MAX));
      fetch(of_t, starting_at(t, 0, fetched), DEPTH, (int2)(last.y, INT_MAX));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (fetched > 0)
      _Pragma("unroll 8") for (int k = 0; k < DEPTH; ++k)
        subtract_outer_product(own, tile[k], tile[DEPTH + k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    stash(of_x, x, DEPTH, tile);
    stash(of_t, t, DEPTH, tile + DEPTH);
  }
}
#endif

KERNEL(THREADS)(STRIDED_PARAMETERS(x), STRIDED_PARAMETERS(t), volatile global uint* counters, long rows,
                long columns, long unit, long factors) {
  local tile_column tile[SIDE], pending[4], solved[4];
  local divisor divisors[SIDE];
  local uint shared;
  const bool in_order = WAIT && (columns > SIDE || factors);
  const uint task = in_order ? draw_task(counters, &shared) : get_group_id(0), tile_rows = parts_in(rows, SIDE);
  const long row = task % tile_rows, column = task / tile_rows;
  if (factors && row < column)
    return;
  const bool is_diagonal = factors && row == column;
  const int2 last = (int2)(min(rows - row * SIDE, (long)SIDE), min(columns - column * SIDE, (long)SIDE)) - 1;
  const strided x = starting_at(STRIDED(x), row * SIDE, 0), t = starting_at(STRIDED(t), column * SIDE, 0);
  const strided target = starting_at(x, 0, column * SIDE);

  element own[4][4], given[MOVED(SIDE)];
  fetch(given, target, SIDE, last);
  stash(given, target, SIDE, tile);
  SYNC();
  UNROLL for (int j = 0; j < 4; ++j)
    read_four(own[j], tile[OWN_LEFT + j], OWN_TOP);

#if WAIT
  volatile global uint* const done_in_x = counters + 1 + row;
  volatile global uint* const done_in_t = factors ? counters + 1 + column : done_in_x;
  for (int done = 0; done < column;) {
    const int ready = await_more(done_in_x, done_in_t, done, &shared);
    subtract_products(own, starting_at(x, 0, done * SIDE), starting_at(t, 0, done * SIDE), (ready - done) * SIDE, last,
                      tile);
    done = ready;
  }
  if (factors && !is_diagonal)
    await_more(done_in_t, done_in_t, column, &shared);
#endif
  if (!is_diagonal)
    load_diagonal(starting_at(t, 0, column * SIDE), last.y, tile, divisors);

  // Four columns at a time are solved for, a row to a work-item. On the diagonal, each of those factors the
  // same corner, which costs less than another barrier.
  const int i = get_local_id(0);
  KEEP_ROLLED for (int first = 0; first <= last.y; first += 4) {
    if (OWN_LEFT == first)
      UNROLL for (int j = 0; j < 4; ++j)
        write_four(own[j], pending[j], OWN_TOP);
    barrier(CLK_LOCAL_MEM_FENCE);
    element four[4];
    if (i < SIDE) {
      UNROLL for (int j = 0; j < 4; ++j)
        four[j] = ROW_OF(pending[j], i);
      if (is_diagonal) {
        const corner factor = factored(corner_at(first, pending));
        solve_four(four, factor, false);
        UNROLL for (int j = 0; j < 4; ++j) {
          four[j] = i == first + j ? factor.divisors[j].value : four[j];
          ROW_OF(tile[first + j], i) = CONJ(four[j]);
        }
      } else {
        solve_loaded(four, first, tile, divisors, unit);
      }
      UNROLL for (int j = 0; j < 4; ++j)
        ROW_OF(solved[j], i) = four[j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int j = 0; j < 4; ++j)
      if (i <= last.x && first + j <= (is_diagonal ? min(i, last.y) : last.y))
        ENTRY(target, i, first + j) = four[j];
    if (OWN_LEFT > first)
      UNROLL for (int j = 0; j < 4; ++j)
        subtract_outer_product(own, solved[j], tile[first + j]);
  }
#if WAIT
  SYNC();
  if (in_order && get_local_id(0) == 0) {
    DEVICE_FENCE();
    *done_in_x = column + 1;
  }
#endif
}
