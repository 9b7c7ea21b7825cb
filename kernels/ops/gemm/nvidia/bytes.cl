// The multiply of the exact engine, on wgmma. Its sums are exact, and wrap at 32 bits.
// Expects A_BYTES (A's part of a stage), CHUNKS (the chunks in a stage), TILE_M (the height of a
// group's tile), TILE_N (the width of a group's tile); the macros of wgmma.cl and store.cl.

INLINE void multiply_stage(ring* stages, uint warp, uint sums[FRAGMENTS_M][FRAGMENTS_N * 4]) {
  const uint stage = (ulong)acquire_stage(stages);
  const ulong b = descriptor(stage + A_BYTES, TILE_N);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  UNROLL for (int chunk = 0; chunk < CHUNKS; chunk += 2)
    UNROLL for (int slice = 0; slice < FRAGMENTS_M; ++slice)
      WGMMA("k32.s32." BYTE_TYPES, "", "+r", sums[slice], slice_of_a(stage, warp, slice) + chunk * TILE_M,
            b + chunk * TILE_N, 1);
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  release_stage(stages);
  UNROLL for (int slice = 0; slice < FRAGMENTS_M; ++slice)
    UNROLL for (int q = 0; q < 64; ++q)
      asm volatile("" : "+r"(sums[slice][q])::"memory"); // not to be read before the wait
}
