// The fold of a sum of residues, which takes any 64-bit terms and adds them in 128 bits. See fold.cl.
// Expects `element` from define_numbers; PARAMETERS, MODULAR, MODULUS from the emitter; the macros of
// fold.cl.

#define FIELDS(f) f(ulong, low) f(ulong, high)
DECLARE_STATE;

INLINE state nothing(void) { return (state){0}; }
INLINE state of_entry(element x, long position) { return (state){x, 0}; }
INLINE state merged(state a, state b) {
  FIELDS(ADD_FIELD)
  a.high += a.low < b.low;
  return a;
}
INLINE ulong outcome(state s PARAMETERS) { return MODULAR(of_wide)(s.high, s.low, MODULUS); }
