// `A <<= 1, 2, 3, 4;` fills a vector, or a matrix row by row.
#pragma once

#include <tilia/ublas/containers.hpp>

#include <algorithm>
#include <cstddef>

namespace TILIA_UBLAS {
namespace detail {

/// Takes numbers and vectors. One too many is a `shape_error`.
template <class E> class comma_filler {
public:
  explicit comma_filler(E& target) : target_(&target) {}

  template <class Next> comma_filler& operator,(const Next& next) {
    static_assert(rank_of<Next> != 2, "tilia: <<= takes numbers and vectors; assign a block to a "
                                      "subrange");
    if constexpr (rank_of<Next> == 1) {
      for (const auto& entry : vector<value_t<Next>>(next))
        operator,(entry);
    } else {
      const index width = std::max<index>(target_->shape().columns, 1);
      element(*target_, {filled_ / width, filled_ % width}) = static_cast<value_t<E>>(next);
      ++filled_;
    }
    return *this;
  }

private:
  E* target_;
  index filled_ = 0;
};

} // namespace detail

template <class E, class First, std::enable_if_t<(detail::rank_of<E> > 0), int> = 0>
auto operator<<=(E&& target, const First& first) {
  return detail::comma_filler<std::remove_reference_t<E>>(target).operator,(first);
}

} // namespace TILIA_UBLAS
