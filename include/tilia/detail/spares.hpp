// Matrices whose policy is `exposed`. Each thread keeps a few tiny ones that have ended, since
// allocating one takes longer than most statements on it.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/detail/handle.hpp>

#include <cstddef>
#include <memory>

namespace tilia::detail {

/// A matrix of zeros, or of anything if the caller will `discard` them.
TILIA_API std::shared_ptr<handle> exposed_matrix(element_type type, std::size_t rows,
                                                 std::size_t columns, layout order,
                                                 old_values zeros);

/// Takes a matrix that has ended, if it is tiny and nothing else refers to it.
TILIA_API void keep_as_spare(std::shared_ptr<handle>& ended) noexcept;

} // namespace tilia::detail
