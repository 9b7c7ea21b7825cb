#include "exec/plan/fusion.hpp"

#include "ir/overlap.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

/// The states of a step's reductions share a work-group's local memory.
constexpr int most_reductions = 4;

/// A read or a write. It comes as each entry is visited, or late, once the rows are reduced.
struct access {
  view entries;
  bool writes;
  bool is_late;
};

std::vector<access> accesses_of(const output& work) {
  const bool reduces = work.core != nullptr;
  std::vector<access> all{{work.destination, true, reduces}};
  for_each_access(*work.root, [&](const view& v, axes along) {
    all.push_back({v, false, reduces && along == pointwise});
  });
  return all;
}

/// A kernel passes on what it stores in a register, where it has not been rounded to 16 bits.
bool conflict(const access& a, const access& b) {
  const bool rounds =
      a.entries.type == element_type::half || a.entries.type == element_type::bfloat16;
  return (a.writes || b.writes) && may_overlap(a.entries, b.entries) &&
         (a.is_late != b.is_late || !same_view(a.entries, b.entries) || rounds);
}

extent visited_size(const output& work) {
  return work.core != nullptr ? work.core->left().values.size : work.destination.size;
}

/// The outputs that a step has so far.
class fusion {
public:
  explicit fusion(extent size) : size_(size) {}

  /// False if the output cannot join them. No more can be added after that.
  bool add(const output& next) {
    if (visited_size(next) != size_ || next.destination.batch.count != 1 ||
        !is_general(next.destination))
      return false;
    if (next.core != nullptr && (next.core->modulus != 0 || ++reductions_ > most_reductions))
      return false;
    walk(*next.root, [&](const node& n) {
      leaves_ += leaves_for(n);
      return true;
    });
    const std::vector<access> own = accesses_of(next);
    for (const access& a : own) {
      if (!a.is_late && !repeats(a.entries))
        (runs_along_rows(a.entries) ? along_rows_ : along_columns_) = true;
      if (std::any_of(accesses_.begin(), accesses_.end(),
                      [&](const access& b) { return conflict(a, b); }))
        return false;
    }
    accesses_.insert(accesses_.end(), own.begin(), own.end());
    return ++leaves_ <= most_leaves && !(along_rows_ && along_columns_);
  }

private:
  extent size_;
  std::vector<access> accesses_;
  int reductions_ = 0;
  int leaves_ = 0;
  bool along_rows_ = false;
  bool along_columns_ = false;
};

bool may_fuse(const output& work) {
  return work.core == nullptr || work.core->op->core->is_reduction();
}

} // namespace

step fused_step(output* first, output* end) {
  end = std::find_if_not(first, end, may_fuse);
  if (end - first < 2)
    return *first;
  for (output& next : step(first, static_cast<std::size_t>(end - first)))
    if (next.core == nullptr && next.destination.size.columns == 1) // a vector is reduced as a row
      transpose(next);
  fusion together(visited_size(*first));
  const output* const last =
      std::find_if_not(first, end, [&](const output& next) { return together.add(next); });
  return {first, static_cast<std::size_t>(std::max<std::ptrdiff_t>(last - first, 1))};
}

} // namespace tilia::detail
