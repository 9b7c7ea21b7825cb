// Complex functions on vectors of two REAL. A program includes this once for each precision.

#define COMPLEX JOIN(REAL, 2)
#define FUNCTION(name) JOIN(name##_, REAL)

INLINE COMPLEX FUNCTION(times)(COMPLEX a, COMPLEX b) {
  return (COMPLEX)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Smith's method, which does not square the divisor and so does not overflow early.
INLINE COMPLEX FUNCTION(quotient)(COMPLEX a, COMPLEX b) {
  if (b.y == 0)
    return a / b.x;
  if (fmax(fabs(b.x), fabs(b.y)) > 1) { // so that the sums below cannot overflow
    a /= 2;
    b /= 2;
  }
  if (fabs(b.x) < fabs(b.y)) {
    a = (COMPLEX)(a.y, -a.x);
    b = (COMPLEX)(b.y, -b.x);
  }
  const REAL ratio = b.y / b.x;
  return (COMPLEX)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}

INLINE COMPLEX FUNCTION(conj)(COMPLEX z) { return (COMPLEX)(z.x, -z.y); }
INLINE COMPLEX FUNCTION(times_i)(COMPLEX z) { return (COMPLEX)(-z.y, z.x); }
INLINE REAL FUNCTION(abs)(COMPLEX z) { return hypot(z.x, z.y); }

// Scaled, so that neither the magnitude overflows nor a subnormal loses bits.
INLINE COMPLEX FUNCTION(sqrt)(COMPLEX z) {
  if (z.x == 0 && z.y == 0)
    return (COMPLEX)(0, z.y);
  if (isinf(z.y))
    return (COMPLEX)(INFINITY, z.y);
  const bool large = fmax(fabs(z.x), fabs(z.y)) > 1;
  const COMPLEX w = z * (REAL)(large ? 0x1p-4f : 0x1p60f);
  const REAL root = sqrt((fabs(w.x) + hypot(w.x, w.y)) / 2) * (large ? 0x1p2f : 0x1p-30f);
  const REAL other = fabs(z.y) / (2 * root);
  return z.x >= 0 ? (COMPLEX)(root, copysign(other, z.y)) : (COMPLEX)(other, copysign(root, z.y));
}

// On the real axis the imaginary part stays 0, even where the real part overflows.
INLINE COMPLEX FUNCTION(turned)(REAL real_size, REAL imaginary_size, REAL angle) {
  return (COMPLEX)(real_size * cos(angle), angle == 0 ? angle : imaginary_size * sin(angle));
}

INLINE COMPLEX FUNCTION(exp)(COMPLEX z) { return FUNCTION(turned)(exp(z.x), exp(z.x), z.y); }
INLINE COMPLEX FUNCTION(sinh)(COMPLEX z) { return FUNCTION(turned)(sinh(z.x), cosh(z.x), z.y); }
INLINE COMPLEX FUNCTION(cosh)(COMPLEX z) { return FUNCTION(turned)(cosh(z.x), sinh(z.x), z.y); }

INLINE COMPLEX FUNCTION(tanh)(COMPLEX z) {
  const REAL s = sinh(z.x), c = cos(z.y);
  if (fabs(z.x) > 20) // the squares would overflow long after the result has settled
    return (COMPLEX)(copysign((REAL)1, z.x), 4 * sin(z.y) * c * exp(-2 * fabs(z.x)));
  return (COMPLEX)(s * cosh(z.x), sin(z.y) * c) / (s * s + c * c);
}

INLINE COMPLEX FUNCTION(sin)(COMPLEX z) { return -FUNCTION(times_i)(FUNCTION(sinh)(FUNCTION(times_i)(z))); }
INLINE COMPLEX FUNCTION(cos)(COMPLEX z) { return FUNCTION(cosh)(FUNCTION(times_i)(z)); }
INLINE COMPLEX FUNCTION(tan)(COMPLEX z) { return -FUNCTION(times_i)(FUNCTION(tanh)(FUNCTION(times_i)(z))); }

INLINE COMPLEX FUNCTION(log)(COMPLEX z) {
  const REAL scale = fmax(fabs(z.x), fabs(z.y)) > 0x1p100f ? 2 : 1;
  return (COMPLEX)(log(hypot(z.x / scale, z.y / scale)) + log(scale), atan2(z.y, z.x));
}
INLINE COMPLEX FUNCTION(log10)(COMPLEX z) { return FUNCTION(log)(z) / log((REAL)10); }

INLINE COMPLEX FUNCTION(pow)(COMPLEX a, COMPLEX b) {
  if (b.x == 0 && b.y == 0)
    return (COMPLEX)(1, 0);
  if (a.x == 0 && a.y == 0 && b.x > 0)
    return 0;
  return FUNCTION(exp)(FUNCTION(times)(b, FUNCTION(log)(a)));
}

#undef FUNCTION
#undef COMPLEX
#undef REAL
