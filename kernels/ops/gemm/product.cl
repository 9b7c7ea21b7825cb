// Every back end multiplies real `number`s. Both operands are indexed (row, depth), so the right
// one is transposed.
//
// A complex product is the real one in which A has each entry as (re, im), and B has each as the
// block [re im; -im re]. Then neighbouring columns of the result are the PARTS of one `element`.
//
// For the exact engine a number is a word of DIGITS neighbours along the depth, and the product of
// two is the sum of the products of their digits. Four digits are bytes, signed in one operand and
// unsigned in the other. Two are signed 16-bit numbers.
//
// Expects A_ALONG_DEPTH (A's layout), B_ALONG_DEPTH (B's layout); `element`, `number`, PARTS from
// define_numbers; ARGUMENTS from the emitter.

#if PARTS == 1
#define LEFT_ENTRY(f, i, l) ((number)f(i, l ARGUMENTS))
#define RIGHT_ENTRY LEFT_ENTRY
#define JOINED(sums) ((element)(sums)[0])
#else
INLINE number left_part(element z, long l) { return l & 1 ? z.y : z.x; }
INLINE number right_part(element z, long j, long l) {
  return (j & 1) == (l & 1) ? z.x : j & 1 ? z.y : -z.y;
}
#define LEFT_ENTRY(f, i, l) left_part(f(i, (l) >> 1 ARGUMENTS), l)
#define RIGHT_ENTRY(f, j, l) right_part(f((j) >> 1, (l) >> 1 ARGUMENTS), j, l)
#define JOINED(sums) ((element)((sums)[0], (sums)[1]))
#endif

#define a_entry(i, l) LEFT_ENTRY(a_operand, i, l)
#define b_entry(j, l) RIGHT_ENTRY(b_operand, j, l)
// For a kernel that treats both operands alike.
#define entry(of_b, i, l) ((of_b) ? b_entry(i, l) : a_entry(i, l))
#define ALONG_DEPTH(of_b) ((of_b) ? B_ALONG_DEPTH : A_ALONG_DEPTH)

// For the PARTS finished sums that begin in column j: what the epilogue reads, and its store.
// `shift` moves the stored rows, for a product whose depth is cut into parts.
#define epilogue_reads(i, j) read(i, (j) >> (PARTS - 1) ARGUMENTS)
#define store(shift, i, j, reads, sums)  \
  put((shift) + (i), (j) >> (PARTS - 1), \
      result(i, (j) >> (PARTS - 1), reads, JOINED(sums) ARGUMENTS) ARGUMENTS)

// Whether a tile has an entry that is stored. Entry (i, j) of C is, if `corner + side * (i - j)` is positive.
INLINE bool meets_triangle(long corner, long side, uint2 tile, long tile_m, long tile_n) {
  return corner + side * ((tile.x + (side > 0)) * tile_m - (tile.y + (side < 0)) * (tile_n / PARTS)) > side * side;
}

// Walks the tiles of C in bands, so that the tiles in flight share their operands in cache.
INLINE uint2 tile_at(uint index, uint tiles_m, uint tiles_n, uint band) {
  const uint top = index / (band * tiles_n) * band, height = min(band, tiles_m - top);
  const uint in_band = index - top * tiles_n;
  return (uint2)(top + in_band % height, in_band / height);
}
