// The multiply of a float product: PIECES 16-bit pieces of each operand, on wgmma. Each of the two
// warpgroups takes FRAGMENTS_M slices of 64 rows of the tile.

#define FRAGMENTS_M (TILE_M / 128)
#define FRAGMENTS_N 16
#define FRAGMENT_STEP 64

INLINE uint2 warp_origin(uint warp) { return (uint2)(warp / 4 * (TILE_M / 2) + warp % 4 * 16, 0); }

// In units of 16 bytes: the address, the step to the next chunk, and the step to the next 8 rows.
INLINE ulong descriptor(uint address, uint rows) {
  return (address & 0x3ffff) >> 4 | (ulong)rows << 16 | 8ul << 32;
}

#define FOUR(p, i) "+f"(p[i]), "+f"(p[i + 1]), "+f"(p[i + 2]), "+f"(p[i + 3])
#define SIXTEEN(p, i) FOUR(p, i), FOUR(p, i + 4), FOUR(p, i + 8), FOUR(p, i + 12)

// partial = a * b, plus partial if `keep`, for 64 x 128 x 16.
INLINE void wgmma(float* partial, ulong a, ulong b, int keep) {
  asm volatile("{.reg .pred keep; setp.ne.b32 keep, %66, 0;\n"
               "wgmma.mma_async.sync.aligned.m64n128k16.f32." NARROW "." NARROW " "
               "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, "
               "%17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
               "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, "
               "%47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, "
               "%62, %63}, "
               "%64, %65, keep, 1, 1, 0, 0;}"
               : SIXTEEN(partial, 0), SIXTEEN(partial, 16), SIXTEEN(partial, 32), SIXTEEN(partial, 48)
               : "l"(a), "l"(b), "r"(keep));
}

INLINE void multiply_stage(ring* stages, uint warp, float sums[FRAGMENTS_M][FRAGMENTS_N * 4]) {
  const uint stage = (ulong)acquire_stage(stages);
  const ulong b = descriptor(stage + A_BYTES, TILE_N);
  UNROLL for (int slice = 0; slice < FRAGMENTS_M; ++slice) {
    const ulong a = descriptor(stage + (warp / 4 * (TILE_M / 2) + slice * 64) * 16, TILE_M);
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
