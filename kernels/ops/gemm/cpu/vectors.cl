// A CPU's vectors: WIDTH of `number`, which is 2, 4, 8 or 16.
// Expects A_SIGNED (whether A's bytes are the signed ones), DIGITS (the digits in a word, or 0),
// KEEPS_TARGETS (whether the driver keeps a `target` attribute), VECTOR_BITS (the size of a vector),
// WIDTH; `number` from define_numbers.

typedef JOIN(number, WIDTH) vec;
#define load_vec(pointer) JOIN(vload, WIDTH)(0, pointer)

// The host has found VNNI, which the driver does not compile for. Only a function that stays apart
// can ask for more than its caller has. Inline assembly would crash PoCL 5 and 6.
// Unless the driver KEEPS_TARGETS, it would drop that request and abort. Then the built-in is there
// if the driver knows the processor, and else the build fails, and so does the self-check.
#if DIGITS == 4 && KEEPS_TARGETS && WIDTH == 16
#define WITH_VNNI __attribute__((target("avx512vnni")))
#elif DIGITS == 4 && KEEPS_TARGETS
#define WITH_VNNI __attribute__((target("avxvnni")))
#else
#define WITH_VNNI
#endif

// x is from A and y from B. See gemm/product.cl for DIGITS.
INLINE WITH_VNNI vec multiply_add(vec x, vec y, vec sum) {
#if DIGITS == 4
  typedef int words __attribute__((vector_size(sizeof(vec))));
  return __builtin_astype(JOIN(__builtin_ia32_vpdpbusd, VECTOR_BITS)(__builtin_astype(sum, words),
      __builtin_astype(A_SIGNED ? y : x, words), __builtin_astype(A_SIGNED ? x : y, words)), vec);
#elif DIGITS == 2 && (WIDTH == 16 && defined(__AVX512BW__) || WIDTH == 8 && defined(__AVX2__) || WIDTH == 4 && defined(__SSE2__))
  typedef short digits __attribute__((vector_size(sizeof(vec))));
  return sum + __builtin_astype(JOIN(__builtin_ia32_pmaddwd, VECTOR_BITS)(__builtin_astype(x, digits), __builtin_astype(y, digits)), vec);
#elif DIGITS == 2
#define HIGH_DIGITS(words) JOIN(as_uint, WIDTH)(JOIN(as_int, WIDTH)(words) >> 16)
  return sum + HIGH_DIGITS(x) * HIGH_DIGITS(y) + HIGH_DIGITS(x << 16) * HIGH_DIGITS(y << 16);
#else
  return sum + x * y;
#endif
}

// Taking the even and the odd lanes of each pair of vectors, log2(WIDTH) times, is a transposition.
INLINE void transpose(vec* square) {
  UNROLL for (int round = 1; round < WIDTH; round *= 2) {
    vec next[WIDTH];
    UNROLL for (int v = 0; v < WIDTH / 2; ++v) {
      next[v] = (vec)(square[2 * v].even, square[2 * v + 1].even);
      next[v + WIDTH / 2] = (vec)(square[2 * v].odd, square[2 * v + 1].odd);
    }
    UNROLL for (int v = 0; v < WIDTH; ++v)
      square[v] = next[v];
  }
}
