#ifndef ORDERED
#define extended merged
#endif

// A kernel reads the operand, or the states that an earlier one left for each part of each row. It
// leaves such states, or the finished result. ALONG says whether the entries that it reads run
// along the depth; if not, `operand` is transposed, so that its second index is always the near one.
#if READS_STATES
#define TERM(i, l) states[(l) * rows + (i)]
#else
#define TERM(i, l) of_entry(operand(ALONG ? i : l, ALONG ? l : i TILE_ARGUMENTS ARGUMENTS), l)
#endif
#if WRITES_STATES
#define FINISH(i, part, s) states[(part) * rows + (i)] = (s)
#else
#define FINISH(i, part, s) PUT_RESULT(i, 0, outcome(s ARGUMENTS))
#endif
#if READS_STATES || WRITES_STATES
#define STATES_PARAMETER global state* states,
#else
#define STATES_PARAMETER
#endif
