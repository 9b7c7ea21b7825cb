// Other libraries' decompositions and transforms. Each is timed with a copy of its input, which
// Tilia leaves unchanged.
#pragma once

#include "registry.hpp"

#include <cstddef>
#include <functional>

namespace benchmarks {

enum class spectral_task { eigh, eigvalsh, svd, fft };

/// An n×n matrix, column by column. For `fft` it is n complex numbers.
template <class T> struct spectral_job {
  spectral_task task;
  std::size_t n;
  const T* a;
};

/// Gives a function that does the task and waits, or none if the library lacks it.
template <class T>
using spectral_preparer = std::function<std::function<void()>(const spectral_job<T>&)>;

using spectral_peer = real_peer<spectral_preparer>;

} // namespace benchmarks
