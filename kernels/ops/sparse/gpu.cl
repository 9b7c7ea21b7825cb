// A sparse matrix times a dense one on a GPU. A work-item sums OWN columns of one row. 2^across_bits
// neighbours share that row, so that they read neighbours in a row of the dense matrix.
//
// Expects BATCH (the steps whose reads overlap), DEFERS, OWN, STREAMS, THREADS (the size of a group); `element` from
// define_numbers; `dense`, PARAMETERS from the emitter; the macros of slices.cl.

#define EACH_STEP(q) UNROLL for (int q = 0; q < BATCH; ++q)
#define EACH_OWN(c) UNROLL for (int c = 0; c < OWN; ++c)

// The matrix is read once, so on NVIDIA's cards it passes by the first-level cache, and leaves that to the dense operand.
INLINE void stream(void* to, global const void* from, uint bytes) {
#if STREAMS
  if (bytes == 4)
    asm volatile("ld.global.nc.L1::no_allocate.b32 %0, [%1];" : "=r"(*(uint*)to) : "l"(from));
  UNROLL for (int word = 0; word < bytes / 8; ++word)
    asm volatile("ld.global.nc.L1::no_allocate.b64 %0, [%1];" : "=l"(((ulong*)to)[word]) : "l"((global const ulong*)from + word));
#else
  *(stored*)to = *(global const stored*)from;
#endif
}

// Memory is slow to answer, so all the reads of a batch are made before any is used. With DEFERS they are used in
// the loop's next turn, or NVIDIA's assembler would save registers by waiting for each.
INLINE void add_steps(total* sums, slice s, uint bytes, uint lane, const long* own_columns PARAMETERS) {
  const uint pitch = s.is_uniform ? 1 : 32, own_bit = 1u << lane;
  s.values += s.is_uniform ? 0 : lane;
  s.offsets += lane * bytes;
  stored entries[BATCH];
  element x[BATCH][OWN];
  uint present = 0;
#define ADD_BATCH(wanted) \
  if (wanted) EACH_STEP(q) EACH_OWN(c) sums[c] = present >> q & 1 ? sums[c] + TERM(entries[q], x[q][c]) : sums[c]
  EACH_STEP(q) EACH_OWN(c) entries[q] = 0, x[q][c] = 0;
  KEEP_ROLLED for (int left = s.header.steps; left > 0; left -= BATCH) {
    ADD_BATCH(DEFERS);
    uint2 heads[BATCH];
    uint shifts[BATCH];
    EACH_STEP(q) {
      heads[q] = ((global const uint2*)s.steps)[q];
      shifts[q] = bytes == 0 ? lane : offset_of(s, bytes, q, 0);
      stream(entries + q, s.values + q * pitch, sizeof(stored));
    }
    present = 0;
    EACH_STEP(q) {
      const bool has_entry = (q < left) & ((heads[q].y & own_bit) != 0);
      present |= has_entry ? 1 << q : 0;
      EACH_OWN(c) x[q][c] = dense(has_entry ? heads[q].x + shifts[q] : 0, own_columns[c] ARGUMENTS);
    }
    ADD_BATCH(!DEFERS);
    s.steps += BATCH;
    s.offsets += BATCH * 32 * bytes;
    s.values += BATCH * pitch;
  }
  ADD_BATCH(DEFERS);
}

KERNEL(THREADS)(SEGMENT_PARAMETERS, long across_bits PARAMETERS) {
  const uint bits = OWN > 1 ? across_bits : 0, strips = OWN > 1 ? parts_in(columns, OWN << bits) : 1;
  const uint group = get_group_id(0), t = get_local_id(0);
  const uint place = group / strips * (THREADS >> bits) + (t >> bits), which = first_slice + place / 32, lane = place % 32;
  if (which >= end_slice)
    return;
  const slice s = slice_at(which, SEGMENT_ARGUMENTS);
  const long i = shift + row_in_segment(s, which, lane), left = ((long)(group % strips) * OWN << bits) + (t & ((1 << bits) - 1));
  if (i < 0 || i >= rows || left >= columns)
    return;
  long own_columns[OWN];
  reads_t reads[OWN];
  total sums[OWN];
  EACH_OWN(c) {
    own_columns[c] = OWN > 1 ? min(left + (c << bits), columns - 1) : 0;
    reads[c] = read(i, own_columns[c] ARGUMENTS);
    sums[c] = 0;
  }

  if (s.header.offset_bytes == 0)
    add_steps(sums, s, 0, lane, own_columns ARGUMENTS);
  else if (s.header.offset_bytes == 1)
    add_steps(sums, s, 1, lane, own_columns ARGUMENTS);
  else if (s.header.offset_bytes == 2)
    add_steps(sums, s, 2, lane, own_columns ARGUMENTS);
  else
    add_steps(sums, s, 4, lane, own_columns ARGUMENTS);

  EACH_OWN(c)
    if (left + (c << bits) < columns) {
      const long j = own_columns[c];
      const total sum = is_long(s, lane) ? long_row_sum(s, lane, j, SEGMENT_ARGUMENTS) : sums[c];
      put(i, j, result(i, j, reads[c], sum ARGUMENTS) ARGUMENTS);
    }
}
