// What the scan of a float product leaves on the device. doc/accuracy.md gives the reasons.
// Exponents here are the biased field of a float: 0 for zero and subnormals, 255 for Inf and NaN.
//
// Expects no macros.

#define PLAIN_FMA 0
#define FP16X3 1
#define BF16X6 2
#define UNSCANNED 3 // a product of another type

#define NOT_LEVEL 1
#define NOT_SPLITTABLE 2

typedef struct {
  uint method; // set by the packing kernels, from the rest
  uint flaws;
  uint top[2];   // for each operand, its largest exponent; for A, with log2(k) added
  uint depth[2]; // for each operand, 255 less the smallest exponent of an entry that is not 0
} verdict;

// What the scan keeps of one segment of a row.
typedef struct {
  ushort near[8]; // near[d] entries have an exponent of at least top - d
  ushort top;
  ushort bottom;
} summary;

// A level row is scaled so that its largest entry has this exponent, and lies in [2^14, 2^15).
#define SCALED_TOP (127 + 14)

INLINE uint method_for(global const verdict* found) {
  if ((found->flaws & NOT_LEVEL) == 0)
    return FP16X3;
  const int highest = (int)(found->top[0] + found->top[1]) - 2 * 127 + 2;
  const int lowest = 2 * (255 - 127) - (int)(found->depth[0] + found->depth[1]);
  return (found->flaws & NOT_SPLITTABLE) == 0 && highest <= 126 && lowest >= -126 ? BF16X6 : PLAIN_FMA;
}
