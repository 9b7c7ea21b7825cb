// The multiply of tiled.cl on Hopper's f64 tensor instruction, with no packing. A warp covers 8 x 4 places
// of its team. Lane 4g + t then gets from the instruction just the sums that place (g, t) owns.
//
// Expects DEPTH, GROUP_M, GROUP_N, SLICES, TILE_M, TILE_N, as tiled.cl does.

INLINE uint2 place_in_warps(uint t) {
  return (uint2)(t / 32 / (GROUP_N / 4) * 8 + t % 32 / 4, t / 32 % (GROUP_N / 4) * 4 + t % 4);
}

// Each lane gives level t of four. The pitches are in vectors.
INLINE void multiply_doubles(local const double2* a, uint a_pitch, local const double2* b, uint b_pitch, uint slice,
                             uint2 place, double sums[TILE_M / GROUP_M][TILE_N / GROUP_N]) {
  const uint level = slice * (DEPTH / SLICES) + place.y % 4;
  a += level * a_pitch + place.x;
  local const double* const columns = (local const double*)(b + level * b_pitch + place.y / 4 * 4) + place.x % 8;
  UNROLL for (int l = 0; l < DEPTH / SLICES; l += 4) {
    double y[TILE_N / GROUP_N / 2];
    UNROLL for (int j = 0; j < TILE_N / GROUP_N; j += 2)
      y[j / 2] = columns[2 * l * b_pitch + j * GROUP_N];
    UNROLL for (int i = 0; i < TILE_M / GROUP_M; i += 2) {
      const double2 x = a[l * a_pitch + i / 2 * GROUP_M];
      UNROLL for (int j = 0; j < TILE_N / GROUP_N; j += 2)
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+d"(sums[i][j]), "+d"(sums[i][j + 1]), "+d"(sums[i + 1][j]), "+d"(sums[i + 1][j + 1])
            : "d"(x.x), "d"(x.y), "d"(y[j / 2]));
    }
  }
}
