// Copies each operand as [panel][chunk][row][CHUNK numbers along the depth]. The part of a panel that
// one stage of a product needs is then one run of memory.
// A_IN_FRAGMENTS reorders each 16 rows of a chunk of 8 as [l % 2][row % 8][l / 2][row / 8].
//
// Expects A_IN_FRAGMENTS, BLOCK (the side of the square that a group copies), CHUNK, THREADS (the size
// of a group); `number` from define_numbers; PARAMETERS from the emitter; the macros of block.cl.

KERNEL(THREADS)(global number* a, global number* b, long m, long n, long depth, long padded_depth PARAMETERS) {
  RUN_ONCE(THREADS);
  local block_row block[BLOCK];
  const block_place place = read_block(block, m, n, depth, padded_depth ARGUMENTS);
  global number* const packed = (place.of_b ? b : a) + place.offset + place.row_in_panel * CHUNK;
  const bool in_fragments = A_IN_FRAGMENTS && !place.of_b;
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q) {
    const uint e = get_local_id(0) + q * THREADS;
    const uint within = e % CHUNK, row = e / CHUNK % BLOCK, chunk = e / (CHUNK * BLOCK);
    const uint i = in_fragments ? row / 16 * 16 + e / 8 % 8 + e % 2 * 8 : row;
    const uint l = in_fragments ? (e & 6) + e / 64 % 2 : within;
    packed[(chunk * place.panel_rows + row) * CHUNK + within] = block[i][chunk * CHUNK + l];
  }
}
