#include "gemm/self_check.hpp"

#include "gemm/gemm.hpp"

#include <tilia/plan.hpp>

#include <numeric>
#include <random>

namespace tilia::detail {
namespace {

constexpr extent size{130, 136};
constexpr index depth = 320;

struct trial {
  product_method method;
  element_type number;
  /// How the method must say that it ran.
  std::string_view name;
};

/// Multiplies entries from `draw_a` and `draw_b`, and compares with the loop, in which no sum
/// rounds.
template <class Sum, class DrawA, class DrawB>
bool is_exact(context& device, const trial& tried, DrawA draw_a, DrawB draw_b) {
  using A = decltype(draw_a());
  using B = decltype(draw_b());
  constexpr index each = sizeof(Sum) / sizeof(A); // digits in a word
  storage a(size.rows * depth * sizeof(Sum));
  storage b(depth * size.columns * sizeof(Sum));
  storage c(size.rows * size.columns * sizeof(Sum));
  auto* const x = reinterpret_cast<A*>(a.write_on_host());
  auto* const y = reinterpret_cast<B*>(b.write_on_host());
  std::generate_n(x, size.rows * depth * each, draw_a);
  std::generate_n(y, size.columns * depth * each, draw_b);

  constexpr element_type type = type_of<Sum>();
  node left =
      load_of(dense_view(&a, each > 1 ? element_type::uint32 : type, {size.rows, depth}, true));
  node right = load_of(dense_view(&b, type, {depth, size.columns}, false));
  node root = combined(operation::product, {tried.number, type}, left, &right);
  const plan done = plan_of([&] {
    multiply(device, {dense_view(&c, type, size, true), &root, &root}, tried.method);
  });
  c.written_on(device);

  const auto* const z = reinterpret_cast<const Sum*>(c.read_on_host());
  constexpr index line = depth * each;
  for (index i = 0; i < size.rows; ++i)
    for (index j = 0; j < size.columns; ++j)
      if (z[i * size.columns + j] !=
          std::inner_product(x + i * line, x + (i + 1) * line, y + j * line, Sum()))
        return false;
  return done.methods.front() == tried.name;
}

/// Whole numbers of 13 bits, which need two pieces, times small ones. With `sparse`, half of the
/// small ones are zero, so that the data is not level.
template <class T> bool multiplies_reals(context& device, std::string_view name, bool sparse) {
  std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same check on every run
  return is_exact<T>(
      device, {product_method::tensor, type_of<T>(), name},
      [&] { return static_cast<T>(random() % 16384) - 8192; },
      [&] { return static_cast<T>(random() % 4 + 1) * static_cast<T>(sparse ? random() % 2 : 1); });
}

bool multiplies_bytes(context& device, product_method method, std::string_view name) {
  std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same check on every run
  return is_exact<std::int32_t>(
      device, {method, element_type::four_digits, name},
      [&] { return static_cast<std::uint8_t>(random()); },
      [&] { return static_cast<std::int8_t>(random()); });
}

} // namespace

bool passes_self_check(context& device, product_method method, element_type number) {
  if (method == product_method::cpu)
    return device.passes("cpu int8", [&] { return multiplies_bytes(device, method, "cpu"); });
  if (number == element_type::four_digits)
    return device.passes("tensor int8", [&] { return multiplies_bytes(device, method, "tensor"); });
  if (number == element_type::float64)
    return device.passes("tensor f64",
                         [&] { return multiplies_reals<double>(device, "tensor f64", false); });
  return device.passes("tensor f32", [&] {
    return multiplies_reals<float>(device, "tensor fp16x3", false) &&
           multiplies_reals<float>(device, "tensor bf16x6", true);
  });
}

} // namespace tilia::detail
