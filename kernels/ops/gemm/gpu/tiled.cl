// The portable gpu back end, in OpenCL C 1.2. A work-group computes a tile of C in registers. While it
// multiplies one stage of DEPTH from local memory, it fetches the next. Stages come from PACKED copies,
// or straight from the operands. The group is SLICES teams of GROUP_M x GROUP_N, which share out the
// levels of each stage: a small tile then has enough work-items to fetch a deep stage at once.
//
// Expects A_ALONG_DEPTH (A's layout), B_ALONG_DEPTH (B's layout), C_ALONG_ROWS (C's layout), DEPTH,
// DIGITS (the digits in a word, or 0), GATED (whether a scan's verdict may rule it out), GROUP_M,
// GROUP_N, JOINS (whether it adds up the parts of a split-k itself), LOCAL_NUMBERS (the local memory to take), PACKED, ROUND (the rows of sums that are stored at
// once), SLICES, TENSOR_DOUBLES (whether nvidia/direct_double.cl multiplies), TILE_M (the height of a group's tile), TILE_N (the width of a group's tile), WIDTH
// (the numbers in a vector); `number`, PARTS from define_numbers; PARAMETERS, BATCHED, SET_MEMBER from
// the emitter; the macros of product.cl, and of last_group.cl if it JOINS.

#define TEAM (GROUP_M * GROUP_N)
#define THREADS (TEAM * SLICES)
#define OWN_M (TILE_M / GROUP_M)
#define OWN_N (TILE_N / GROUP_N)

typedef JOIN(number, WIDTH) vec;

// A stage is [l][row] in local memory. The padding spreads a write along l over the banks.
#define PITCH(rows) ((rows) + (PACKED ? 0 : 4))
#define STAGE_VECTORS(rows) (DEPTH * PITCH(rows) / WIDTH)

// A work-item owns runs of WIDTH rows, so that its neighbours read neighbouring vectors.
#define OWNED(q, position, group) (((q) / WIDTH * (group) + (position)) * WIDTH + (q) % WIDTH)

// The q-th thing that work-item t moves.
#define MOVED(q) (t + (q) * THREADS)
#if PACKED
typedef vec moved;
#define MOVES(rows) ((rows) * DEPTH / WIDTH / THREADS)
#define FETCH(values, x, rows, origin, along_depth)        \
  UNROLL for (int q = 0; q < MOVES(rows); ++q)             \
    values[q] = x[((origin) * part_depth + (first < end ? first : 0) * (rows)) / WIDTH + MOVED(q)]
#define STASH(values, stage, rows, along_depth) \
  UNROLL for (int q = 0; q < MOVES(rows); ++q) (stage)[MOVED(q)] = values[q]
#else
typedef number moved;
#define MOVES(rows) ((rows) * DEPTH / THREADS)
// Its place in a stage is one of its own plus a constant step, so that addresses take few registers.
#define OWN_ROW(rows, along_depth) (int)(along_depth ? t / DEPTH : t % (rows))
#define OWN_LEVEL(rows, along_depth) (int)(along_depth ? t % DEPTH : t / (rows))
#define ROW_STEP(q, along_depth) (along_depth ? (q) * (THREADS / DEPTH) : 0)
#define LEVEL_STEP(q, rows, along_depth) (along_depth ? 0 : (q) * (THREADS / (rows)))
#define FETCH_WHERE(inside, values, x, rows, along_depth) \
  UNROLL for (int q = 0; q < MOVES(rows); ++q)            \
    values[q] = inside ? x##_entry(i + ROW_STEP(q, along_depth), l + LEVEL_STEP(q, rows, along_depth)) : 0
