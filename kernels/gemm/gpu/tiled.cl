// The portable gpu back end, in OpenCL C 1.2. A work-group of GROUP_M x GROUP_N computes a tile of
// C in registers. While it multiplies one stage of DEPTH from local memory, it fetches the next.
// Stages come from PACKED copies, or straight from the operands.

#define THREADS (GROUP_M * GROUP_N)
#define OWN_M (TILE_M / GROUP_M)
#define OWN_N (TILE_N / GROUP_N)

typedef JOIN(number, WIDTH) vec;

// A stage is [l][row] in local memory. The padding spreads a write along l over the banks.
#define PITCH(rows) ((rows) + (PACKED ? 0 : 4))

// A work-item owns runs of WIDTH rows, so that its neighbours read neighbouring vectors.
#define OWNED(q, position, group) (((q) / WIDTH * (group) + (position)) * WIDTH + (q) % WIDTH)

// Where the operands are read directly, the depth may be short and the store most of the work. Then the
// columns in those runs are not neighbours in C, but are dealt out so that a store fills whole sectors.
#define DEALT (!PACKED && C_ALONG_ROWS)
#define COLUMN_AT(slot)                                                                                  \
  (DEALT ? (slot) / (WIDTH * GROUP_N) * (WIDTH * GROUP_N) + (slot) % WIDTH / PARTS * (GROUP_N * PARTS) + \
               (slot) / WIDTH % GROUP_N * PARTS + (slot) % PARTS                                         \
         : (slot))
#define OWN_COLUMN(q, x) (DEALT ? (q) / PARTS * (GROUP_N * PARTS) + (x) * PARTS + (q) % PARTS : OWNED(q, x, GROUP_N))
#define a_at(slot) (slot)
#define b_at COLUMN_AT

// The q-th thing that this work-item moves for each stage.
#define MOVED(q) (get_local_id(0) + (q) * THREADS)
#if PACKED
typedef vec moved;
#define MOVES(rows) ((rows) * DEPTH / WIDTH / THREADS)
#define FETCH(values, x, rows, origin, limit, along_depth) \
  UNROLL for (int q = 0; q < MOVES(rows); ++q)             \
    values[q] = x[((origin) * part_depth + (first < end ? first : 0) * (rows)) / WIDTH + MOVED(q)]
#define STASH(values, stage, rows, along_depth) \
  UNROLL for (int q = 0; q < MOVES(rows); ++q) (stage)[MOVED(q)] = values[q]
