// Eigen's results as the library's.
#pragma once

#include "host/eigen_matrices.hpp"

#include <tilia/convergence.hpp>
#include <tilia/detail/handle.hpp>

#include <fmt/core.h>

namespace tilia::detail {

template <class T> handle stored_as(element_type type, const Eigen::MatrixX<T>& entries) {
  handle made = allocate(type, {entries.rows(), entries.cols()});
  store(entries, made.whole);
  return made;
}

inline void check_ended(const char* function, Eigen::ComputationInfo status) {
  if (status != Eigen::Success)
    throw convergence_error(fmt::format("{}: the QR iteration did not converge", function), {});
}

} // namespace tilia::detail
