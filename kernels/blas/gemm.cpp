// The standard GEMM symbols, Fortran's and C's, for the four types.
#include "blas/next.hpp"

#include <tilia/blas.hpp>
#include <tilia/tilia.hpp>

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <limits>

// The program's own, or that of its BLAS, if there is either.
extern "C" void xerbla_(const char* routine, const int* position, std::size_t length)
    __attribute__((weak));

namespace tilia::blas {
namespace {

/// A column-major operand, as Fortran passes it.
template <class T> struct operand {
  char transposition;
  const T* first;
  int pitch;

  bool is(char letter) const { return (transposition | 0x20) == letter; }
  bool is_valid() const { return is('n') || is('t') || is('c'); }
};

template <class T> struct gemm_call {
  int m;
  int n;
  int k;
  T alpha;
  operand<T> a;
  operand<T> b;
  T beta;
  T* c;
  int c_pitch;
};

template <class T>
using fortran_gemm = void(const char*, const char*, const int*, const int*, const int*, const T*,
                          const T*, const int*, const T*, const int*, const T*, T*, const int*,
                          std::size_t, std::size_t);

template <class T> constexpr char letter_of() {
  return (detail::is_complex<T> ? "cz" : "sd")[sizeof(detail::real_t<T>) / 8];
}

template <class T> void refuse(int position) {
  const std::string name = fmt::format("{:c}GEMM ", letter_of<T>() & ~0x20);
  if (xerbla_ != nullptr)
    xerbla_(name.c_str(), &position, name.size());
  else
    fmt::print(stderr, "tilia: argument {} of {}is not valid\n", position, name);
}

/// The position of the first argument at fault, or 0.
template <class T> int fault_in(const gemm_call<T>& g) {
  const std::initializer_list<std::pair<int, bool>> checks{
      {1, g.a.is_valid()},
      {2, g.b.is_valid()},
      {3, g.m >= 0},
      {4, g.n >= 0},
      {5, g.k >= 0},
      {8, g.a.pitch >= std::max(1, g.a.is('n') ? g.m : g.k)},
      {10, g.b.pitch >= std::max(1, g.b.is('n') ? g.k : g.n)},
      {13, g.c_pitch >= std::max(1, g.m)}};
  for (const auto& [position, holds] : checks)
    if (!holds)
      return position;
  return 0;
}

template <class T, class Use>
void with_operand(const operand<T>& x, int rows, int columns, Use use) {
  const auto entries = wrap(strided_matrix{x.first, static_cast<std::size_t>(rows),
                                           static_cast<std::size_t>(columns),
                                           x.is('n') ? 1 : x.pitch, x.is('n') ? x.pitch : 1});
  if constexpr (detail::is_complex<T>) {
    if (x.is('c')) {
      use(conj(entries));
      return;
    }
  }
  use(entries);
}

/// Where α is 0, A and B are not read, and where β is 0, C is not. A complex 1 is not multiplied
/// by, since it would spoil an infinite entry.
template <class T> void multiply(const gemm_call<T>& g) {
  auto c = wrap(strided_matrix{g.c, static_cast<std::size_t>(g.m), static_cast<std::size_t>(g.n), 1,
                               g.c_pitch});
  const auto update = [&](const auto& product) {
    if (g.beta == T(0))
      c = product;
    else if (g.beta == T(1))
      c += product;
    else
      c = product + g.beta * c;
  };
  if (g.alpha != T(0) && g.k != 0)
    with_operand(g.a, g.m, g.k, [&](const auto& a) {
      with_operand(g.b, g.k, g.n, [&](const auto& b) {
        if (g.alpha == T(1))
          update(prod(a, b));
        else
          update(g.alpha * prod(a, b));
      });
    });
  else if (g.beta == T(0))
    c.clear();
  else if (g.beta != T(1))
    c *= g.beta;
}

template <class T> void multiply_on_host(const gemm_call<T>& g) {
  const scoped_settings scope({product_method::automatic, std::numeric_limits<std::size_t>::max()});
  multiply(g);
}

std::atomic<bool> in_forked_child{false};

// A driver's threads do not survive a fork, so after one the device would never answer. The parent
// may have started them without calling GEMM, so this is done as the library is loaded.
const bool cannot_see_forks = pthread_atfork(nullptr, nullptr, [] { in_forked_child = true; }) != 0;

template <class T> bool has_device() {
  try {
    return !cannot_see_forks && !in_forked_child &&
           (current_device().limits().has_double || sizeof(detail::real_t<T>) == 4);
  } catch (const device_error& failure) {
    static std::atomic<bool> told{false};
    if (!told.exchange(true))
      fmt::print(stderr, "tilia: {}\n", failure.what());
    return false;
  }
}

template <class T> void gemm(const gemm_call<T>& g) noexcept try {
  static auto* const other = new next_routine(fmt::format("{}gemm_", letter_of<T>()));
  auto* const next = reinterpret_cast<fortran_gemm<T>*>(other->find());
  const double volume = static_cast<double>(g.m) * g.n * g.k;
  if (const int position = fault_in(g); position != 0)
    refuse<T>(position);
  else if (next != nullptr && (volume < threshold() || !has_device<T>()))
    next(&g.a.transposition, &g.b.transposition, &g.m, &g.n, &g.k, &g.alpha, g.a.first, &g.a.pitch,
         g.b.first, &g.b.pitch, &g.beta, g.c, &g.c_pitch, 1, 1);
  else if (has_device<T>())
    multiply(g);
  else
    multiply_on_host(g);
} catch (const std::exception& failure) {
  // GEMM has no way to fail, and the program must not go on with a C that was not computed.
  std::fprintf(stderr, "tilia: %cgemm: %s\n", letter_of<T>(), failure.what());
  std::abort();
}

/// CBLAS numbers its three transpositions from 111.
char transposition_of(int code) { return code >= 111 && code <= 113 ? "NTC"[code - 111] : '?'; }

/// A row-major product is the column-major one of the transposes. Errors are those of that call.
template <class T> void gemm_in_layout(int layout, gemm_call<T> g) {
  constexpr int row_major_code = 101;
  constexpr int column_major_code = 102;
  if (layout == row_major_code && g.a.is_valid() && g.b.is_valid()) {
    std::swap(g.m, g.n);
    std::swap(g.a, g.b);
  }
  if (layout == row_major_code || layout == column_major_code)
    gemm(g);
  else
    refuse<T>(0);
}

/// CBLAS passes a real scalar by value, and a complex one by its address.
template <class T> T scalar_from(T value) { return value; }
template <class T> T scalar_from(const T* value) { return *value; }

} // namespace
} // namespace tilia::blas

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define TILIA_GEMM(letter, T, Scalar)                                                              \
  extern "C" void letter##gemm_(const char* transa, const char* transb, const int* m,              \
                                const int* n, const int* k, const T* alpha, const T* a,            \
                                const int* lda, const T* b, const int* ldb, const T* beta, T* c,   \
                                const int* ldc) {                                                  \
    tilia::blas::gemm<T>(                                                                          \
        {*m, *n, *k, *alpha, {*transa, a, *lda}, {*transb, b, *ldb}, *beta, c, *ldc});             \
  }                                                                                                \
  extern "C" void cblas_##letter##gemm(int layout, int transa, int transb, int m, int n, int k,    \
                                       Scalar alpha, const T* a, int lda, const T* b, int ldb,     \
                                       Scalar beta, T* c, int ldc) {                               \
    using namespace tilia::blas;                                                                   \
    gemm_in_layout<T>(layout, {m,                                                                  \
                               n,                                                                  \
                               k,                                                                  \
                               scalar_from(alpha),                                                 \
                               {transposition_of(transa), a, lda},                                 \
                               {transposition_of(transb), b, ldb},                                 \
                               scalar_from(beta),                                                  \
                               c,                                                                  \
                               ldc});                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

TILIA_GEMM(s, float, float)
TILIA_GEMM(d, double, double)
TILIA_GEMM(c, std::complex<float>, const std::complex<float>*)
TILIA_GEMM(z, std::complex<double>, const std::complex<double>*)
