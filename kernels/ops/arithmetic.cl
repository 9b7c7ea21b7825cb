// Arithmetic on an `element`, real or complex, and loops that suit both a GPU's work-group of
// THREADS and a CPU's, which is one work-item.
//
// Expects THREADS; `element`, `number`, PARTS from define_numbers.

#if PARTS == 2
#define TIMES JOIN(times_, number)
#define OVER JOIN(quotient_, number)
#define CONJ JOIN(conj_, number)
#define ABS JOIN(abs_, number)
#define REAL_PART(z) (z).x
#define FROM_REAL(x) ((element)((x), 0))
// Within a factor of √2 of the magnitude, and cheaper.
INLINE number size_of(element z) { return fabs(z.x) + fabs(z.y); }
#else
#define TIMES(a, b) ((a) * (b))
#define OVER(a, b) ((a) / (b))
#define CONJ(x) (x)
#define ABS fabs
#define REAL_PART(x) (x)
#define FROM_REAL(x) ((element)(x))
#define size_of ABS
#endif

#if THREADS == 1 && PARTS == 1
#define VECTOR_LOOP VECTORS_OF(16, 1)
#else
#define VECTOR_LOOP
#endif

#if THREADS == 1
#define SYNC()
#else
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// The indices from `first` up to `end`, shared out among the work-group.
#define EACH_SHARED(index, first, end) for (int index = (first) + OWN_ID; index < (end); index += THREADS)
