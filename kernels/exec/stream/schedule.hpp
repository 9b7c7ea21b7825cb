#pragma once

#include "exec/stream/device_group.hpp"

#include <mutex>
#include <optional>

namespace tilia::detail {

/// The tiles of `area` that have at most the size `tile`, row by row.
class tile_grid {
public:
  tile_grid(const window& area, extent tile) : area_(area), tile_(tile) {}

  index count() const;
  window operator[](index number) const;

private:
  window area_;
  extent tile_;
};

/// Hands the tiles of a destination to the devices of a crew as they ask. A slower device gets one
/// only if it will be done with it before the faster ones could have done all that is left.
class schedule {
public:
  schedule(const crew& devices, extent size, extent tile);

  std::optional<window> claim(std::size_t member);

  /// Counts some entries' worth of a member's tiles as done.
  void release(std::size_t member, double entries);

  /// After this every member should end as soon as it can.
  void stop();
  bool is_stopped();

private:
  std::mutex mutex_;
  tile_grid tiles_;
  index next_ = 0;
  double unclaimed_; // entries
  std::vector<double> speeds_;
  std::vector<double> in_hand_; // entries
  bool stopped_ = false;
};

} // namespace tilia::detail
