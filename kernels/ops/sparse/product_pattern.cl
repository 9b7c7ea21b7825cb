// The pattern of a product of sparse matrices. A team of 2^team_bits work-items gathers a row's columns in a
// hash table. A first launch writes the length of each row, and a second, given the starts, its columns in order.
//
// Expects THREADS (the size of a group).

#define ROOM_EACH 8 // the columns for each work-item of a team; the table has twice as many slots

// False once the row has more columns than its room.
INLINE bool insert(int column, volatile local int* table, uint slot_bits, local int* found, local uint* count) {
  for (uint slot = column * 0x9e3779b1u >> (32 - slot_bits);; slot = (slot + 1) & ((1 << slot_bits) - 1)) {
    int seen = table[slot];
    if (seen < 0)
      seen = atomic_cmpxchg(table + slot, -1, column);
    if (seen == column)
      return true;
    if (seen < 0) {
      const uint place = atomic_inc(count);
      if (place >= 1 << (slot_bits - 1))
        return false;
      found[place] = column;
      return true;
    }
  }
}

KERNEL(THREADS)(global const long* a_starts, global const int* a_columns, global const long* b_starts, global const int* b_columns,
                global long* starts, global int* out, long rows, long team_bits, long has_starts) {
  local int tables[2 * ROOM_EACH * THREADS], lists[(ROOM_EACH + 1) * THREADS];
  local uint counts[THREADS];
  const uint t = get_local_id(0), team = 1 << team_bits, lane = t & (team - 1), leader = t - lane;
  const long row = get_global_id(0) >> team_bits;
  local int* const found = lists + leader * ROOM_EACH + (t >> team_bits); // teams begin in different banks
  UNROLL for (int q = 0; q < 2 * ROOM_EACH; ++q)
    tables[q * THREADS + t] = -1;
  counts[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  bool has_room = true;
  const long end = a_starts[min(row + 1, rows)];
  for (long outer = a_starts[min(row, rows)] + lane; outer < end && has_room; outer += team) {
    const int inner = a_columns[outer];
    for (long place = b_starts[inner], last = b_starts[inner + 1]; place < last && has_room; ++place)
      has_room = insert(b_columns[place], tables + leader * 2 * ROOM_EACH, team_bits + 4, found, counts + leader);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint count = counts[leader];
  if (!has_room)
    *out = 1; // which in the first launch is a flag
  if (!has_starts && row < rows && lane == 0)
    starts[row] = count;
  for (uint first = 4 * lane; has_starts && first < count; first += 4 * team) {
    int columns[4];
    uint ranks[4] = {0};
    UNROLL for (int q = 0; q < 4; ++q)
      columns[q] = found[min(first + q, count - 1)];
    for (uint other = 0; other < count; ++other)
      UNROLL for (int q = 0; q < 4; ++q)
        ranks[q] += found[other] < columns[q];
    UNROLL for (int q = 0; q < 4; ++q)
      out[starts[row] + ranks[q]] = columns[q];
  }
}
