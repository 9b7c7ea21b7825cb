// What every program begins with. The host defines KERNEL_NAME.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Arrays stay in registers only if every index is known, so helpers must be inlined and unrolled.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define KEEP_ROLLED _Pragma("unroll 1")

#define KERNEL(threads) kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void KERNEL_NAME

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

INLINE long parts_in(long total, long part) { return (total + part - 1) / part; }
