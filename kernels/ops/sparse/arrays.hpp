// The plain arrays that sparse matrices are made of, on the host or on a device.
#pragma once

#include <tilia/detail/storage.hpp>
#include <tilia/detail/view.hpp>

#include <algorithm>
#include <memory>
#include <ranges>

namespace tilia::detail {

/// It has room for at least one entry, so that a kernel can be given it.
using array = std::shared_ptr<storage>;

/// An array of zeros.
template <class T> array new_array(index count) {
  return std::make_shared<storage>(static_cast<std::size_t>(std::max<index>(count, 1)) * sizeof(T));
}

template <class T> const T* entries_in(const array& memory) {
  return reinterpret_cast<const T*>(memory->read_on_host());
}

template <class T> T* entries_to_fill(const array& memory) {
  return reinterpret_cast<T*>(memory->write_on_host(old_values::discard));
}

template <std::ranges::sized_range Entries> array stored_copy(const Entries& entries) {
  using T = std::ranges::range_value_t<Entries>;
  array made = new_array<T>(std::ssize(entries));
  std::ranges::copy(entries, entries_to_fill<T>(made));
  return made;
}

} // namespace tilia::detail
