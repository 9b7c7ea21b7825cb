// One call of GEMM, whichever symbol it came through.
#pragma once

#include <cstdint>

namespace tilia::blas {

/// A column-major operand, as Fortran passes it.
template <class T> struct operand {
  /// N, T or C in either case, or R for the conjugate alone, which some libraries have.
  char transposition;
  const T* first;
  std::int64_t pitch;

  bool is(char letter) const { return (transposition | 0x20) == letter; }
  bool is_transposed() const { return is('t') || is('c'); }
  bool is_valid() const { return is('n') || is('r') || is_transposed(); }
};

template <class T> struct gemm_call {
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  T alpha;
  operand<T> a;
  operand<T> b;
  T beta;
  T* c;
  std::int64_t c_pitch;
};

/// Computes a large, valid call on the device. False if it is left to another BLAS, and then C is
/// as that needs it.
template <class T> bool try_on_device(const gemm_call<T>& g) noexcept;

/// For a process with no other BLAS: computes it somewhere, or tells `xerbla_` what is wrong.
template <class T> void compute_alone(const gemm_call<T>& g) noexcept;

} // namespace tilia::blas
