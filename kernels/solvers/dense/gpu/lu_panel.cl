// LU with partial pivoting of a panel that lies in registers, OWN_ROWS rows to a work-item. Rows do not
// move: each keeps the number of the place where the exchanges would have put it, and goes there at the end.
// Registers cannot be indexed, so after each four steps the rows rotate by four entries.
//
// In each step a work-group finds its own best row. If there are several groups, each publishes that, and
// reads all the others'.
//
// Expects ALONG_ROWS (the matrix's layout), OWN_ROWS, REDUCES_WARPS (whether PTX has redux), THREADS (the size of a group), WIDTH (the most columns in
// a panel); `element`, BITS from define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl,
// divisor.cl, messages.cl and panel.cl.

#define EACH_OWN(r) UNROLL for (int r = 0; r < OWN_ROWS; ++r)
#define EACH_COLUMN(c) UNROLL for (int c = 0; c < WIDTH; ++c)
#define TEAMS (THREADS / WIDTH)
#define POLLS 2 // the rows that a team asks for at once

// As bits, sizes keep their order and NaN is the largest. As in LAPACK the first of equals wins, so the
// rank of a row is the complement of its place. Rank 0 is for no row at all.
typedef struct {
  BITS size;
  uint rank;
} candidate;

INLINE bool beats(candidate a, candidate b) { return a.size > b.size | (a.size == b.size & a.rank > b.rank); }

#define KEY_WORDS ((int)sizeof(BITS) / 4 + 1)

// Atomic operations on one word take turns, so a work-item makes none if its warp has a larger word.
INLINE bool leads_warp(uint word) {
#if REDUCES_WARPS
  uint largest;
  asm volatile("redux.sync.max.u32 %0, %1, 0xffffffff;" : "=r"(largest) : "r"(word));
  return word == largest && word != 0;
#else
  return word != 0;
#endif
}

// The best of the group, found a word at a time. The `key` begins as zeros.
INLINE candidate best_in_group(volatile local uint* key, candidate own) {
  const uint words[3] = {own.rank, own.size, (ulong)own.size >> 32};
  uint best[3] = {0};
  bool leads = true;
  UNROLL for (int w = KEY_WORDS - 1; w >= 0; --w) {
    if (w == KEY_WORDS - 1 ? leads_warp(words[w]) : leads)
      atomic_max(key + w, words[w]);
    barrier(CLK_LOCAL_MEM_FENCE);
    best[w] = key[w];
    leads &= best[w] == words[w];
  }
  return (candidate){upsample(best[2], best[1]), best[0]};
}

typedef element panel_row[WIDTH] __attribute__((aligned(16)));

// Publishes the group's best row, which is `lines[TEAMS]`. Each team of WIDTH work-items then reads some of the
// groups' rows, and leaves the best that it saw in its own line.
INLINE void exchange_candidates(slot p, candidate best, local panel_row* lines, local candidate* leaders) {
  const int team = get_local_id(0) / WIDTH, c = get_local_id(0) % WIDTH, groups = get_num_groups(0);
  if (team == 0)
    publish(p, get_group_id(0), c, lines[TEAMS][c]);
  if (team == 1 && c < 2) {
    in_words key = {FROM_REAL(JOIN(as_, number)(best.size))};
    key.words[0] = c == 0 ? key.words[0] : best.rank;
    publish(p, get_group_id(0), WIDTH + c, key.value);
  }
  barrier(CLK_LOCAL_MEM_FENCE); // no work-item may wait for one of its own group
  candidate leader = {0, 0};
  element kept = 0;
  KEEP_ROLLED for (int first = team; first < groups; first += POLLS * TEAMS) {
    element values[POLLS], sizes[POLLS];
    in_words ranks[POLLS];
    SPIN_WAIT(p)
      UNROLL for (int q = 0; q < POLLS; ++q) {
        const int other = first + q * TEAMS < groups ? first + q * TEAMS : first;
        values[q] = poll(p, other, c, &missing);
        sizes[q] = poll(p, other, WIDTH, &missing);
        ranks[q].value = poll(p, other, WIDTH + 1, &missing);
      }
    UNROLL for (int q = 0; q < POLLS; ++q) {
      const candidate next = {JOIN(as_, BITS)(REAL_PART(sizes[q])), ranks[q].words[0]};
      kept = beats(next, leader) ? values[q] : kept;
      leader = beats(next, leader) ? next : leader;
    }
  }
  lines[team][c] = kept;
  if (c == 0)
    leaders[team] = leader;
}

// A matrix that runs along its rows is read and written by teams, a row at a time. This turns such entries
// into those of the work-item's own row, or back.
typedef uint stage_row[WIDTH + 1];
#define TEAM_ROW(q) (get_local_id(0) / WIDTH + (q) * TEAMS)
#define TEAM_COLUMN (get_local_id(0) % WIDTH)

INLINE void transpose(element* entries, local stage_row* stage, bool into_own) {
#define STAGED(q, is_own) (*((is_own) ? &stage[get_local_id(0)][q] : &stage[TEAM_ROW(q)][TEAM_COLUMN]))
  UNROLL for (int w = 0; w < WORDS; ++w) {
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_COLUMN(q)
      STAGED(q, !into_own) = ((in_words){entries[q]}).words[w];
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_COLUMN(q) {
      in_words parts = {entries[q]};
      parts.words[w] = STAGED(q, into_own);
      entries[q] = parts.value;
    }
  }
#undef STAGED
}

