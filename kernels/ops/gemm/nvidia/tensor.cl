// The frame of every product on Hopper's tensor cores. One work-group stays on each multiprocessor
// and walks over tiles of C: two warpgroups multiply, and one thread of the third feeds them.
//
// Expects A_BYTES (A's part of a stage), BAND (the rows of tiles that are walked together), B_BYTES
// (B's part of a stage), STAGES (the stages in shared memory), TILE_M (the height of a group's tile),
// TILE_N (the width of a group's tile); `element`, PARTS from define_numbers; PARAMETERS from the
// emitter; the macros of product.cl, ring.cl, store.cl and one of bytes.cl, double.cl and split.cl.

// Every multiprocessor ends its tile at about the same time, and would then wait for memory.
INLINE void prefetch_epilogue(uint2 tile, long m, long n PARAMETERS) {
  const uint line = 128 / sizeof(element), lines_down = TILE_M / line;
  KEEP_ROLLED for (uint e = get_local_id(0); e < lines_down * TILE_N / PARTS; e += 32 * CONSUMER_WARPS)
    result_ahead(min((long)tile.x * TILE_M + e % lines_down * line, m - 1),
                 min((long)tile.y * TILE_N / PARTS + e / lines_down, n / PARTS - 1) ARGUMENTS);
}

KERNEL(384)(global const char* a, global const char* b, long m, long n, long stage_count FINDINGS_PARAMETERS PARAMETERS) {
  // The driver compiles for sm_90, which has no wgmma, and accepts this line only inside a kernel.
  asm volatile(".target sm_90a");
  local char memory[STAGES * STAGE_BYTES] __attribute__((aligned(1024)));
  local ulong barriers[2 * STAGES];
  RETURN_UNLESS_CHOSEN
  ring stages = {memory, (uint)(ulong)barriers, 0, 0};
  const uint t = get_local_id(0), depth = stage_count;
  const uint tiles_m = parts_in(m, TILE_M), tiles_n = parts_in(n, TILE_N);
  if (t == 0)
    set_up(stages);
  barrier(CLK_LOCAL_MEM_FENCE);

  uint warp = t / 32;
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(warp)); // marks it uniform
  if (warp >= CONSUMER_WARPS) {
    // The feeders hand their registers to the others.
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (t == 32 * CONSUMER_WARPS)
      for (uint index = get_group_id(0); index < tiles_m * tiles_n; index += get_num_groups(0)) {
        const uint2 tile = tile_at(index, tiles_m, tiles_n, BAND);
        for (uint s = 0; s < depth; ++s)
          fill_stage(&stages, a + ((size_t)tile.x * depth + s) * A_BYTES,
                     b + ((size_t)tile.y * depth + s) * B_BYTES);
      }
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    for (uint index = get_group_id(0); index < tiles_m * tiles_n; index += get_num_groups(0)) {
      DECLARE_SUMS
      const uint2 tile = tile_at(index, tiles_m, tiles_n, BAND);
      KEEP_ROLLED for (uint s = 0; s < depth; ++s) {
        if (s == depth - min(depth, 8u))
          prefetch_epilogue(tile, m, n ARGUMENTS);
        multiply_stage(&stages, warp, sums);
      }
      STORE_SUMS(tile, warp);
    }
  }
}
