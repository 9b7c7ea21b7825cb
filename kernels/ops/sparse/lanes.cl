// For tasks that work on the 32 lanes of a slice. NVIDIA's warps give a lane to each of TASK_LANES work-items,
// and join their findings. Elsewhere one work-item has all the lanes.
//
// Expects TASK_LANES; the macros of csr.cl.

#define OWN_LANES (32 / TASK_LANES)
#define FIRST_LANE (get_local_id(0) % TASK_LANES)
#define EACH_OWN_LANE(q, lane) for (uint q = 0, lane = FIRST_LANE; q < OWN_LANES; ++q, ++lane)

INLINE int least_of_lanes(int x) {
#if TASK_LANES > 1
  asm volatile("redux.sync.min.s32 %0, %0, 0xffffffff;" : "+r"(x));
#endif
  return x;
}
INLINE int most_of_lanes(int x) { return ~least_of_lanes(~x); }

INLINE uint union_of_lanes(uint bits) {
#if TASK_LANES > 1
  asm volatile("redux.sync.or.b32 %0, %0, 0xffffffff;" : "+r"(bits));
#endif
  return bits;
}

// The first place and the end of a lane's row, which beyond the last row is empty. A sorted slice has `places`.
INLINE long2 row_of_lane(csr a, long rows, uint slice, bool is_sorted, global const uchar* places, uint lane) {
  const long row = is_sorted ? slice / 8 * 256L + places[lane] : slice * 32L + lane;
  return (long2)(a.starts[min(row, rows)], a.starts[min(row + 1, rows)]);
}

#define EACH_SET_LANE(lane, mask) for (uint left = (mask), lane; lane = popcount(~left & (left - 1)), left != 0; left &= left - 1)
