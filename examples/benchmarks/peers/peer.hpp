// Other libraries' products.
#pragma once

#include "registry.hpp"

#include <cstddef>
#include <functional>
#include <memory>

namespace benchmarks {

/// Pageable memory from the C++ heap. A std::vector would take seconds to clear gigabytes of it.
template <class T> using ordinary_memory = std::shared_ptr<T[]>; // NOLINT(modernize-avoid-c-arrays)
template <class T> ordinary_memory<T> uninitialised(std::size_t count) {
  return ordinary_memory<T>(new T[count]);
}

/// C = AB, or C += AB, with C row-major and at first zero.
template <class T> struct product_job {
  std::size_t m;
  std::size_t n;
  std::size_t k;
  const T* a;
  const T* b;
  bool a_by_rows;
  bool b_by_rows;
  bool accumulate;

  std::size_t a_pitch() const { return a_by_rows ? k : m; }
  std::size_t b_pitch() const { return b_by_rows ? n : k; }
};

/// A job whose operands are where the library wants them.
template <class T> struct prepared_product {
  /// Multiplies, and waits.
  std::function<void()> run;
  /// Copies C to the host.
  std::function<void(T*)> fetch;
};

template <class T> using preparer = std::function<prepared_product<T>(const product_job<T>&)>;

using peer = real_peer<preparer>;

/// Calls `use` with `std::true_type` or `std::false_type` for the layout of each operand.
template <class T, class Use> prepared_product<T> with_layouts(const product_job<T>& job, Use use) {
  const auto with_b = [&](auto a) {
    return job.b_by_rows ? use(a, std::true_type()) : use(a, std::false_type());
  };
  return job.a_by_rows ? with_b(std::true_type()) : with_b(std::false_type());
}

} // namespace benchmarks
