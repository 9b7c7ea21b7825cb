// The fold of a sum. See fold.cl.
// Expects `element`, `number`, PARTS from define_numbers; PARAMETERS from the emitter; the macros of
// fold.cl.

#if PARTS == 2
#define FIELDS(f) f(number, real) f(number, imaginary)
#else
#define FIELDS(f) f(number, sum)
#endif
DECLARE_STATE;

INLINE state nothing(void) { return (state){0}; }
INLINE state merged(state a, state b) {
  FIELDS(ADD_FIELD)
  return a;
}
#if PARTS == 2
INLINE state of_entry(element x, long position) { return (state){x.x, x.y}; }
INLINE element outcome(state s PARAMETERS) { return (element)(s.real, s.imaginary); }
#else
INLINE state of_entry(element x, long position) { return (state){x}; }
INLINE element outcome(state s PARAMETERS) { return s.sum; }
#endif
