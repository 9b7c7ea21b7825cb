// Summarises each segment of each row of both operands, in one pass. LANES work-items share a row.
// An entry is "near" by its distance from a largest entry that is not yet known, so each work-item
// counts its entries at the eight exponents from its own largest down, and those counts add up.
//
// Expects EACH (the entries for each work-item), THREADS (the size of a group); PARAMETERS from the
// emitter; the macros of product.cl.

// Either way, a warp reads 32 neighbours.
#define LANES (ALONG_DEPTH(of_b) ? 32 : THREADS / 32)
#define ROWS (THREADS / LANES)

typedef struct {
  ulong near[THREADS + 32];
  uint tops[THREADS + 32], bottoms[THREADS + 32];
} tallies;
#define AT(row, lane) ((row) * (LANES + 1) + (lane))

INLINE void summarise(bool of_b, uint group, local tallies* all, global summary* summaries, long rows,
                      long depth PARAMETERS) {
  const uint t = get_local_id(0);
  const uint line = ALONG_DEPTH(of_b) ? parts_in(depth, LANES * EACH) : parts_in(rows, ROWS);
  const long first_row = (long)(ALONG_DEPTH(of_b) ? group / line : group % line) * ROWS;
  const long segment = ALONG_DEPTH(of_b) ? group % line : group / line;
  const uint row = ALONG_DEPTH(of_b) ? t / LANES : t % ROWS, lane = ALONG_DEPTH(of_b) ? t % LANES : t / ROWS;

  const long i = min(first_row + row, rows - 1), first = segment * LANES * EACH + lane;
  const int left = min(depth - first, (long)(LANES * EACH));
  uint magnitudes[EACH]; // shifted left, past the sign
  UNROLL for (int q = 0; q < EACH; ++q)
    magnitudes[q] = as_uint(q * LANES < left ? entry(of_b, i, first + q * LANES) : 0.0f);
  uint largest = 0, below_smallest = UINT_MAX;
  UNROLL for (int q = 0; q < EACH; ++q) {
    magnitudes[q] <<= 1;
    largest = max(largest, magnitudes[q]);
    below_smallest = min(below_smallest, magnitudes[q] - 1); // zero wraps out of the way
  }
  ulong counts = 0; // a byte for each distance
  UNROLL for (int q = 0; q < EACH; ++q) {
    const uint distance = (largest >> 24) - (magnitudes[q] >> 24);
    counts += distance < 8 ? 1ul << 8 * distance : 0;
  }
  all->near[AT(row, lane)] = counts * 0x0101010101010101ul;
  all->tops[AT(row, lane)] = largest >> 24;
  all->bottoms[AT(row, lane)] = add_sat(below_smallest, 1u) >> 24;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint own = t / 8, d = t % 8;
  if (own >= ROWS || first_row + own >= rows)
    return;
  uint top = 0, bottom = 255, count = 0;
  UNROLL for (int other = 0; other < LANES; ++other) {
    top = max(top, all->tops[AT(own, other)]);
    bottom = min(bottom, all->bottoms[AT(own, other)]);
  }
  UNROLL for (int other = 0; other < LANES; ++other) {
    const uint reach = d - (top - all->tops[AT(own, other)]);
    count += reach < 8 ? (uint)(all->near[AT(own, other)] >> 8 * reach) & 255 : 0;
  }
  global summary* const out = summaries + segment * rows + first_row + own;
  out->near[d] = count;
  if (d == 0) {
    out->top = top;
    out->bottom = bottom;
  }
}

KERNEL(THREADS)(global verdict* found, global summary* of_a, global summary* of_b, long m, long n, long depth,
                long groups_for_a PARAMETERS) {
  local tallies all;
  const uint group = get_group_id(0);
  if (get_global_id(0) < sizeof(verdict) / sizeof(uint))
    ((global uint*)found)[get_global_id(0)] = 0;
  if (group < groups_for_a)
    summarise(false, group, &all, of_a, m, depth ARGUMENTS);
  else
    summarise(true, group - groups_for_a, &all, of_b, n, depth ARGUMENTS);
}
