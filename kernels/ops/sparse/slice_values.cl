// Puts a matrix's values into the order of its slices, as slices.hpp describes.
// Expects `element`, `number`, FLOATING, PARTS from define_numbers; the macros of csr.cl, format.cl and lanes.cl.

// The sizes of each kind follow one another, with an entry for each slice. slices.cpp has the twin of this.
enum { STEP_VALUES, NEEDS_WIDTH };

#define MAY_NARROW (FLOATING && PARTS == 1 && sizeof(number) == 8)

typedef union {
  element value;
  uint words[sizeof(element) / 4];
} in_words;

#define SLICE_PARAMETERS csr a, long rows, global const slice_header *headers, global const step_header *steps, global const uchar *offsets

// Declares `slice`, `header` and `places`, moves `steps` to the slice's, and points `next` at each lane's values.
#define FIND_SLICE                                                             \
  const uint slice = task / TASK_LANES;                                        \
  const slice_header header = headers[slice];                                  \
  global const uchar* const places = offsets + header.first_offsets * 32L;     \
  steps += header.first_step;                                                  \
  global const element* next[OWN_LANES];                                       \
  EACH_OWN_LANE(q, lane) next[q] = a.values + row_of_lane(a, rows, slice, header.is_sorted, places, lane).x;

// Takes the values of a step, and tells whether they all have the same bits.
INLINE bool takes_equal_values(global const element** next, uint mask) {
  uint ones[sizeof(element) / 4] = {0}, zeros[sizeof(element) / 4] = {0}, differing = 0;
  EACH_OWN_LANE(q, lane)
    if (mask >> lane & 1) {
      const in_words own = {*next[q]++};
      UNROLL for (int w = 0; w < sizeof(element) / 4; ++w)
        ones[w] |= own.words[w], zeros[w] |= ~own.words[w];
    }
  UNROLL for (int w = 0; w < sizeof(element) / 4; ++w)
    differing |= union_of_lanes(ones[w]) & union_of_lanes(zeros[w]);
  return differing == 0;
}

// Some devices take subnormal floats for zero.
INLINE bool is_float(global const element* value) {
  const number x = *(global const number*)value;
  return MAY_NARROW && (x == 0 || (isnormal((float)x) && (float)x == x));
}

INLINE void measure_values_task(long task, SLICE_PARAMETERS, long slices, global long* sizes) {
  FIND_SLICE
  uint k = 0;
  while (k < header.steps && takes_equal_values(next, steps[k].mask))
    ++k;
  long place = a.starts[min(slice * 32L, rows)] + FIRST_LANE;
  const long end = a.starts[min(slice * 32L + 32, rows)];
  while (place < end && is_float(a.values + place))
    place += TASK_LANES;
  const uint needs_width = union_of_lanes(place < end || !MAY_NARROW);
  sizes[STEP_VALUES * slices + slice] = k == header.steps ? k : header.steps * 32;
  sizes[NEEDS_WIDTH * slices + slice] = needs_width;
}

INLINE void put_value(global element* values, bool narrows, uint place, element value) {
  if (MAY_NARROW && narrows)
    ((global float*)values)[place] = REAL_PART(value);
  else
    values[place] = value;
}

INLINE void fill_values_task(long task, SLICE_PARAMETERS, global const uint* first_chunks, global const uint* chunk_starts,
                        long long_entries, global const long* sums, long narrows, global int* starts, global element* values) {
  FIND_SLICE
  const uint start = long_entries + sums[slice];
  const bool is_uniform = sums[slice + 1] - sums[slice] == header.steps;
  starts[slice] = is_uniform ? ~start : start;
  for (uint k = 0; k < header.steps; ++k) {
    const uint mask = steps[k].mask;
    EACH_OWN_LANE(q, lane) {
      const element value = mask >> lane & 1 ? *next[q]++ : 0;
      if (!is_uniform || (mask & -mask) == 1u << lane)
        put_value(values, narrows, start + (is_uniform ? k : k * 32 + lane), value);
    }
  }
  uint entry = header.long_rows != 0 ? chunk_starts[first_chunks[header.first_long_row]] : 0;
  EACH_SET_LANE(lane, header.long_rows) {
    const long2 row = row_of_lane(a, rows, slice, header.is_sorted, places, lane);
    for (uint e = FIRST_LANE; e < row.y - row.x; e += TASK_LANES)
      put_value(values, narrows, entry + e, a.values[row.x + e]);
    entry += row.y - row.x;
  }
}
