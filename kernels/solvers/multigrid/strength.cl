// The strong links of a matrix. The size of a link is its magnitude over the roots of the two diagonal entries. It is strong if it
// has a given share of the largest at either end, so every linked row has one. A row also keeps a link that is large beside its own
// diagonal alone. So at a jump in a coefficient the soft side follows the stiff one, and not the other way round.
//
// Expects `element`, `number` from define_numbers; the macros of arithmetic.cl and csr.cl.

// `scales` are the roots of the magnitudes of the inverse diagonal.
INLINE number link_size(csr a, long place, long i, global const number* scales) {
  return a.columns[place] != i ? ABS(a.values[place]) * (scales[i] * scales[a.columns[place]]) : 0;
}

INLINE void find_largest_link_task(long i, csr a, global const number* scales, global number* largest) {
  number most = 0;
  EACH_PLACE(place, a, i)
    most = fmax(most, link_size(a, place, i, scales));
  largest[i] = most;
}

#define LINK_PARAMETERS csr a, global const number *scales, global const number *largest, number share

INLINE bool is_kept(long place, long i, LINK_PARAMETERS) {
  const int j = a.columns[place];
  return j == i || link_size(a, place, i, scales) > share * fmin(largest[i], largest[j]) ||
         ABS(a.values[place]) * scales[i] * scales[i] > share * largest[i];
}

INLINE void count_strong_links_task(long i, LINK_PARAMETERS, global long* lengths) {
  long count = 0;
  EACH_PLACE(place, a, i)
    count += is_kept(place, i, a, scales, largest, share);
  lengths[i] = count;
}

// Row i of I - weight·D⁻¹·F. F has the strong links, and the weak ones are added to its diagonal, so it has the row sums of A.
INLINE void fill_strong_links_task(long i, LINK_PARAMETERS, global const element* inverse, number weight, global const long* starts,
                                   global int* columns, global element* values) {
  const element factor = -weight * inverse[i];
  element weak = 0;
  long next = starts[i], diagonal = -1;
  EACH_PLACE(place, a, i) {
    if (!is_kept(place, i, a, scales, largest, share)) {
      weak += a.values[place];
      continue;
    }
    diagonal = a.columns[place] == i ? next : diagonal;
    columns[next] = a.columns[place];
    values[next++] = TIMES(factor, a.values[place]);
  }
  if (diagonal >= 0)
    values[diagonal] += FROM_REAL(1) + TIMES(factor, weak);
}
