// Lets one row be reduced in one launch, on NVIDIA's cards: the work-group that finishes last merges
// the states of all, in their own order. OpenCL promises no order of memory between groups, but PTX does.
//
// Expects no macros.

#define DEVICE_FENCE() asm volatile("membar.gl;" ::: "memory")

// Leaves work-item 0's state as its group's. The counter is 0 again after the kernel.
INLINE bool is_last_group(global state* states, global uint* counter, local int* is_last, state sum) {
  if (get_local_id(0) == 0) {
    states[get_group_id(0)] = sum;
    DEVICE_FENCE();
    *is_last = atomic_inc(counter) == get_num_groups(0) - 1;
    DEVICE_FENCE();
    if (*is_last)
      *counter = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *is_last;
}
