// Joins the summaries of each row of both operands, a row to a work-item. Leaves the power of two
// by which the row is divided, and adds what it found to the verdict.
//
// Expects THREADS (the size of a group); the macros of verdict.cl.

KERNEL(THREADS)(global verdict* found, global float* scales, global const summary* of_a,
                global const summary* of_b, long m, long n, long k, long a_segments, long b_segments) {
  local verdict joined; // so that the rows do not all queue at one address
  if (get_local_id(0) == 0)
    joined = (verdict){0};
  barrier(CLK_LOCAL_MEM_FENCE);
  const long id = min((long)get_global_id(0), m + n - 1);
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
  if (id == get_global_id(0))
    scales[id] = level && !zeros ? as_float((top + 127 - SCALED_TOP) << 23) : 1;

  atomic_or(&joined.flaws, (level ? 0 : NOT_LEVEL) | (splittable ? 0 : NOT_SPLITTABLE));
  atomic_max(&joined.top[side], side ? top : top + 64 - (uint)clz(k - 1));
  atomic_max(&joined.depth[side], 255 - bottom);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint t = get_local_id(0);
  if (t == 0)
    atomic_or(&found->flaws, joined.flaws);
  if (t < 2) {
    atomic_max(&found->top[t], joined.top[t]);
    atomic_max(&found->depth[t], joined.depth[t]);
  }
}
