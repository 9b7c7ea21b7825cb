// LU with partial pivoting of a panel. Step j + 1 eliminates column j.
// Expects THREADS (the size of a group), WIDTH (the most columns in a panel); `element`, `number`, BITS
// from define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl and panel.cl.

typedef struct {
  number size;
  int row;
} candidate;

// As in LAPACK, the first of equals wins.
INLINE candidate better(candidate a, candidate b) {
  return b.size > a.size || (b.size == a.size && b.row < a.row) ? b : a;
}

#define FAN (THREADS == 256 ? 16 : THREADS == 64 ? 8 : 1)

// Gives every work-item the best of all.
INLINE candidate best_in_group(local candidate* shared, candidate own) {
  const uint t = OWN_ID;
  shared[t] = own;
  SYNC();
  if (t < FAN) {
    UNROLL for (int other = 1; other < FAN; ++other)
      own = better(own, shared[t + other * FAN]);
    shared[THREADS + t] = own;
  }
  SYNC();
  UNROLL for (int other = 0; other < FAN; ++other)
    own = better(own, shared[THREADS + other]);
  return own;
}

KERNEL(THREADS)(PANEL_PARAMETERS, global int* pivots, long corner, long pivoting PARAMETERS) {
  RUN_ONCE(THREADS);
  PANEL_PROLOGUE
  local candidate shared[THREADS + FAN];
  local element pivot_row[WIDTH];
  if (first_step == 0)
    move_rows(copy, pitch, top, rows, width, true ARGUMENTS);

  for (int step = first_step; step < end_step; ++step) {
    const int first = max(step - top, 0); // of this group's rows that are still to be eliminated
    if (step > 0) {
      const int j = step - 1;
      const slot last = SLOT_OF(j);
      candidate own = {-1, 0};
      EACH_SHARED(other, 0, groups) {
        element size;
        in_words row;
        SPIN_WAIT(last) {
          size = poll(last, other, WIDTH, &missing);
          row.value = poll(last, other, WIDTH + 1, &missing);
        }
        own = better(own, (candidate){REAL_PART(size), row.words[0]});
      }
      // After a wait that gave up, the row may be any number.
      const int winner = clamp(best_in_group(shared, own).row, j, (int)all_rows - 1);
      const int owner = (uint)winner / (uint)group_rows;
      EACH_SHARED(c, 0, width) {
        element rising, falling;
        SPIN_WAIT(last) {
          rising = poll(last, owner, c, &missing);
          falling = poll(last, groups, c, &missing);
        }
        pivot_row[c] = rising;
        if (group == owner)
          AT(winner - top, c) = falling;
        if (group == 0)
          AT(j, c) = rising;
      }
      if (group == 0 && OWN_ID == 0)
        pivots[corner + j] = corner + winner;
      SYNC();

      // Below a zero pivot there are only zeros.
      const element pivot = size_of(pivot_row[j]) == 0 ? FROM_REAL(1) : pivot_row[j];
#if THREADS == 1
      VECTOR_LOOP for (int r = first; r < rows; ++r)
        AT(r, j) = OVER(AT(r, j), pivot);
      for (int c = step; c < width; ++c) {
        const element above = pivot_row[c];
        VECTOR_LOOP for (int r = first; r < rows; ++r)
          AT(r, c) -= TIMES(AT(r, j), above);
      }
#else
      EACH_SHARED(r, first, rows) {
        const element multiplier = AT(r, j) = OVER(AT(r, j), pivot);
        _Pragma("unroll 8") for (int c = step; c < width; ++c)
          AT(r, c) -= TIMES(multiplier, pivot_row[c]);
      }
#endif
      SYNC(); // a branch that has a barrier must end in one, for PoCL: see doc/architecture.md
    }

    if (step < width) {
      // As bits, sizes keep their order, NaN is the largest, and a CPU can compare them in vectors.
      candidate own = {-1, top};
      const int end = pivoting ? rows : min(rows, step + 1 - top);
      BITS largest = 0;
      VECTOR_LOOP EACH_SHARED(r, first, end) {
        const BITS size = JOIN(as_, BITS)(size_of(AT(r, step)));
        largest = size > largest ? size : largest;
      }
      EACH_SHARED(r, first, end) {
        const number size = size_of(AT(r, step));
        if (JOIN(as_, BITS)(size) == largest) {
          own = (candidate){size == size ? size : INFINITY, top + r};
          break;
        }
      }
      const candidate best = best_in_group(shared, own);
      const slot next = SLOT_OF(step);
      if (OWN_ID == THREADS - 1) {
        in_words row = {0};
        row.words[0] = best.row;
        publish(next, group, WIDTH, FROM_REAL(best.size));
        publish(next, group, WIDTH + 1, row.value);
      }
      EACH_SHARED(c, 0, width) {
        publish(next, group, c, AT(best.row - top, c));
        if (group == 0)
          publish(next, groups, c, AT(step, c));
      }
      SYNC();
    }
  }

  if (end_step > width)
    move_rows(copy, pitch, top, rows, width, false ARGUMENTS);
}
