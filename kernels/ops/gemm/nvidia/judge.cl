// Joins the summaries of each row of both operands, a row to a work-item. Leaves the power of two
// by which the row is divided, and adds what it found to the verdict. It also empties the spans.
//
// Expects THREADS (the size of a group); the macros of verdict.cl.

KERNEL(THREADS)(global verdict* found, global float* scales, global uint2* spans, global const summary* of_a,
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
  const bool can_scale = top >= 15 && top < 255;
  if (id == get_global_id(0)) {
    scales[id] = can_scale ? as_float((top + 127 - SCALED_TOP) << 23) : 1;
    spans[id] = (uint2)(UINT_MAX, 0);
  }

  atomic_max(&joined.far[side], zeros ? 0 : can_scale ? (uint)parts_in((k - near) * WHOLE_ROW, k) : WHOLE_ROW);
  atomic_max(&joined.top[side], top);
  atomic_max(&joined.depth[side], 255 - bottom);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint t = get_local_id(0);
  if (t < 2) {
    atomic_max(&found->far[t], joined.far[t]);
    atomic_max(&found->top[t], joined.top[t]);
    atomic_max(&found->depth[t], joined.depth[t]);
  }
}
