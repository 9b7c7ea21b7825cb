// The GEMM symbols, Fortran's and C's, for the four types. A call that Tilia does not take goes on,
// exactly as it came, to the same symbol of the next BLAS. Its integers have 32 bits or 64, as
// those of that BLAS do.
#include "bindings/blas/gemm.hpp"
#include "bindings/blas/next.hpp"

#include <complex>
#include <utility>

namespace tilia::blas {
namespace {

/// What an integer of either width is passed in, by value.
using word = std::int64_t;

template <class T>
using fortran_gemm = void(const char*, const char*, const void*, const void*, const void*, const T*,
                          const T*, const void*, const T*, const void*, const T*, T*, const void*,
                          std::size_t, std::size_t);
template <class T, class Scalar>
using c_gemm = void(int, int, int, word, word, word, Scalar, const T*, word, const T*, word, Scalar,
                    T*, word);

word size_from(word passed, bool is_wide) {
  return is_wide ? passed : static_cast<std::int32_t>(passed);
}

word size_from(const void* passed, bool is_wide) {
  return is_wide ? *static_cast<const word*>(passed) : *static_cast<const std::int32_t*>(passed);
}

/// CBLAS passes a real scalar by value, and a complex one by its address.
template <class T> T scalar_from(T value) { return value; }
template <class T> T scalar_from(const T* value) { return *value; }

/// CBLAS numbers its transpositions from 111.
char transposition_of(int code) { return code >= 111 && code <= 114 ? "NTCR"[code - 111] : '?'; }

/// A row-major product is the column-major one of the transposes.
template <class T> gemm_call<T> in_column_major(int layout, gemm_call<T> g) {
  constexpr int row_major_code = 101;
  constexpr int column_major_code = 102;
  if (layout == row_major_code && g.a.is_valid() && g.b.is_valid()) {
    std::swap(g.m, g.n);
    std::swap(g.a, g.b);
  } else if (layout != column_major_code && layout != row_major_code) {
    g.a.transposition = '?';
  }
  return g;
}

/// For a call from C, where the next BLAS has only Fortran's symbols. A narrow one reads the low
/// half of each size, which comes first.
template <class T> void pass_to_fortran(next_routine& next, const gemm_call<T>& g) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  auto* const routine = reinterpret_cast<fortran_gemm<T>*>(next.find());
  if (routine == nullptr || g.a.is('r') || g.b.is('r'))
    compute_alone(g);
  else if (!try_on_device(g))
    routine(&g.a.transposition, &g.b.transposition, &g.m, &g.n, &g.k, &g.alpha, g.a.first,
            &g.a.pitch, g.b.first, &g.b.pitch, &g.beta, g.c, &g.c_pitch, 1, 1);
}

} // namespace
} // namespace tilia::blas

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define TILIA_GEMM(fortran_name, c_name, T, Scalar)                                                \
  extern "C" void fortran_name(const char* transa, const char* transb, const void* m,              \
                               const void* n, const void* k, const T* alpha, const T* a,           \
                               const void* lda, const T* b, const void* ldb, const T* beta, T* c,  \
                               const void* ldc) {                                                  \
    using namespace tilia::blas;                                                                   \
    static auto* const next = new next_routine(#fortran_name);                                     \
    auto* const routine = reinterpret_cast<fortran_gemm<T>*>(next->find());                        \
    const auto size = [](const void* passed) { return size_from(passed, next->is_wide()); };       \
    const gemm_call<T> g{                                                                          \
        size(m), size(n), size(k),  *alpha, {*transa, a, size(lda)}, {*transb, b, size(ldb)},      \
        *beta,   c,       size(ldc)};                                                              \
    if (routine == nullptr)                                                                        \
      compute_alone(g);                                                                            \
    else if (!try_on_device(g))                                                                    \
      routine(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, 1, 1);                 \
  }                                                                                                \
  extern "C" void c_name(int layout, int transa, int transb, std::int64_t m, std::int64_t n,       \
                         std::int64_t k, Scalar alpha, const T* a, std::int64_t lda, const T* b,   \
                         std::int64_t ldb, Scalar beta, T* c, std::int64_t ldc) {                  \
    using namespace tilia::blas;                                                                   \
    static auto* const next = new next_routine(#c_name);                                           \
    static auto* const next_in_fortran = new next_routine(#fortran_name);                          \
    auto* const routine = reinterpret_cast<c_gemm<T, Scalar>*>(next->find());                      \
    const auto size = [](word passed) { return size_from(passed, next->is_wide()); };              \
    const gemm_call<T> g = in_column_major<T>(layout, {size(m),                                    \
                                                       size(n),                                    \
                                                       size(k),                                    \
                                                       scalar_from(alpha),                         \
                                                       {transposition_of(transa), a, size(lda)},   \
                                                       {transposition_of(transb), b, size(ldb)},   \
                                                       scalar_from(beta),                          \
                                                       c,                                          \
                                                       size(ldc)});                                \
    if (routine == nullptr)                                                                        \
      pass_to_fortran(*next_in_fortran, g);                                                        \
    else if (!try_on_device(g))                                                                    \
      routine(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);               \
  }

// NumPy and SciPy from pip bring a BLAS whose names have a prefix, and a suffix for 64 bits.
#define TILIA_GEMMS(letter, T, Scalar)                                                             \
  TILIA_GEMM(letter##gemm_, cblas_##letter##gemm, T, Scalar)                                       \
  TILIA_GEMM(scipy_##letter##gemm_, scipy_cblas_##letter##gemm, T, Scalar)                         \
  TILIA_GEMM(scipy_##letter##gemm_64_, scipy_cblas_##letter##gemm64_, T, Scalar)
// NOLINTEND(bugprone-macro-parentheses)

TILIA_GEMMS(s, float, float)
TILIA_GEMMS(d, double, double)
TILIA_GEMMS(c, std::complex<float>, const std::complex<float>*)
TILIA_GEMMS(z, std::complex<double>, const std::complex<double>*)
