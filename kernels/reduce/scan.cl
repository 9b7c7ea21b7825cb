// Running sums of a vector, in parts. With TOTALS, each work-group adds up its part. Without, it
// starts from the totals of the parts before its own, and scans its part a tile at a time, in which
// each work-item has a run of EACH entries. On a CPU a group is one work-item.

#if PARTS == 2
typedef element total;
#else
typedef number total;
#endif

#ifdef MODULUS
#define PLUS(a, b) MODULAR(plus)(a, b, MODULUS)
#else
#define PLUS(a, b) ((a) + (b))
#endif

// Gives each work-item the sum of `own` over those before it, and leaves the sum over all in `all`.
INLINE total sum_before(local total* shared, total own, total* all PARAMETERS) {
  const uint t = get_local_id(0);
  shared[t] = own;
  UNROLL for (uint reach = 1; reach < THREADS; reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    own = PLUS(own, t >= reach ? shared[t - reach] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[t] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const total before = t > 0 ? shared[t - 1] : 0;
  *all = shared[THREADS - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  return before;
}

// The padding spreads the runs over the banks.
#define AT(e) ((e) + (e) / EACH)

KERNEL(THREADS)(global total* totals, long size, long part_size PARAMETERS) {
  local total shared[THREADS];
  const uint t = get_local_id(0);
  const long begin = get_group_id(0) * part_size, end = min(size, begin + part_size);
  total own = 0, carried;

#if TOTALS
  total sums[EACH];
  UNROLL for (int q = 0; q < EACH; ++q)
    sums[q] = 0;
  // Only whole parts have a total that another needs.
  KEEP_ROLLED for (long first = begin + t; first < end; first += THREADS * EACH)
    UNROLL for (int q = 0; q < EACH; ++q)
      sums[q] = PLUS(sums[q], operand(first + q * THREADS, 0 ARGUMENTS));
  UNROLL for (int q = 0; q < EACH; ++q)
    own = PLUS(own, sums[q]);
  sum_before(shared, own, &carried ARGUMENTS);
  if (t == 0)
    totals[get_group_id(0)] = carried;
#else
  local total tile[AT(THREADS * EACH)];
  for (uint part = t; part < get_group_id(0); part += THREADS)
    own = PLUS(own, totals[part]);
  sum_before(shared, own, &carried ARGUMENTS);

  for (long first = begin; first < end; first += THREADS * EACH) {
    total run[EACH], in_tile;
    UNROLL for (int q = 0; q < EACH; ++q) // beyond the end, the last entry again: it reaches no result
      run[q] = operand(min(first + t + q * THREADS, size - 1), 0 ARGUMENTS);
    UNROLL for (int q = 0; q < EACH; ++q)
      tile[AT(t + q * THREADS)] = run[q];
    barrier(CLK_LOCAL_MEM_FENCE);
    own = 0;
    UNROLL for (int q = 0; q < EACH; ++q) {
      const total through = PLUS(own, tile[AT(t * EACH + q)]);
      run[q] = INCLUSIVE ? through : own;
      own = through;
    }
    const total before = sum_before(shared, own, &in_tile ARGUMENTS);
    UNROLL for (int q = 0; q < EACH; ++q)
      tile[AT(t * EACH + q)] = PLUS(carried, PLUS(before, run[q]));
    carried = PLUS(carried, in_tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int q = 0; q < EACH; ++q) {
      const long i = first + t + q * THREADS;
      if (i < end)
        PUT_RESULT(i, 0, tile[AT(t + q * THREADS)]);
    }
  }
#endif
}
