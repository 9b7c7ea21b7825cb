// What the kernels of a sparse matrix times a dense one share. slices.hpp describes the format.
// Expects COMPLEX_DENSE and COMPLEX_VALUES (whether each operand is complex), `stored` (the type of its values); `element`,
// `number`, FLOATING from define_numbers; the types of format.cl.

#if FLOATING
typedef element total;
#else
typedef number total;
#endif

#if COMPLEX_VALUES && !COMPLEX_DENSE
#define TERM(value, entry) ((value) * (entry).x)
#elif COMPLEX_VALUES
#define TERM(value, x) JOIN(times_, number)(value, x)
#else
#define TERM(value, x) ((number)(value) * (total)(x))
#endif

// Row r of the segment is row `shift + r` of the result, which may not have it. `partials` has the sum of
// each chunk of the long rows, for each column.
#define SEGMENT_PARAMETERS                                                                                     \
  global const slice_header *slices, global const step_header *steps, global const uchar *offsets,         \
      global const int *value_starts, global const stored *values, global const uint *first_chunks,            \
      global const total *partials, long shift, long first_slice, long end_slice, long rows, long columns
#define SEGMENT_ARGUMENTS \
  slices, steps, offsets, value_starts, values, first_chunks, partials, shift, first_slice, end_slice, rows, columns

// One slice, with its arrays.
typedef struct {
  slice_header header;
  global const step_header* steps;
  global const uchar *places, *offsets;
  global const stored* values;
  bool is_uniform;
} slice;

INLINE slice slice_at(uint which, SEGMENT_PARAMETERS) {
  const slice_header header = slices[which];
  const int start = value_starts[which];
  global const uchar* const places = offsets + (size_t)header.first_offsets * 32;
  return (slice){header, steps + header.first_step, places, places + header.is_sorted * 32,
                 values + (start < 0 ? ~start : start), start < 0};
}

INLINE uint row_in_segment(slice s, uint which, uint lane) {
  return s.header.is_sorted ? which / 8 * 256 + s.places[lane] : which * 32 + lane;
}

INLINE uint offset_of(slice s, uint bytes, uint k, uint lane) {
  const uint place = k * 32 + lane;
  return bytes == 0   ? lane
         : bytes == 1 ? s.offsets[place]
         : bytes == 2 ? ((global const ushort*)s.offsets)[place]
                      : ((global const uint*)s.offsets)[place];
}

INLINE stored value_of(slice s, uint k, uint lane) { return s.values[s.is_uniform ? k : k * 32 + lane]; }

INLINE bool is_long(slice s, uint lane) { return s.header.long_rows >> lane & 1; }

INLINE total long_row_sum(slice s, uint lane, long j, SEGMENT_PARAMETERS) {
  global const uint* const chunks = first_chunks + s.header.first_long_row + popcount(s.header.long_rows & ((1u << lane) - 1));
  total sum = 0;
  for (long chunk = chunks[0]; chunk < chunks[1]; ++chunk)
    sum += partials[chunk * columns + j];
  return sum;
}
