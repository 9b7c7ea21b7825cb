// destination(i, j) = result(i, j), one entry to a work-item.

KERNEL(THREADS)(long rows, long columns PARAMETERS) {
  const long i = get_global_id(0) / columns, j = get_global_id(0) % columns;
  if (i < rows)
    put(i, j, result(i, j ARGUMENTS) ARGUMENTS);
}
