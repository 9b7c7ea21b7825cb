#include "exec/plan/fusion.hpp"

#include "ir/overlap.hpp"
#include "ops/reduce/row_passes.hpp"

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
  const bool reduces = work.core != nullptr || work.trails;
  std::vector<access> all{{work.destination, true, reduces}};
  for_each_access(*work.root, [&](const view& v, axes along) {
    all.push_back({v, false, reduces && along == pointwise});
  });
  return all;
}

/// A kernel passes on what it stores in a register, where it has not been rounded to 16 bits.
/// One that goes by rows does not pass a row's result to a later epilogue.
bool conflict(const access& a, const access& b, bool by_rows) {
  const bool rounds =
      a.entries.type == element_type::half || a.entries.type == element_type::bfloat16;
  return (a.writes || b.writes) && may_overlap(a.entries, b.entries) &&
         (a.is_late != b.is_late || !same_view(a.entries, b.entries) || rounds ||
          (by_rows && a.is_late));
}

extent visited_size(const output& work) {
  return work.core != nullptr ? work.core->left().values.size : work.destination.size;
}

/// The outputs that a step has so far.
class fusion {
public:
  /// With `by_rows`, an output may use an earlier reduction all along its row.
  fusion(extent size, bool by_rows) : size_(size), by_rows_(by_rows) {}

  /// False if the output cannot join them. No more can be added after that.
  bool add(output& next) {
    next.trails = !by_rows_ && reductions_ != 0 && size_.rows == 1 && size_.columns > 1 &&
                  next.core == nullptr && count_of(next.destination) == 1;
    if ((visited_size(next) != size_ && !next.trails) || next.destination.batch.count != 1 ||
        !is_general(next.destination))
      return false;
    if (next.core != nullptr && (next.core->modulus != 0 || ++reductions_ > most_reductions))
      return false;
    walk(*next.root, [&](const node& n) {
      leaves_ += n.is(op::load) ? 0 : leaves_for(n);
      return true;
    });
    std::vector<access> own = accesses_of(next);
    for (const access& a : own) // a kernel is passed each view once
      if (std::ranges::none_of(views_, [&](const view& v) { return same_view(v, a.entries); }))
        views_.push_back(a.entries);
    const auto is_passed_on = [&](const access& a) {
      return !a.writes && !a.is_late && std::ranges::any_of(outputs_, [&](const output* earlier) {
        return is_repeated_result(a.entries, *earlier);
      });
    };
    if (by_rows_)
      std::erase_if(own, is_passed_on);
    for (const access& a : own) {
      if (!a.is_late && !repeats(a.entries))
        (runs_along_rows(a.entries) ? along_rows_ : along_columns_) = true;
      if (std::ranges::any_of(accesses_, [&](const access& b) { return conflict(a, b, by_rows_); }))
        return false;
    }
    accesses_.insert(accesses_.end(), own.begin(), own.end());
    outputs_.push_back(&next);
    return leaves_ + std::ssize(views_) <= most_leaves &&
           !(along_columns_ && (along_rows_ || by_rows_));
  }

private:
  extent size_;
  bool by_rows_;
  small_list<const output*, 4> outputs_;
  std::vector<access> accesses_;
  std::vector<view> views_;
  int reductions_ = 0;
  int leaves_ = 0; // but for loads
  bool along_rows_ = false;
  bool along_columns_ = false;
};

bool may_fuse(const output& work) {
  return work.core == nullptr || work.core->op->core->is_reduction();
}

step longest_run(output* first, output* end, bool by_rows) {
  fusion together(visited_size(*first), by_rows);
  output* last = first;
  while (last != end && together.add(*last))
    ++last;
  return {first, static_cast<std::size_t>(std::max<std::ptrdiff_t>(last - first, 1))};
}

/// Some reductions and perhaps an element-wise output after them, as passes over each row.
step row_passes(output* first, output* end) {
  output* const elementwise =
      std::find_if(first, end, [](const output& next) { return next.core == nullptr; });
  if (elementwise == end)
    return longest_run(first, end, true);
  if (!runs_along_rows(elementwise->destination))
    transpose(*elementwise);
  return longest_run(first, elementwise + 1, true);
}

} // namespace

step fused_step(const device_profile& device, output* first, output* end) {
  end = std::find_if_not(first, end, may_fuse);
  if (end - first < 2)
    return *first;
  if (first->core != nullptr)
    if (const step passes = row_passes(first, end);
        has_row_passes(passes) && can_hold_rows(device, passes))
      return passes;
  for (output& next : step(first, static_cast<std::size_t>(end - first)))
    if (next.core == nullptr && next.destination.size.columns == 1) // a vector is reduced as a row
      transpose(next);
  return longest_run(first, end, false);
}

} // namespace tilia::detail
