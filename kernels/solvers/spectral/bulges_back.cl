// Applies the reflectors of bulges.cl, for a run of its blocks of sweeps, to a row-major matrix. A work-item has LANES columns, and moves a window
// of rows down them. Each place of the window takes a square block of reflectors, each of which begins a row above the last.
//
// Expects LANES, THREADS (the size of a group), WIDTH; `element`, PARTS from define_numbers; the macros of arithmetic.cl.

#if LANES > 1 && PARTS == 1
#define EACH_LANE(q) VECTORS_OF(LANES, 1) for (int q = 0; q < LANES; ++q)
#else
#define EACH_LANE(q) for (int q = 0; q < LANES; ++q)
#endif

// A GPU's window is in registers, and its sums are in several chains. A CPU's lanes are those chains.
#if THREADS == 1
#define UNROLL_ON_GPU KEEP_ROLLED
#define UNROLL_ROWS _Pragma("unroll 4")
#define CHAINS 1
#define SPACE global
#else
#define UNROLL_ON_GPU UNROLL
#define UNROLL_ROWS UNROLL
#define CHAINS 4
#define SPACE local
#endif
#define STAGED (WIDTH * WIDTH / THREADS)

typedef element lanes[LANES];

INLINE void reflect(lanes* rows, SPACE const element* u) {
  lanes sums[CHAINS];
  UNROLL for (int c = 0; c < CHAINS; ++c)
    EACH_LANE(q) sums[c][q] = 0;
  UNROLL_ROWS for (int i = 0; i < WIDTH; ++i)
    EACH_LANE(q) sums[i % CHAINS][q] += TIMES(CONJ(u[i]), rows[i][q]);
#if CHAINS > 1
  sums[0][0] = (sums[0][0] + sums[1][0]) + (sums[2][0] + sums[3][0]);
#endif
  UNROLL_ROWS for (int i = 0; i < WIDTH; ++i)
    EACH_LANE(q) rows[i][q] -= TIMES(u[i], sums[0][q]);
}

// Rows beyond the last meet only zeros in the reflectors.
INLINE void read_rows(lanes* to, int count, global const element* z, int order, int top, int columns) {
  z += (long)top * order;
  UNROLL_ON_GPU for (int r = 0; r < count; ++r, z += order) {
    if (top + r + WIDTH < order) {
      PREFETCH(z + (long)WIDTH * order);
      PREFETCH(z + (long)WIDTH * order + LANES - 1);
    }
    EACH_LANE(q) to[r][q] = top + r < order && q < columns ? z[q] : 0;
  }
}

COMPILED_ONCE void apply_blocks(global const element* ONCE_RESTRICT reflectors, global element* ONCE_RESTRICT z, int order, int columns, long most_steps,
                                long first_block, long end_block, local element* staged) {
  lanes window[2 * WIDTH - 1];
  KEEP_ROLLED for (long block = end_block - 1; block >= first_block; --block) {
    global const element* next = reflectors + (block * most_steps - block * (block - 1) / 2) * WIDTH * WIDTH;
    int top = block * WIDTH + 1;
    read_rows(window, WIDTH - 1, z, order, top, columns);
#if THREADS > 1
    element fetched[STAGED];
    UNROLL for (int q = 0; q < STAGED; ++q)
      fetched[q] = next[q * THREADS + get_local_id(0)];
#endif
    KEEP_ROLLED for (; top < order; top += WIDTH, next += WIDTH * WIDTH) {
      read_rows(window + WIDTH - 1, WIDTH, z, order, top + WIDTH - 1, columns);
#if THREADS > 1
      barrier(CLK_LOCAL_MEM_FENCE);
      UNROLL for (int q = 0; q < STAGED; ++q) { // there is a spare block after the last
        staged[q * THREADS + get_local_id(0)] = fetched[q];
        fetched[q] = next[WIDTH * WIDTH + q * THREADS + get_local_id(0)];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      SPACE const element* const square = staged;
#else
      SPACE const element* const square = next;
#endif
      UNROLL_ON_GPU for (int s = WIDTH - 1; s >= 0; --s)
        reflect(window + s, square + s * WIDTH);
      global element* out = z + (long)top * order;
      UNROLL_ON_GPU for (int r = 0; r < WIDTH; ++r, out += order) {
        EACH_LANE(q)
          if (top + r < order && q < columns)
            out[q] = window[r][q];
        EACH_LANE(q) window[r][q] = window[min(r + WIDTH, 2 * WIDTH - 2)][q];
      }
    }
  }
}

KERNEL(THREADS)(global const element* reflectors, global element* z, long order, long most_steps, long first_block, long end_block) {
  RUN_ONCE(THREADS);
  local element staged[THREADS > 1 ? WIDTH * WIDTH : 1] __attribute__((aligned(16)));
  const long first = get_global_id(0) * LANES;
  apply_blocks(reflectors, z + first, order, order - first, most_steps, first_block, end_block, staged);
}
