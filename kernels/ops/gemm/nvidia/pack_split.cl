// Splits each operand into the 16-bit pieces of the method that the scan allows, laid out as
// [panel][stage][piece][chunk][row][8 pieces along the depth]. One stage is then one bulk copy,
// and already in the unswizzled K-major order that wgmma reads.
//
// Expects BLOCK (the side of the square that a group copies), CHUNK (the numbers in a chunk), ONE_PIECE
// (defined if the operands have 16 bits already), THREADS (the size of a group); PARAMETERS from the
// emitter; the macros of verdict.cl and block.cl.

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

INLINE bool is_first_in_warp_with(bool property) {
  uint lanes;
  asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;}" : "=r"(lanes) : "r"((uint)property));
  return (lanes & -lanes) == 1u << get_local_id(0) % 32;
}

// Gives the union of the bits of the work-item's entries.
INLINE uint write_pieces(global uint4* packed, local block_row* block, block_place place, float scale, uint method) {
#ifdef ONE_PIECE
  const int pieces = 1, chunks = 1;
#else
  const int pieces = method == FP16X3 ? 2 : 3, chunks = method == FP16X3 ? FP16_CHUNKS : BF16_CHUNKS;
#endif
  const uint row = get_local_id(0) % BLOCK;
  uint bits = 0;
  packed += place.offset / CHUNK * pieces + place.row_in_panel + row;
  UNROLL for (int q = 0; q < BLOCK * BLOCK / CHUNK / THREADS; ++q) {
    const uint chunk = get_local_id(0) / BLOCK + q * (THREADS / BLOCK);
    float v[CHUNK];
    UNROLL for (int l = 0; l < CHUNK; ++l) {
      v[l] = block[row][chunk * CHUNK + l] * scale;
      bits |= as_uint(v[l]);
    }
    UNROLL for (int piece = 0; piece < pieces; ++piece)
      packed[((chunk / chunks * pieces + piece) * chunks + chunk % chunks) * place.panel_rows] =
          (uint4)(split_off(v, method), split_off(v + 2, method), split_off(v + 4, method),
                  split_off(v + 6, method));
  }
  return bits;
}

#ifdef ONE_PIECE // the operands are 16-bit already, in the narrow type of this method
KERNEL(THREADS)(global uint4* a, global uint4* b, long m, long n, long depth, long padded_depth PARAMETERS) {
  local block_row block[BLOCK];
  const block_place place = read_block(block, m, n, depth, padded_depth ARGUMENTS);
  write_pieces(place.of_b ? b : a, block, place, 1.0f, ONE_PIECE);
}
#else
KERNEL(THREADS)(global verdict* found, global const float* scales, global uint* spans, global uint4* a,
                global uint4* b, long m, long n, long depth, long padded_depth PARAMETERS) {
  local block_row block[BLOCK];
  const uint method = method_for(found, depth);
  const bool is_lifted = has_room(found, depth, LIFT_BITS);
  const block_place place = read_block(block, m, n, depth, padded_depth ARGUMENTS);
  if (get_global_id(0) == 0) {
    found->method = method;
    found->is_lifted = is_lifted;
  }
  if (method == FP16X3) {
    const long row = place.row + get_local_id(0) % BLOCK;
    const float scale = scales[place.of_b ? m + min(row, n - 1) : min(row, m - 1)];
    write_pieces(place.of_b ? b : a, block, place, as_float((254u << 23) - as_uint(scale)), FP16X3);
  } else if (method == BF16X6) {
    const uint bits = write_pieces(place.of_b ? b : a, block, place, is_lifted ? LIFT : 1, BF16X6);
    global uint* const span = spans + 2 * (place.of_b ? parts_in(m, A_PANEL) + place.row / B_PANEL : place.row / A_PANEL);
    if (is_first_in_warp_with(bits << 1 != 0)) {
      atomic_min(span, place.level / SPAN_DEPTH);
      atomic_max(span + 1, place.level / SPAN_DEPTH + 1);
    }
  }
}
#endif
