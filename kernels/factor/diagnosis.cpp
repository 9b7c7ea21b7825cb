// What the host learns from factors: whether sizes fit, zero pivots, determinants and condition.
#include "formula/host.hpp"
#include "formula/tree.hpp"

#include <tilia/error.hpp>
#include <tilia/lowering/factor.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tilia::detail {
namespace {

using numbers = std::vector<std::complex<double>>;

/// The entries of a column. They are widened on the host, since the device may lack double.
numbers fetch(node& column) {
  handle own_type = allocate(column.values.type, 0, 0, layout::column_major);
  view source = column.values;
  if (column.op != operation::load || !source.memory->on_host()) {
    assign(own_type, column);
    source = own_type.whole;
  }
  numbers values(static_cast<std::size_t>(source.size.rows));
  copy_on_host({source.memory->read_on_host(), source},
               {reinterpret_cast<std::byte*>(values.data()),
                dense_view(nullptr, element_type::complex64, source.size, false)});
  return values;
}

double sum_of_magnitudes(const numbers& values) {
  double sum = 0;
  for (const std::complex<double> value : values)
    sum += std::abs(value);
  return sum;
}

std::complex<double> scaled(std::complex<double> z, index exponent) {
  const auto shift = static_cast<int>(std::clamp<index>(exponent, -4096, 4096));
  return {std::ldexp(z.real(), shift), std::ldexp(z.imag(), shift)};
}

/// Moves the size of `z` into `exponent`.
std::complex<double> normalized(std::complex<double> z, index& exponent) {
  const double size = std::max(std::abs(z.real()), std::abs(z.imag()));
  const int own = size != 0 && std::isfinite(size) ? std::ilogb(size) : 0;
  exponent += own;
  return scaled(z, -own);
}

} // namespace

void check_system(const char* function, extent a, std::optional<index> rows) {
  if (a.rows != a.columns)
    throw shape_error(fmt::format("{}: the matrix is {}x{} and must be square{}", function, a.rows,
                                  a.columns,
                                  rows ? "; for other shapes there is least_squares()" : ""));
  if (rows)
    check_rows(function, a, *rows);
}

void check_rows(const char* function, extent a, index rows) {
  if (a.rows != rows)
    throw shape_error(
        fmt::format("{}: the matrix is {}x{} and the right-hand side has {} entries to a system; "
                    "{} and {} must be equal",
                    function, a.rows, a.columns, rows, a.rows, rows));
}

void check_tall(extent a) {
  if (a.rows < a.columns)
    throw shape_error(
        fmt::format("qr: the matrix is {}x{}, and solving needs at least as many rows as columns; "
                    "least_squares() takes any shape",
                    a.rows, a.columns));
}

numbers diagonal_values(node& a) {
  select(a, {diagonal_of(a.values).size, {}, {1, 1}});
  return fetch(a);
}

void check_diagonal(const char* function, node& a) {
  const numbers diagonal = diagonal_values(a);
  const auto pivot =
      static_cast<std::size_t>(std::find(diagonal.begin(), diagonal.end(), 0.) - diagonal.begin());
  if (pivot != diagonal.size())
    throw singular_error(
        fmt::format("{}: pivot {} is zero, so the matrix is singular", function, pivot), pivot);
}

wide_product diagonal_product(node& a, const pivots& exchanges) {
  wide_product product;
  for (const std::complex<double> pivot : diagonal_values(a)) {
    const std::complex<double> fraction = normalized(pivot, product.exponent);
    product.fraction = normalized(product.fraction * fraction, product.exponent);
  }
  for (std::size_t j = 0; j < exchanges.size(); ++j)
    if (exchanges[j] != j && product.fraction != 0.)
      product.fraction = -product.fraction;
  return product;
}

std::complex<double> wide_product::value() const {
  return fraction == 0. ? 0 : scaled(fraction, exponent);
}

double wide_product::log_magnitude() const {
  return std::log(std::abs(fraction)) + static_cast<double>(exponent) * std::log(2.);
}

std::complex<double> wide_product::phase() const {
  return fraction == 0. ? 0 : fraction / std::abs(fraction);
}

/// Hager's method, with Higham's limit on its rounds and his extra trial.
double estimate_condition(double norm, element_type type, std::size_t size,
                          const std::function<void(const target&, bool)>& solve) {
  // Solutions are then about as large as the condition number, however small the matrix is.
  const double scale = std::min(norm, 1.);
  const auto solved = [&](numbers values, bool adjoint) {
    for (std::complex<double>& value : values)
      value *= scale;
    const handle x = allocate(type, size, 1, layout::column_major);
    copy_on_host({reinterpret_cast<const std::byte*>(values.data()),
                  dense_view(nullptr, element_type::complex64, x.whole.size, false)},
                 {x.memory->write_on_host(old_values::discard), x.whole});
    solve({&x, x.whole}, adjoint);
    node result = load_of(x.whole);
    return fetch(result);
  };
  if (size == 0)
    return 0;
  const auto count = static_cast<double>(size);
  numbers trial(size, 1 / count);
  double estimate = 0;
  for (int round = 0; round < 5; ++round) {
    numbers image = solved(trial, false);
    const double length = sum_of_magnitudes(image);
    if (!std::isfinite(length))
      return std::numeric_limits<double>::infinity();
    if (length <= estimate)
      break;
    estimate = length;
    for (std::complex<double>& value : image)
      value = value == 0. ? 1 : value / std::abs(value);
    const numbers slopes = solved(image, true);
    const auto steepest = std::max_element(
        slopes.begin(), slopes.end(), [](auto a, auto b) { return std::abs(a) < std::abs(b); });
    trial.assign(size, 0);
    trial[static_cast<std::size_t>(steepest - slopes.begin())] = 1;
  }
  for (std::size_t i = 0; i < size; ++i)
    trial[i] = (i % 2 == 0 ? 1 : -1) * (1 + static_cast<double>(i) / count);
  return norm / scale *
         std::max(estimate, sum_of_magnitudes(solved(trial, false)) / sum_of_magnitudes(trial));
}

} // namespace tilia::detail
