#pragma once

#include "runtime/profile.hpp"

#include <tilia/detail/node.hpp>
#include <tilia/detail/storage.hpp>

#include <list>
#include <optional>

namespace tilia::detail {

/// Stands in for the users' memory while one statement runs on a device. Each exposed view is
/// replaced by one of an ordinary storage: over the same bytes where that is safe and moves no
/// gaps, and else over a compact copy. Afterwards, views overlap only within one storage.
class staging {
public:
  /// With no device the statement runs in blocks, which can be gathered from any memory. Then only
  /// what overlaps the destination is copied.
  staging(const device_profile* device, const view& destination, node& root);
  staging(const staging&) = delete;
  staging& operator=(const staging&) = delete;
  /// Waits until the device is done with the users' memory.
  ~staging();

  const view& destination() const { return destination_; }

  /// Brings the result to the user's memory, if that is where it belongs.
  void deliver();

private:
  struct loan {
    loan(std::byte* start, std::size_t bytes, element_type of, bool written)
        : first(start), type(of),
          memory(start, bytes, written ? ownership::borrowed : ownership::read_only) {}
    std::byte* first;
    element_type type;
    storage memory;
  };

  std::optional<view> borrow(const view& exposed, bool written);
  bool suits_device(const std::byte* first, std::size_t bytes, const view& exposed,
                    bool written) const;
  bool overlaps_destination(const view& exposed) const;
  view compact(const view& like);

  const device_profile* device_;
  view destination_;
  view users_destination_;
  bool scatters_ = false;
  std::list<loan> loans_;
  std::list<storage> copies_;
};

} // namespace tilia::detail
