// Row i of the matrix becomes row i + offsets[i] of `source`. A work-group takes a run of RUN entries.
// Expects ALONG_ROWS (the matrix's layout), RUN, THREADS (the size of a group); PARAMETERS from the
// emitter; the macros of arithmetic.cl.

KERNEL(THREADS)(global const long* offsets, long rows, long columns PARAMETERS) {
  RUN_ONCE(THREADS);
  const long length = ALONG_ROWS ? columns : rows, runs = parts_in(length, RUN);
  const long line = get_group_id(0) / runs, first = get_group_id(0) % runs * RUN;
  EACH_SHARED(e, 0, (int)min((long)RUN, length - first)) {
    const long i = ALONG_ROWS ? line : first + e, j = ALONG_ROWS ? first + e : line;
    entry_put(i, j, source(i + offsets[i], j ARGUMENTS) ARGUMENTS);
  }
}
