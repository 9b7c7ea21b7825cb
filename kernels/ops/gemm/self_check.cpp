#include "ops/gemm/self_check.hpp"

#include "ops/gemm/gemm.hpp"

#include <tilia/diagnostics.hpp>
#include <tilia/error.hpp>
#include <tilia/plan.hpp>

#include <fmt/core.h>

#include <numeric>
#include <random>

namespace tilia::detail {
namespace {

constexpr extent trial_size{130, 136};
constexpr index trial_depth = 320;

struct trial {
  product_method method;
  element_type number;
  /// How the method must say that it ran.
  std::string name;
};

/// Multiplies entries from `draw_a` and `draw_b`, and compares with the loop, in which no sum
/// rounds.
template <class Sum, class DrawA, class DrawB>
void check_exact(execution& run, const trial& tried, DrawA draw_a, DrawB draw_b) {
  using A = decltype(draw_a());
  using B = decltype(draw_b());
  constexpr bool in_words = std::is_integral_v<A>;
  constexpr index line = in_words ? 4 * trial_depth : trial_depth;
  storage a(trial_size.rows * line * sizeof(A));
  storage b(line * trial_size.columns * sizeof(B));
  storage c(trial_size.rows * trial_size.columns * sizeof(Sum));
  auto* const x = reinterpret_cast<A*>(a.write_on_host());
  auto* const y = reinterpret_cast<B*>(b.write_on_host());
  std::generate_n(x, trial_size.rows * line, draw_a);
  std::generate_n(y, trial_size.columns * line, draw_b);

  constexpr element_type type = type_of<Sum>();
  node left = load_of(dense_view(&a, in_words ? element_type::uint32 : type_of<A>(),
                                 {trial_size.rows, trial_depth}, true));
  // Numbers lie as users' do by default, whose product can then use the same programs.
  node right = load_of(
      dense_view(&b, in_words ? type : type_of<B>(), {trial_depth, trial_size.columns}, !in_words));
  node root = combined(op::product, {tried.number}, {left, right});
  plan done;
  run_options recording;
  recording.recorded = &done;
  execution recorded(recording, run.device());
  multiply(recorded, {dense_view(&c, type, trial_size, true), &root, &root}, tried.method);
  if (done.methods.front() != tried.name)
    throw device_error(
        fmt::format("the scan chose {} in place of {}", done.methods.front(), tried.name));

  const auto* const z = reinterpret_cast<const Sum*>(c.read_on_host());
  const std::vector<Sum> rows(x, x + trial_size.rows * line);
  std::vector<Sum> columns(trial_size.columns * line);
  for (index place = 0; place < std::ssize(columns); ++place)
    columns[static_cast<std::size_t>(place)] =
        static_cast<Sum>(y[in_words ? place : place % line * trial_size.columns + place / line]);
  for (index i = 0; i < trial_size.rows; ++i)
    for (index j = 0; j < trial_size.columns; ++j)
      if (z[i * trial_size.columns + j] != std::inner_product(rows.begin() + i * line,
                                                              rows.begin() + (i + 1) * line,
                                                              columns.begin() + j * line, Sum()))
        throw device_error(fmt::format("entry ({}, {}) of an exact product is wrong", i, j));
}

/// Whole numbers of 13 bits, which need two pieces, times small ones.
template <class T>
void check_reals(execution& run, product_method method, const std::string& name) {
  using Sum = promoted_t<T>;
  std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same check on every run
  check_exact<Sum>(
      run, {method, type_of<Sum>(), name},
      [&] { return T(static_cast<Sum>(random() % 16384) - 8192); },
      [&] { return T(static_cast<Sum>(random() % 4 + 1)); });
}

void check_bytes(execution& run, product_method method, const std::string& name) {
  std::minstd_rand random; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same check on every run
  check_exact<std::int32_t>(
      run, {method, element_type::four_digits, name},
      [&] { return static_cast<std::uint8_t>(random()); },
      [&] { return static_cast<std::int8_t>(random()); });
}

std::string self_check_name(product_method method, element_type stored) {
  static const auto* const types =
      new std::map<element_type, std::string>{{element_type::four_digits, "int8"},
                                              {element_type::half, "fp16"},
                                              {element_type::bfloat16, "bf16"},
                                              {element_type::float32, "f32"},
                                              {element_type::float64, "f64"}};
  const std::string family = method == product_method::tensor ? "tensor " : "mma ";
  return (method == product_method::cpu ? "cpu " : family) + types->at(stored);
}

void check_method(execution& run, product_method method, element_type stored) {
  const std::string name = self_check_name(method, stored);
  const std::string prefix = name.substr(0, name.find(' ') + 1);
  if (stored == element_type::four_digits) {
    check_bytes(run, method, method == product_method::cpu ? "cpu" : name);
  } else if (stored == element_type::float64) {
    check_reals<double>(run, method, name);
  } else if (stored == element_type::half) {
    check_reals<half>(run, method, name);
  } else if (stored == element_type::bfloat16) {
    check_reals<bfloat16>(run, method, name);
  } else {
    check_reals<float>(run, method, prefix + "fp16x3");
  }
}

std::string failure_of(context& device, product_method method, element_type stored) {
  return device.failure_of(self_check_name(method, stored),
                           [&](execution& run) { check_method(run, method, stored); });
}

} // namespace

bool passes_self_check(context& device, product_method method, element_type stored) {
  return failure_of(device, method, stored).empty();
}

} // namespace tilia::detail

std::vector<tilia::self_check> tilia::self_checks(device of) {
  using detail::element_type;
  const detail::device_profile& profile = of.context().profile();
  std::vector<self_check> checks;
  const auto add = [&](product_method method, element_type stored, bool is_possible,
                       const char* need) {
    checks.push_back({detail::self_check_name(method, stored),
                      is_possible ? detail::failure_of(of.context(), method, stored) : need});
  };
  if (of.type() == device_type::cpu) {
    add(product_method::cpu, element_type::four_digits, profile.multiplies_bytes,
        "the processor has no VNNI");
    return checks;
  }
  for (const element_type stored :
       {element_type::float32, element_type::half, element_type::bfloat16,
        element_type::four_digits, element_type::float64}) {
    add(product_method::tensor, stored, has_tensor_cores(profile, product_method::tensor),
        "it needs NVIDIA's compute capability 9.0");
    if (stored != element_type::float64)
      add(product_method::mma, stored, has_tensor_cores(profile, product_method::mma),
          "it needs NVIDIA's compute capability 8.0 or later");
  }
  return checks;
}
