// Applies the reflectors of bulges.cl, for a run of its blocks of sweeps, to a row-major matrix. A work-item has LANES columns, and moves a window
// of rows down them. Each place of the window takes a square block of reflectors, each of which begins a row above the last.
//
// Expects LANES, THREADS (the size of a group), WIDTH; `element`, PARTS from define_numbers; the macros of arithmetic.cl.

#if LANES > 1 && PARTS == 1
#define EACH_LANE(q) VECTORS_OF(LANES, 1) for (int q = 0; q < LANES; ++q)
#else
#define EACH_LANE(q) for (int q = 0; q < LANES; ++q)
#endif

#define STAGED (WIDTH * WIDTH / THREADS)

typedef element lanes[LANES];

#if THREADS == 1
#define UNROLL_ON_GPU KEEP_ROLLED

#if PARTS == 1
typedef JOIN(number, 8) pack;
#else
typedef element pack;
#endif
#define PACKS (sizeof(lanes) / sizeof(pack))
#define EACH_PACK(q) UNROLL for (int q = 0; q < PACKS; ++q)

// A CPU's window is in its cache. So the pass that applies a reflector also takes the sums of the next.
INLINE void reflect_by_square(lanes* window, global const element* square) {
  pack (*const rows)[PACKS] = (pack(*)[PACKS])window;
  pack sums[PACKS], next[PACKS];
  EACH_PACK(q) next[q] = 0;
  KEEP_ROLLED for (int i = 0; i < WIDTH; ++i)
    EACH_PACK(q) next[q] += TIMES(CONJ(square[(WIDTH - 1) * WIDTH + i]), rows[WIDTH - 1 + i][q]);
  KEEP_ROLLED for (long s = WIDTH - 1; s >= 0; --s) {
    const long above = s > 0 ? s - 1 : 0;
    global const element *const u = square + s * WIDTH, *const later = square + above * WIDTH;
    EACH_PACK(q) {
      sums[q] = next[q];
      next[q] = TIMES(CONJ(later[0]), rows[above][q]);
    }
    UNROLL for (int i = 0; i < WIDTH; ++i) {
      const element own = u[i], weight = CONJ(later[(i + 1) % WIDTH]);
      EACH_PACK(q) {
        const pack row = rows[s + i][q] -= TIMES(own, sums[q]);
        if (i + 1 < WIDTH)
          next[q] += TIMES(weight, row);
      }
    }
  }
}
#else
#define UNROLL_ON_GPU UNROLL

// A GPU's window is in registers, and its sums are in four chains.
INLINE void reflect_by_square(lanes* window, local const element* square) {
  UNROLL for (int s = WIDTH - 1; s >= 0; --s) {
    local const element* const u = square + s * WIDTH;
    element sums[4] = {0};
    UNROLL for (int i = 0; i < WIDTH; ++i)
      sums[i % 4] += TIMES(CONJ(u[i]), window[s + i][0]);
    const element sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    UNROLL for (int i = 0; i < WIDTH; ++i)
      window[s + i][0] -= TIMES(u[i], sum);
  }
}
#endif

// A CPU's masked loads and stores are slow.
#define IS_WHOLE(row) (LANES > 1 && (row) < order && columns >= LANES)

// Rows beyond the last meet only zeros in the reflectors.
INLINE void read_rows(lanes* to, int count, global const element* z, int order, int top, int columns) {
  z += (long)top * order;
  UNROLL_ON_GPU for (int r = 0; r < count; ++r, z += order) {
    if (top + r + WIDTH < order) {
      PREFETCH(z + (long)WIDTH * order);
      PREFETCH(z + (long)WIDTH * order + LANES - 1);
    }
    if (IS_WHOLE(top + r))
      EACH_LANE(q) to[r][q] = z[q];
    else
      EACH_LANE(q) to[r][q] = top + r < order && q < columns ? z[q] : 0;
  }
}

COMPILED_ONCE void apply_blocks(global const element* ONCE_RESTRICT reflectors, global element* ONCE_RESTRICT z, int order, int columns, long most_steps,
                                long first_block, long end_block, local element* staged) {
  lanes window[2 * WIDTH - 1] __attribute__((aligned(LANES > 1 ? 64 : sizeof(element))));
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
      reflect_by_square(window, staged);
#else
      reflect_by_square(window, next);
#endif
      global element* out = z + (long)top * order;
      UNROLL_ON_GPU for (int r = 0; r < WIDTH; ++r, out += order) {
        if (IS_WHOLE(top + r))
          EACH_LANE(q) out[q] = window[r][q];
        else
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
