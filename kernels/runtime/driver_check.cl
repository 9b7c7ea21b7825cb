// A few things that some drivers get wrong without any error: a long loop, a struct that a function
// returns, 64-bit integers, and local memory across a barrier. driver_check.cpp has the same in C++.
// It runs as one work-group.
//
// Expects ITEMS (the size of that group).

typedef struct {
  float first;
  float second;
  char end;
} pair;

static inline __attribute__((always_inline)) pair read(global const float* numbers, long i) {
  return (pair){numbers[i], numbers[i + 1], 0};
}

kernel void driver_check(global const float* numbers, global ulong* results, long turns) {
  local ulong shared[ITEMS];
  const uint t = get_local_id(0);
  pair reads[2];
  for (int q = 0; q < 2; ++q)
    reads[q] = read(numbers, t + q);
  ulong state = reads[0].first * reads[1].second + reads[0].second;
  for (long turn = 0; turn < (t == 0 ? turns : 1); ++turn)
    state = state * 6364136223846793005ul + turn;
  shared[t] = state;
  barrier(CLK_LOCAL_MEM_FENCE);
  results[t] = shared[ITEMS - 1 - t];
}
