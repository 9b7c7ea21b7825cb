// Calls VISIT(line, position, plain) for each place of `lines` x `length`, where positions are
// neighbours in memory. Work-group `group` takes a tile, whose width on a GPU is a power of two. `plain`
// is true where a CPU has found the position to be below PLAIN_UNTIL(line).
//
// Expects EACH (the entries for each work-item), THREADS (the size of a group).

#define SWEEP_PARAMETERS long lines, long length, long tile_lines, long tile_length
#define SWEEP_ARGUMENTS lines, length, tile_lines, tile_length

#define SWEEP_ORIGIN                                                     \
  const uint tiles_across = parts_in(length, tile_length);               \
  const long top = group / tiles_across * tile_lines;                    \
  const long left = group % tiles_across * tile_length;

#if THREADS == 1
#define SWEEP(VISIT, PLAIN_UNTIL)                                                     \
  SWEEP_ORIGIN                                                                        \
  const long right = min(left + tile_length, length);                                 \
  for (long line = top; line < min(top + tile_lines, lines); ++line) {                \
    const long plain = clamp((long)PLAIN_UNTIL(line), left, right);                   \
    _Pragma("clang loop vectorize(assume_safety) vectorize_width(16) interleave_count(1) unroll(disable)") \
    for (long position = left; position < plain; ++position)                          \
      VISIT(line, position, true);                                                    \
    KEEP_ROLLED for (long position = plain; position < right; ++position)             \
      VISIT(line, position, false);                                                   \
  }
#else
#define SWEEP(VISIT, PLAIN_UNTIL)                                                     \
  SWEEP_ORIGIN                                                                        \
  const uint steps = 31 - clz((uint)tile_length);                                     \
  KEEP_ROLLED for (uint e = get_local_id(0); e < THREADS * EACH; e += THREADS) {      \
    const long line = top + (e >> steps), position = left + (e & ((1u << steps) - 1)); \
    if (line < lines && position < length)                                            \
      VISIT(line, position, false);                                                   \
  }
#endif
