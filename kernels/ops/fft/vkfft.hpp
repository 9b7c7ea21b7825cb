// Forward transforms by VkFFT.
#pragma once

#include "runtime/execution.hpp"

#include <tilia/detail/view.hpp>

#include <functional>

namespace tilia::detail {

/// Of a dense row-major matrix of complex entries: along each row, and perhaps down each column
/// too.
struct transform_shape {
  element_type type;
  extent size;
  bool has_columns;
};

/// Queues a transform from one storage to another.
using transform = std::function<void(storage& from, storage& to)>;

/// Makes a plan or finds it in the cache. Null if VkFFT has none, or if `is_right` is false of a
/// new one. It must not outlast `run`.
transform planned_transform(execution& run, const transform_shape& shape,
                            const std::function<bool(const transform&)>& is_right);

} // namespace tilia::detail