#define FETCH(values, x, rows, origin, along_depth)                                                   \
  do {                                                                                                \
    const long i = (origin) + OWN_ROW(rows, along_depth), l = first + OWN_LEVEL(rows, along_depth);   \
    const int below = x##_last - OWN_ROW(rows, along_depth), ahead = min(end - l, (long)DEPTH);       \
    if (x##_last == (rows) - 1 && first + DEPTH <= end) {                                             \
      FETCH_WHERE(true, values, x, rows, along_depth);                                                \
    } else {                                                                                          \
      FETCH_WHERE(ROW_STEP(q, along_depth) <= below && LEVEL_STEP(q, rows, along_depth) < ahead, values, x, \
                  rows, along_depth);                                                                 \
    }                                                                                                 \
  } while (false)
#define STASH(values, stage, rows, along_depth)                                                          \
  UNROLL for (int q = 0; q < MOVES(rows); ++q)                                                           \
    ((local number*)(stage))[(OWN_LEVEL(rows, along_depth) + LEVEL_STEP(q, rows, along_depth)) * PITCH(rows) + \
                             OWN_ROW(rows, along_depth) + ROW_STEP(q, along_depth)] = values[q]
#endif

#if DIGITS == 2
#define TIMES(x, y) (mul24((int)(short)(x), (int)(short)(y)) + mul24((int)(x) >> 16, (int)(y) >> 16))
#else
#define TIMES(x, y) ((x) * (y))
#endif

