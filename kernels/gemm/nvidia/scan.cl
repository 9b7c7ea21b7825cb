// Summarises each segment of each row of an operand, in one pass. LANES work-items share a row.
// An entry is "near" by its distance from a largest entry that is not yet known, so each work-item
// counts its entries at the eight exponents from its own largest down, and those counts add up.

#define ROWS (THREADS / LANES)

KERNEL(THREADS)(global verdict* found, global summary* summaries, long rows, long depth PARAMETERS) {
  local ulong near[ROWS][LANES + 1];
  local uint tops[ROWS][LANES + 1], bottoms[ROWS][LANES + 1];
  const uint t = get_local_id(0), group = get_group_id(0);
  if (group == 0 && t < sizeof(verdict) / sizeof(uint))
    ((global uint*)found)[t] = 0;

  const uint line = ALONG_DEPTH ? parts_in(depth, LANES * EACH) : parts_in(rows, ROWS);
  const long first_row = (long)(ALONG_DEPTH ? group / line : group % line) * ROWS;
  const long segment = ALONG_DEPTH ? group % line : group / line;
  const uint row = ALONG_DEPTH ? t / LANES : t % ROWS, lane = ALONG_DEPTH ? t % LANES : t / ROWS;

  const long i = min(first_row + row, rows - 1), first = segment * LANES * EACH + lane;
  const int left = min(depth - first, (long)(LANES * EACH));
  uint magnitudes[EACH]; // shifted left, past the sign
  UNROLL for (int q = 0; q < EACH; ++q)
    magnitudes[q] = as_uint(q * LANES < left ? entry(i, first + q * LANES) : 0.0f);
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
  near[row][lane] = counts * 0x0101010101010101ul;
  tops[row][lane] = largest >> 24;
  bottoms[row][lane] = add_sat(below_smallest, 1u) >> 24;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint own = t / 8, d = t % 8;
  if (own >= ROWS || first_row + own >= rows)
    return;
  uint top = 0, bottom = 255, count = 0;
  UNROLL for (int other = 0; other < LANES; ++other) {
    top = max(top, tops[own][other]);
    bottom = min(bottom, bottoms[own][other]);
  }
  UNROLL for (int other = 0; other < LANES; ++other) {
    const uint reach = d - (top - tops[own][other]);
    count += reach < 8 ? (uint)(near[own][other] >> 8 * reach) & 255 : 0;
  }
  global summary* const out = summaries + segment * rows + first_row + own;
  out->near[d] = count;
  if (d == 0) {
    out->top = top;
    out->bottom = bottom;
  }
}
