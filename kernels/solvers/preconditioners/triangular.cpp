#include "solvers/preconditioners/triangular.hpp"

#include "codegen/emitter.hpp"
#include "exec/plan/host_choice.hpp"
#include "ops/sparse/row_builder.hpp"
#include "runtime/rounding.hpp"
#include "solvers/dense/host/columns.hpp"

#include <fmt/core.h>

#include <numeric>

namespace tilia::detail {
namespace {

class sparse_triangle {
public:
  sparse_triangle(const sparse_data& a, triangle part)
      : entries_(triangle_of(a, part)), is_upper_(part.upper) {
    const compressed_rows rows = entries_->pattern->on_host();
    std::vector<std::int32_t> levels(static_cast<std::size_t>(rows.size.rows));
    for (index turn = 0; turn < rows.size.rows; ++turn) {
      std::int32_t level = 0;
      for (const std::int32_t column : columns_in(rows, row_at(turn)))
        level = std::max(level, levels[static_cast<std::size_t>(column)]);
      levels[static_cast<std::size_t>(row_at(turn))] = level + 1;
      level_starts_.resize(std::max(level_starts_.size(), static_cast<std::size_t>(level) + 2));
      ++level_starts_[static_cast<std::size_t>(level) + 1];
    }
    std::partial_sum(level_starts_.begin(), level_starts_.end(), level_starts_.begin());
    stored_starts_ = stored_copy(level_starts_);
    order_ = new_array<std::int32_t>(rows.size.rows);
    auto* const order = entries_to_fill<std::int32_t>(order_);
    std::vector<std::int32_t> next = level_starts_;
    for (std::int32_t i = 0; const std::int32_t level : levels)
      order[next[static_cast<std::size_t>(level) - 1]++] = i++;
  }

  /// The column is the whole of its storage.
  void solve_in_place(execution& run, const view& x) const {
    const sparse_pointer a =
        x.type == entries_->type ? entries_ : sparse_converted(*entries_, x.type);
    // A level takes a device as long as the host takes for some dozens of rows.
    const bool is_chain = x.size.rows < 64 * (std::ssize(level_starts_) - 1) &&
                          run.options().settings.host_limit != 0;
    if (!is_chain && !works_beside_host(run, *x.memory)) {
      solve_by_levels(run, *a, *x.memory);
      return;
    }
    run.spoil_recording();
    with_solver_type(x.type, [&]<class T>(T /*zero*/) {
      solve_on_host(*a, reinterpret_cast<T*>(x.memory->write_on_host()));
    });
  }

private:
  index row_at(index turn) const {
    return is_upper_ ? entries_->pattern->size.rows - 1 - turn : turn;
  }

  template <class T> void solve_on_host(const sparse_data& a, T* x) const {
    const compressed_rows rows = a.pattern->on_host();
    const T* const values = values_of<T>(a);
    for (index turn = 0; turn < rows.size.rows; ++turn) {
      const index i = row_at(turn);
      T rest = x[i];
      const T* pivot = nullptr;
      for (const index place : places_in(rows, i))
        if (rows.columns[place] == i)
          pivot = values + place;
        else
          rest -= times(values[place], x[rows.columns[place]]);
      x[i] = pivot != nullptr ? rest / *pivot : rest;
    }
  }

  /// A wide level has a launch of its own, and neighbouring narrow ones share one.
  void solve_by_levels(execution& run, const sparse_data& a, storage& x) const {
    const index threads = streaming_threads(run.profile());
    const auto width = [&](index level) {
      return level_starts_[static_cast<std::size_t>(level) + 1] -
             level_starts_[static_cast<std::size_t>(level)];
    };
    kernel_call common("solve_levels");
    define_arithmetic(common, run.profile(), a.type);
    common.define("THREADS", threads)
        .include("ops/arithmetic.cl")
        .include("ops/sparse/csr.cl")
        .include("solvers/preconditioners/triangular.cl");
    for (const array& read : {a.pattern->row_starts, a.pattern->columns,
                              a.count() != 0 ? a.values : order_, order_, stored_starts_})
      common.pass({*read, run});
    common.pass({x, run}).writes(x);
    for (index first = 0, end = 1; end < std::ssize(level_starts_); first = end++) {
      const bool is_narrow = width(first) <= 2 * threads;
      while (is_narrow && end + 1 < std::ssize(level_starts_) && end - first < 4096 &&
             width(end) <= 2 * threads)
        ++end;
      run.launch(kernel_call(common).pass(first).pass(end).over(
          {is_narrow ? 1 : parts_in(width(first), threads), threads}));
    }
  }

  sparse_pointer entries_;
  bool is_upper_;
  /// The rows, level by level.
  array order_;
  std::vector<std::int32_t> level_starts_{0};
  array stored_starts_;
};

class substitution final : public linear_operator {
public:
  substitution(std::string name, const sparse_data& a, const std::vector<triangle>& parts)
      : linear_operator(std::move(name), a.pattern->size) {
    for (const triangle part : parts)
      triangles_.emplace_back(a, part);
  }

  linear_map on(formula_queue& queue, element_type type) const override {
    return [this, &queue, x = queue.column(type, size().rows)](const view& b) {
      queue.set(x, b);
      for (const sparse_triangle& next : triangles_)
        next.solve_in_place(queue.flushed(), x);
      return term(x);
    };
  }

private:
  std::vector<sparse_triangle> triangles_;
};

} // namespace

sparse_pointer triangle_of(const sparse_data& a, triangle part) {
  const compressed_rows rows = a.pattern->on_host();
  return with_sparse_type(a.type, [&]<class T>(type_tag<T>) {
    const T* const values = values_of<T>(a);
    row_builder<T> built(static_cast<std::size_t>(rows.size.rows),
                         static_cast<std::size_t>(rows.size.columns));
    for (index i = 0; i < rows.size.rows; ++i) {
      for (const index place : places_in(rows, i))
        if (const index j = rows.columns[place]; j == i ? !part.unit : (j > i) == part.upper)
          built.add(j, values[place]);
      built.end_row();
    }
    return built.finished();
  });
}

sparse_pointer mirrored_lower_triangle(const sparse_data& a) {
  return sparse_sum(*triangle_of(a, {false, false}),
                    *sparse_conjugated(*transposed_on_host(*triangle_of(a, {false, true}))));
}

operator_pointer substitution_operator(std::string name, const sparse_data& a,
                                       const std::vector<triangle>& parts) {
  return std::make_shared<substitution>(std::move(name), a, parts);
}

operator_pointer sparse_triangle_inverse(const sparse_data& a, triangle part) {
  check_system("solve", a.pattern->size);
  with_solver_type(a.type, [&]<class T>(T zero) {
    for (index i = 0; i < a.pattern->size.rows && !part.unit; ++i)
      if (const index place = place_of(*a.pattern, {i, i});
          place < 0 || values_of<T>(a)[place] == zero)
        throw singular_error(
            fmt::format("solve: row {} of the triangle has a zero on the diagonal", i),
            static_cast<std::size_t>(i));
  });
  return substitution_operator("a triangle", a, {part});
}

} // namespace tilia::detail
