// A sparse matrix times a dense one on a CPU. A work-item takes a run of slices. Its vectors lie ALONG_ROWS
// of the dense matrix, or else down the 32 rows of a slice.
//
// Expects ALONG_ROWS; `element` from define_numbers; `dense`, PARAMETERS, LANES, FOR_VECTORS, EACH_LANE, PUT_RESULT from the
// emitter; the macros of slices.cl.

#if ALONG_ROWS

INLINE void multiply_slice(uint which, SEGMENT_PARAMETERS PARAMETERS) {
  const slice s = slice_at(which, SEGMENT_ARGUMENTS);
  KEEP_ROLLED for (uint lane = 0; lane < 32; ++lane) {
    // The next slice is likely to be as long as this one.
    for (uint place = lane * 64; place < s.header.steps * 32 * sizeof(stored) && !s.is_uniform; place += 32 * 64)
      PREFETCH((global const char*)(s.values + s.header.steps * 32) + place);
    const long i = shift + row_in_segment(s, which, lane);
    if (i < 0 || i >= rows)
      continue;
    KEEP_ROLLED for (long first = 0; first < columns; first += LANES) {
      const int count = min(columns - first, (long)LANES);
      total sums[LANES];
      EACH_LANE(sums[q] = 0);
      KEEP_ROLLED for (uint k = 0; k < s.header.steps; ++k) {
        const step_header step = s.steps[k];
        if ((step.mask >> lane & 1) == 0 && s.header.offset_bytes != 0)
          break; // the row has ended
        if ((step.mask >> lane & 1) == 0)
          continue;
        const uint column = step.base + offset_of(s, s.header.offset_bytes, k, lane);
        const stored value = value_of(s, k, lane);
        element x[LANES];
        if (count == LANES)
          dense_lanes(column, first, x ARGUMENTS);
        else
          dense_some(count, column, first, x ARGUMENTS);
        EACH_LANE(sums[q] += TERM(value, x[q]));
      }
      element finished[LANES];
      EACH_LANE(finished[q] = sums[q]);
      KEEP_ROLLED for (int q = 0; q < count && is_long(s, lane); ++q)
        finished[q] = long_row_sum(s, lane, first + q, SEGMENT_ARGUMENTS);
      result_t results[LANES];
      if (count == LANES) {
        result_lanes(i, first, finished, results ARGUMENTS);
        EACH_LANE(put(i, j, results[q] ARGUMENTS));
      } else { // masked stores are slow
        KEEP_ROLLED for (int q = 0; q < count; ++q)
          PUT_RESULT(i, first + q, finished[q]);
      }
    }
  }
}

#else

#define SPAN 8
#define EACH_ROW(statement) \
  VECTORS_OF(32, 1) for (int lane = 0; lane < 32; ++lane) { statement; }

INLINE void add_steps(total* sums, slice s, uint bytes, long j PARAMETERS) {
  KEEP_ROLLED for (uint k = 0; k < s.header.steps; ++k) {
    const step_header step = s.steps[k];
    stored entries[32];
    if (s.is_uniform) {
      EACH_ROW(entries[lane] = s.values[k])
    } else {
      global const stored* const own = s.values + k * 32;
      UNROLL for (int line = 0; line < 32; line += 64 / sizeof(stored))
        PREFETCH(own + line + 2048 / sizeof(stored));
      EACH_ROW(entries[lane] = own[lane])
    }
    if (bytes == 0 && step.mask == ~0u) {
      EACH_ROW(sums[lane] += TERM(entries[lane], dense((long)step.base + lane, j ARGUMENTS)))
    } else if (bytes == 0) {
      EACH_ROW(if (step.mask & 1u << lane) sums[lane] += TERM(entries[lane], dense((long)step.base + lane, j ARGUMENTS)))
    } else {
      // Single loads are faster than a gather, if so few are joined at once that they stay in registers.
      PREFETCH(s.offsets + 1024);
      PREFETCH(s.offsets + 1024 + (bytes - 1) * 32);
      // Columns so far apart are not in the cache. The arrays have room beyond the last step.
      if (bytes == 4)
        UNROLL for (int lane = 0; lane < 32; ++lane)
          dense_ahead((long)s.steps[k + 1].base + offset_of(s, bytes, 1, lane), j ARGUMENTS);
      UNROLL for (int first = 0; first < 32; first += SPAN) {
        element x[SPAN];
        UNROLL for (int q = 0; q < SPAN; ++q)
          x[q] = dense((long)step.base + offset_of(s, bytes, 0, first + q), j ARGUMENTS); // padding has an offset of 0
        VECTORS_OF(SPAN, 1) for (int q = 0; q < SPAN; ++q) {
          const int lane = first + q;
          sums[lane] = step.mask & 1u << lane ? sums[lane] + TERM(entries[lane], x[q]) : sums[lane];
        }
      }
      s.offsets += 32 * bytes;
    }
  }
}

INLINE void multiply_slice(uint which, SEGMENT_PARAMETERS PARAMETERS) {
  const slice s = slice_at(which, SEGMENT_ARGUMENTS);
  const long top = shift + which * 32;
  KEEP_ROLLED for (long j = 0; j < columns; ++j) {
    total sums[32];
    EACH_ROW(sums[lane] = 0)
    if (s.header.offset_bytes == 0)
      add_steps(sums, s, 0, j ARGUMENTS);
    else if (s.header.offset_bytes == 1)
      add_steps(sums, s, 1, j ARGUMENTS);
    else if (s.header.offset_bytes == 2)
      add_steps(sums, s, 2, j ARGUMENTS);
    else
      add_steps(sums, s, 4, j ARGUMENTS);

    if (!s.header.is_sorted && s.header.long_rows == 0 && top >= 0 && top + 32 <= rows) {
      result_t results[32];
      EACH_ROW(results[lane] = result(top + lane, j, read(top + lane, j ARGUMENTS), sums[lane] ARGUMENTS))
      EACH_ROW(put(top + lane, j, results[lane] ARGUMENTS))
      continue;
    }
    total kept[32]; // so that `sums` is never indexed, and can stay in registers
    EACH_ROW(kept[lane] = sums[lane])
    KEEP_ROLLED for (uint lane = 0; lane < 32; ++lane) {
      const long i = shift + row_in_segment(s, which, lane);
      if (i >= 0 && i < rows)
        PUT_RESULT(i, j, is_long(s, lane) ? long_row_sum(s, lane, j, SEGMENT_ARGUMENTS) : kept[lane]);
    }
  }
}

#endif

COMPILED_ONCE void multiply_slices(long first, long end, SEGMENT_PARAMETERS PARAMETERS) {
  KEEP_ROLLED for (long which = first; which < end; ++which)
    multiply_slice(which, SEGMENT_ARGUMENTS ARGUMENTS);
}

KERNEL(1)(SEGMENT_PARAMETERS, long slices_each PARAMETERS) {
  RUN_ONCE(1);
  const long first = first_slice + get_group_id(0) * slices_each;
  multiply_slices(first, min(first + slices_each, end_slice), SEGMENT_ARGUMENTS ARGUMENTS);
}
