// Fills the start of a buffer with zeros. Each work-item takes VECTORS of 16 bytes.
// Expects THREADS (the size of a group), VECTORS.

KERNEL(THREADS)(global uint4* memory, long bytes) {
  RUN_ONCE(THREADS);
  const long first = get_group_id(0) * (long)(THREADS * VECTORS) + get_local_id(0);
  UNROLL for (int q = 0; q < VECTORS; ++q)
    if (first + q * THREADS < bytes / 16)
      memory[first + q * THREADS] = 0;
  if (get_global_id(0) < bytes % 16)
    ((global uchar*)memory)[bytes - 1 - get_global_id(0)] = 0;
}
