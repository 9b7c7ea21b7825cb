// Joins the summaries of each row of both operands, a row to a work-item. Leaves the power of two
// by which the row is divided, and adds what it found to the verdict.

KERNEL(THREADS)(global verdict* found, global float* scales, global const summary* of_a,
                global const summary* of_b, long m, long n, long k, long a_segments, long b_segments) {
  const long id = get_global_id(0);
  if (id >= m + n)
    return;
  const int side = id >= m;
  const long rows = side ? n : m, segments = side ? b_segments : a_segments;
  global const summary* const row = side ? of_b + (id - m) : of_a + id;

  uint top = 0, bottom = 255;
  _Pragma("unroll 8") for (long s = 0; s < segments; ++s) {
    top = max(top, (uint)row[s * rows].top);
    bottom = min(bottom, (uint)row[s * rows].bottom);
  }
  long near = 0;
  _Pragma("unroll 8") for (long s = 0; s < segments; ++s) {
    const uint reach = 7 - (top - row[s * rows].top), count = row[s * rows].near[reach % 8];
    near += reach < 8 ? count : 0;
  }

  const bool zeros = top == 0 && bottom == 255;
  // From 15 up, the scale of a row and its reciprocal are normal floats.
  const bool level = k >= 256 && (zeros || (top >= 15 && top < 255 && 4 * near >= 3 * k));
  // The first piece must not round up to Inf, nor the last bit of the last fall below 2^-126.
  const bool splittable = top < 254 && bottom >= 24;
  scales[id] = level && !zeros ? as_float((top + 127 - SCALED_TOP) << 23) : 1;

  // Most rows have nothing to add, and looking first keeps them from queueing at one address.
  const uint flaws = (level ? 0 : NOT_LEVEL) | (splittable ? 0 : NOT_SPLITTABLE);
  const uint high = side ? top : top + 64 - clz(k - 1);
  if ((found->flaws | flaws) != found->flaws)
    atomic_or(&found->flaws, flaws);
  if (high > found->top[side])
    atomic_max(&found->top[side], high);
  if (255 - bottom > found->depth[side])
    atomic_max(&found->depth[side], 255 - bottom);
}
