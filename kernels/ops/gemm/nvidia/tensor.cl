// The frame of every product on Hopper's tensor cores. One work-group stays on each multiprocessor: two
// warpgroups multiply, and one thread of the third feeds them. A task is a tile of C and a part of the depth.
// The feeder draws the next from a counter, since tasks may differ in length, and leaves that counter 0.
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

// What the feeder hands on with the first stage of a task. After the last task comes one of no stages.
typedef struct {
  uint2 tile;
  uint part, stages;
} task;

INLINE uint uniform_in_warp(uint x) {
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(x));
  return x;
}

// The stages of a tile outside which one operand has only zeros.
#if METHOD == BF16X6
#define STAGES_OF(tile) nonzero_stages(spans[(tile).x], spans[tiles_m + (tile).y], depth)
INLINE uint2 nonzero_stages(uint2 a, uint2 b, uint depth) {
  const uint stage_depth = CHUNKS * 8;
  return (uint2)(min(max(a.x, b.x), depth) * (SPAN_DEPTH / stage_depth), min(a.y, b.y) * (SPAN_DEPTH / stage_depth));
}
#else
#define STAGES_OF(tile) ((uint2)(0, depth))
#endif
#define LENGTH(stages) sub_sat((stages).y, (stages).x)

KERNEL(384)(global const char* a, global const char* b, long m, long n, long stage_count, long corner, long side,
            long part_stages, global uint* drawn FINDINGS_PARAMETERS PARAMETERS) {
  // The driver compiles for sm_90, which has no wgmma, and accepts this line only inside a kernel.
  asm volatile(".target sm_90a");
  local char memory[STAGES * STAGE_BYTES] __attribute__((aligned(1024)));
  local ulong barriers[2 * STAGES];
  local task tasks[STAGES];
  RETURN_UNLESS_CHOSEN
  ring stages = {memory, (uint)(ulong)barriers, 0, 0};
  const uint t = get_local_id(0), warp = uniform_in_warp(t / 32);
  if (t == 0)
    set_up(stages);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (warp >= CONSUMER_WARPS) {
    // The feeders hand their registers to the others.
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (t == 32 * CONSUMER_WARPS) {
      const uint depth = stage_count, each = part_stages, tiles_m = parts_in(m, TILE_M), tiles_n = parts_in(n, TILE_N);
      const uint tiles = tiles_m * tiles_n, count = tiles * ((depth + each - 1) / each);
      // The long tasks go first.
      const bool backwards = LENGTH(STAGES_OF((uint2)(tiles_m - 1, tiles_n - 1))) > LENGTH(STAGES_OF((uint2)0));
      for (uint index = get_group_id(0), later; index < count; index = get_num_groups(0) + later) {
        asm volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(later) : "l"(drawn), "r"(count - 1));
        const uint2 tile = tile_at(backwards ? tiles - 1 - index % tiles : index % tiles, tiles_m, tiles_n, BAND);
        if (!meets_triangle(corner, side, tile, TILE_M, TILE_N))
          continue;
        const uint part = index / tiles, part_end = min((part + 1) * each, depth);
        const uint2 wanted = STAGES_OF(tile);
        const uint first = clamp(wanted.x, part * each, part_end - 1), end = clamp(wanted.y, first + 1, part_end);
        await_empty_stage(&stages);
        tasks[stages.slot] = (task){tile, part, end - first};
        for (uint s = first; s < end; ++s)
          fill_stage(&stages, a + ((size_t)tile.x * depth + s) * A_BYTES, b + ((size_t)tile.y * depth + s) * B_BYTES);
      }
      await_empty_stage(&stages);
      tasks[stages.slot].stages = 0;
      pass_stage(&stages);
    }
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    for (;;) {
      acquire_stage(&stages);
      const task given = tasks[stages.slot];
      const uint2 tile = (uint2)(uniform_in_warp(given.tile.x), uniform_in_warp(given.tile.y));
      const uint part = uniform_in_warp(given.part), length = uniform_in_warp(given.stages);
      if (length == 0)
        break;
      DECLARE_SUMS
      KEEP_ROLLED for (uint s = 0; s < length; ++s) {
        if (s == length - min(length, 8u))
          prefetch_epilogue(tile, m, n ARGUMENTS);
        multiply_stage(&stages, warp, sums);
      }
      STORE_SUMS(tile, warp, part * m);
    }
  }
}
