// Running sums of a vector, in parts. With TOTALS, each work-group adds up its part. Without, it
// starts from the totals of the parts before its own. Either goes a tile at a time, in which each of
// THREADS work-items has a run of EACH entries. On a CPU a group is one work-item.
//
// Runs make teams, teams a tile, tiles a part, and parts a block. At each level the members' totals
// are added in order, and a sum is its run's own plus the offset of each level, from the lowest. The
// last sum of any member is then, bit for bit, where the next begins. So a running sum never moves
// against the sign of its entry, as it could if totals and sums were added in different orders.
//
// Expects EACH, INCLUSIVE (whether a sum has its own entry), THREADS, TOTALS; `total`, PLUS of
// total.cl; PARAMETERS, PUT_RESULT from the emitter.

#pragma OPENCL FP_CONTRACT OFF

// Intel's CPU runtime would turn a loop that adds into vectors, and so change the order.
#if THREADS == 1
#define IN_ORDER _Pragma("clang loop vectorize(disable) interleave(disable)")
#else
#define IN_ORDER
#endif

#define TEAM 16
#define BLOCK 32 // parts; there are at most BLOCK blocks

INLINE total sum_of_parts(global const total* totals, uint first, uint count PARAMETERS) {
  total sum = 0;
  IN_ORDER _Pragma("unroll 8") for (uint part = 0; part < count; ++part)
    sum = PLUS(sum, totals[first + part]);
  return sum;
}

// Gives the sum of all `count` members, and leaves in `before` that of those before member `own`.
INLINE total sum_in_order(local const total* members, uint count, uint own, total* before PARAMETERS) {
  total sum = *before = 0;
  UNROLL for (uint member = 0; member < count; ++member) {
    *before = member == own ? sum : *before;
    sum = PLUS(sum, members[member]);
  }
  return sum;
}

// The padding spreads the runs over the banks.
#define AT(e) ((e) + (e) / EACH)

KERNEL(THREADS)(global total* totals, long size, long part_size PARAMETERS) {
  RUN_ONCE(THREADS);
  const uint t = OWN_ID, group = get_group_id(0);
  const long begin = group * part_size, end = min(size, begin + part_size);
  total of_blocks = 0, of_tiles = 0;
#if THREADS > 1
  local total tile[AT(THREADS * EACH)], runs[THREADS], teams[THREADS / TEAM], blocks[BLOCK];
#endif

#if !TOTALS
  const total of_parts = sum_of_parts(totals, group / BLOCK * BLOCK, group % BLOCK ARGUMENTS);
#if THREADS > 1
  if (t < BLOCK)
    blocks[t] = sum_of_parts(totals, t * BLOCK, t < group / BLOCK ? BLOCK : 0 ARGUMENTS);
  barrier(CLK_LOCAL_MEM_FENCE);
  sum_in_order(blocks, BLOCK, group / BLOCK, &of_blocks ARGUMENTS);
#else
  IN_ORDER for (uint block = 0; block < group / BLOCK; ++block)
    of_blocks = PLUS(of_blocks, sum_of_parts(totals, block * BLOCK, BLOCK ARGUMENTS));
#endif
#endif
#define FROM_THE_START(in_tile) PLUS(of_blocks, PLUS(of_parts, PLUS(of_tiles, in_tile)))

  IN_ORDER KEEP_ROLLED for (long first = begin; first < end; first += THREADS * EACH) {
    total run[EACH], own = 0;
    // Only whole parts have a total. Beyond the end is the last entry again, which reaches no result.
    UNROLL for (int q = 0; q < EACH; ++q)
      run[q] = operand(TOTALS ? first + t + q * THREADS : min(first + t + q * THREADS, size - 1), 0 ARGUMENTS);
#if THREADS > 1
    UNROLL for (int q = 0; q < EACH; ++q)
      tile[AT(t + q * THREADS)] = run[q];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); // the sums may replace the entries
    UNROLL for (int q = 0; q < EACH; ++q)
      run[q] = tile[AT(t * EACH + q)];
#endif
    UNROLL for (int q = 0; q < EACH; ++q) {
      const total through = PLUS(own, run[q]);
      run[q] = INCLUSIVE ? through : own;
      own = through;
    }

#if THREADS > 1
    total of_runs, of_teams;
    runs[t] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    own = sum_in_order(runs + t / TEAM * TEAM, TEAM, t % TEAM, &of_runs ARGUMENTS);
    if (t % TEAM == 0)
      teams[t / TEAM] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    own = sum_in_order(teams, THREADS / TEAM, t / TEAM, &of_teams ARGUMENTS);
#endif

#if !TOTALS && THREADS > 1
    UNROLL for (int q = 0; q < EACH; ++q)
      tile[AT(t * EACH + q)] = FROM_THE_START(PLUS(of_teams, PLUS(of_runs, run[q])));
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int q = 0; q < EACH; ++q) {
      const long i = first + t + q * THREADS;
      if (i < end)
        PUT_RESULT(i, 0, tile[AT(t + q * THREADS)]);
    }
#elif !TOTALS
    UNROLL for (int q = 0; q < EACH; ++q)
      if (first + q < end)
        PUT_RESULT(first + q, 0, FROM_THE_START(run[q]));
#endif
    of_tiles = PLUS(of_tiles, own);
  }
  if (TOTALS && t == 0)
    totals[group] = of_tiles;
}