COMPILED_ONCE void multiply_stage(local const vec* a, local const vec* b, number sums[OWN_M][OWN_N]) {
  UNROLL for (int l = 0; l < DEPTH; l += SLICES) {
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

// A work-item's (row, column) in its team. Where there is room, 32 neighbours cover 4 x 8 places, in
// squares of four, so that they read few distinct vectors.
INLINE uint2 place_in_team(uint t) {
  if (GROUP_M < 8 || GROUP_N < 8)
    return GROUP_M < GROUP_N ? (uint2)(t % GROUP_M, t / GROUP_M) : (uint2)(t / GROUP_N, t % GROUP_N);
  return (uint2)(t / 32 / (GROUP_N / 8) * 4 + (t >> 1 & 1 | t >> 3 & 2),
                 t / 32 % (GROUP_N / 8) * 8 + (t & 1 | t >> 1 & 6));
}

// The sums leave through local memory, ROUND of each work-item's rows at a time. There the teams' sums
// are added, and neighbouring work-items get neighbouring entries of C.
#define ROUND_ROWS (ROUND * GROUP_M)
#define ROUND_ENTRIES (ROUND_ROWS * TILE_N / PARTS)
#define STORES ((ROUND_ENTRIES + THREADS - 1) / THREADS)
// Entry e of a round. These only move the bits of e, so a work-item's place and its steps add up.
#define SLOT(e) (C_ALONG_ROWS ? (e) / (TILE_N / PARTS) : (e) % ROUND_ROWS)
#define C_ROW(e) (int)OWNED(SLOT(e) % ROUND, SLOT(e) / ROUND, GROUP_M)
#define C_COLUMN(e) (int)((C_ALONG_ROWS ? (e) % (TILE_N / PARTS) : (e) / ROUND_ROWS) * PARTS)
#define EACH_STORE(e)                                                      \
  UNROLL for (int e = 0; e < ROUND_ENTRIES; e += THREADS)                  \
    if (C_ROW(e) <= last.x - own.x && C_COLUMN(e) <= last.y - own.y)

// Number x of a round, over so many teams.
INLINE number sum_of_teams(local const number* sums, uint x, int teams) {
  number total = sums[x];
  UNROLL for (int team = 1; team < teams; ++team)
    total += sums[x + team * ROUND_ROWS * PITCH(TILE_N)];
  return total;
}

INLINE void store_round(local const number* sums, int teams, uint done, long2 origin, int2 last, long shift PARAMETERS) {
  const uint t = get_local_id(0);
  if (t >= ROUND_ENTRIES)
    return;
  const int2 own = (int2)(C_ROW(t) + OWNED(done, 0, GROUP_M), C_COLUMN(t));
  const long i = origin.x + own.x, j = origin.y + own.y;
  sums += SLOT(t) * PITCH(TILE_N) + own.y;
  reads_t reads[STORES]; // all are read before any is written, so that the reads overlap
  EACH_STORE(e)
    reads[e / THREADS] = epilogue_reads(i + C_ROW(e), j + C_COLUMN(e));
  EACH_STORE(e) {
    number total[PARTS];
    UNROLL for (int p = 0; p < PARTS; ++p)
      total[p] = sum_of_teams(sums, SLOT(e) * PITCH(TILE_N) + C_COLUMN(e) + p, teams);
    store(shift, i + C_ROW(e), j + C_COLUMN(e), reads[e / THREADS], total);
  }
}

// The parts of a tile wait in global memory, round by round, for the last of them.
#define ROUND_NUMBERS (ROUND_ROWS * TILE_N)
#define EACH_SHARED_NUMBER(x) UNROLL for (uint x = 0; x < ROUND_NUMBERS; x += THREADS) if (x + t < ROUND_NUMBERS)
#define IN_LOCAL(x) (((x) + t) / TILE_N * PITCH(TILE_N) + ((x) + t) % TILE_N)
#define PARTS_AT_ONCE (ROUND_NUMBERS > 4 * THREADS ? 2 : ROUND_NUMBERS > THREADS ? 4 : 16)

INLINE void join_round(local number* sums, global const number* waiting, uint parts) {
  const uint t = get_local_id(0);
  number totals[(ROUND_NUMBERS + THREADS - 1) / THREADS] = {0};
  KEEP_ROLLED for (uint first = 0; first < parts; first += PARTS_AT_ONCE)
    EACH_SHARED_NUMBER(x)
      UNROLL for (uint p = 0; p < PARTS_AT_ONCE; ++p) {
        const number term = waiting[min(first + p, parts - 1) * TILE_M * TILE_N + x + t];
        totals[x / THREADS] += first + p < parts ? term : 0;
      }
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_SHARED_NUMBER(x)
    sums[IN_LOCAL(x)] = totals[x / THREADS];
  barrier(CLK_LOCAL_MEM_FENCE);
}

KERNEL(THREADS)(
#if PACKED
    global const vec* a, global const vec* b,
#endif
#if GATED
    global const uint* verdict,
#endif
#if JOINS
    global number* waiting, global uint* arrivals,
#endif
    long m, long n, long k, long part_depth, long first_task, long end_task, long corner, long side PARAMETERS) {
  local vec memory[LOCAL_NUMBERS / WIDTH];
  local vec* const a_stages = memory;
  local vec* const b_stages = memory + 2 * STAGE_VECTORS(TILE_M);
  const uint t = get_local_id(0), slice = SLICES > 1 ? t / TEAM : 0;
#if TENSOR_DOUBLES
  const uint2 place = place_in_warps(t % TEAM);
#else
  const uint2 place = place_in_team(t % TEAM);
#endif
  const uint tiles_m = parts_in(m, TILE_M), tiles_n = parts_in(n, TILE_N);

#if GATED
  if (*verdict != 0)
    return;
  for (uint task = first_task + get_group_id(0); task < end_task; task += get_num_groups(0))
#else
  const uint task = first_task + get_group_id(0);
#endif
  {
    const uint part = BATCHED ? 0 : task / (tiles_m * tiles_n);
    SET_MEMBER(task / (tiles_m * tiles_n));
    const uint2 tile = tile_at(task % (tiles_m * tiles_n), tiles_m, tiles_n, 16);
    if (!GATED && !meets_triangle(corner, side, tile, TILE_M, TILE_N))
      return;
    const long top = (long)tile.x * TILE_M, left = (long)tile.y * TILE_N;
    const int a_last = min(m - top, (long)TILE_M) - 1, b_last = min(n - left, (long)TILE_N) - 1;
    const long begin = part * part_depth, end = min(k, begin + part_depth);

    number sums[OWN_M][OWN_N];
    UNROLL for (int i = 0; i < OWN_M; ++i)
      UNROLL for (int j = 0; j < OWN_N; ++j)
        sums[i][j] = 0;
    moved a_next[MOVES(TILE_M)], b_next[MOVES(TILE_N)];
    long first = begin;
    FETCH(a_next, a, TILE_M, top, A_ALONG_DEPTH);
    FETCH(b_next, b, TILE_N, left, B_ALONG_DEPTH);
    STASH(a_next, a_stages, TILE_M, A_ALONG_DEPTH);
    STASH(b_next, b_stages, TILE_N, B_ALONG_DEPTH);
    int current = 0;
    do { // no part is empty, and PoCL 6 loses a sum if there is a way round this loop
      // The barrier also keeps compilers from moving the fetch below the multiply that hides it.
      first += DEPTH;
      const bool more = PACKED || first < end; // there one fetch too many is cheaper than a branch
      if (more) {
        FETCH(a_next, a, TILE_M, top, A_ALONG_DEPTH);
        FETCH(b_next, b, TILE_N, left, B_ALONG_DEPTH);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
#if TENSOR_DOUBLES
      multiply_doubles(a_stages + current * STAGE_VECTORS(TILE_M), PITCH(TILE_M) / WIDTH,
                       b_stages + current * STAGE_VECTORS(TILE_N), PITCH(TILE_N) / WIDTH, slice, place, sums);
#else
      multiply_stage(a_stages + current * STAGE_VECTORS(TILE_M) + slice * PITCH(TILE_M) / WIDTH + place.x,
                     b_stages + current * STAGE_VECTORS(TILE_N) + slice * PITCH(TILE_N) / WIDTH + place.y, sums);
#endif
      if (!more)
        break;
      STASH(a_next, a_stages + (current ^ 1) * STAGE_VECTORS(TILE_M), TILE_M, A_ALONG_DEPTH);
      STASH(b_next, b_stages + (current ^ 1) * STAGE_VECTORS(TILE_N), TILE_N, B_ALONG_DEPTH);
      current ^= 1;
    } while (!PACKED || first < end);

    local number* const rounds = (local number*)memory;
#if JOINS
    const uint parts = ((uint)k + (uint)part_depth - 1) / (uint)part_depth;
    waiting += task % (tiles_m * tiles_n) * parts * TILE_M * TILE_N;
#endif
    // The loop is rolled, and moves the sums up as it goes: short code starts sooner.
    KEEP_ROLLED for (uint done = 0; done < OWN_M; done += ROUND) {
      barrier(CLK_LOCAL_MEM_FENCE);
      local vec* const own = memory + (slice * GROUP_M + place.x) * ROUND * PITCH(TILE_N) / WIDTH + place.y;
      UNROLL for (int i = 0; i < ROUND; ++i)
        UNROLL for (int v = 0; v < OWN_N / WIDTH; ++v)
          own[i * PITCH(TILE_N) / WIDTH + v * GROUP_N] = JOIN(vload, WIDTH)(v, sums[i]);
      barrier(CLK_LOCAL_MEM_FENCE);
#if JOINS
      EACH_SHARED_NUMBER(x)
        waiting[part * TILE_M * TILE_N + done / ROUND * ROUND_NUMBERS + x + t] = sum_of_teams(rounds, IN_LOCAL(x), SLICES);
#else
      store_round(rounds, SLICES, done, (long2)(top, left), (int2)(a_last, b_last), part * m ARGUMENTS);
#endif
      UNROLL for (int i = ROUND; i < OWN_M; ++i)
        UNROLL for (int j = 0; j < OWN_N; ++j)
          sums[i - ROUND][j] = sums[i][j];
    }
#if JOINS
    if (arrives_last(arrivals + task % (tiles_m * tiles_n), parts, (local int*)memory))
      KEEP_ROLLED for (uint done = 0; done < OWN_M; done += ROUND) {
        join_round(rounds, waiting + done / ROUND * ROUND_NUMBERS, parts);
        store_round(rounds, 1, done, (long2)(top, left), (int2)(a_last, b_last), 0 ARGUMENTS);
      }
#elif GATED
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
  }
}
