// Division by a number that is known early. A GPU's own division has a branch and a reciprocal in it,
// and a substitution would wait for both in every row. Here the reciprocal is taken beforehand, and the
// quotient is corrected by its remainder, so that it is exact wherever a division would be.
//
// Expects `element`, `number`, BITS, PARTS from define_numbers; the macros of arithmetic.cl.

#if PARTS == 2
typedef struct {
  element value;
} divisor;

INLINE divisor divisor_of(element d) { return (divisor){d}; }
INLINE divisor root_of(number square) { return (divisor){FROM_REAL(square > 0 ? sqrt(square) : square)}; }
INLINE element divided(element x, divisor d) { return OVER(x, d.value); }
#else
#define SMALLEST_NORMAL JOIN(as_, number)((BITS)1 << (sizeof(number) == 4 ? 23 : 52))

// The value has been multiplied by the scale, so that its reciprocal is a normal number.
typedef struct {
  number value, reciprocal, scale;
} divisor;

INLINE divisor divisor_of(number d) {
  const number scale = fabs(d) < SMALLEST_NORMAL ? 0x1p64f : fabs(d) > 1 / SMALLEST_NORMAL ? 0x1p-8f : 1;
  return (divisor){d * scale, 1 / (d * scale), scale};
}

// OpenCL's own takes several times as long in float, but a native one may take subnormals for zero.
INLINE number reciprocal_root(number x) { return sizeof(x) == 4 && x >= FLT_MIN ? native_rsqrt((float)x) : rsqrt(x); }

// A number that has no positive root is kept as it is.
INLINE divisor root_of(number square) {
  const number reciprocal = reciprocal_root(square), root = square * reciprocal;
  const number corrected = fma(fma(-root, root, square), reciprocal / 2, root);
  return (divisor){corrected == corrected ? corrected : square, reciprocal, 1};
}

INLINE number divided(number x, divisor d) {
  const number scaled = x * d.scale, quotient = scaled * d.reciprocal;
  const number corrected = fma(fma(-quotient, d.value, scaled), d.reciprocal, quotient);
  return corrected == corrected ? corrected : quotient;
}
#endif
