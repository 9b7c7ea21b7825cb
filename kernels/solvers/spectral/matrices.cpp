#include "solvers/spectral/matrices.hpp"

#include "solvers/dense/host/columns.hpp"
#include "solvers/dense/widened.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

namespace tilia::detail {

handle computed(const execution& run, term value, layout order) {
  handle made = allocate(value.type(), extent{}, order == layout::row_major);
  assign(run.options(), made, value.root());
  return made;
}

handle copy_as(const execution& run, element_type type, node& given) {
  handle made = allocate(type, extent{}, false);
  assign(run.options(), made, given);
  return made;
}

void set_part(const execution& run, const handle& whole, const view& part, term value) {
  assign(run.options(), whole, part, value.root());
}

std::vector<double> real_entries(const execution& run, term column) {
  if (column.size().rows == 0)
    return {};
  return widened(run.options(), column.root()) |
         std::views::transform([](std::complex<double> z) { return z.real(); }) |
         std::ranges::to<std::vector>();
}

double number_of(const execution& run, term single) {
  return real_entries(run, std::move(single)).front();
}

double largest_entry(const execution& run, term a) {
  return count_of(a.size()) != 0
             ? number_of(run, largest(reduce_rows(op::largest, trans(element_abs(std::move(a))))))
             : 0;
}

term column_norms(term a) { return reduce_rows(op::norm, trans(std::move(a))); }
term frobenius_norm(term a) { return norm_2(column_norms(std::move(a))); }

term scaled_columns(term a, term factors) {
  const extent size = a.size();
  return std::move(a) * trans(each_column(std::move(factors), {size.columns, size.rows}));
}

std::optional<scaled_matrix> tiny_operand(const execution& run, element_type type, const node& a,
                                          bool must_be_hermitian) {
  const view& v = a.values;
  if (!a.is(op::load) || v.type != type || std::max(v.size.rows, v.size.columns) > 32 ||
      count_of(v) == 0 || !v.memory->was_written_on_host() ||
      run.options().settings.host_limit == 0 ||
      (must_be_hermitian && v.size.rows != v.size.columns))
    return {};
  bool is_plain = true;
  double total = 0;
  with_solver_type(type, [&]<class T>(T /*zero*/) {
    const T* const first = reinterpret_cast<const T*>(v.memory->read_on_host()) + v.offset;
    for (index i = 0; i < v.size.rows; ++i)
      for (index j = 0; j < v.size.columns; ++j) {
        const T entry = first[distance(v, {i, j})];
        total += std::abs(std::real(entry)) + std::abs(std::imag(entry));
        is_plain =
            is_plain && (!must_be_hermitian || entry == conjugate(first[distance(v, {j, i})]));
      }
  });
  if (!(is_plain && total > 1e-30 && total < 1e30))
    return {};
  return scaled_matrix{{nullptr, v, layout::row_major, {}}, 1};
}

scaled_matrix finite_operand(const char* function, const execution& run, element_type type,
                             node& a) {
  const handle entries = copy_as(run, type, a);
  // Half of a complex number's magnitude cannot overflow.
  const double half = parts_of(type) == 2 ? 0.5 : 1;
  const double most = largest_entry(run, half * entries.whole);
  if (!std::isfinite(most))
    throw error(fmt::format("{}: the matrix has an Inf or a NaN", function));
  const int limit = real_type(type) == element_type::float64 ? 1022 : 126;
  const double scale = most != 0 ? std::ldexp(1., std::clamp(std::ilogb(most), -limit, limit)) : 1;
  if (scale != 1)
    set_part(run, entries, entries.whole, 1 / scale * entries.whole);
  return {entries, scale};
}

// The tolerance is half of the digits, since a product or an inverse is symmetric only to its own
// error.
scaled_matrix hermitian_operand(const char* function, const execution& run, element_type type,
                                node& a) {
  check_square(function, a.values.size);
  const auto [entries, scale] = finite_operand(function, run, type, a);
  const view& all = entries.whole;
  const double gap = largest_entry(run, all - herm(all));
  if (gap == 0)
    return {entries, scale};
  const double tolerance = std::sqrt(epsilon_of(type));
  if (gap > tolerance &&
      (largest_entry(run, triangular(all, triangle_from(true, 1))) != 0 ||
       largest_entry(run, diagonal_of(all) - conj(diagonal_of(all))) > tolerance))
    throw error(fmt::format("{}: the matrix is not symmetric or Hermitian. To use one of its "
                            "triangles, pass symmetric(A, tag) or "
                            "hermitian(A, tag). For any other matrix there is eig",
                            function));
  const term strict = triangular(all, triangle_from(false, 1));
  return {computed(run, where(on_diagonal(all.size), element_cast(type, real(all)),
                              strict + herm(strict))),
          scale};
}

} // namespace tilia::detail
