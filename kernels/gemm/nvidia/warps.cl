// How the multiplies on mma.sync share a tile of 128 x 128: each of eight warps takes 64 x 32.

#define FRAGMENTS_M 4
#define FRAGMENTS_N 4
#define FRAGMENT_STEP 16

INLINE uint2 warp_origin(uint warp) { return (uint2)(warp / 4 * 64, warp % 4 * 32); }
