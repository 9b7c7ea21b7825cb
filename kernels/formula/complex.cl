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
  if (fabs(b.x) < fabs(b.y)) {
    a = (COMPLEX)(a.y, -a.x);
    b = (COMPLEX)(b.y, -b.x);
  }
  const REAL ratio = b.y / b.x;
  return (COMPLEX)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}

#undef FUNCTION
#undef COMPLEX
#undef REAL
