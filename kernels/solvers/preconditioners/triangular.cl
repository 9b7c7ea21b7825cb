// Solves with a sparse triangle in place, for a run of levels. The rows of a level need only those of earlier levels. A launch
// that has several levels has one work-group.
//
// Expects THREADS (the size of a group); `element` from define_numbers; the macros of arithmetic.cl and csr.cl.

KERNEL(THREADS)(global const long* starts, global const int* columns, global const element* values, global const int* order,
                global const int* level_starts, global element* x, long first_level, long end_level) {
  const csr a = {starts, columns, values};
  for (long level = first_level; level < end_level; ++level) {
    for (long turn = level_starts[level] + get_global_id(0); turn < level_starts[level + 1]; turn += get_global_size(0)) {
      const int i = order[turn];
      element rest = x[i], pivot = FROM_REAL(1);
      EACH_PLACE(place, a, i)
        if (columns[place] == i)
          pivot = values[place];
        else
          rest -= TIMES(values[place], x[columns[place]]);
      x[i] = OVER(rest, pivot);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
