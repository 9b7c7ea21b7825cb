// The factored sparse approximate inverse of Kolotilina and Yeremin. Row i of G is the last row of L⁻¹, where L·Lᴴ is the
// part of A in the rows and columns that row i of its lower triangle has. Only the nearest to the diagonal count.
//
// Expects `element`, `number` from define_numbers; the macros of arithmetic.cl and csr.cl.

#define MOST_ENTRIES 32
#define L(r, c) factor[(r) * ((r) + 1) / 2 + (c)]

// The entries of a row up to its diagonal, and so many of the last of those.
INLINE csr_row wanted_entries(csr a, long i) {
  csr_row row = row_of(a, i);
  const uint last = narrowed(row, i, 1);
  const uint end = row.length != 0 && row.columns[last] == i ? last + 1 : 0, length = min(end, (uint)MOST_ENTRIES);
  return (csr_row){row.columns + end - length, row.values + end - length, length};
}

INLINE void count_inverse_row_task(long i, csr a, global long* lengths) { lengths[i] = wanted_entries(a, i).length; }

// `fault` begins as 0, and ends as the number of rows from the first that has no positive pivot.
INLINE void find_inverse_row_task(long i, csr a, long rows, global const long* starts, global int* columns, global element* values,
                                  global int* fault) {
  const csr_row own = wanted_entries(a, i);
  const int order = own.length;
  element factor[MOST_ENTRIES * (MOST_ENTRIES + 1) / 2];
  bool is_definite = order != 0;
  for (int r = 0; r < order; ++r) {
    const csr_row other = row_of(a, own.columns[r]);
    for (int c = 0; c <= r; ++c) {
      const uint place = narrowed(other, own.columns[c], 1);
      element rest = other.length != 0 && other.columns[place] == own.columns[c] ? other.values[place] : 0;
      for (int k = 0; k < c; ++k)
        rest -= TIMES(L(r, k), CONJ(L(c, k)));
      L(r, c) = c < r ? rest / REAL_PART(L(c, c)) : FROM_REAL(sqrt(REAL_PART(rest)));
    }
    is_definite &= REAL_PART(L(r, r)) > 0 && isfinite(REAL_PART(L(r, r)));
  }
  global element* const g = values + starts[i];
  for (int c = order - 1; c >= 0; --c) {
    element sum = FROM_REAL(c == order - 1);
    for (int r = c + 1; r < order; ++r)
      sum -= TIMES(g[r], L(r, c));
    g[c] = sum / REAL_PART(L(c, c));
    columns[starts[i] + c] = own.columns[c];
  }
  if (!is_definite)
    atomic_max(fault, rows - i);
}
