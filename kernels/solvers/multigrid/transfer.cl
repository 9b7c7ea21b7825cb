// The tentative prolongator, which takes an aggregate's unknowns to those of its points.
// Expects `element`, `number` from define_numbers; the macros of arithmetic.cl and csr.cl.

// A point has `block` unknowns and an aggregate `width`. A row has `entries` of them: one, or all.
INLINE void count_tentative_row_task(long i, global const int* labels, long block, long entries, global long* lengths) {
  lengths[i] = labels[i / block] >= 0 ? entries : 0;
}

// With no `vectors`, each unknown of a point takes the value of the same unknown of its aggregate.
INLINE void fill_tentative_row_task(long i, global const int* labels, long block, long width, global const element* vectors,
                                    global const long* starts, global int* columns, global element* values) {
  for (long start = starts[i], k = 0; start + k < starts[i + 1]; ++k) {
    columns[start + k] = labels[i / block] * width + (vectors ? k : i % width);
    values[start + k] = vectors ? vectors[i * width + k] : FROM_REAL(1);
  }
}

INLINE number length_of_vector(global const element* v, long count) {
  number length = 0;
  for (long k = 0; k < count; ++k)
    length = hypot(length, ABS(v[k]));
  return length;
}

// Gram-Schmidt, done twice, on an aggregate's rows of the transposed prolongator. They have the same columns. The
// triangular factor, which begins as zeros, becomes the aggregate's part of the coarse vectors. A dependent row becomes zeros.
INLINE void orthonormalize_task(long aggregate, global const long* starts, long width, number dependence, global element* values,
                                global element* coarse) {
  const long count = starts[aggregate * width + 1] - starts[aggregate * width];
  values += starts[aggregate * width];
  coarse += aggregate * width * width;
  for (long c = 0; c < width; ++c) {
    global element* const v = values + c * count;
    const number given = length_of_vector(v, count);
    for (long turn = 0; turn < 2 * c; ++turn) {
      global const element* const q = values + turn % c * count;
      element overlap = 0;
      for (long k = 0; k < count; ++k)
        overlap += TIMES(CONJ(q[k]), v[k]);
      for (long k = 0; k < count; ++k)
        v[k] -= TIMES(overlap, q[k]);
      coarse[turn % c * width + c] += overlap;
    }
    const number left = length_of_vector(v, count), kept = left > dependence * given ? left : 0;
    for (long k = 0; k < count; ++k)
      v[k] = kept != 0 ? v[k] / kept : 0;
    coarse[c * width + c] = FROM_REAL(kept);
  }
}

// The diagonal of R·W·Rᴴ, for a diagonal W.
INLINE void restrict_weight_task(long i, csr r, global const number* fine, global number* coarse) {
  number sum = 0;
  EACH_PLACE(place, r, i)
    sum += REAL_PART(TIMES(CONJ(r.values[place]), r.values[place])) * fine[r.columns[place]];
  coarse[i] = sum;
}
