// Every transform is a forward one of complex rows. An inverse is that of the entries in the
// opposite cyclic order.
#include "exec/plan/host_choice.hpp"
#include "host/eigen_matrices.hpp"
#include "ops/fft/vkfft.hpp"
#include "solvers/spectral/matrices.hpp"

#include <tilia/fft.hpp>

#include <fmt/core.h>
#include <unsupported/Eigen/FFT>

#include <bit>

namespace tilia::detail {
namespace {

/// The host's steps for each entry of a transform: the sum of the prime factors of its length.
double steps_for(index length) {
  index sum = 0;
  for (index factor = 2; factor * factor <= length; ++factor)
    for (; length % factor == 0; length /= factor)
      sum += factor;
  return static_cast<double>(sum + (length > 1 ? length : 0));
}

double host_work(const transform_shape& shape) {
  return static_cast<double>(count_of(shape.size)) *
         (steps_for(shape.size.columns) + (shape.has_columns ? steps_for(shape.size.rows) : 0));
}

void transform_on_host(const transform_shape& shape, const view& from, const view& to) {
  Eigen::FFT<double> plans;
  const auto down_columns = [&](const Eigen::MatrixXcd& lines) {
    Eigen::MatrixXcd spectra(lines.rows(), lines.cols());
    for (index j = 0; j < lines.cols(); ++j)
      plans.fwd(&spectra(0, j), &lines(0, j), lines.rows());
    return spectra;
  };
  const Eigen::MatrixXcd turned = down_columns(fetched<std::complex<double>>(transposed(from)));
  if (shape.has_columns)
    store(down_columns(turned.transpose()), to);
  else
    store(turned, transposed(to));
}

/// The entries at (−i, −j) or (i, −j), modulo the size, over the length of the transform.
handle inverse_order(const execution& run, const transform_shape& shape, const view& x) {
  handle made = allocate(shape.type, shape.size);
  const auto [rows, columns] = shape.size;
  const index kept_rows = shape.has_columns ? 1 : rows;
  const double factor = 1 / static_cast<double>(shape.has_columns ? rows * columns : columns);
  for (const interval down : {interval{0, kept_rows}, interval{kept_rows, rows}})
    for (const interval across : {interval{0, 1}, interval{1, columns}}) {
      const extent last{down.first != 0 ? rows - 1 : 0, across.first != 0 ? columns - 1 : 0};
      const window mirrored{
          {down.size(), across.size()}, last, {down.first != 0 ? -1 : 1, 0}, {0, -1}};
      set_part(run, made, part(made.whole, down, across),
               factor * element_cast(shape.type, sliced(x, mirrored)));
    }
  return made;
}

/// Some drivers miscompile VkFFT's kernels, so a new plan must take random entries there and back.
bool goes_there_and_back(const execution& run, const transform_shape& shape,
                         const transform& forward) {
  const auto [rows, columns] = shape.size;
  const handle x = computed(
      run, sliced(noise(shape.type, rows * columns), {shape.size, {}, {columns, 0}, {1, 0}}),
      layout::row_major);
  const handle y = allocate(shape.type, shape.size);
  forward(*x.memory, *y.memory);
  forward(*inverse_order(run, shape, y.whole).memory, *y.memory);
  return largest_entry(run, y.whole - x.whole) <= 256 * epsilon_of(shape.type);
}

/// `x` is all of a dense row-major matrix of the shape's type.
handle forward_transform(execution& run, const transform_shape& shape, const view& x) {
  constexpr double most_host_work = 1e11;
  const run_options& options = run.options();
  handle y = allocate(shape.type, shape.size);
  const bool stays = is_host_sized(options, host_work(shape) / 8, *y.memory, {}) &&
                     is_near_host(options, *x.memory, *y.memory, {});
  if (!stays) {
    if (shape.type == element_type::complex64 && !run.profile().limits.has_double)
      throw device_error(fmt::format("fft: {} has no double", run.profile().name));
    if (const transform forward = planned_transform(run, shape, [&](const transform& made) {
          return goes_there_and_back(run, shape, made);
        })) {
      forward(*x.memory, *y.memory);
      return y;
    }
    if (host_work(shape) > most_host_work)
      throw device_error(fmt::format("fft: {} has no transform of {}x{} that works, and the host's "
                                     "would take too long. Pad to a length with small factors",
                                     run.profile().name, shape.size.rows, shape.size.columns));
  }
  transform_on_host(shape, x, y.whole);
  return y;
}

handle transform_rows(execution& run, element_type type, term x, bool has_columns,
                      bool is_inverse) {
  const transform_shape shape{type, x.size(), has_columns};
  const view given = x.root().values;
  const bool is_stored = x.root().is(op::load) && !given.memory->exposed();
  const bool is_whole = is_stored && bytes_of(given) == given.memory->bytes() &&
                        same_mapping(given, dense_view(nullptr, type, shape.size, true));
  if (count_of(shape.size) == 0 || shape.size.columns == 1)
    return computed(run, element_cast(type, std::move(x)), layout::row_major);
  handle copy;
  if (!(is_inverse ? is_stored : is_whole))
    assign(run.options(), copy = allocate(type, extent{}), x.root());
  if (is_inverse)
    copy = inverse_order(run, shape, copy.memory ? copy.whole : given);
  return forward_transform(run, shape, copy.memory ? copy.whole : given);
}

/// The same storage, as the transposed matrix.
handle turned(handle made) {
  made.whole = transposed(made.whole);
  made.order = layout::column_major;
  return made;
}

handle transform_column(execution& run, element_type type, term x, bool is_inverse) {
  return turned(transform_rows(run, type, trans(std::move(x)), false, is_inverse));
}

/// A column with `before` zeros above it, and more below up to a length.
handle padded(const execution& run, element_type type, node& x, index before, index length) {
  handle made = allocate(type, {length, 1}, false);
  assign(run.options(), made, rows_of(made.whole, {before, before + x.values.size.rows}), x);
  return made;
}

} // namespace

handle fourier_transform(element_type type, node& x, fourier_axes axes, bool is_inverse) {
  check_sized(x);
  spectral_call call;
  const extent size = x.values.size;
  if (axes == fourier_axes::columns || (axes == fourier_axes::both && size.columns == 1))
    return transform_column(call.run(), type, term(x), is_inverse);
  return transform_rows(call.run(), type, term(x), axes == fourier_axes::both && size.rows > 1,
                        is_inverse);
}

handle real_fourier_transform(element_type type, node& x) {
  const handle all = fourier_transform(type, x, fourier_axes::columns, false);
  const index length = all.whole.size.rows;
  return computed(spectral_call().run(), rows_of(all.whole, {0, std::min(length, length / 2 + 1)}));
}

handle inverse_real_fourier_transform(element_type type, node& spectrum, std::size_t length) {
  check_sized(spectrum);
  spectral_call call;
  execution& run = call.run();
  const element_type complex = floating_type(type, 2);
  const index count = checked_size(complex, length, 1).rows;
  const index own = std::min(count, count / 2 + 1);
  term used = sliced(term(spectrum), {{std::min(own, spectrum.values.size.rows), 1}, {}});
  const handle all = padded(run, complex, used.root(), 0, count);
  set_part(run, all, rows_of(all.whole, {own, count}),
           conj(sliced(all.whole, {{count - own, 1}, {count - own, 0}, {-1, 0}})));
  return computed(run, real(transform_column(run, complex, all.whole, true).whole));
}

// A short filter is a product with a view in which each row has moved on by one. That keeps the
// error bound of each entry.
handle convolution(element_type type, node& x, node& h) {
  constexpr index longest_direct = 128;
  check_sized(x);
  check_sized(h);
  if (x.values.size.rows < h.values.size.rows)
    return convolution(type, h, x);
  const index taps = h.values.size.rows;
  if (taps == 0)
    return allocate(type, {0, 1});
  spectral_call call;
  execution& run = call.run();
  const index length = x.values.size.rows + taps - 1;
  if (taps <= longest_direct || is_integer(type)) {
    const handle signal = padded(run, type, x, taps - 1, length + taps - 1);
    const handle filter = copy_as(run, type, h);
    const extent size{length, taps};
    return computed(
        run, reduce_rows(op::sum,
                         element_prod(sliced(signal.whole, {size, {taps - 1, 0}, {1, 0}, {-1, 0}}),
                                      sliced(filter.whole, {size, {}, {}, {1, 0}}))));
  }
  const element_type complex = floating_type(type, 2);
  const auto room = static_cast<index>(std::bit_ceil(static_cast<std::size_t>(length)));
  const auto spectrum = [&](node& given) {
    return transform_column(run, complex, padded(run, complex, given, 0, room).whole, false);
  };
  const handle sums = transform_column(run, complex, spectrum(x).whole * spectrum(h).whole, true);
  const view wanted_sums = rows_of(sums.whole, {0, length});
  return computed(run, parts_of(type) == 1 ? real(wanted_sums) : term(wanted_sums));
}

} // namespace tilia::detail
