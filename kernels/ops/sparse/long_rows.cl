// The sums of the chunks of a sparse matrix's long rows, with a TEAM of work-items for each chunk and column.
// Expects TEAM, THREADS (the size of a group); `dense`, PARAMETERS from the emitter; the macros of slices.cl.

#define AT_ONCE (THREADS == 1 ? 1 : 8) // the entries whose reads overlap

KERNEL(THREADS)(global const uint* chunk_starts, global const int* long_columns, global const stored* values,
                global total* partials, long columns, long tasks PARAMETERS) {
  RUN_ONCE(THREADS);
  const long task = min((long)get_global_id(0) / TEAM, tasks - 1);
  const long chunk = columns == 1 ? task : task / columns, j = task - chunk * columns;
  const uint end = chunk_starts[chunk + 1], lane = OWN_ID % TEAM;
  total sum = 0;
  for (uint first = chunk_starts[chunk] + lane; first < end; first += AT_ONCE * TEAM) {
    total terms[AT_ONCE];
    UNROLL for (int q = 0; q < AT_ONCE; ++q) {
      const uint place = min(first + q * TEAM, end - 1);
      terms[q] = TERM(values[place], dense(long_columns[place], j ARGUMENTS));
    }
    UNROLL for (int q = 0; q < AT_ONCE; ++q)
      sum = first + q * TEAM < end ? sum + terms[q] : sum;
  }
#if THREADS > 1
  local total sums[THREADS];
  sums[OWN_ID] = sum;
  UNROLL for (int step = TEAM / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step)
      sums[OWN_ID] = sum += sums[OWN_ID + step];
  }
#endif
  if (lane == 0)
    partials[task] = sum;
}
