// How the multiplies on mma.sync share a tile of TILE_M x 128: eight warps, in two rows of four.
// Expects TILE_M.

#define FRAGMENTS_M (TILE_M / 32)
#define FRAGMENTS_N 4
#define FRAGMENT_STEP 16

INLINE uint2 warp_origin(uint warp) { return (uint2)(warp / 4 * (TILE_M / 2), warp % 4 * 32); }
