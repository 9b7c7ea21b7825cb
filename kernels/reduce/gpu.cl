// Reduces rows on a GPU. A work-group takes `group_rows` rows, a power of two, and one part of
// their depth. The work-items of a row take turns along it, and then merge in a fixed tree.

#define BATCH 8

KERNEL(THREADS)(STATES_PARAMETER long rows, long depth, long group_rows, long part_depth PARAMETERS) {
  local state shared[THREADS];
  const uint t = get_local_id(0), row_shift = 31 - clz((uint)group_rows), lanes = THREADS >> row_shift;
  const uint row_groups = (rows + group_rows - 1) >> row_shift;
  const uint lane = ALONG ? t & (lanes - 1) : t >> row_shift;
  const uint own_row = ALONG ? t >> (31 - clz(lanes)) : t & (group_rows - 1);
  const long i = (uint)get_group_id(0) % row_groups * group_rows + own_row;
  const long part = (uint)get_group_id(0) / row_groups;
  const long end = i < rows ? min(depth, (part + 1) * part_depth) : 0;

  state sum = nothing();
  long l = part * part_depth + lane;
  // A batch has no branch in it, so that its reads overlap.
  KEEP_ROLLED for (; l + (BATCH - 1) * lanes < end; l += BATCH * lanes) {
    state terms[BATCH];
    UNROLL for (int q = 0; q < BATCH; ++q)
      terms[q] = TERM(i, l + q * lanes);
    UNROLL for (int q = 0; q < BATCH; ++q)
      sum = merged(sum, terms[q]);
  }
  KEEP_ROLLED for (; l < end; l += lanes)
    sum = merged(sum, TERM(i, l));

  for (uint reach = lanes / 2; reach > 0; reach /= 2) {
    if (lane >= reach && lane < 2 * reach)
      shared[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach)
      sum = merged(sum, shared[t + (ALONG ? reach : reach << row_shift)]);
  }
  if (lane == 0 && i < rows)
    FINISH(i, part, sum);
}
