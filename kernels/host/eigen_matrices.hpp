// Copies between the library's matrices and Eigen's.
#pragma once

#include "host/evaluate.hpp"
#include "ir/views.hpp"

#include <Eigen/Core>

namespace tilia::detail {

template <class T> Eigen::MatrixX<T> fetched(const view& entries) {
  Eigen::MatrixX<T> copy(entries.size.rows, entries.size.columns);
  if (copy.size() != 0)
    copy_on_host(read_on_host(entries), {reinterpret_cast<std::byte*>(copy.data()),
                                         dense_view(nullptr, type_of<T>(), entries.size, false)});
  return copy;
}

/// Writes every entry of a view that is all of its storage.
template <class T> void store(const Eigen::MatrixX<T>& entries, const view& whole) {
  if (entries.size() != 0)
    copy_on_host({reinterpret_cast<const std::byte*>(entries.data()),
                  dense_view(nullptr, type_of<T>(), whole.size, false)},
                 {whole.memory->write_on_host(old_values::discard), whole});
}

} // namespace tilia::detail
