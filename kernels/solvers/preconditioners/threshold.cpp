// Saad's ILUT: incomplete factors with fill, which the host computes row by row.
#include "ops/sparse/row_builder.hpp"
#include "solvers/dense/host/columns.hpp"
#include "solvers/preconditioners/triangular.hpp"

#include <fmt/core.h>

#include <cmath>
#include <queue>

namespace tilia::detail {
namespace {

template <class T> class threshold_elimination {
public:
  threshold_elimination(const sparse_data& a, std::size_t most_kept, double drop)
      : rows_(a.pattern->on_host()), values_(values_of<T>(a)), most_kept_(most_kept), drop_(drop) {}

  sparse_pointer factors() {
    row_builder<T> built(order_, order_);
    for (row_ = 0; row_ < order_; ++row_) {
      const auto [lower, upper] = eliminated_row();
      const T pivot = pivots_[row_] = taken(row_);
      const auto is_finite = [](const entry& e) { return std::isfinite(std::abs(e.value)); };
      if (pivot == T() || !is_finite({row_, pivot}))
        refuse_row();
      built.add(static_cast<index>(row_), pivot);
      for (const entry& e : lower)
        built.add(static_cast<index>(e.column), e.value / pivots_[e.column]);
      for (const entry& e : upper)
        built.add(static_cast<index>(e.column), e.value);
      built.end_row();
      upper_[row_] = upper;
    }
    return built.finished();
  }

private:
  struct entry {
    std::size_t column;
    T value;
  };
  using entries = std::vector<entry>;

  [[noreturn]] void refuse_row() const {
    throw singular_error(fmt::format("ilut: the pivot of row {} is zero, or the row is not finite. "
                                     "Keep more entries, reorder the rows, or use lu",
                                     row_),
                         row_);
  }

  /// What is kept on each side of the diagonal. The lower entries are not yet divided by their
  /// pivots, so that what is dropped does not depend on the scale of A.
  std::pair<entries, entries> eliminated_row() {
    double norm = 0;
    for (const index place : places_in(rows_, static_cast<index>(row_))) {
      add(static_cast<std::size_t>(rows_.columns[place]), values_[place]);
      norm = std::hypot(norm, std::abs(values_[place]));
    }
    entries lower;
    entries upper;
    while (!columns_.empty()) {
      const std::size_t column = columns_.top();
      columns_.pop();
      const T value = taken(column);
      if (!std::isfinite(std::abs(value)))
        refuse_row();
      if (std::abs(value) <= drop_ * norm)
        continue;
      (column < row_ ? lower : upper).push_back({column, value});
      if (column < row_)
        for (const T multiple = value / pivots_[column]; const entry& above : upper_[column])
          add(above.column, -times(multiple, above.value));
    }
    return {largest_of(std::move(lower)), largest_of(std::move(upper))};
  }

  void add(std::size_t column, const T& value) {
    if (column != row_ && !is_queued_[column])
      columns_.push(column);
    is_queued_[column] = true;
    work_[column] += value;
  }

  T taken(std::size_t column) {
    is_queued_[column] = false;
    return std::exchange(work_[column], T());
  }

  entries largest_of(entries all) const {
    if (all.size() > most_kept_) {
      std::ranges::nth_element(all, all.begin() + static_cast<index>(most_kept_), std::greater(),
                               [](const entry& e) { return std::abs(e.value); });
      all.resize(most_kept_);
    }
    return all;
  }

  compressed_rows rows_;
  const T* values_;
  std::size_t most_kept_;
  double drop_;
  std::size_t order_ = static_cast<std::size_t>(rows_.size.rows), row_ = 0;
  std::vector<T> work_ = std::vector<T>(order_), pivots_ = work_;
  std::vector<bool> is_queued_ = std::vector<bool>(order_);
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> columns_;
  std::vector<entries> upper_ = std::vector<entries>(order_);
};

} // namespace

operator_pointer make_ilut(const sparse_data& a, std::size_t most_kept, double drop) {
  check_system("ilut", a.pattern->size);
  if (!(drop >= 0))
    throw error(fmt::format("ilut: the drop tolerance is {}, and must be at least 0", drop));
  sparse_pointer factors;
  with_solver_type(a.type, [&]<class T>(T /*zero*/) {
    factors = threshold_elimination<T>(a, most_kept, drop).factors();
  });
  return substitution_operator("ilut", *factors, {{false, true}, {true, false}});
}

} // namespace tilia::detail