#else
typedef number moved;
#define MOVES(rows) ((rows) * DEPTH / THREADS)
#define ROW(q, rows, along_depth) (along_depth ? t / DEPTH + (q) * (THREADS / DEPTH) : t % (rows))
#define LEVEL(q, rows, along_depth) (along_depth ? t % DEPTH : t / (rows) + (q) * (THREADS / (rows)))
#define a_of_member(i, l) a_entry(member * m + (i), l)
#define b_of_member(j, l) b_entry(j, member * k + (l))
// A row beyond the edge repeats the last one. Its sums are never stored.
#define FETCH(values, x, rows, origin, limit, along_depth)                                  \
  UNROLL for (int q = 0; q < MOVES(rows); ++q) {                                            \
    const long i = min((origin) + x##_at(ROW(q, rows, along_depth)), (limit) - 1);          \
    const long l = first + LEVEL(q, rows, along_depth);                                     \
    values[q] = l < end ? x##_of_member(i, l) : 0;                                          \
  }
#define STASH(values, stage, rows, along_depth) \
  UNROLL for (int q = 0; q < MOVES(rows); ++q)  \
    ((local number*)(stage))[LEVEL(q, rows, along_depth) * PITCH(rows) + ROW(q, rows, along_depth)] = values[q]
#endif

#if DIGITS == 2
#define TIMES(x, y) (mul24((int)(short)(x), (int)(short)(y)) + mul24((int)(x) >> 16, (int)(y) >> 16))
#else
#define TIMES(x, y) ((x) * (y))
#endif

INLINE void multiply_stage(local const vec* a, local const vec* b, number sums[OWN_M][OWN_N]) {
  UNROLL for (int l = 0; l < DEPTH; ++l) {
    number x[OWN_M], y[OWN_N];
    UNROLL for (int v = 0; v < OWN_M / WIDTH; ++v)
      JOIN(vstore, WIDTH)(a[l * PITCH(TILE_M) / WIDTH + v * GROUP_M], v, x);
    UNROLL for (int v = 0; v < OWN_N / WIDTH; ++v)
      JOIN(vstore, WIDTH)(b[l * PITCH(TILE_N) / WIDTH + v * GROUP_N], v, y);
    UNROLL for (int i = 0; i < OWN_M; ++i)
      UNROLL for (int j = 0; j < OWN_N; ++j)
        sums[i][j] += TIMES(x[i], y[j]);
  }
}

KERNEL(THREADS)(
#if PACKED
    global const vec* a, global const vec* b,
#endif
#if GATED
    global const uint* verdict,
#endif
    long m, long n, long k, long part_depth, long first_task, long end_task PARAMETERS) {
  local vec a_stages[2][DEPTH * PITCH(TILE_M) / WIDTH], b_stages[2][DEPTH * PITCH(TILE_N) / WIDTH];
  const uint t = get_local_id(0);
  // 32 neighbours cover 8 x 4 places, in squares of four, so that they read few distinct vectors.
  const bool along_n = GROUP_M < 8 || (C_ALONG_ROWS && GROUP_N >= 8);
  const uint patches = (along_n ? GROUP_N : GROUP_M) / 8;
  const uint along = t / 32 % patches * 8 + (t & 1 | t >> 1 & 6);
  const uint across = t / 32 / patches * 4 + (t >> 1 & 1 | t >> 3 & 2);
  const uint y = along_n ? across : along, x = along_n ? along : across;
  const uint tiles_m = parts_in(m, TILE_M), tiles_n = parts_in(n, TILE_N);

#if GATED
  if (*verdict != 0)
    return;
  for (uint task = first_task + get_group_id(0); task < end_task; task += get_num_groups(0))
#else
  const uint task = first_task + get_group_id(0);
#endif
  {
    const uint part = BATCHED ? 0 : task / (tiles_m * tiles_n), member = BATCHED ? task / (tiles_m * tiles_n) : 0;
    const uint2 tile = tile_at(task % (tiles_m * tiles_n), tiles_m, tiles_n, 16);
    const long top = (long)tile.x * TILE_M, left = (long)tile.y * TILE_N;
    const long begin = part * part_depth, end = min(k, begin + part_depth);

    number sums[OWN_M][OWN_N];
    UNROLL for (int i = 0; i < OWN_M; ++i)
      UNROLL for (int j = 0; j < OWN_N; ++j)
        sums[i][j] = 0;
    moved a_next[MOVES(TILE_M)], b_next[MOVES(TILE_N)];
    long first = begin;
    FETCH(a_next, a, TILE_M, top, m, A_ALONG_DEPTH);
    FETCH(b_next, b, TILE_N, left, n, B_ALONG_DEPTH);
    STASH(a_next, a_stages[0], TILE_M, A_ALONG_DEPTH);
    STASH(b_next, b_stages[0], TILE_N, B_ALONG_DEPTH);
    for (int current = 0; first < end; current ^= 1) {
      // The barrier also keeps compilers from moving the fetch below the multiply that hides it.
      first += DEPTH;
      const bool more = !BATCHED || first < end; // a batch has so few stages that one too many shows
      if (more) {
        FETCH(a_next, a, TILE_M, top, m, A_ALONG_DEPTH);
        FETCH(b_next, b, TILE_N, left, n, B_ALONG_DEPTH);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      multiply_stage(a_stages[current] + y, b_stages[current] + x, sums);
      if (!more)
        break;
      STASH(a_next, a_stages[current ^ 1], TILE_M, A_ALONG_DEPTH);
      STASH(b_next, b_stages[current ^ 1], TILE_N, B_ALONG_DEPTH);
    }

    UNROLL for (int i = 0; i < OWN_M; ++i) {
      const long row = top + OWNED(i, y, GROUP_M);
      // All of a row is read before any of it is written, so that the reads overlap.
      reads_t reads[OWN_N / PARTS];
      UNROLL for (int j = 0; j < OWN_N; j += PARTS)
        if (row < m && left + OWN_COLUMN(j, x) < n)
          reads[j / PARTS] = epilogue_reads(member * m + row, left + OWN_COLUMN(j, x));
      UNROLL for (int j = 0; j < OWN_N; j += PARTS)
        if (row < m && left + OWN_COLUMN(j, x) < n)
          store(part * m, member * m + row, left + OWN_COLUMN(j, x), reads[j / PARTS], sums[i] + j);
    }
#if GATED
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}
