#include "ir/numbers.hpp"
#include "ops/reduce/reduce.hpp"

#include <algorithm>
#include <span>

namespace tilia::detail {
namespace {

template <class T> using any_number = std::true_type;

/// In blocks, whose sums are added as in a binary counter. So the error grows with the logarithm of
/// the count.
template <class T> T sum_of_row(const T* row, index count) {
  constexpr index block = 1024;
  const auto add = [](T a, T b) { return static_cast<T>(wrapping(a) + wrapping(b)); };
  const auto sum_from = [&](index first) {
    return fold_in_lanes(
        T(), std::min(block, count - first), [&](index e) { return row[first + e]; }, add);
  };
  if (count <= block)
    return sum_from(0);
  std::array<T, 64> pending{};
  std::size_t held = 0;
  for (index first = 0; first < count; first += block) {
    pending[held++] = sum_from(first);
    for (index done = first / block; done % 2 != 0; done /= 2, --held)
      pending[held - 2] = add(pending[held - 2], pending[held - 1]);
  }
  return std::ranges::fold_right(std::span(pending.data(), held), T(), add);
}

class sum_reduction final : public reduction {
public:
  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    fold_rows<any_number>(n, in, out,
                          [](const auto* row, index count) { return sum_of_row(row, count); });
  }
  bool evaluate_strided(const node& n, const host_views& in, std::byte* out) const override {
    return join_columns(n, in[0], out);
  }
  void add_fold(kernel_call& call, const node& n) const override {
    call.include(n.modulus != 0 ? "ops/reduce/sum/modular_sum.cl" : "ops/reduce/sum/sum.cl");
  }
  const operation* join() const override { return &op::add; }
};

constexpr sum_reduction sum_descriptor;

} // namespace

[[gnu::flatten]] float sum_of_few(const float* first, std::size_t count) {
  return sum_of_row(first, static_cast<index>(count));
}
[[gnu::flatten]] double sum_of_few(const double* first, std::size_t count) {
  return sum_of_row(first, static_cast<index>(count));
}

constexpr operation op::sum{"sum", same_type, nullptr, &sum_descriptor};

} // namespace tilia::detail
