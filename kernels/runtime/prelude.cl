// What every program begins with.
// Expects KERNEL_NAME; ON_CPU on a CPU; INLINE_PTX in NVIDIA's product kernels; and THREADS for OWN_ID.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Arrays stay in registers only if every index is known, so helpers must be inlined and unrolled.
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define KEEP_ROLLED _Pragma("unroll 1")

// For CPUs. PoCL turns a loop into vectors, but not the same statements unrolled.
#define PRAGMA(text) _Pragma(#text)
#define VECTORS_OF(width, count) \
  PRAGMA(clang loop vectorize_width(width) interleave_count(count) unroll(disable))

// On a CPU the kernels make their own vectors. This hint turns off the vectorizer of Intel's runtime,
// which would make more across work-items, and crashes on some kernels.
#ifdef ON_CPU
#define OWN_VECTORS __attribute__((vec_type_hint(float4)))
#else
#define OWN_VECTORS
#endif

#define KERNEL(threads) kernel OWN_VECTORS __attribute__((reqd_work_group_size(threads, 1, 1))) void KERNEL_NAME

// For a large function that has no barrier and asks for no ids. PoCL compiles three copies of a kernel
// with all that is inlined in it, but only one of a function that it calls.
#ifdef ON_CPU
#define COMPILED_ONCE static __attribute__((noinline))
#define ONCE_RESTRICT restrict
#else
#define COMPILED_ONCE INLINE
#define ONCE_RESTRICT // Oclgrind cannot run what an inlined `restrict` becomes
#endif

// Begins a kernel whose groups may have one work-item. PoCL 7.1 puts barriers of its own into loops that
// all work-items take alike, and then runs parts of such a group twice. After this it sees no such loop.
#define RUN_ONCE(threads)                     \
  if ((threads) == 1 && get_local_id(0) != 0) \
  return

// The local id, as a constant in a group of one.
#define OWN_ID (THREADS == 1 ? 0 : (int)get_local_id(0))

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

// An integer that the compiler cannot see into: every launch has one dimension, so this is x.
// NVIDIA's assembler loses the sign of a negated sum that it folds into a minimum or a maximum.
#ifdef ON_CPU
#define SEALED(x) (x)
#else
#define SEALED(x) ((x) ^ (int)get_group_id(1))
#endif

// OpenCL's own prefetch() does nothing in PoCL, or in NVIDIA's driver.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(pointer) __builtin_prefetch((const void*)(size_t)(pointer))
#elif defined(INLINE_PTX)
#define PREFETCH(pointer) asm volatile("prefetch.global.L2 [%0];" ::"l"(pointer))
#else
#define PREFETCH(pointer)
#endif

INLINE long parts_in(long total, long part) { return (total + part - 1) / part; }
