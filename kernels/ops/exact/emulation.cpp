#include "ops/exact/emulation.hpp"

#include "ir/node_pool.hpp"
#include "ops/exact/exact_product.hpp"
#include "ops/gemm/gemm.hpp"
#include "ops/gemm/product.hpp"
#include "runtime/memory_limit.hpp"

#include <tilia/error.hpp>

#include <algorithm>
#include <cmath>

namespace tilia::detail {
namespace {

constexpr index least_depth = 256;
constexpr index most_depth = index{1} << 24;
constexpr int least_reach = 5;
// Within this the scales, and a sum times either of them, are normal doubles.
constexpr int largest_exponent = 900;

constexpr arithmetic reals{element_type::float64};

/// A number for each row of an operand.
class row_values {
public:
  explicit row_values(index rows)
      : rows_(rows), memory_(static_cast<std::size_t>(rows) * sizeof(double)) {}

  /// Queues a reduction of each row.
  void reduce(execution& run, const operation& op, node& entries) {
    node result = combined(op, reals, {entries});
    output work{dense_view(&memory_, element_type::float64, {rows_, 1}, true), &result, &result,
                old_values::discard};
    op.core->launch(run, work);
  }

  double* on_host() { return reinterpret_cast<double*>(memory_.write_on_host()); }

  /// As a column, repeated across.
  view across(index columns) {
    return {&memory_, element_type::float64, {rows_, columns}, 0, 1, 0};
  }

private:
  index rows_;
  storage memory_;
};

/// An operand of (row, depth), and the powers of two that bring its rows to whole numbers.
class scaled_operand {
public:
  scaled_operand(execution& run, node& entries, node_pool& nodes)
      : run_(&run), entries_(&entries), nodes_(&nodes), size_(entries.values.size),
        scales_(size_.rows), inverses_(size_.rows), counts_(size_.rows) {
    inverses_.reduce(run, op::largest, magnitudes());
  }

  /// Finds the scales, and queues the count of the entries that are near their row's largest. False
  /// if one of those is not finite, or is out of range.
  bool scale(const emulation& how) {
    double* const scales = scales_.on_host();
    double* const peaks = inverses_.on_host();
    for (index i = 0; i < size_.rows; ++i) {
      if (peaks[i] != 0 &&
          !(std::isfinite(peaks[i]) && std::abs(std::ilogb(peaks[i])) <= largest_exponent))
        return false;
      scales[i] = peaks[i] != 0 ? std::ldexp(1., how.bits - 1 - std::ilogb(peaks[i])) : 0;
      peaks[i] = peaks[i] != 0 ? 1 / scales[i] : 0;
    }
    node& near = times(times(magnitudes(), nodes_->load(scales_.across(size_.columns))),
                       number(std::ldexp(1., how.reach + 1 - how.bits)));
    counts_.reduce(*run_, op::sum,
                   nodes_->apply(op::floor, reals, nodes_->apply(op::min, reals, near, number(1))));
    return true;
  }

  /// Whether each row is all zeros, whose count is 0, or has enough such entries.
  bool is_level() {
    const double* const counts = counts_.on_host();
    return std::all_of(counts, counts + size_.rows, [&](double count) {
      return count == 0 || 4 * count >= 3 * static_cast<double>(size_.columns);
    });
  }

  node& whole_numbers() {
    return times(nodes_->copy(*entries_), nodes_->load(scales_.across(size_.columns)));
  }
  view inverses_across(index columns) { return inverses_.across(columns); }

private:
  node& magnitudes() { return nodes_->apply(op::abs, reals, nodes_->copy(*entries_)); }
  node& times(node& a, node& b) { return nodes_->apply(op::multiply, reals, a, b); }
  node& number(double value) {
    return nodes_->keep(constant_node(element_type::float64, size_, constant_of(value)));
  }

  execution* run_;
  node* entries_;
  node_pool* nodes_;
  extent size_;
  row_values scales_;
  row_values inverses_;
  row_values counts_;
};

bool scan_and_multiply(execution& run, const output& given) {
  run.spoil_recording();
  node_pool nodes;
  output work = nodes.copy(given);
  const extent size = work.destination.size;
  const emulation how = emulation_for(work.core->left().values.size.columns);
  transpose(work.core->right());
  scaled_operand a(run, work.core->left(), nodes);
  scaled_operand b(run, work.core->right(), nodes);
  if (!a.scale(how) || !b.scale(how) || !a.is_level() || !b.is_level())
    return false;

  node& right = b.whole_numbers();
  transpose(right);
  node& sums = nodes.apply(op::product, {element_type::int64}, a.whole_numbers(), right);
  sums.values.type = element_type::float64;
  node& in_rows =
      nodes.apply(op::multiply, reals, sums, nodes.load(a.inverses_across(size.columns)));
  *work.core = nodes.apply(op::multiply, reals, in_rows,
                           nodes.load(transposed(b.inverses_across(size.rows))));
  work.core = &sums;
  multiply_exactly(run, work, remainders_encoding(how.moduli));
  return true;
}

} // namespace

emulation emulation_for(index depth) {
  const double depth_bits = std::log2(static_cast<double>(depth));
  for (index moduli = 1;; ++moduli) {
    const double sum_bits = std::min(std::log2(reach_of_remainders(moduli)), 127.);
    const auto bits = static_cast<int>(std::floor((sum_bits - depth_bits) / 2));
    const auto reach = static_cast<int>(std::floor((bits + depth_bits - 57) / 2));
    if (reach >= least_reach)
      return {moduli, bits, reach};
  }
}

// The times are in picoseconds on an H200. Only their ratios matter.
bool emulation_pays(const device_profile& device, const product_shape& shape) {
  const auto moduli = static_cast<double>(emulation_for(shape.k).moduli);
  const auto operands = static_cast<double>((shape.m + shape.n) * shape.k);
  const auto results = static_cast<double>(shape.m * shape.n);
  const double emulated = shape.operations() * moduli / 1480 + 28 * operands + 19 * results + 2e8;
  // It must not push matrices out of memory to make room for its planes.
  const bool fits =
      moduli * std::max(operands, results) <= static_cast<double>(largest_buffer(device)) &&
      moduli * (operands + results) <= static_cast<double>(capacity_of(device)) / 3;
  return has_tensor_cores(device, product_method::tensor) && fits &&
         emulated <= 0.92 * shape.operations() / 56;
}

bool multiply_by_emulation(execution& run, const output& work) {
  if (is_batch(*work.core) || !is_general(work.destination) ||
      work.core->values.type != element_type::float64)
    return false;
  const product_shape shape = shape_of(work);
  const product_method preferred = run.options().settings.preferred_method;
  if (shape.k < least_depth || shape.k > most_depth)
    return false;
  if (preferred != product_method::emulated &&
      (preferred != product_method::automatic || !emulation_pays(run.profile(), shape) ||
       method_for(run, {element_type::four_digits, shape.m, shape.n, shape.k / 4}) !=
           product_method::tensor))
    return false;
  // Only its last launch stores. So if it does not fit, the other methods can take over.
  bool is_level = false;
  return !shortfall_of([&] { is_level = scan_and_multiply(run, work); }) && is_level;
}

} // namespace tilia::detail
