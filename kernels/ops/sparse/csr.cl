// Compressed rows, for the functions that task_kernels.hpp launches.
// Expects `element` from define_numbers.

typedef struct {
  global const long* starts;
  global const int* columns;
  global const element* values; // or null, in a pattern
} csr;

#define EACH_PLACE(place, a, row) \
  for (long place = (a).starts[row], place##_end = (a).starts[(row) + 1]; place < place##_end; ++place)

INLINE long length_of(csr a, long row) { return a.starts[row + 1] - a.starts[row]; }

typedef struct {
  global const int* columns;
  global const element* values;
  uint length;
} csr_row;

INLINE csr_row row_of(csr a, long row) {
  return (csr_row){a.columns + a.starts[row], a.values + a.starts[row], length_of(a, row)};
}

// The first of a run of up to `most` entries, among which a column is if the row has it.
INLINE uint narrowed(csr_row row, int column, uint most) {
  uint first = 0;
  for (uint count = row.length; count > most; count -= count / 2)
    first += row.columns[first + count / 2] <= column ? count / 2 : 0;
  return first;
}
