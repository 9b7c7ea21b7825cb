// The fold of the first position of the largest entry. See fold.cl.
// Expects `element`, BITS, FLOATING from define_numbers; PARAMETERS from the emitter; the macros of
// fold.cl.

#define FIELDS(f) f(long, position) f(BITS, best)
#define ORDERED
DECLARE_STATE;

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
INLINE long outcome(state s PARAMETERS) { return s.position; }
