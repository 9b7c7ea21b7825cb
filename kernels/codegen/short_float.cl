// Conversions for the two 16-bit floating-point types.
// Expects no macros.

// A float that rounds on to 16 bits as x itself would: an inexact one ends in an odd bit, so that
// it cannot be mistaken for a tie.
#define FLOAT_FOR_16_BITS(x) as_float(as_uint(convert_float_rtz(x)) | (convert_float_rtp(x) > convert_float_rtn(x)))

INLINE float bfloat16_value(ushort bits) { return as_float((uint)bits << 16); }

INLINE ushort bfloat16_bits(float value) {
  const uint bits = as_uint(value);
  return isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
