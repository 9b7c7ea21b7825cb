// Three uBLAS programs. converted.cpp includes this once for each meaning of `ublas`.

inline ublas::matrix<double> dominant(std::size_t n) {
  ublas::matrix<double> a(n, n);
  for (std::size_t i = 0; i < n; ++i)
    for (std::size_t j = 0; j < n; ++j)
      a(i, j) = i == j ? 1 : static_cast<double>((3 * i + 5 * j) % 7) / static_cast<double>(8 * n);
  return a;
}

inline double products() {
  const ublas::matrix<double> a = dominant(1000);
  const ublas::matrix<double> b = prod(a, a);
  const ublas::matrix<double> c = prod(b, trans(a)) - 2 * b;
  return norm_frobenius(c);
}

inline double element_loops() {
  constexpr std::size_t n = 400;
  ublas::matrix<double> a = dominant(n);
  for (std::size_t j = 0; j < n; ++j)
    for (std::size_t i = j + 1; i < n; ++i) {
      const double factor = a(i, j) / a(j, j);
      for (std::size_t c = j; c < n; ++c)
        a(i, c) -= factor * a(j, c);
    }
  return a(n - 1, n - 1);
}

inline double small_matrices() {
  const ublas::matrix<double> f = 0.5 * dominant(6);
  ublas::matrix<double> p = f;
  for (int step = 0; step < 1000; ++step) {
    const ublas::matrix<double> half = prod(f, p);
    p = prod(half, trans(f)) + f;
  }
  return p(0, 0);
}
