// The fold of the SMALLEST entry, or else of the largest. A NaN wins. See fold.cl.
// Expects SMALLEST; `element`, `number`, FLOATING from define_numbers; PARAMETERS from the emitter; the
// macros of fold.cl.

#if FLOATING
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#else
#define LOWEST ((element)((element)-1 < 0 ? (number)1 << (8 * sizeof(number) - 1) : 0))
#define HIGHEST (~LOWEST)
#endif

#define FIELDS(f) f(element, best)
DECLARE_STATE;

INLINE state nothing(void) { return (state){SMALLEST ? HIGHEST : LOWEST}; }
#if FLOATING
INLINE state of_entry(element x, long position) { return (state){x}; }
#else
INLINE state of_entry(element x, long position) { return (state){SEALED(x)}; }
#endif
INLINE state merged(state a, state b) {
  const bool beats = SMALLEST ? b.best < a.best : b.best > a.best;
  return (state){beats | b.best != b.best ? b.best : a.best};
}
INLINE element outcome(state s PARAMETERS) { return s.best; }
