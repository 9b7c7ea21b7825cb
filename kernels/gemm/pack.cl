// Copies an operand as [panel][chunk][row][CHUNK numbers along the depth], with PANEL rows to a
// panel. The part of a panel that one stage of a product needs is then one run of memory.
// IN_FRAGMENTS reorders each 16 rows of a chunk of 8 as [l % 2][row % 8][l / 2][row / 8].

KERNEL(THREADS)(global number* packed, long rows, long depth, long padded_rows,
                long padded_depth PARAMETERS) {
  local block_row block[BLOCK];
  const long2 origin = read_block(block, rows, depth, padded_rows, padded_depth ARGUMENTS);
  packed += (origin.x / PANEL * padded_depth + origin.y) * PANEL + origin.x % PANEL * CHUNK;
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q) {
    const uint e = get_local_id(0) + q * THREADS;
    const uint within = e % CHUNK, row = e / CHUNK % BLOCK, chunk = e / (CHUNK * BLOCK);
    const uint i = IN_FRAGMENTS ? row / 16 * 16 + e / 8 % 8 + e % 2 * 8 : row;
    const uint l = IN_FRAGMENTS ? (e & 6) + e / 64 % 2 : within;
    packed[(chunk * PANEL + row) * CHUNK + within] = block[i][chunk * CHUNK + l];
  }
}
