// Reduces rows on a GPU. A work-group takes GROUP_ROWS rows and one part of
// their depth. The work-items of a row take turns along it, and then merge in a fixed tree.
//
// Expects ALONG (whether entries run along the depth), BATCH (how many reads overlap), GROUP_ROWS,
// LAST_GROUP_MERGES (see last_group.cl), THREADS (the size of a group); PARAMETERS, SIZES from the emitter;
// the macros of passes.cl.

#define TILE_ARGUMENTS
#define ROW_LANES (THREADS / GROUP_ROWS)

// Lane 0 of each row gets the state of all its lanes.
INLINE state merged_in_group(local state* shared, uint lane, state sum) {
  const uint t = get_local_id(0);
  UNROLL for (uint reach = ROW_LANES / 2; reach > 0; reach /= 2) {
    if (lane >= reach && lane < 2 * reach)
      shared[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach)
      sum = merged(sum, shared[t + (ALONG ? reach : reach * GROUP_ROWS)]);
  }
  return sum;
}

KERNEL(THREADS)(STATES_PARAMETER SIZE_PARAMETERS PARAMETERS) {
  const long4 sizes = SIZES;
  const long rows = sizes.x, depth = sizes.y, group_rows = sizes.z, part_depth = sizes.w;
  local state shared[THREADS];
  local int is_last;
  const uint t = get_local_id(0), group = get_group_id(0), row_groups = parts_in(rows, GROUP_ROWS);
  const uint lane = ALONG ? t % ROW_LANES : t / GROUP_ROWS;
  const long i = (long)(group % row_groups) * GROUP_ROWS + (ALONG ? t / ROW_LANES : t % GROUP_ROWS);
  const long part = group / row_groups;
  const long end = i < rows ? min(depth, (part + 1) * part_depth) : 0;

  state sum = nothing();
  long l = part * part_depth + lane;
  // A batch has no branch in it, so that its reads overlap.
  KEEP_ROLLED for (; l + (BATCH - 1) * ROW_LANES < end; l += BATCH * ROW_LANES) {
    term terms[BATCH];
    UNROLL for (int q = 0; q < BATCH; ++q)
      terms[q] = READ_TERM(i, l + q * ROW_LANES);
    UNROLL for (int q = 0; q < BATCH; ++q)
      sum = extended(sum, STATE_OF(i, l + q * ROW_LANES, terms[q]));
  }
  _Pragma("unroll 4") for (; l < end; l += ROW_LANES)
    sum = extended(sum, TERM(i, l));

  sum = merged_in_group(shared, lane, sum);
#if LAST_GROUP_MERGES
  if (get_local_id(0) == 0)
    states[get_group_id(0)] = sum;
  if (!arrives_last(counter, get_num_groups(0), &is_last))
    return;
  sum = nothing();
  const uint groups = get_num_groups(0);
  KEEP_ROLLED for (uint first = t; first < groups; first += BATCH * THREADS) {
    state others[BATCH];
    UNROLL for (int q = 0; q < BATCH; ++q)
      others[q] = states[min(first + q * THREADS, groups - 1)];
    UNROLL for (int q = 0; q < BATCH; ++q)
      sum = first + q * THREADS < groups ? merged(sum, others[q]) : sum;
  }
  sum = merged_in_group(shared, lane, sum);
#endif
  if (lane == 0 && i < rows)
    FINISH(i, part, sum);
}
