#pragma once

#include <boost/container/small_vector.hpp>

namespace tilia::detail {

/// A vector with room in place, for what every launch puts together.
template <class T, std::size_t Room> using small_list = boost::container::small_vector<T, Room>;

} // namespace tilia::detail
