// Finds each sum from its remainders r(t) by the Chinese remainder theorem, and runs the epilogue.
// With M the product of the moduli, the sum is that of r(t) * weight(t), less the nearest multiple
// of M. Only its residue is wanted, so the weights and -M come already reduced: modulo p, or modulo
// 2^128. The multiple is found in fixed point, from weight(t) / M with FRACTION_BITS.
//
// Expects EACH_PLANE (f(t, fraction) for each modulus), FRACTION_BITS, THREADS (the size of a group);
// `number`, FLOATING from define_numbers; PARAMETERS, MODULAR, MODULUS, PUT_RESULT from the emitter;
// the macros of sweep.cl.

// The 32-bit words of a weight that matter. Each has a sum of its own, so that nothing carries.
#if FLOATING
#define WORDS 4
typedef uint4 weight_t;
#else
#define WORDS (sizeof(number) / 4)
typedef uint2 weight_t;
#endif

#define WEIGHT_PARAMETER(t, fraction) , weight_t weight_##t
#define WEIGHT_ARGUMENT(t, fraction) , weight_##t

INLINE void add_term(ulong* sums, uint factor, weight_t weight) {
  sums[0] += (ulong)factor * weight.x;
  sums[1] += WORDS > 1 ? (ulong)factor * weight.y : 0;
#if FLOATING
  sums[2] += (ulong)factor * weight.z;
  sums[3] += factor * weight.w;
#endif
}

INLINE number decoded(global const uchar* first, long plane_step, weight_t minus_product
                      EACH_PLANE(WEIGHT_PARAMETER) PARAMETERS) {
  ulong sums[4] = {0, 0, 0, 0};
  uint multiple = 1 << (FRACTION_BITS - 1);
#define ADD_PLANE(t, fraction)                     \
  multiple += first[t * plane_step] * fraction##u; \
  add_term(sums, first[t * plane_step], weight_##t);
  EACH_PLANE(ADD_PLANE)
  add_term(sums, multiple >> FRACTION_BITS, minus_product);
  const ulong low = sums[0] + (sums[1] << 32);
  const ulong high = ((sums[1] + (sums[0] >> 32)) >> 32) + sums[2] + (sums[3] << 32);
#if FLOATING
  // By its magnitude, whose two words are exact as doubles whenever their sum is.
  const bool negative = (long)high < 0;
  const double magnitude = (double)(negative ? ~high + (low == 0) : high) * 0x1p64 + (double)(negative ? -low : low);
  return negative ? -magnitude : magnitude;
#elif defined(MODULUS)
  return WORDS == 1 ? MODULAR(of_ulong)(low, MODULUS) : remainder_63(high, low, MODULUS);
#else
  return low;
#endif
}

#define DECODE_PARAMETERS weight_t minus_product EACH_PLANE(WEIGHT_PARAMETER), SWEEP_PARAMETERS PARAMETERS

COMPILED_ONCE void decode_tile(uint group, global const uchar* ONCE_RESTRICT planes, DECODE_PARAMETERS) {
#define ALL(i) length
#define DECODE(i, j, plain) \
  PUT_RESULT(i, j, decoded(planes + i * length + j, lines * length, minus_product EACH_PLANE(WEIGHT_ARGUMENT) ARGUMENTS))
  SWEEP(DECODE, ALL)
}

KERNEL(THREADS)(global const uchar* restrict planes, DECODE_PARAMETERS) {
  RUN_ONCE(THREADS);
  decode_tile(get_group_id(0), planes, minus_product EACH_PLANE(WEIGHT_ARGUMENT), SWEEP_ARGUMENTS ARGUMENTS);
}
