// Output number `counter` of SplitMix64. operators.hpp has its twin.

INLINE ulong scrambled(ulong x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ x >> 27) * 0x94d049bb133111ebul;
  return x ^ x >> 31;
}

INLINE ulong random_bits(ulong counter, ulong seed) {
  return scrambled(scrambled(seed) + (counter + 1) * 0x9e3779b97f4a7c15ul);
}
