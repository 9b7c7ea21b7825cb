// What the emitter's functions of LANES neighbours are written in.

#define EACH_LANE(statement)                \
  UNROLL for (int q = 0; q < LANES; ++q) {  \
    const long j = first + q;               \
    statement;                              \
  }
#define LOAD_LANES(array) JOIN(vload, LANES)(0, array)
#define STORE_LANES(value, array) JOIN(vstore, LANES)(value, 0, array)
