// Turns an operand into PLANES of words, which follow one another along the depth and run in the
// operand's own direction. The order of a sum is free, so word w of a row holds its entries w,
// w + words, and so on: then every read is along memory.
//
// With REMAINDERS, `shift` is p or 0. Without, the limbs are those of the entry plus `offset`, less
// `shift` where that sum does not fit them.
//
// Expects ALONG_DEPTH (the layout of the operand), DIGITS (the digits in a word, or 0), PLANES,
// REMAINDERS, RIGHT (which operand it is), THREADS (the size of a group); `number` from define_numbers;
// PARAMETERS from the emitter; the macros of sweep.cl.

#define DIGIT_BITS (32 / DIGITS)

// From 0 to 255. The right operand's digits are these less 128.
INLINE uint digit_of(number x, int plane) {
#if REMAINDERS
  // In pieces, the top one signed, whose weighted sum is small and positive.
  const uint m = small_modulus(plane), start = RIGHT ? 128 : 0;
  if (sizeof(number) == 4)
    return ((uint)(x & 0xffff) + ((int)x >> 16) * ((1 << 16) % m) + (m << 15) + start) % m;
  return ((uint)(x & 0x3fffff) + (uint)((ulong)x >> 22 & 0x1fffff) * ((1 << 22) % m) +
          (int)((long)x >> 43) * (uint)((1ul << 43) % m) + (m << 20) + start) % m;
#else
  return x >> 8 * (RIGHT ? PLANES - 1 - plane : plane) & 255;
#endif
}

INLINE number prepared(number x, number offset, number shift) {
  if (REMAINDERS)
    return x > shift / 2 ? x - shift : x;
  return x + offset - ((x + offset) >> 8 * (PLANES - 1) > 255 ? shift : 0);
}

INLINE void write_words(global uint* first_word, long plane_step, long i, long w, long words,
                   long depth, bool whole, number offset, number shift PARAMETERS) {
  number values[DIGITS];
  uint present = 0;
  UNROLL for (int q = 0; q < DIGITS; ++q) {
    const bool inside = whole || w + q * words < depth;
    values[q] = prepared(entry(i, inside ? w + q * words : w ARGUMENTS), offset, shift);
    present |= inside ? UINT_MAX >> (32 - DIGIT_BITS) << q * DIGIT_BITS : 0;
  }
  UNROLL for (int plane = 0; plane < PLANES; ++plane) {
    uint word = 0;
    UNROLL for (int q = 0; q < DIGITS; ++q)
      word |= digit_of(values[q], plane) << q * DIGIT_BITS;
    if (RIGHT)
      word = DIGITS == 4 ? word ^ 0x80808080 : (word + 0x7f807f80) ^ 0x80008000;
    first_word[plane * plane_step] = word & present;
  }
}

COMPILED_ONCE void encode_tile(uint group, global uint* ONCE_RESTRICT planes, long depth, ulong offset, ulong shift,
                            SWEEP_PARAMETERS PARAMETERS) {
  const long words = ALONG_DEPTH ? length : lines, whole_words = depth - (DIGITS - 1) * words;
#if ALONG_DEPTH
#define WHOLE_UNTIL(i) whole_words
#define ENCODE(i, w, whole) write_words(planes + i * PLANES * words + w, words, i, w, words, depth, whole, offset, shift ARGUMENTS)
#else
#define WHOLE_UNTIL(w) (w < whole_words ? length : 0)
#define ENCODE(w, i, whole) write_words(planes + w * length + i, words * length, i, w, words, depth, whole, offset, shift ARGUMENTS)
#endif
  SWEEP(ENCODE, WHOLE_UNTIL)
}

KERNEL(THREADS)(global uint* restrict planes, long depth, ulong offset, ulong shift, SWEEP_PARAMETERS PARAMETERS) {
  RUN_ONCE(THREADS);
  encode_tile(get_group_id(0), planes, depth, offset, shift, SWEEP_ARGUMENTS ARGUMENTS);
}
