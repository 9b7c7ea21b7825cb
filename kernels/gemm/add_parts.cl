// Ends a product whose depth was cut into parts: adds them in order, and then runs the epilogue.

#if FLOATING
typedef element total;
#else
typedef number total;
#endif

KERNEL(THREADS)(long rows, long columns, long parts PARAMETERS) {
  const long i = get_global_id(0) / columns, j = get_global_id(0) % columns;
  if (i >= rows)
    return;
  total sum = 0;
  _Pragma("unroll 8") for (long p = 0; p < parts; ++p)
    sum += part(p * rows + i, j ARGUMENTS);
  PUT_RESULT(i, j, sum);
}
