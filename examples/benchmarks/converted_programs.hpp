// uBLAS programs. converted.cpp includes this once for each meaning of `ublas`.

using matrix = ublas::matrix<double>;
using vector = ublas::vector<double>;

inline matrix dominant(std::size_t n) {
  matrix a(n, n);
  for (std::size_t i = 0; i < n; ++i)
    for (std::size_t j = 0; j < n; ++j)
      a(i, j) = i == j ? 1 : static_cast<double>((3 * i + 5 * j) % 7) / static_cast<double>(8 * n);
  return a;
}

inline vector ramp(std::size_t n, double slope) {
  vector x(n);
  for (std::size_t i = 0; i < n; ++i)
    x(i) = 1 + slope * static_cast<double>(i) / static_cast<double>(n);
  return x;
}

/// Adds up what a step gives, over as many turns as make about so much work.
template <class Step> job repeated(std::size_t work, Step step) {
  return [work, step = std::move(step)]() mutable {
    double total = 0;
    for (std::size_t done = 0; done < work_of_a_job; done += work)
      total += step();
    return total;
  };
}

inline job distances(std::size_t n) {
  return repeated(n + 32, [a = ramp(n, 1), b = ramp(n, 2)] {
    const vector d = a - b;
    return norm_2(d);
  });
}

inline job covariances(std::size_t n) {
  return repeated(n * n * n, [f = matrix(0.5 * dominant(n)), p = matrix()]() mutable {
    p = f;
    const matrix half = prod(f, p);
    p = prod(half, trans(f)) + f;
    return p(0, 0);
  });
}

inline job vector_sums(std::size_t n) {
  return repeated(n + 32, [a = ramp(n, 1), b = ramp(n, 2), c = ramp(n, 3)]() mutable {
    noalias(c) = a + 2 * b;
    return c(0);
  });
}

inline job inner_products(std::size_t n) {
  return repeated(n + 32, [a = ramp(n, 1), b = ramp(n, 2)]() mutable {
    a(0) = 1;
    return inner_prod(a, b);
  });
}

inline job matrix_sums(std::size_t n) {
  return repeated(n * n, [a = dominant(n), b = dominant(n), c = dominant(n)]() mutable {
    noalias(c) = a + 2 * b;
    return c(0, 0);
  });
}

inline job vector_products(std::size_t n) {
  return repeated(n * n, [a = dominant(n), x = ramp(n, 1), y = ramp(n, 2)]() mutable {
    noalias(y) = prod(a, x);
    return y(0);
  });
}

inline job solves(std::size_t n) {
  return repeated(n * n * n, [a = dominant(n), b = ramp(n, 1)] {
    matrix factors = a;
    vector x = b;
    ublas::permutation_matrix<> pivots(x.size());
    lu_factorize(factors, pivots);
    lu_substitute(factors, pivots, x);
    return x(0);
  });
}

/// No element of these is ever referred to.
inline job unseen_sums(std::size_t n) {
  return [a = matrix(n, n, 1), b = matrix(n, n, 2), c = matrix(n, n)]() mutable {
    for (int turn = 0; turn < 4; ++turn)
      c = a + 2 * b;
    return norm_frobenius(c);
  };
}

inline job elimination(std::size_t n) {
  return [n, start = dominant(n)] {
    matrix a = start;
    for (std::size_t j = 0; j < n; ++j)
      for (std::size_t i = j + 1; i < n; ++i) {
        const double factor = a(i, j) / a(j, j);
        for (std::size_t c = j; c < n; ++c)
          a(i, c) -= factor * a(j, c);
      }
    return a(n - 1, n - 1);
  };
}

inline job smoothing(std::size_t n) {
  return repeated(n * n, [n, a = dominant(n), b = dominant(n)]() mutable {
    for (std::size_t i = 1; i + 1 < n; ++i)
      for (std::size_t j = 1; j + 1 < n; ++j)
        b(i, j) = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) / 4;
    return b(1, 1);
  });
}

/// Adds the springs of a square grid with n points on a side, one after another.
template <class Sparse> Sparse stiffness(std::size_t n) {
  Sparse a(n * n, n * n);
  for (std::size_t i = 0; i < n * n; ++i)
    for (const std::size_t j : {i - n, i - 1, i + 1, i + n})
      if (j < n * n) {
        a(i, j) -= 1;
        a(i, i) += 1.25;
      }
  return a;
}

template <class Sparse> job assembly(std::size_t n) {
  return [n] { return static_cast<double>(stiffness<Sparse>(n).nnz()); };
}
inline job compressed_assembly(std::size_t n) {
  return assembly<ublas::compressed_matrix<double>>(n);
}
inline job mapped_assembly(std::size_t n) { return assembly<ublas::mapped_matrix<double>>(n); }

inline job sparse_products(std::size_t n) {
  return repeated(n * n, [a = stiffness<ublas::compressed_matrix<double>>(n), x = ramp(n * n, 1),
                          y = ramp(n * n, 2)]() mutable {
    axpy_prod(a, x, y);
    return y(0);
  });
}
