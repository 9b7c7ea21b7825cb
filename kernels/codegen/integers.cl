// The operators on integers that are more than an expression. ir/numbers.hpp has their twins.
// Expects no macros.

INLINE ulong whole_power(ulong base, ulong exponent, bool is_negative) {
  ulong power = !is_negative || base == 1 || base == -1ul;
  for (; exponent != 0; exponent >>= 1, base *= base)
    power *= exponent & 1 ? base : 1;
  return power;
}

INLINE ulong scrambled(ulong x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ x >> 27) * 0x94d049bb133111ebul;
  return x ^ x >> 31;
}

// Output number `counter` of SplitMix64.
INLINE ulong random_bits(ulong counter, ulong seed) {
  return scrambled(scrambled(seed) + (counter + 1) * 0x9e3779b97f4a7c15ul);
}

INLINE ulong random_below(ulong bits, ulong count) {
  if (count == 0)
    return bits;
  for (ulong seed = bits, counter = 0; bits - bits % count > -count; ++counter)
    bits = random_bits(counter, seed);
  return bits % count;
}