KERNEL(THREADS)(PANEL_PARAMETERS, global int* pivots, long corner, long pivoting PARAMETERS) {
  local stage_row stage[THREADS];
  local panel_row lines[TEAMS + 1];
  local candidate leaders[TEAMS];
  local uint keys[WIDTH * KEY_WORDS];
  local int places[THREADS];
  const int t = get_local_id(0), top = get_group_id(0) * OWN_ROWS * THREADS, rows = all_rows, width = all_columns;
  const uint reach = pivoting ? rows : 1; // the rows from the diagonal down that may be the pivot
  if (t < WIDTH * KEY_WORDS)
    keys[t] = 0;

  element own[OWN_ROWS][WIDTH];
  int place[OWN_ROWS]; // or -1, beyond the last row
  EACH_OWN(r) {
    const int first = top + r * THREADS;
    place[r] = first + t < rows ? first + t : -1;
    const int i = first + (ALONG_ROWS ? TEAM_ROW(0) : t), c = ALONG_ROWS ? min((int)TEAM_COLUMN, width - 1) : 0;
    EACH_COLUMN(q) {
      const int down = ALONG_ROWS ? q * TEAMS : 0, across = ALONG_ROWS ? 0 : q;
      own[r][q] = down < rows - i && across < width ? entry((long)i + down, (long)c + across ARGUMENTS) : 0;
    }
  }
#if ALONG_ROWS
  EACH_OWN(r)
    transpose(own[r], stage, true);
#else
  SYNC();
#endif

  KEEP_ROLLED for (int passed = 0; passed < WIDTH; passed += 4) {
#define EACH_LIVE_COLUMN(c, from)                                      \
  UNROLL for (int four = 0; four < WIDTH; four += 4)                   \
    if (four == 0 || four < WIDTH - passed)                            \
      UNROLL for (int c = four; c < four + 4; ++c)                     \
        if (c >= (from))
    UNROLL for (int lane = 0; lane < 4; ++lane) {
      const int j = passed + lane;
      if (j >= width)
        break;
      candidate best = {0, 0};
      EACH_OWN(r) {
        const candidate next = {JOIN(as_, BITS)(size_of(own[r][lane])), ~place[r]};
        best = (uint)(place[r] - j) < reach & beats(next, best) ? next : best;
      }
      best = best_in_group(keys + j * KEY_WORDS, best);
      EACH_OWN(r)
        if (place[r] >= j && place[r] == ~best.rank)
          EACH_COLUMN(c)
            lines[TEAMS][c] = own[r][c];
      barrier(CLK_LOCAL_MEM_FENCE);

      int line = TEAMS;
      if (get_num_groups(0) > 1) {
        exchange_candidates(SLOT_OF(j), best, lines, leaders);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int team = 0; team < TEAMS; ++team) {
          const candidate next = leaders[team];
          line = beats(next, best) ? team : line;
          best = beats(next, best) ? next : best;
        }
      }
      const int winner = clamp((int)~best.rank, j, rows - 1); // after a wait that gave up, it may be any number
      if (get_global_id(0) == 0)
        pivots[corner + j] = corner + winner;

      // Below a zero pivot there are only zeros.
      local const element* const above = lines[line];
      const divisor pivot = divisor_of(size_of(above[lane]) == 0 ? FROM_REAL(1) : above[lane]);
      EACH_OWN(r) {
        place[r] = place[r] == winner ? j : place[r] == j ? winner : place[r];
        if (place[r] > j) {
          own[r][lane] = divided(own[r][lane], pivot);
          EACH_LIVE_COLUMN(c, lane + 1)
            own[r][c] -= TIMES(own[r][lane], above[c]);
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE); // for PoCL, which runs this in the tests: see doc/architecture.md
    }
    EACH_OWN(r) {
      const element finished[4] = {own[r][0], own[r][1], own[r][2], own[r][3]};
      EACH_COLUMN(c)
        own[r][c] = c + 4 < WIDTH ? own[r][c + 4] : finished[c % 4];
    }
  }

  // This loop is rolled too, since short code starts sooner.
  KEEP_ROLLED for (int first = top; first < min(rows, top + OWN_ROWS * THREADS); first += THREADS) {
#if ALONG_ROWS
    barrier(CLK_LOCAL_MEM_FENCE);
    places[t] = place[0];
    transpose(own[0], stage, false);
#endif
    EACH_COLUMN(q) {
      const int i = ALONG_ROWS ? places[TEAM_ROW(q)] : place[0], c = ALONG_ROWS ? TEAM_COLUMN : q;
      if (i >= 0 && c < width)
        entry_put((uint)i, c, own[0][q] ARGUMENTS);
    }
    UNROLL for (int r = 1; r < OWN_ROWS; ++r) {
      place[r - 1] = place[r];
      EACH_COLUMN(c)
        own[r - 1][c] = own[r][c];
    }
  }
}
