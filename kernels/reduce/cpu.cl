// Reduces rows on a CPU. A work-item takes up to MOST_ROWS rows and one part of their depth, and
// reads LANES neighbours at a time. Their states are kept field by field, so that they are vectors.

#define SLOTS (ALONG ? 4 * LANES : MOST_ROWS)
#define DECLARE_ARRAY(type, name) type name[SLOTS];
typedef struct {
  FIELDS(DECLARE_ARRAY)
} slots;

#define GET_FIELD(type, name) s.name = all->name[slot];
#define SET_FIELD(type, name) all->name[slot] = s.name;
INLINE state get(const slots* all, long slot) {
  state s;
  FIELDS(GET_FIELD)
  return s;
}
INLINE void set(slots* all, long slot, state s) { FIELDS(SET_FIELD) }

// Merges entries (line, first) and on into as many slots. `position` is the depth of entry q.
#define ABSORB(slot, line, first, position)                                            \
  {                                                                                    \
    element values[LANES];                                                             \
    operand_lanes(line, first, values ARGUMENTS);                                      \
    UNROLL for (int q = 0; q < LANES; ++q)                                             \
      set(&all, (slot) + q, merged(get(&all, (slot) + q), of_entry(values[q], position))); \
  }

KERNEL(1)(STATES_PARAMETER long rows, long depth, long group_rows, long part_depth PARAMETERS) {
  const long row_groups = parts_in(rows, group_rows), part = get_group_id(0) / row_groups;
  const long top = get_group_id(0) % row_groups * group_rows, height = min(group_rows, rows - top);
  const long begin = part * part_depth, end = min(depth, begin + part_depth);
  slots all __attribute__((aligned(64)));

#if ALONG || READS_STATES
  for (long i = top; i < top + height; ++i) {
    state sum = nothing();
    long l = begin;
#if !READS_STATES
    if (end - begin >= 2 * LANES) {
      for (int slot = 0; slot < SLOTS; ++slot)
        set(&all, slot, nothing());
      KEEP_ROLLED for (; l + LANES <= end; l += LANES)
        ABSORB((l - begin) & (SLOTS - 1), i, l, l + q)
      UNROLL for (int reach = SLOTS / 2; reach > 0; reach /= 2)
        for (int slot = 0; slot < reach; ++slot)
          set(&all, slot, merged(get(&all, slot), get(&all, slot + reach)));
      sum = get(&all, 0);
    }
#endif
    KEEP_ROLLED for (; l < end; ++l)
      sum = merged(sum, TERM(i, l));
    FINISH(i, part, sum);
  }
#else
  for (long r = 0; r < height; ++r)
    set(&all, r, nothing());
  // A few lines at a time, which gives the memory several streams to fetch.
  for (long start = begin; start < end; start += 8) {
    const long stop = min(end, start + 8);
    long r = 0;
    KEEP_ROLLED for (; r + LANES <= height; r += LANES)
      KEEP_ROLLED for (long l = start; l < stop; ++l)
        ABSORB(r, l, top + r, l)
    KEEP_ROLLED for (; r < height; ++r)
      KEEP_ROLLED for (long l = start; l < stop; ++l)
        set(&all, r, merged(get(&all, r), TERM(top + r, l)));
  }
  KEEP_ROLLED for (long r = 0; r < height; ++r)
    FINISH(top + r, part, get(&all, r));
#endif
}
