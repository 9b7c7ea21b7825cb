// What the emitter's functions of LANES neighbours are written in.
// Expects LANES from the emitter.

#define FOR_VECTORS VECTORS_OF(LANES, 1)

#define EACH_LANE(statement)                \
  FOR_VECTORS for (int q = 0; q < LANES; ++q) {  \
    const long j = first + q;               \
    statement;                              \
  }
#define LOAD_LANES(array) JOIN(vload, LANES)(0, array)
#define STORE_LANES(value, array) JOIN(vstore, LANES)(value, 0, array)

// How far along a row to prefetch. The hardware alone stops at the end of each page.
#define ENTRIES_AHEAD 512
