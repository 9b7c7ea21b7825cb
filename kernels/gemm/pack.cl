// Copies an operand as [panel][chunk][row][CHUNK numbers along the depth], with PANEL rows to a
// panel. The part of a panel that one stage of a product needs is then one run of memory.

KERNEL(THREADS)(global number* packed, long rows, long depth, long padded_rows,
                long padded_depth PARAMETERS) {
  local block_row block[BLOCK];
  const long2 origin = read_block(block, rows, depth, padded_rows, padded_depth ARGUMENTS);
  packed += (origin.x / PANEL * padded_depth + origin.y) * PANEL + origin.x % PANEL * CHUNK;
  UNROLL for (int q = 0; q < BLOCK * BLOCK / THREADS; ++q) {
    const uint e = get_local_id(0) + q * THREADS;
    const uint within = e % CHUNK, row = e / CHUNK % BLOCK, chunk = e / (CHUNK * BLOCK);
    packed[(chunk * PANEL + row) * CHUNK + within] = block[row][chunk * CHUNK + within];
  }
}
