// The multiply of a float product: PIECES 16-bit pieces of each operand, on wgmma.
// Expects A_BYTES (A's part of a stage), CHUNKS (the chunks in a stage), NARROW (PTX's name for the
// 16-bit type), PIECES, TILE_M (the height of a group's tile), TILE_N (the width of a group's tile);
// the macros of wgmma.cl.

// partial = a * b, plus partial if `keep`, for 64 x 128 x 16.
INLINE void wgmma(float* partial, ulong a, ulong b, int keep) {
  WGMMA("k16.f32." NARROW "." NARROW, ", 1, 1, 0, 0", "+f", partial, a, b, keep);
}

INLINE void multiply_stage(ring* stages, uint warp, float sums[FRAGMENTS_M][FRAGMENTS_N * 4]) {
  const uint stage = (ulong)acquire_stage(stages);
  const ulong b = descriptor(stage + A_BYTES, TILE_N);
  UNROLL for (int slice = 0; slice < FRAGMENTS_M; ++slice) {
    const ulong a = slice_of_a(stage, warp, slice);
    float partial[64];
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    // The smallest products come first, because the tensor core truncates as it adds.
    UNROLL for (int order = PIECES - 1; order >= 0; --order)
      UNROLL for (int piece = 0; piece < PIECES; ++piece)
        UNROLL for (int chunk = 0; chunk < CHUNKS; chunk += 2)
          if (piece <= order)
            wgmma(partial, a + (piece * CHUNKS + chunk) * TILE_M,
                  b + ((order - piece) * CHUNKS + chunk) * TILE_N,
                  order < PIECES - 1 || piece > 0 || chunk > 0);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    if (slice == FRAGMENTS_M - 1)
      release_stage(stages);
    // A rounded add after each stage stops the drift.
    UNROLL for (int q = 0; q < 64; ++q) {
      asm volatile("" : "+f"(partial[q])::"memory"); // not to be read before the wait
      sums[slice][q] += partial[q];
    }
  }
}
