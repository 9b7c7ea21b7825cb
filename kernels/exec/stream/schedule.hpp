#pragma once

#include "exec/stream/device_group.hpp"

#include <mutex>
#include <optional>

namespace tilia::detail {

/// The blocks of `area` that have at most the size `block`, row by row.
class block_grid {
public:
  block_grid(const window& area, extent block) : area_(area), block_(block) {}

  index count() const;
  window operator[](index number) const;

private:
  window area_;
  extent block_;
};

/// Hands the blocks of a destination to the devices of a device group as they ask. A slower device
/// gets one only if it will be done with it before the faster ones could have done all that is
/// left.
class schedule {
public:
  schedule(const device_group& devices, extent size, extent block);

  std::optional<window> claim(std::size_t member);

  /// Counts some entries' worth of a member's blocks as done.
  void release(std::size_t member, double entries);

  /// After this every member should end as soon as it can.
  void stop();
  bool is_stopped();

private:
  std::mutex mutex_;
  block_grid blocks_;
  index next_ = 0;
  double unclaimed_; // entries
  std::vector<double> speeds_;
  std::vector<double> in_hand_; // entries
  bool stopped_ = false;
};

} // namespace tilia::detail
