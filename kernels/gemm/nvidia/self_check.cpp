#include "gemm/nvidia/self_check.hpp"

#include "gemm/nvidia/tensor.hpp"

#include <tilia/plan.hpp>

#include <numeric>
#include <random>

namespace tilia::detail {
namespace {

constexpr extent size{130, 136};
constexpr index depth = 320;

/// Multiplies whole numbers of 13 bits, which need two pieces, by small ones. No sum rounds.
/// With `sparse`, half of the small ones are zero, so that the data is not level.
template <class T> bool is_exact(context& device, bool sparse, std::string_view expected_method) {
  std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same check on every run
  storage a(size.rows * depth * sizeof(T));
  storage b(depth * size.columns * sizeof(T));
  storage c(size.rows * size.columns * sizeof(T));
  auto* const x = reinterpret_cast<T*>(a.write_on_host());
  auto* const y = reinterpret_cast<T*>(b.write_on_host());
  for (index i = 0; i < size.rows * depth; ++i)
    x[i] = static_cast<T>(random() % 16384) - 8192;
  for (index i = 0; i < depth * size.columns; ++i)
    y[i] = static_cast<T>(random() % 4 + 1) * static_cast<T>(sparse ? random() % 2 : 1);

  constexpr element_type type = type_of<T>();
  node left = load_of(dense_view(&a, type, {size.rows, depth}, true));
  node right = load_of(dense_view(&b, type, {depth, size.columns}, false));
  node root = combined(operation::product, {type, type}, left, &right);
  const plan done = plan_of([&] {
    multiply_on_tensor_cores(device, {dense_view(&c, type, size, true), &root, &root});
  });
  c.written_on(device);

  const auto* const z = reinterpret_cast<const T*>(c.read_on_host());
  for (index i = 0; i < size.rows; ++i)
    for (index j = 0; j < size.columns; ++j)
      if (z[i * size.columns + j] !=
          std::inner_product(x + i * depth, x + (i + 1) * depth, y + j * depth, T()))
        return false;
  return done.methods.front() == expected_method;
}

} // namespace

bool tensor_cores_work(context& device, element_type number) {
  if (number == element_type::float64)
    return device.passes("tensor f64",
                         [&] { return is_exact<double>(device, false, "tensor f64"); });
  return device.passes("tensor f32", [&] {
    return is_exact<float>(device, false, "tensor fp16x3") &&
           is_exact<float>(device, true, "tensor bf16x6");
  });
}

} // namespace tilia::detail
