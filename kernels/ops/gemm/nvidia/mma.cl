// A product of 16-bit pieces or of bytes on mma.sync, for compute capability 8.0 and later. It takes
// the same packed operands as wgmma does, and needs no more than 48 KiB of shared memory. All threads
// copy a stage that is STAGES - 1 ahead, and then multiply.
//
// Expects A_BYTES (A's part of a stage), BAND (the rows of tiles that are walked together), B_BYTES
// (B's part of a stage), CHUNKS (the chunks in a stage), DIGITS (the digits in a word, or 0), NARROW
// (PTX's name for the 16-bit type), PIECES (the pieces of a number), STAGES, TILE_M (the height of a
// group's tile), TILE_N (the width of a group's tile); `number` from define_numbers; PARAMETERS from
// the emitter; the macros of product.cl, warps.cl and store.cl.

#define THREADS 256
#define STAGE_BYTES (A_BYTES + B_BYTES)

INLINE void start_copy(uint to, global const char* from, int bytes) {
  UNROLL for (int done = 0; done < bytes; done += 16 * THREADS)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to + done + 16 * (uint)get_local_id(0)),
                 "l"(from + done + 16 * get_local_id(0)) : "memory");
}

// Four 8 x 8 matrices of 16-bit numbers, each from the rows that eight lanes point to.
INLINE void load_matrices(uint* r, uint address) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address) : "memory");
}

#define MMA(types, kind, c, a, b)                                                                        \
  asm("mma.sync.aligned." types " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"       \
      : kind((c)[0]), kind((c)[1]), kind((c)[2]), kind((c)[3])                                           \
      : "r"((a)[0]), "r"((a)[1]), "r"((a)[2]), "r"((a)[3]), "r"((b)[0]), "r"((b)[1]))

// A row of fragments, 32 bytes deep. They take turns, so that no instruction waits for the last.
INLINE void multiply_fragments(number* sums, uint a[PIECES][4], uint b[PIECES][2 * FRAGMENTS_N]) {
#if DIGITS
  UNROLL for (int j = 0; j < FRAGMENTS_N; ++j)
    MMA("m16n8k32.row.col.s32." BYTE_TYPES ".s32", "+r", sums + 4 * j, a[0], b[0] + 2 * j);
#else
  // As on wgmma, the smallest products come first, and a rounded add stops the drift.
  float partial[4 * FRAGMENTS_N] = {0};
  UNROLL for (int order = PIECES - 1; order >= 0; --order)
    UNROLL for (int piece = 0; piece < PIECES; ++piece)
      UNROLL for (int j = 0; j < FRAGMENTS_N; ++j)
        if (piece <= order)
          MMA("m16n8k16.row.col.f32." NARROW "." NARROW ".f32", "+f", partial + 4 * j, a[piece], b[order - piece] + 2 * j);
  UNROLL for (int q = 0; q < 4 * FRAGMENTS_N; ++q)
    sums[q] += partial[q];
#endif
}

INLINE void multiply_stage(uint stage, uint warp, number sums[FRAGMENTS_M][FRAGMENTS_N * 4]) {
  const uint lane = get_local_id(0) % 32;
  const uint a_rows = stage + (lane / 16 * TILE_M + warp_origin(warp).x + lane % 16) * 16;
  const uint b_rows = stage + A_BYTES + (lane / 8 % 2 * TILE_N + warp_origin(warp).y + lane / 16 * 8 + lane % 8) * 16;
  UNROLL for (int chunk = 0; chunk < CHUNKS; chunk += 2) {
    uint a[PIECES][4], b[PIECES][2 * FRAGMENTS_N];
    UNROLL for (int piece = 0; piece < PIECES; ++piece)
      UNROLL for (int j = 0; j < FRAGMENTS_N; j += 2)
        load_matrices(b[piece] + 2 * j, b_rows + ((piece * CHUNKS + chunk) * TILE_N + j * 8) * 16);
    UNROLL for (int i = 0; i < FRAGMENTS_M; ++i) {
      UNROLL for (int piece = 0; piece < PIECES; ++piece)
        load_matrices(a[piece], a_rows + ((piece * CHUNKS + chunk) * TILE_M + i * 16) * 16);
      multiply_fragments(sums[i], a, b);
    }
  }
}

KERNEL(THREADS)(global const char* a, global const char* b, long m, long n, long stage_count,
                long corner, long side, long first_tile FINDINGS_PARAMETERS PARAMETERS) {
  local uint4 memory[STAGES * STAGE_BYTES / 16];
  RETURN_UNLESS_CHOSEN
  const uint stages = (ulong)memory, warp = get_local_id(0) / 32;
  const int depth = stage_count;
  const uint2 tile = tile_at(first_tile + get_group_id(0), parts_in(m, TILE_M), parts_in(n, TILE_N), BAND);
  if (!meets_triangle(corner, side, tile, TILE_M, TILE_N))
    return;
  a += (size_t)tile.x * depth * A_BYTES;
  b += (size_t)tile.y * depth * B_BYTES;
  DECLARE_SUMS
  uint oldest = 0; // and so the next to be filled
  KEEP_ROLLED for (int s = 1 - STAGES; s < depth; ++s) {
    // After this, stage s has arrived and the one before it is free.
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
    barrier(CLK_LOCAL_MEM_FENCE);
    if (s + STAGES - 1 < depth) {
      start_copy(stages + oldest, a, A_BYTES);
      start_copy(stages + oldest + A_BYTES, b, B_BYTES);
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
    a += A_BYTES;
    b += B_BYTES;
    oldest = oldest == (STAGES - 1) * STAGE_BYTES ? 0 : oldest + STAGE_BYTES;
    if (s >= 0)
      multiply_stage(stages + oldest, warp, sums);
  }
  STORE_SUMS(tile, warp, 0);
}
