// What the triangular kernels of a GPU share: square tiles in local memory, and tasks that wait for earlier
// ones. Strides are arguments, so that one program serves both layouts, and both triangles: an upper one
// is a lower one with its indices reversed.
//
// Expects SIDE (the side of a tile), THREADS (the size of a group, one for each 4 x 4 of a tile), WAIT (whether
// a group may wait for another), WIDTH (the numbers in 16 bytes); `element`, `number`, PARTS from
// define_numbers; the macros of arithmetic.cl and divisor.cl.

typedef struct {
  global element* first;
  long down, across;
  bool conjugated;
} strided;

#define STRIDED_PARAMETERS(a) global element* a##_memory, long4 a##_form
#define STRIDED(a) ((strided){a##_memory + a##_form.x, a##_form.y, a##_form.z, a##_form.w})
#define ENTRY(a, i, j) (a).first[(i) * (a).down + (j) * (a).across]

INLINE strided starting_at(strided a, long i, long j) {
  a.first = &ENTRY(a, i, j);
  return a;
}

// A column of a tile is in vectors of 16 bytes. Four neighbouring rows are read together, so their vectors
// are spread out, and work-items with neighbouring fours use different banks.
#define SPAN (WIDTH / PARTS)
typedef union {
  JOIN(number, WIDTH) all;
  element at[SPAN];
} chunk;
typedef chunk tile_column[(SIDE + 4) / SPAN];
#define CHUNK_OF(column, i) (column)[(uint)(i) % 4 / SPAN * (SIDE / 4) + (uint)(i) / 4]
#define ROW_OF(column, i) CHUNK_OF(column, i).at[(uint)(i) % SPAN]

INLINE void read_four(element* four, local const chunk* column, int top) {
  UNROLL for (int first = 0; first < 4; first += SPAN) {
    const chunk some = {CHUNK_OF(column + top / 4, first).all};
    UNROLL for (int i = 0; i < SPAN; ++i)
      four[first + i] = some.at[i];
  }
}

INLINE void write_four(const element* four, local chunk* column, int top) {
  UNROLL for (int first = 0; first < 4; first += SPAN) {
    chunk some;
    UNROLL for (int i = 0; i < SPAN; ++i)
      some.at[i] = four[first + i];
    CHUNK_OF(column + top / 4, first).all = some.all;
  }
}

// A work-item moves every LANES-th row of every eighth column of a tile, from a place that suits the layout.
#define LANES (THREADS / 8)
#define OWN_ROWS (SIDE / LANES)
#define MOVED(columns) ((columns) / 8 * OWN_ROWS)
#define EACH_MOVED(q, a, columns) \
  UNROLL for (int q = 0, i = own_place(a).x, j = own_place(a).y; q < MOVED(columns); \
              ++q, i = own_place(a).x + q % OWN_ROWS * LANES, j = own_place(a).y + q / OWN_ROWS * 8)

INLINE int2 own_place(strided a) {
  const uint t = get_local_id(0);
  return abs(a.across) <= abs(a.down) ? (int2)(t / 8, t % 8) : (int2)(t % LANES, t / LANES);
}

// Beyond the last row or column, that one is read again.
INLINE void fetch(element* values, strided a, int columns, int2 last) {
  EACH_MOVED(q, a, columns)
    values[q] = ENTRY(a, min(i, last.x), min(j, last.y));
}

#define AS_READ(a, value) ((a).conjugated ? CONJ(value) : (value))

INLINE void stash(const element* values, strided a, int columns, local tile_column* tile) {
  EACH_MOVED(q, a, columns)
    ROW_OF(tile[j], i) = AS_READ(a, values[q]);
}

// Brings a tile on the diagonal into local memory, with a divisor for each of its rows.
INLINE void load_diagonal(strided a, int last, local tile_column* tile, local divisor* divisors) {
  element values[MOVED(SIDE)];
  fetch(values, a, SIDE, (int2)last);
  const int i = min((int)get_local_id(0), last);
  const element diagonal = ENTRY(a, i, i);
  barrier(CLK_LOCAL_MEM_FENCE);
  stash(values, a, SIDE, tile);
  if (get_local_id(0) < SIDE)
    divisors[get_local_id(0)] = divisor_of(AS_READ(a, diagonal));
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A 4 x 4 triangle on the diagonal, by columns.
typedef struct {
  element columns[4][4];
  divisor divisors[4];
} corner;

INLINE corner corner_at(int first, local const tile_column* columns) {
  corner read;
  UNROLL for (int j = 0; j < 4; ++j)
    read_four(read.columns[j], columns[j], first);
  return read;
}

INLINE void solve_four(element* four, corner t, bool unit) {
  UNROLL for (int j = 0; j < 4; ++j) {
    four[j] = unit ? four[j] : divided(four[j], t.divisors[j]);
    UNROLL for (int i = 1; i < 4; ++i)
      if (i > j)
        four[i] -= TIMES(t.columns[j][i], four[j]);
  }
}

// Solves for the four unknowns from `first`, with what `load_diagonal` left.
INLINE void solve_loaded(element* four, int first, local const tile_column* tile, local const divisor* divisors,
                         bool unit) {
  corner t = corner_at(first, tile + first);
  if (unit) {
    solve_four(four, t, true);
  } else {
    UNROLL for (int j = 0; j < 4; ++j)
      t.divisors[j] = divisors[first + j];
    solve_four(four, t, false);
  }
}

// Tasks are handed out in the order in which groups start, and each waits only for earlier ones. So whatever
// is waited for is running, or done.
INLINE uint draw_task(volatile global uint* drawn, local uint* shared) {
  if (get_local_id(0) == 0)
    *shared = atomic_inc(drawn);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *shared;
}
