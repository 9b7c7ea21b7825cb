// Arithmetic modulo p, on values in [0, p). A function's name ends in the bits that p needs at most:
// 16, 31 (both computed in uint) or 63. modular.hpp is its twin.
//
// Expects no macros.

// p, and a reciprocal: (2^64 - 1) / p up to 31 bits, and else (2^128 - 1) / d - 2^64, where d is p
// shifted to fill 64 bits.
typedef ulong2 modulus_t;

#define WITHIN(x, p) ((x) >= (p) ? (x) - (p) : (x))

// Barrett's method. The quotient is short by one at most.
INLINE uint of_uint_31(uint x, modulus_t m) {
  const uint rest = x - (uint)((ulong)x * (uint)(m.y >> 32) >> 32) * (uint)m.x;
  return WITHIN(rest, (uint)m.x);
}
INLINE uint of_ulong_31(ulong x, modulus_t m) {
  const uint rest = (uint)x - (uint)mul_hi(x, m.y) * (uint)m.x;
  return WITHIN(rest, (uint)m.x);
}
INLINE uint times_31(uint a, uint b, modulus_t m) { return of_ulong_31((ulong)a * b, m); }
INLINE uint of_wide_31(ulong high, ulong low, modulus_t m) {
  const uint middle = of_ulong_31(upsample(of_ulong_31(high, m), (uint)(low >> 32)), m);
  return of_ulong_31(upsample(middle, (uint)low), m);
}

#define of_uint_16 of_uint_31
#define of_ulong_16 of_ulong_31
#define of_wide_16 of_wide_31
INLINE uint times_16(uint a, uint b, modulus_t m) { return of_uint_31(a * b, m); }

// Division of two words by one, after Möller and Granlund. `high` must be below p.
INLINE ulong remainder_63(ulong high, ulong low, modulus_t m) {
  const uint shift = clz(m.x);
  const ulong d = m.x << shift, u1 = high << shift | low >> (64 - shift), u0 = low << shift;
  const ulong q0 = m.y * u1 + u0, q1 = mul_hi(m.y, u1) + u1 + (q0 < u0) + 1;
  const ulong guess = u0 - q1 * d, rest = guess > q0 ? guess + d : guess;
  return WITHIN(rest, d) >> shift;
}
INLINE ulong of_ulong_63(ulong x, modulus_t m) { return remainder_63(0, x, m); }
#define of_uint_63 of_ulong_63
INLINE ulong times_63(ulong a, ulong b, modulus_t m) { return remainder_63(mul_hi(a, b), a * b, m); }
INLINE ulong of_wide_63(ulong high, ulong low, modulus_t m) { return remainder_63(of_ulong_63(high, m), low, m); }

#define LINEAR(bits, word)                                                                              \
  INLINE word plus_##bits(word a, word b, modulus_t m) { return WITHIN(a + b, (word)m.x); }             \
  INLINE word minus_##bits(word a, word b, modulus_t m) { return a < b ? a - b + (word)m.x : a - b; }   \
  INLINE word signed_##bits(word rest, bool negative, modulus_t m) {                                    \
    return negative & rest != 0 ? (word)m.x - rest : rest;                                              \
  }                                                                                                     \
  INLINE word of_int_##bits(int x, modulus_t m) {                                                       \
    return signed_##bits(of_uint_##bits(x < 0 ? -(uint)x : x, m), x < 0, m);                            \
  }                                                                                                     \
  INLINE word of_long_##bits(long x, modulus_t m) {                                                     \
    return signed_##bits(of_ulong_##bits(x < 0 ? -(ulong)x : x, m), x < 0, m);                          \
  }
LINEAR(16, uint)
LINEAR(31, uint)
LINEAR(63, ulong)
#undef LINEAR
