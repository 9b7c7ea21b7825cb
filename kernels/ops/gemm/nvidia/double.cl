// The multiply of a double product, on the f64 tensor instruction. The operands are packed in chunks
// of 8 along the depth, and A in fragments.
//
// Expects A_BYTES (A's part of a stage), CHUNKS (the chunks in a stage), TILE_M (the height of a
// group's tile), TILE_N (the width of a group's tile); the macros of warps.cl.

// The instruction wants depths t and t + 4 from lane t of each four. The order of a sum is ours to
// choose, so both operands give 2t and 2t + 1 instead, and each load fills neighbouring registers.
INLINE void multiply_stage(ring* stages, uint warp, double sums[FRAGMENTS_M][FRAGMENTS_N * 4]) {
  local const double2* const stage = (local const double2*)acquire_stage(stages) + get_local_id(0) % 32;
  local const double2* const a = stage + warp_origin(warp).x * 4;
  local const double2* const b = stage + A_BYTES / 16 + warp_origin(warp).y * 4;
  UNROLL for (int chunk = 0; chunk < CHUNKS; ++chunk) {
    double2 y[FRAGMENTS_N];
    UNROLL for (int j = 0; j < FRAGMENTS_N; ++j)
      y[j] = b[(chunk * TILE_N + j * 8) * 4];
    UNROLL for (int i = 0; i < FRAGMENTS_M; ++i) {
      const double2 even = a[(chunk * TILE_M + i * 16) * 4], odd = a[(chunk * TILE_M + i * 16 + 8) * 4];
      UNROLL for (int j = 0; j < FRAGMENTS_N; ++j) {
        double* const c = sums[i] + 4 * j;
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
                     : "d"(even.x), "d"(even.y), "d"(odd.x), "d"(odd.y), "d"(y[j].x), "d"(y[j].y));
      }
    }
  }
  // Ordinary loads must be finished before a bulk copy, which is another proxy, overwrites them.
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  release_stage(stages);
}
