// A CPU's vectors: WIDTH of `number`, which is 2, 4, 8 or 16.

typedef JOIN(number, WIDTH) vec;
#define load_vec(pointer) JOIN(vload, WIDTH)(0, pointer)
#define store_vec(value, pointer) JOIN(vstore, WIDTH)(value, 0, pointer)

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
