// Finds each sum from its remainders r(t) by the Chinese remainder theorem, and runs the epilogue.
// With M the product of the moduli, the sum is that of r(t) * weight(t), less the nearest multiple
// of M. Only its residue is wanted, so the weights and -M come already reduced. The multiple is found
// in fixed point, from weight(t) / M with FRACTION_BITS.

#define WEIGHT_PARAMETER(t, fraction) , ulong weight_##t
#define WEIGHT_ARGUMENT(t, fraction) , weight_##t

INLINE void add_term(ulong* low, ulong* high, uint factor, ulong weight) {
  *low += (ulong)factor * (uint)weight;
  *high += sizeof(number) == 8 ? (ulong)factor * (uint)(weight >> 32) : 0;
}

INLINE number decoded(global const uchar* restrict first, long plane_step, ulong minus_product
                      EACH_PLANE(WEIGHT_PARAMETER) PARAMETERS) {
  ulong low = 0, high = 0;
  uint multiple = 1 << (FRACTION_BITS - 1);
#define ADD_PLANE(t, fraction)                   \
  multiple += first[t * plane_step] * fraction##u; \
  add_term(&low, &high, first[t * plane_step], weight_##t);
  EACH_PLANE(ADD_PLANE)
  add_term(&low, &high, multiple >> FRACTION_BITS, minus_product);
#ifndef MODULUS
  return low + (high << 32);
#else
  if (sizeof(number) == 4)
    return MODULAR(of_ulong)(low, MODULUS);
  high += low >> 32;
  return remainder_63(high >> 32, high << 32 | (uint)low, MODULUS);
#endif
}

KERNEL(THREADS)(global const uchar* restrict planes, ulong minus_product EACH_PLANE(WEIGHT_PARAMETER),
                SWEEP_PARAMETERS PARAMETERS) {
#define ALL(i) length
#define DECODE(i, j, plain) \
  PUT_RESULT(i, j, decoded(planes + i * length + j, lines * length, minus_product EACH_PLANE(WEIGHT_ARGUMENT) ARGUMENTS))
  SWEEP(DECODE, ALL)
}
