// Lets one row be reduced in one launch, on NVIDIA's cards: the work-group that finishes last merges
// the states of all, in their own order. OpenCL promises no order of memory between groups, but PTX does.
//
// Expects no macros.

// Leaves work-item 0's state as its group's. The counter is 0 again after the kernel.
INLINE bool is_last_group(global state* states, global uint* counter, local int* is_last, state sum) {
  if (get_local_id(0) == 0) {
    states[get_group_id(0)] = sum;
    // It releases this state and acquires the others', and wraps to 0 at the last.
    const uint last = get_num_groups(0) - 1;
    uint earlier;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "l"(counter), "r"(last) : "memory");
    *is_last = earlier == last;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *is_last;
}
