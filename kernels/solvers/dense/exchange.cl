// Applies the row exchanges of one panel to the columns on both sides of a gap. Together they move
// at most 2 * WIDTH rows, which are all read and then all written. A work-group takes SPAN columns.
//
// Expects ALONG_ROWS (the matrix's layout), SPAN, THREADS (the size of a group), WIDTH; `element` from
// define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl.

#define EACH (2 * WIDTH * SPAN / THREADS)

KERNEL(THREADS)(global const int* pivots, global long* offsets, long keeps_offsets, long corner, long width,
                long gap, long gap_end, long columns PARAMETERS) {
  RUN_ONCE(THREADS);
  local int exchanges[WIDTH], to[2 * WIDTH], from[2 * WIDTH], original[2 * WIDTH];
  const bool moves_offsets = keeps_offsets && get_group_id(0) == 0;
  EACH_SHARED(j, 0, width)
    exchanges[j] = pivots[corner + j];
  SYNC();
  EACH_SHARED(move, 0, 2 * WIDTH) {
    const int j = move % WIDTH, end = j >= width ? corner : move < WIDTH ? corner + j : exchanges[j];
    int row = end;
    bool repeated = j >= width || (move >= WIDTH && end < corner + width);
    for (int step = width - 1; step >= 0; --step) {
      repeated |= move >= WIDTH && step < j && exchanges[step] == end;
      row = row == corner + step ? exchanges[step] : row == exchanges[step] ? corner + step : row;
    }
    from[move] = row;
    to[move] = repeated || row == end ? -1 : end;
    original[move] = moves_offsets ? row + offsets[row] : 0;
  }
  SYNC();
  EACH_SHARED(move, 0, 2 * WIDTH)
    if (moves_offsets && to[move] >= 0)
      offsets[to[move]] = original[move] - to[move];

  element values[EACH];
#if THREADS == 1
  const long first = get_group_id(0) * SPAN, last = min(first + SPAN, columns);
  const long spans[2][2] = {{first, min(last, gap)}, {max(first, gap_end), last}};
  for (int writing = 0; writing < 2; ++writing)
    for (int move = 0; move < 2 * WIDTH; ++move)
      for (int side = 0; side < 2 && to[move] >= 0; ++side) {
        const long source = from[move], destination = to[move], begin = spans[side][0], end = spans[side][1];
        if (writing)
          VECTOR_LOOP for (long c = begin; c < end; ++c)
            entry_put(destination, c, values[move * SPAN + c - first] ARGUMENTS);
        else
          VECTOR_LOOP for (long c = begin; c < end; ++c)
            values[move * SPAN + c - first] = entry(source, c ARGUMENTS);
      }
#else
#define PLACE(q)                                                                                      \
  const uint e = get_local_id(0) + q * THREADS, move = ALONG_ROWS ? e / SPAN : e % (2 * WIDTH);       \
  const long c = get_group_id(0) * SPAN + (ALONG_ROWS ? e % SPAN : e / (2 * WIDTH));                  \
  const bool wanted = to[move] >= 0 && c < columns && (c < gap || c >= gap_end);
  UNROLL for (int q = 0; q < EACH; ++q) {
    PLACE(q)
    values[q] = wanted ? entry(from[move], c ARGUMENTS) : 0;
  }
  SYNC();
  UNROLL for (int q = 0; q < EACH; ++q) {
    PLACE(q)
    if (wanted)
      entry_put(to[move], c, values[q] ARGUMENTS);
  }
#endif
}
