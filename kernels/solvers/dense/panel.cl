// What the panel kernels share. Each work-group keeps a copy of its rows, column by column: in local
// memory if LOCAL_PITCH is not 0. A kernel runs steps [first_step, end_step). In each it takes what
// all groups published in the last, and then publishes for the next.
//
// What is published has the step's tag. Two slots are enough, since no group can get two steps ahead.
// If groups do not WAIT, each step is a launch, and all that it reads has been published.
//
// Expects ALONG_ROWS (the matrix's layout), HEADER_WORDS (the words before the first slot),
// LOCAL_PITCH, THREADS (the size of a group), WAIT, WIDTH (the most columns in a panel); `element` from
// define_numbers; PARAMETERS from the emitter; the macros of arithmetic.cl and messages.cl.

#define PANEL_PARAMETERS                                                                             \
  volatile global ulong *partials, global element *copies, long all_rows, long all_columns, long group_rows, \
      long global_pitch, long first_tag, long first_step, long end_step

#if LOCAL_PITCH
#define SPACE local
#define PANEL_COPY                             \
  local element copy[WIDTH * LOCAL_PITCH];     \
  const long pitch = LOCAL_PITCH;
#else
#define SPACE global
#define PANEL_COPY                 \
  const long pitch = global_pitch; \
  global element* const copy = copies + get_group_id(0) * pitch * all_columns;
#endif

#define PANEL_PROLOGUE                                                  \
  PANEL_COPY                                                            \
  const int group = get_group_id(0), groups = get_num_groups(0);        \
  const int top = group * group_rows, rows = min(group_rows, all_rows - top), width = all_columns;

#define AT(row, column) copy[(column) * pitch + (row)]

// Copies a group's rows in or out, along the memory of the matrix.
INLINE void move_rows(SPACE element* copy, long pitch, int top, int rows, int width, bool in PARAMETERS) {
#define MOVE(r, c)                            \
  if (in)                                     \
    AT(r, c) = entry(top + (r), c ARGUMENTS); \
  else                                        \
    entry_put(top + (r), c, AT(r, c) ARGUMENTS);
#if THREADS == 1 && ALONG_ROWS
  for (int r = 0; r < rows; ++r) {
    if (in)
      entry_ahead(top + r + 16, 0 ARGUMENTS), entry_ahead(top + r + 16, width - 1 ARGUMENTS);
    KEEP_ROLLED for (int c = 0; c < width; ++c) { MOVE(r, c) }
  }
#elif THREADS == 1
  for (int c = 0; c < width; ++c)
    VECTOR_LOOP for (int r = 0; r < rows; ++r) { MOVE(r, c) }
#else
  // Beyond the edges the last entry is moved again, so that no branch keeps the reads apart.
  for (int first = 0; first < rows; first += 128) {
    _Pragma("unroll 16") for (int q = 0; q < 128 * WIDTH / THREADS; ++q) {
      const uint e = get_local_id(0) + q * THREADS;
      const int r = first + (ALONG_ROWS ? e / 8 % 128 : e % 128), c = ALONG_ROWS ? e / 1024 * 8 + e % 8 : e / 128;
      if (in) {
        const element value = entry(top + min(r, rows - 1), min(c, width - 1) ARGUMENTS);
        if (r < rows && c < width)
          AT(r, c) = value;
      } else if (r < rows && c < width) {
        MOVE(r, c)
      }
    }
  }
#endif
#undef MOVE
  SYNC();
}

// A record has WIDTH + 2 elements. Number `groups` is for the row on the diagonal.
typedef struct {
  volatile global ulong* gave_up;
  volatile global ulong* words;
  uint tag;
} slot;

INLINE slot slot_for(volatile global ulong* partials, int which, uint tag) {
  return (slot){partials, partials + HEADER_WORDS + which * (get_num_groups(0) + 1) * (WIDTH + 2) * WORDS, tag};
}
#define SLOT_OF(step) slot_for(partials, (step) & 1, first_tag + (step))

#define RECORD_AT(p, record, place) (p).words + (record) * WORDS * (WIDTH + 2) + (place), WIDTH + 2, (p).tag

INLINE void publish(slot p, int record, int place, element value) { send(RECORD_AT(p, record, place), value); }
INLINE element poll(slot p, int record, int place, uint* missing) {
  return receive(RECORD_AT(p, record, place), missing);
}

// A group that another program keeps from running would be waited for without end. So after about
// ten seconds one gives up, and tells the host and all later waits.
INLINE bool keeps_waiting(slot p, uint tries) {
  if (tries % 64 != 0)
    return true;
  if (tries >= 1 << 24)
    *p.gave_up = 1;
  return *p.gave_up == 0;
}

// Repeats a statement until none of its calls of `poll` on that slot sets `missing`.
#if WAIT
#define SPIN_WAIT(p) \
  for (uint missing = 1, tries = 1; missing != 0 && keeps_waiting(p, tries++) && (missing = 0, true);)
#else
#define SPIN_WAIT(p) UNROLL for (uint missing = 0, tries = 0; tries < 1; ++tries)
#endif
