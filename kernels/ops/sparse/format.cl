// The headers of a sliced matrix. slices.hpp describes the format.
// Expects no macros.

typedef struct {
  uint first_step, first_offsets, long_rows, first_long_row;
  ushort steps;
  uchar offset_bytes, is_sorted;
} slice_header;

typedef struct __attribute__((aligned(8))) {
  int base;
  uint mask;
} step_header;
