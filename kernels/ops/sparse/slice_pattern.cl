// Cuts compressed rows into the slices that slices.hpp describes. Each slice is measured, the sizes are
// summed, and then it is filled.
//
// Expects the macros of csr.cl, format.cl and lanes.cl.

#define MOST_STEPS 128
#define CHUNK_ENTRIES 1024

// The sizes of each kind follow one another, with an entry for each slice. slices.cpp has the twin of this.
enum { STEPS, OFFSET_UNITS, LONG_ROWS, CHUNKS, LONG_ENTRIES };

// Sorts a window's rows by length, unless that saves little: it scatters the stores, and loses any diagonals.
INLINE void order_window_task(long window, csr a, long rows, long longest_short, global uchar* all_places, global uchar* is_sorted) {
  uchar lengths[256];
  uint entries = 0, steps = 0, longest = 0;
  for (uint r = 0; r < 256; ++r) {
    const long length = window * 256 + r < rows ? length_of(a, window * 256 + r) : 0;
    entries += lengths[r] = length <= longest_short ? length : 0;
    longest = max(r % 32 != 0 ? longest : 0, (uint)lengths[r]);
    steps += r % 32 == 31 ? longest : 0;
  }
  is_sorted[window] = false;
  if (6 * entries >= 5 * 32 * steps)
    return;
  ushort next[MOST_STEPS + 1] = {0};
  for (uint r = 0; r < 256; ++r)
    ++next[lengths[r]];
  for (int length = MOST_STEPS, longer = 0; length >= 0; --length) {
    longer += next[length];
    next[length] = longer - next[length];
  }
  uint sorted_steps = 0;
  for (uint r = 0; r < 256; ++r) {
    const uint rank = next[lengths[r]]++;
    all_places[window * 256 + rank] = r;
    sorted_steps += rank % 32 == 0 ? lengths[r] : 0;
  }
  is_sorted[window] = 6 * sorted_steps < 5 * steps;
}

// The short rows of a work-item's lanes, and how far each has been taken.
typedef struct {
  global const int* columns[OWN_LANES];
  uchar length[OWN_LANES], taken[OWN_LANES];
} own_rows;

// Gives the mask of the long rows.
INLINE uint find_rows(own_rows* own, csr a, long rows, long longest_short, uint slice, bool is_sorted, global const uchar* places) {
  uint long_rows = 0;
  EACH_OWN_LANE(q, lane) {
    const long2 row = row_of_lane(a, rows, slice, is_sorted, places, lane);
    const bool is_long = row.y - row.x > longest_short;
    long_rows |= (uint)is_long << lane;
    own->columns[q] = a.columns + row.x;
    own->length[q] = is_long ? 0 : row.y - row.x;
    own->taken[q] = 0;
  }
  return union_of_lanes(long_rows);
}

// Takes the entries on the lowest diagonal that has any left.
INLINE step_header next_diagonal(own_rows* own) {
  int bases[OWN_LANES], base = INT_MAX;
  EACH_OWN_LANE(q, lane) {
    bases[q] = own->taken[q] < own->length[q] ? own->columns[q][own->taken[q]] - (int)lane : INT_MAX;
    base = min(base, bases[q]);
  }
  base = least_of_lanes(base);
  uint mask = 0;
  EACH_OWN_LANE(q, lane) {
    const bool is_on_it = bases[q] == base && base != INT_MAX;
    mask |= (uint)is_on_it << lane;
    own->taken[q] += is_on_it;
  }
  return (step_header){base, union_of_lanes(mask)};
}

// The step that has entry k of each row. It raises `widest` to its largest offset.
INLINE step_header step_at(const own_rows* own, uint k, int* widest) {
  int first = INT_MAX, last = 0;
  uint mask = 0;
  EACH_OWN_LANE(q, lane)
    if (k < own->length[q]) {
      first = min(first, own->columns[q][k]);
      last = max(last, own->columns[q][k]);
      mask |= 1u << lane;
    }
  first = least_of_lanes(first);
  *widest = max(*widest, most_of_lanes(last) - first);
  return (step_header){first, union_of_lanes(mask)};
}

