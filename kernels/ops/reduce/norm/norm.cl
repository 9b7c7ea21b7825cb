// The fold of a Euclidean norm. See fold.cl.
// Expects NUMBER_BYTES (the size of a `number`); `element`, `number`, PARTS from define_numbers;
// PARAMETERS from the emitter; the macros of fold.cl.

#define FIELDS(f) f(number, small) f(number, medium) f(number, large)
DECLARE_STATE;

INLINE state nothing(void) { return (state){0}; }
INLINE state merged(state a, state b) {
  FIELDS(ADD_FIELD)
  return a;
}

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
INLINE state OWN(of_part)(number x) {
  const number size = x < 0 ? -x : x;
  const number small = (size < SMALL ? size : 0) * SMALL_SCALE, large = (size > LARGE ? size : 0) * LARGE_SCALE;
  const number medium = size < SMALL | size > LARGE ? 0 : size;
  return (state){small * small, medium * medium, large * large};
}
INLINE state of_entry(element x, long position) {
#if PARTS == 2
  return merged(OWN(of_part)(x.x), OWN(of_part)(x.y));
#else
  return OWN(of_part)(x);
#endif
}
INLINE number outcome(state s PARAMETERS) {
  const number medium = sqrt(s.medium);
  if (s.large != 0 && !isnan(medium))
    return hypot(sqrt(s.large) * (1 / LARGE_SCALE), medium);
  return s.small != 0 ? hypot(sqrt(s.small) * (1 / SMALL_SCALE), medium) : medium;
}
