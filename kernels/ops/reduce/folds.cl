// Each reduction is a `state` of some FIELDS, with four functions: `nothing`, the state of no
// entries; `of_entry`; `merged`; and `outcome`. The operand's entries are `element`s, and `number`
// is the type of their arithmetic.

#define SUM 0
#define SMALLEST 1
#define LARGEST 2
#define NORM 3
#define INDEX_OF_LARGEST 4

#if FLOATING
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#else
#define LOWEST ((element)((element)-1 < 0 ? (number)1 << (8 * sizeof(number) - 1) : 0))
#define HIGHEST (~LOWEST)
#endif

#ifdef MODULUS // a sum of any 64-bit terms, in 128 bits
#define FIELDS(f) f(ulong, low) f(ulong, high)
#elif FOLD == SUM && PARTS == 2
#define FIELDS(f) f(number, real) f(number, imaginary)
#elif FOLD == SUM
#define FIELDS(f) f(number, sum)
#elif FOLD == NORM
#define FIELDS(f) f(number, small) f(number, medium) f(number, large)
#elif FOLD == INDEX_OF_LARGEST
#define FIELDS(f) f(long, position) f(BITS, best)
#else
#define FIELDS(f) f(element, best)
#endif

#define DECLARE_FIELD(type, name) type name;
typedef struct {
  FIELDS(DECLARE_FIELD)
} state;

#if FOLD == SUM || FOLD == NORM
#define ADD_FIELD(type, name) a.name += b.name;
INLINE state nothing(void) { return (state){0}; }
INLINE state merged(state a, state b) {
  FIELDS(ADD_FIELD)
#ifdef MODULUS
  a.high += a.low < b.low;
#endif
  return a;
}
#endif

#ifdef MODULUS
INLINE state of_entry(element x, long position) { return (state){x, 0}; }
#define outcome(s) MODULAR(of_wide)((s).high, (s).low, MODULUS)

#elif FOLD == SUM && PARTS == 2
INLINE state of_entry(element x, long position) { return (state){x.x, x.y}; }
INLINE element outcome(state s) { return (element)(s.real, s.imaginary); }

#elif FOLD == SUM
INLINE state of_entry(element x, long position) { return (state){x}; }
INLINE element outcome(state s) { return s.sum; }

#elif FOLD == NORM
// Blue's method: very small and very large entries are scaled before they are squared, and summed
// apart. The limits leave room for 2^47 terms.
#if NUMBER_BYTES == 4
#define SMALL 0x1p-50f
#define SMALL_SCALE 0x1p90f
#define LARGE 0x1p40f
#define LARGE_SCALE 0x1p-88f
#else
#define SMALL 0x1p-500
#define SMALL_SCALE 0x1p600
#define LARGE 0x1p480
#define LARGE_SCALE 0x1p-544
#endif
INLINE state of_part(number x) {
  const number size = x < 0 ? -x : x;
  const number small = (size < SMALL ? size : 0) * SMALL_SCALE, large = (size > LARGE ? size : 0) * LARGE_SCALE;
  const number medium = size < SMALL | size > LARGE ? 0 : size;
  return (state){small * small, medium * medium, large * large};
}
INLINE state of_entry(element x, long position) {
#if PARTS == 2
  return merged(of_part(x.x), of_part(x.y));
#else
  return of_part(x);
#endif
}
INLINE number outcome(state s) {
  const number medium = sqrt(s.medium);
  if (s.large != 0 && !isnan(medium))
    return hypot(sqrt(s.large) * (1 / LARGE_SCALE), medium);
  return s.small != 0 ? hypot(sqrt(s.small) * (1 / SMALL_SCALE), medium) : medium;
}

#elif FOLD == INDEX_OF_LARGEST
// The entries are magnitudes, whose bits are in their order, with NaN last.
INLINE state nothing(void) { return (state){0, 0}; }
INLINE state of_entry(element x, long position) {
#if FLOATING
  const BITS nan = JOIN(as_, BITS)((element)INFINITY) + 1, bits = JOIN(as_, BITS)(x);
  return (state){position, bits < nan ? bits : nan};
#else
  return (state){position, x};
#endif
}
INLINE state merged(state a, state b) {
  return b.best > a.best || (b.best == a.best && b.position < a.position) ? b : a;
}
INLINE state extended(state a, state b) {
  return (state){b.best > a.best ? b.position : a.position, b.best > a.best ? b.best : a.best};
}
INLINE long outcome(state s) { return s.position; }

#else
INLINE state nothing(void) { return (state){FOLD == SMALLEST ? HIGHEST : LOWEST}; }
#if FLOATING
INLINE state of_entry(element x, long position) { return (state){x}; }
#else
INLINE state of_entry(element x, long position) { return (state){SEALED(x)}; }
#endif
INLINE state merged(state a, state b) {
  const bool beats = FOLD == SMALLEST ? b.best < a.best : b.best > a.best;
  return (state){beats | b.best != b.best ? b.best : a.best};
}
INLINE element outcome(state s) { return s.best; }
#endif

// `merged`, where all of b's entries come after a's.
#if FOLD != INDEX_OF_LARGEST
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
#define FINISH(i, part, s) PUT_RESULT(i, 0, outcome(s))
#endif
#if READS_STATES || WRITES_STATES
#define STATES_PARAMETER global state* states,
#else
#define STATES_PARAMETER
#endif
