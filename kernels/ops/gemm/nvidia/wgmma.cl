// What the multiplies on wgmma share. Each of the two warpgroups takes FRAGMENTS_M slices of 64 rows
// of the tile. A stage is in CHUNKS of 16 bytes along the depth, and an instruction takes two.
//
// Expects TILE_M (the height of a group's tile).

#define FRAGMENTS_M (TILE_M / 128)
#define FRAGMENTS_N 16
#define FRAGMENT_STEP 64

INLINE uint2 warp_origin(uint warp) { return (uint2)(warp / 4 * (TILE_M / 2) + warp % 4 * 16, 0); }

// In units of 16 bytes: the address, the step to the next chunk, and the step to the next 8 rows.
INLINE ulong descriptor(uint address, uint rows) {
  return (address & 0x3ffff) >> 4 | (ulong)rows << 16 | 8ul << 32;
}

INLINE ulong slice_of_a(uint stage, uint warp, int slice) {
  return descriptor(stage + (warp / 4 * (TILE_M / 2) + slice * 64) * 16, TILE_M);
}

#define FOUR(kind, p, i) kind(p[i]), kind(p[i + 1]), kind(p[i + 2]), kind(p[i + 3])
#define SIXTEEN(kind, p, i) FOUR(kind, p, i), FOUR(kind, p, i + 4), FOUR(kind, p, i + 8), FOUR(kind, p, i + 12)

// sums = a * b, plus sums if `keep`, for 64 x 128. `kind` is the constraint of a sum's register.
#define WGMMA(types, options, kind, sums, a, b, keep)                                                  \
  asm volatile("{.reg .pred keep; setp.ne.b32 keep, %66, 0;\n"                                         \
               "wgmma.mma_async.sync.aligned.m64n128" types " "                                        \
               "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, "          \
               "%17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "           \
               "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, "           \
               "%47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, "           \
               "%62, %63}, %64, %65, keep" options ";}"                                                \
               : SIXTEEN(kind, sums, 0), SIXTEEN(kind, sums, 16), SIXTEEN(kind, sums, 32),             \
                 SIXTEEN(kind, sums, 48)                                                               \
               : "l"(a), "l"(b), "r"(keep))
