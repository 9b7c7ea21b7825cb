// The values of a product of sparse matrices, and a transpose.
// Expects `element`, `number`, FLOATING from define_numbers; the macros of arithmetic.cl and csr.cl.

#if FLOATING
typedef element total;
#else
typedef number total;
#endif

#define OWN_ENTRIES 4

// 2^team_bits tasks share out the entries of a row. They look for their terms, in ascending order of the inner index.
INLINE void product_values_task(long task, csr a, csr b, csr c, long team_bits, global element* values) {
  const long row = task >> team_bits, team = 1 << team_bits, end = c.starts[row + 1];
  for (long first = c.starts[row] + (task & (team - 1)) * OWN_ENTRIES; first < end; first += team * OWN_ENTRIES) {
    int columns[OWN_ENTRIES];
    total sums[OWN_ENTRIES];
    UNROLL for (int q = 0; q < OWN_ENTRIES; ++q)
      columns[q] = c.columns[min(first + q, end - 1)], sums[q] = 0;
    EACH_PLACE(outer, a, row) {
      const csr_row inner = row_of(b, a.columns[outer]);
      const total factor = a.values[outer];
      KEEP_ROLLED for (uint k = narrowed(inner, columns[0], 8); k < inner.length && inner.columns[k] <= columns[OWN_ENTRIES - 1]; ++k) {
        const int column = inner.columns[k];
        const total term = TIMES(factor, (total)inner.values[k]);
        UNROLL for (int q = 0; q < OWN_ENTRIES; ++q)
          sums[q] = column == columns[q] ? sums[q] + term : sums[q];
      }
    }
    UNROLL for (int q = 0; q < OWN_ENTRIES; ++q)
      if (first + q < end)
        values[first + q] = sums[q];
  }
}

// Entry e of the transpose comes from `sources[e]`, and `keys` are the columns in that order.
INLINE void transpose_entry_task(long e, csr a, long rows, long columns, long count, global const uint* keys, global const uint* sources,
                            global long* starts, global int* turned_columns, global element* values) {
  const long source = sources[e];
  uint row = 0;
  for (uint left = rows; left > 1; left -= left / 2)
    row += a.starts[row + left / 2] <= source ? left / 2 : 0;
  turned_columns[e] = row;
  values[e] = a.values[source];
  for (long column = e == 0 ? 0 : keys[e - 1] + 1L; column <= keys[e]; ++column)
    starts[column] = e;
  for (long column = keys[e] + 1L; e == count - 1 && column <= columns; ++column)
    starts[column] = count;
}
