// Ends a split-k product: adds its parts in order, and then runs the epilogue.
// Expects ALONG_ROWS (the result's layout), BATCH (how many reads overlap), THREADS (the size of a group); `element`, `number`, FLOATING
// from define_numbers; PARAMETERS, PUT_RESULT from the emitter.

#if FLOATING
typedef element total;
#else
typedef number total;
#endif

KERNEL(THREADS)(long rows, long columns, long parts PARAMETERS) {
  RUN_ONCE(THREADS);
  const long length = ALONG_ROWS ? columns : rows, line = get_global_id(0) / length, along = get_global_id(0) % length;
  const long i = ALONG_ROWS ? line : along, j = ALONG_ROWS ? along : line;
  if (i >= rows || j >= columns)
    return;
  total sum = 0;
  KEEP_ROLLED for (int first = 0; first < parts; first += BATCH) {
    total terms[BATCH]; // read with no branch among them, so that the reads overlap
    UNROLL for (int p = 0; p < BATCH; ++p)
      terms[p] = part(min(first + p, (int)parts - 1) * rows + i, j ARGUMENTS);
    UNROLL for (int p = 0; p < BATCH; ++p)
      sum += first + p < parts ? terms[p] : (total)0;
  }
  PUT_RESULT(i, j, sum);
}
