// Splits an operand into the 16-bit pieces of the method that the scan allows, laid out as
// [panel][stage][piece][chunk][row][8 pieces along the depth]. One stage is then one bulk copy,
// and already in the unswizzled K-major order that wgmma reads.

// Rounds two floats to the narrow type, and leaves in them what the rounding lost.
INLINE uint split_off(float* pair, uint method) {
  uint narrow;
  float low, high;
  if (method == FP16X3) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(narrow) : "f"(pair[1]), "f"(pair[0]));
    asm("{.reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
        : "=f"(low), "=f"(high) : "r"(narrow));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(narrow) : "f"(pair[1]), "f"(pair[0]));
    low = as_float(narrow << 16);
    high = as_float(narrow & 0xffff0000);
  }
  pair[0] -= low;
  pair[1] -= high;
  return narrow;
}

INLINE void write_pieces(global uint4* packed, local block_row* block, long2 origin, long padded_depth,
                         float scale, uint method) {
#ifdef ONE_PIECE
  const int pieces = 1, chunks = 1;
#else
  const int pieces = method == FP16X3 ? 2 : 3, chunks = method == FP16X3 ? FP16_CHUNKS : BF16_CHUNKS;
#endif
  const uint row = get_local_id(0) % BLOCK;
  packed += (origin.x / PANEL * padded_depth + origin.y) / CHUNK * pieces * PANEL + origin.x % PANEL + row;
  UNROLL for (int q = 0; q < BLOCK * BLOCK / CHUNK / THREADS; ++q) {
    const uint chunk = get_local_id(0) / BLOCK + q * (THREADS / BLOCK);
    float v[CHUNK];
    UNROLL for (int l = 0; l < CHUNK; ++l)
      v[l] = block[row][chunk * CHUNK + l] * scale;
    UNROLL for (int piece = 0; piece < pieces; ++piece)
      packed[((chunk / chunks * pieces + piece) * chunks + chunk % chunks) * PANEL] =
          (uint4)(split_off(v, method), split_off(v + 2, method), split_off(v + 4, method),
                  split_off(v + 6, method));
  }
}

#ifdef ONE_PIECE // the operand is 16-bit already, in the narrow type of this method
KERNEL(THREADS)(global uint4* packed, long rows, long depth, long padded_rows, long padded_depth PARAMETERS) {
  local block_row block[BLOCK];
  const long2 origin = read_block(block, rows, depth, padded_rows, padded_depth ARGUMENTS);
  write_pieces(packed, block, origin, padded_depth, 1.0f, ONE_PIECE);
}
#else
KERNEL(THREADS)(global uint4* packed, global verdict* found, global const float* scales,
                long first_scale, long rows, long depth, long padded_rows,
                long padded_depth PARAMETERS) {
  local block_row block[BLOCK];
  const uint method = method_for(found);
  const long2 origin = read_block(block, rows, depth, padded_rows, padded_depth ARGUMENTS);
  if (get_global_id(0) == 0)
    found->method = method;
  if (method == FP16X3) {
    const long row = min(origin.x + (long)get_local_id(0) % BLOCK, rows - 1);
    const float reciprocal = as_float((254u << 23) - as_uint(scales[first_scale + row]));
    write_pieces(packed, block, origin, padded_depth, reciprocal, FP16X3);
  } else if (method == BF16X6) {
    write_pieces(packed, block, origin, padded_depth, 1.0f, BF16X6);
  }
}
#endif
