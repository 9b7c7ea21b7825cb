// What the substitution kernels share. Each solves a triangular system of up to SIDE rows in place,
// for SPAN columns. An upper triangle is a lower one with its indices reversed.
//
// Expects SIDE, TRIANGLE_ALONG_ROWS (the triangle's layout); `element` from define_numbers; PARAMETERS
// from the emitter; the macros of arithmetic.cl.

#define AT(i) (upper ? size - 1 - (i) : (i))

typedef element triangle_column[SIDE + 1]; // padded against bank conflicts

// Beyond `size` it is the identity.
INLINE void load_triangle(local triangle_column* lower, int size, bool upper, int unit PARAMETERS) {
  EACH_OF_SQUARE(e, SIDE) {
    const int i = TRIANGLE_ALONG_ROWS ? e / SIDE : e % SIDE, j = TRIANGLE_ALONG_ROWS ? e % SIDE : e / SIDE;
    const element stored = triangle(AT(min(i, size - 1)), AT(min(j, size - 1)) ARGUMENTS);
    lower[j][i] = i < size && j + unit <= i ? stored : FROM_REAL(i == j);
  }
}
