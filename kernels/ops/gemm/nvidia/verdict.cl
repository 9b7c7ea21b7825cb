// What the scan of a float product leaves on the device. doc/accuracy.md gives the reasons.
// Exponents here are the biased field of a float: 0 for zero and subnormals, 255 for Inf and NaN.
//
// Expects no macros.

#define PLAIN_FMA 0
#define FP16X3 1
#define BF16X6 2
#define UNSCANNED 3 // a product of another type

typedef struct {
  uint method;    // this and the next are set by the packing kernel, from the rest
  uint is_lifted; // whether both operands have been multiplied by LIFT
  uint far[2];    // for each operand, the largest share of a row that is far below the row's largest entry
  uint top[2];    // for each operand, its largest exponent
  uint depth[2];  // for each operand, 255 less the smallest exponent of an entry that is not 0
} verdict;

#define WHOLE_ROW 1024 // as a share

// It takes the last bit of the smallest subnormal into the normal range.
#define LIFT_BITS 24
#define LIFT 0x1p24f

// The span of a panel is the first and the end of the blocks of this depth that are not all zeros.
#define SPAN_DEPTH 64

// What the scan keeps of one segment of a row.
typedef struct {
  ushort near[8]; // near[d] entries have an exponent of at least top - d
  ushort top;
  ushort bottom;
} summary;

// A level row is scaled so that its largest entry has this exponent, and lies in [2^14, 2^15).
#define SCALED_TOP (127 + 14)

// Whether, with both operands multiplied by 2^lift, no first piece rounds up to Inf and no sum overflows.
INLINE bool has_room(global const verdict* found, long k, int lift) {
  const int highest = (int)(found->top[0] + found->top[1]) - 2 * 127 + 2 + 64 - (int)clz(k - 1);
  return max(found->top[0], found->top[1]) + lift < 254 && highest + 2 * lift <= 126;
}

INLINE uint method_for(global const verdict* found, long k) {
  if (k >= 256 && 4 * (found->far[0] + found->far[1]) <= 3 * WHOLE_ROW)
    return FP16X3;
  // With no lift, no bit of a piece may fall below 2^-126, and no term either.
  const int lowest = 2 * (255 - 127) - (int)(found->depth[0] + found->depth[1]);
  const bool is_normal = max(found->depth[0], found->depth[1]) <= 255 - 24 && lowest >= -126;
  return has_room(found, k, is_normal ? 0 : LIFT_BITS) ? BF16X6 : PLAIN_FMA;
}
