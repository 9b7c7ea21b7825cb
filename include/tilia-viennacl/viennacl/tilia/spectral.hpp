// ViennaCL's eigenvalues, SVD and NMF, on Tilia's own.
#pragma once

#include <viennacl/tilia/linalg.hpp>

#include <algorithm>
#include <complex>
#include <iostream>
#include <vector>

namespace viennacl::linalg {

/// When the power iteration ends.
struct power_iter_tag {
  power_iter_tag(double tolerance = 1e-8, vcl_size_t most = 50000)
      : factor(tolerance), max_iterations(most) {}
  setting<double> factor;
  setting<vcl_size_t> max_iterations;
};

/// The largest modulus of an eigenvalue. Its vector has that length.
template <class M, class Vector> auto eig(const M& a, const power_iter_tag& tag, Vector& x) {
  const auto found =
      tilia::power_iteration(foreign::square_operand(a), tag.factor(), tag.max_iterations());
  viennacl::copy(found.modulus * found.vector, x);
  return found.modulus;
}
template <class M> auto eig(const M& a, const power_iter_tag& tag) {
  vector<foreign::entry_t<M>> unused;
  return linalg::eig(a, tag, unused);
}

/// How many of the largest eigenvalues are wanted, from how many steps. Every method is the full
/// one.
struct lanczos_tag {
  enum { partial_reorthogonalization, full_reorthogonalization, no_reorthogonalization };
  lanczos_tag(double exponent = 0.75, vcl_size_t count = 10, int kind = 0, vcl_size_t steps = 100)
      : factor(exponent), num_eigenvalues(count), krylov_size(steps), method(kind) {}
  setting<double> factor;
  setting<vcl_size_t> num_eigenvalues, krylov_size;
  setting<int> method;
};

/// Estimates of a symmetric matrix's largest eigenvalues, descending, with vectors in columns.
template <class M, class Dense> auto eig(const M& a, Dense& vectors, const lanczos_tag& tag) {
  const vcl_size_t count = tag.num_eigenvalues();
  const auto found = tilia::lanczos(foreign::square_operand(a), count, tag.krylov_size());
  const slice backwards(std::max<vcl_size_t>(count, 1) - 1, -1, count);
  viennacl::copy(tilia::project(found.vectors, range::all(), backwards), vectors);
  return foreign::vector_as<std::vector<foreign::entry_t<M>>>(
      tilia::project(found.values, backwards));
}
template <class M> auto eig(const M& a, const lanczos_tag& tag) {
  matrix<foreign::entry_t<M>> unused;
  return linalg::eig(a, unused, tag);
}

/// A becomes diag(values), which ascend, and Q has the vectors in its columns.
template <class T, class Vector>
void qr_method_sym(matrix_base<T>& a, matrix_base<T>& q, Vector& values) {
  const auto found = tilia::eigh(a);
  viennacl::copy(found.values, values);
  q = found.vectors;
  a = tilia::diag(found.values);
}

/// A becomes the D of A·Q = Q·D. A conjugate pair is a block [[re, im], [-im, re]] of that.
template <class T>
void qr_method_nsm(matrix_base<T>& a, matrix_base<T>& q, std::vector<T>& re, std::vector<T>& im) {
  const auto found = tilia::eig(a);
  tilia::copy(real(found.values), re);
  tilia::copy(imag(found.values), im);
  // The second of a pair has the conjugate of the first one's vector.
  q = where(each_row(imag(found.values)) < 0, -imag(found.vectors), real(found.vectors));
  a = tilia::diag(real(found.values));
  for (vcl_size_t j = 0; j + 1 < im.size(); ++j)
    if (im[j] != 0) {
      a(j, j + 1) = im[j];
      a(j + 1, j) = -im[j];
      ++j;
    }
}

namespace detail {

/// Either of those two.
template <class T>
void qr_method(matrix_base<T>& a, matrix_base<T>& q, std::vector<T>& re, std::vector<T>& im,
               bool is_symmetric = true) {
  re.assign(a.size1(), T());
  im = re;
  if (is_symmetric)
    qr_method_sym(a, q, re);
  else
    qr_method_nsm(a, q, re, im);
}

/// The n − 1 entries beside a diagonal, of which `beside[i]` joins rows i − 1 and i.
template <class Vector> auto links(vcl_size_t order, const Vector& beside) {
  return subrange(foreign::vector_from(beside), std::min<vcl_size_t>(order, 1), order);
}

template <class Vector>
auto tridiagonal_values(vcl_size_t order, const Vector& diagonal, const Vector& beside) {
  return tilia::eigvalsh_tridiagonal(subrange(foreign::vector_from(diagonal), 0, order),
                                     links(order, beside));
}

} // namespace detail

/// The diagonal becomes the eigenvalues, which ascend. Q is multiplied by the vectors.
template <class T, class Vector>
void tql2(matrix_base<T>& q, Vector& diagonal, const Vector& beside) {
  const auto found = tilia::eigh_tridiagonal(subrange(foreign::vector_from(diagonal), 0, q.size2()),
                                             detail::links(q.size2(), beside));
  viennacl::copy(found.values, diagonal);
  q = tilia::prod(q, found.vectors);
}

/// The values alone.
template <class T, class Vector>
void tql1(vcl_size_t order, Vector& diagonal, const Vector& beside) {
  viennacl::copy(detail::tridiagonal_values(order, diagonal, beside), diagonal);
}
template <class Vector> bool bisect(const Vector& diagonal, const Vector& beside, Vector& values) {
  viennacl::copy(detail::tridiagonal_values(traits::size(diagonal), diagonal, beside), values);
  return true;
}
template <class Vector> auto bisect(const Vector& diagonal, const Vector& beside) {
  return foreign::vector_as<std::vector<foreign::entry_t<Vector>>>(
      detail::tridiagonal_values(traits::size(diagonal), diagonal, beside));
}

/// A becomes the Σ of A = U·Σ·Vᵀ, whose diagonal descends. U and V are square.
template <class T> void svd(matrix_base<T>& a, matrix_base<T>& u, matrix_base<T>& v) {
  const auto found = tilia::full_svd(a);
  u = found.left;
  v = found.right;
  a.clear();
  tilia::diag(a) = found.values;
}

/// When `nmf` ends. It also records the iterations, even if it is const.
struct nmf_config {
  nmf_config(double relative = 1e-4, double stagnation = 1e-5, vcl_size_t most = 10000,
             vcl_size_t period = 100)
      : tolerance(relative), stagnation_tolerance(stagnation), max_iterations(most),
        check_after_steps(period) {}
  setting<double> tolerance, stagnation_tolerance;
  setting<vcl_size_t> max_iterations, check_after_steps;
  setting<bool> print_relative_error;
  mutable setting<vcl_size_t> iters;
};

/// Improves W and H, so that V ≈ W·H. One that is all zeros starts as all ones.
template <class T>
void nmf(const matrix_base<T>& v, matrix_base<T>& w, matrix_base<T>& h, const nmf_config& config) {
  for (matrix_base<T>* const factor : {&w, &h})
    if (!any(*factor))
      factor->fill(1);
  const auto print = [&](vcl_size_t /*iterations*/, double residual) {
    if (config.print_relative_error())
      std::cout << residual << '\n';
    return true;
  };
  config.iters(tilia::nmf(v, w, h,
                          {config.tolerance(), config.stagnation_tolerance(),
                           config.max_iterations(), config.check_after_steps(), print})
                   .iterations);
}

} // namespace viennacl::linalg
