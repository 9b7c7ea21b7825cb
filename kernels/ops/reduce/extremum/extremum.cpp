#include "ir/numbers.hpp"
#include "ops/reduce/reduce.hpp"

#include <algorithm>

namespace tilia::detail {
namespace {

/// The first extreme entry of a row that is not empty, or its first NaN.
template <class T> const T* extreme_of(const T* row, index count, bool smallest) {
  return std::max_element(row, row + count, [=](T best, T x) {
    return !is_nan(best) && (is_nan(x) || (smallest ? x < best : x > best));
  });
}

template <bool Smallest> class extremum_reduction final : public reduction {
public:
  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    fold_rows<std::is_arithmetic>(
        n, in, out, [](const auto* row, index count) { return *extreme_of(row, count, Smallest); });
  }
  void add_fold(kernel_call& call, const node& /*n*/) const override {
    call.define("SMALLEST", Smallest ? 1 : 0).include("ops/reduce/extremum/extremum.cl");
  }
  depth_join join() const override { return {Smallest ? &op::min : &op::max}; }
};

/// The first index of the largest entry. No entry may be negative.
class index_reduction final : public reduction {
public:
  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    fold_rows<std::is_arithmetic>(n, in, out, [](const auto* row, index count) -> index {
      return extreme_of(row, count, false) - row;
    });
  }
  void add_fold(kernel_call& call, const node& /*n*/) const override {
    call.include("ops/reduce/extremum/index_of_largest.cl");
  }
  depth_join join() const override { return {nullptr, &op::largest}; }
};

constexpr element_type index_type(element_type /*entries*/) { return type_of<std::size_t>(); }

constexpr extremum_reduction<true> smallest_descriptor;
constexpr extremum_reduction<false> largest_descriptor;
constexpr index_reduction index_descriptor;

} // namespace

constexpr operation op::smallest{"min", same_type, nullptr, &smallest_descriptor};
constexpr operation op::largest{"max", same_type, nullptr, &largest_descriptor};
constexpr operation op::index_of_largest{"index_norm_inf", index_type, nullptr, &index_descriptor};

} // namespace tilia::detail
