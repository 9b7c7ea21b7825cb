// Lets the work-group that finishes last merge what several have written, and so saves a launch. OpenCL
// promises no order of memory between groups, but NVIDIA's PTX does.
//
// Expects no macros.

// Whether this is the last of so many groups to get here. The counter is then 0 again.
INLINE bool arrives_last(global uint* counter, uint groups, local int* is_last) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    // It releases this group's writes and acquires the others'.
    uint earlier;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "l"(counter), "r"(groups - 1) : "memory");
    *is_last = earlier == groups - 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *is_last;
}