INLINE void measure_slice_task(long task, csr a, long rows, long longest_short, global const uchar* all_places,
                          global const uchar* sorted_windows, long slices, global slice_header* headers, global long* sizes) {
  const uint slice = task / TASK_LANES;
  const bool is_sorted = sorted_windows[slice / 8];
  global const uchar* const places = all_places + slice * 32L;
  own_rows own;
  const uint long_rows = find_rows(&own, a, rows, longest_short, slice, is_sorted, places);
  int longest = 0;
  EACH_OWN_LANE(q, lane)
    longest = max(longest, (int)own.length[q]);
  longest = most_of_lanes(longest);

  const int most_diagonals = longest + longest / 8;
  int steps = 0, bytes = 0;
  while (!is_sorted && steps <= most_diagonals && next_diagonal(&own).mask != 0)
    ++steps;
  if (is_sorted || steps > most_diagonals) {
    int widest = 0;
    for (steps = 0; steps < longest; ++steps)
      step_at(&own, steps, &widest);
    bytes = widest < 1 << 8 ? 1 : widest < 1 << 16 ? 2 : 4;
  }

  long chunks = 0, long_entries = 0;
  EACH_SET_LANE(lane, long_rows) {
    const long2 row = row_of_lane(a, rows, slice, is_sorted, places, lane);
    chunks += parts_in(row.y - row.x, CHUNK_ENTRIES);
    long_entries += row.y - row.x;
  }
  if (FIRST_LANE != 0)
    return;
  headers[slice] = (slice_header){0, 0, long_rows, 0, steps, bytes, is_sorted};
  sizes[STEPS * slices + slice] = steps;
  sizes[OFFSET_UNITS * slices + slice] = is_sorted + steps * bytes;
  sizes[LONG_ROWS * slices + slice] = popcount(long_rows);
  sizes[CHUNKS * slices + slice] = chunks;
  sizes[LONG_ENTRIES * slices + slice] = long_entries;
}

INLINE void write_offset(global uchar* offsets, uint bytes, uint place, uint offset) {
  if (bytes == 1)
    offsets[place] = offset;
  else if (bytes == 2)
    ((global ushort*)offsets)[place] = offset;
  else
    ((global uint*)offsets)[place] = offset;
}

INLINE void fill_slice_task(long task, csr a, long rows, long longest_short, global const uchar* all_places, long slices,
                       global const long* sums, global slice_header* headers, global step_header* steps, global uchar* offsets,
                       global uint* first_chunks, global uint* chunk_starts, global int* long_columns) {
  const uint slice = task / TASK_LANES;
#define BEFORE(kind) (uint)(sums[kind * slices + slice] - sums[kind * slices])
  const slice_header header = headers[slice];
  global const uchar* const places = all_places + slice * 32L;
  own_rows own;
  find_rows(&own, a, rows, longest_short, slice, header.is_sorted, places);
  steps += BEFORE(STEPS);
  offsets += BEFORE(OFFSET_UNITS) * 32L;
  if (header.is_sorted) {
    EACH_OWN_LANE(q, lane)
      offsets[lane] = places[lane];
    offsets += 32;
  }
  for (int k = 0, widest = 0; k < header.steps; ++k) {
    const step_header step = header.offset_bytes == 0 ? next_diagonal(&own) : step_at(&own, k, &widest);
    if (FIRST_LANE == 0)
      steps[k] = step;
    if (header.offset_bytes != 0)
      EACH_OWN_LANE(q, lane)
        write_offset(offsets, header.offset_bytes, k * 32 + lane, k < own.length[q] ? own.columns[q][k] - step.base : 0);
  }

  uint row_number = BEFORE(LONG_ROWS), chunk = BEFORE(CHUNKS), entry = BEFORE(LONG_ENTRIES);
  if (FIRST_LANE == 0) {
    headers[slice].first_step = BEFORE(STEPS);
    headers[slice].first_offsets = BEFORE(OFFSET_UNITS);
    headers[slice].first_long_row = row_number;
  }
  // Each of these two arrays begins with a 0, and then has the ends.
  EACH_SET_LANE(lane, header.long_rows) {
    const long2 row = row_of_lane(a, rows, slice, header.is_sorted, places, lane);
    const uint length = row.y - row.x, chunks = parts_in(length, CHUNK_ENTRIES);
    for (uint e = FIRST_LANE; e < length; e += TASK_LANES)
      long_columns[entry + e] = a.columns[row.x + e];
    for (uint c = 1 + FIRST_LANE; c <= chunks; c += TASK_LANES)
      chunk_starts[chunk + c] = entry + min(c * CHUNK_ENTRIES, length);
    entry += length;
    first_chunks[++row_number] = chunk += chunks;
  }
#undef BEFORE
}
