#pragma once

#include <cstddef>
#include <vector>

namespace tilia::detail {

struct byte_range {
  std::size_t first;
  std::size_t count;
};

/// Some of the bytes of a storage, as runs. None of them, or all, takes no memory.
class byte_set {
public:
  byte_set(std::size_t total, bool has_all) : total_(total), starts_inside_(has_all) {}

  bool empty() const { return edges_.empty() && !starts_inside_; }
  bool has_all() const { return edges_.empty() && starts_inside_; }
  std::size_t run_count() const { return (edges_.size() + (starts_inside_ ? 2 : 1)) / 2; }

  /// Adds a range if `inside`, and else takes it out.
  void set(byte_range range, bool inside);
  void set_all(bool inside) {
    edges_.clear();
    starts_inside_ = inside;
  }

  /// The runs that it has of a range, in order.
  std::vector<byte_range> runs_in(byte_range range) const;

private:
  std::size_t total_;
  bool starts_inside_;
  std::vector<std::size_t> edges_; // at each, the bytes change between inside and outside
};

} // namespace tilia::detail
