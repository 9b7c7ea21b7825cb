// The sums of the chunks of a sparse matrix's long rows, with a work-group for each chunk and column.
// Expects THREADS (the size of a group); `dense`, PARAMETERS from the emitter; the macros of slices.cl.

KERNEL(THREADS)(global const uint* chunk_starts, global const int* long_columns, global const stored* values,
                global total* partials, long columns PARAMETERS) {
  RUN_ONCE(THREADS);
  const long chunk = get_group_id(0) / columns, j = get_group_id(0) % columns;
  const uint end = chunk_starts[chunk + 1];
  total sum = 0;
  _Pragma("unroll 4") for (uint place = chunk_starts[chunk] + OWN_ID; place < end; place += THREADS)
    sum += TERM(values[place], dense(long_columns[place], j ARGUMENTS));
#if THREADS > 1
  local total sums[THREADS];
  sums[OWN_ID] = sum;
  UNROLL for (int step = THREADS / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (OWN_ID < step)
      sums[OWN_ID] = sum += sums[OWN_ID + step];
  }
#endif
  if (OWN_ID == 0)
    partials[get_group_id(0)] = sum;
}
