// The leaves, and every element-wise operator with its OpenCL forms and its host form.
#include "ir/numbers.hpp"
#include "ir/operation.hpp"
#include "ir/vectors.hpp"

#include <functional>
#include <utility>

namespace tilia::detail {
namespace {

template <class Host> struct operator_row {
  std::string_view name;
  result_rule result;
  index cost;
  opencl_forms opencl;
  Host host;
};
template <class Host>
operator_row(std::string_view, result_rule, index, opencl_forms, Host) -> operator_row<Host>;

template <const auto& Row>
constexpr bool has_condition = std::is_invocable_v<decltype(Row.host), bool, int, int>;

template <const auto& Row, class T>
void apply_to_all(const host_operands& in, std::byte* out, index count) {
  const auto apply = [&](const auto*... operands) {
    auto* const results = reinterpret_cast<decltype(Row.host(*operands...))*>(out);
    const auto loop = [=] {
      TILIA_IN_VECTORS
      for (index e = 0; e < count; ++e)
        results[e] = Row.host(operands[e]...);
    };
    if constexpr (std::is_arithmetic_v<T> && Row.cost < least_call_cost)
      with_vectors(loop);
    else
      loop();
  };
  const auto operand = [&](std::size_t k) { return reinterpret_cast<const T*>(in[k]); };
  if constexpr (has_condition<Row>)
    apply(reinterpret_cast<const bool*>(in[0]), operand(1), operand(2));
  else if constexpr (std::is_invocable_v<decltype(Row.host), T>)
    apply(operand(0));
  else
    apply(operand(0), operand(1));
}

template <class T> constexpr number_kind kind_of() {
  if (std::is_integral_v<T>)
    return number_kind::integer;
  return is_complex<T> ? number_kind::complex : number_kind::real;
}

/// An operator has a host form for just the types that have an OpenCL form.
template <const auto& Row, class T> constexpr elementwise_operator::host_loop loop_for() {
  if constexpr (is_computed<T> &&
                !(is_residue<T> ? Row.opencl.modular : Row.opencl.of(kind_of<T>())).empty())
    return apply_to_all<Row, T>;
  else
    return nullptr;
}

template <const auto& Row, class... T>
constexpr elementwise_operator forms_of(std::tuple<T...>* /*types*/) {
  return {
      Row.cost, Row.opencl, has_condition<Row>, {loop_for<Row, T>()..., loop_for<Row, residue>()}};
}

template <const auto& Row>
constexpr elementwise_operator forms = forms_of<Row>(static_cast<host_types*>(nullptr));

constexpr element_type boolean_type(element_type /*type*/) { return element_type::boolean; }

} // namespace

constexpr operation op::load{"load"};
constexpr operation op::constant{"constant"};
constexpr operation op::position{"position"};

// The arguments after the name are those of an `operator_row`.
#define TILIA_OPERATOR(id, ...)                                                                    \
  constexpr operator_row id##_row{__VA_ARGS__};                                                    \
  constexpr operation op::id { id##_row.name, id##_row.result, &forms<id##_row> }

// A function of the same name in <cmath> and OpenCL C. complex.cl has the complex ones.
#define TILIA_BUILT_IN(id, complex_form, ...)                                                      \
  TILIA_OPERATOR(id, "element_" #id, same_type, 16,                                                \
                 {"", #id "({0})", complex_form, "", __VA_ARGS__},                                 \
                 [](auto a) { return std::id(a); })
#define TILIA_REAL_ONLY(id) TILIA_BUILT_IN(id, "", #id "({0})")
#define TILIA_COMPLEX_TOO(id) TILIA_BUILT_IN(id, #id "_{N}({0})", #id "({0})")
#define TILIA_CIRCULAR(id)                                                                         \
  TILIA_BUILT_IN(id, #id "_{N}({0})", #id "_lanes_{N}({0})", "ir/guarded_lanes.cl")
#define TILIA_OF_TWO(id)                                                                           \
  TILIA_OPERATOR(id, "element_" #id, same_type, 16,                                                \
                 {"", #id "({0}, {1})", "", "", #id "({0}, {1})"},                                 \
                 [](auto a, auto b) { return std::id(a, b); })
// An integer is its own rounding.
#define TILIA_ROUNDING(id)                                                                         \
  TILIA_OPERATOR(                                                                                  \
      id, "element_" #id, same_type, 2, {"{0}", #id "({0})", "", "", #id "({0})"},                 \
      [](auto a) { return std::is_integral_v<decltype(a)> ? a : decltype(a)(std::id(a)); })

TILIA_OPERATOR(add, "+", same_type, 1,
               {"({N}){0} + ({N}){1}", "{0} + {1}", "{0} + {1}", "plus_{bits}({0}, {1}, {p})"},
               host_form<op::add>());
TILIA_OPERATOR(subtract, "-", same_type, 1,
               {"({N}){0} - ({N}){1}", "{0} - {1}", "{0} - {1}", "minus_{bits}({0}, {1}, {p})"},
               host_form<op::subtract>());
TILIA_OPERATOR(multiply, "product of entries", same_type, 1,
               {"({N}){0} * ({N}){1}", "{0} * {1}", "product_{N}({0}, {1})",
                "times_{bits}({0}, {1}, {p})"},
               host_form<op::multiply>());
TILIA_OPERATOR(divide, "element_div", same_type, 4,
               {"{1} == 0 || ({1} < 0 && {1} == -1) ? ({N}){0} * ({N}){1} : ({N})({0} / {1})",
                "{0} / {1}", "quotient_{N}({0}, {1})"},
               host_form<op::divide>());
// A real number times a complex one, and a complex one over a real one. They go part by part, since
// a zero imaginary part would turn an infinite one into NaN.
TILIA_OPERATOR(scale, "product of entries", same_type, 1, {"", "", "({0}).x * {1}"},
               [](auto a, auto b) { return a.real() * b; });
TILIA_OPERATOR(unscale, "element_div", same_type, 4, {"", "", "{0} / ({1}).x"},
               [](auto a, auto b) { return a / b.real(); });
TILIA_OPERATOR(negate, "-", same_type, 1,
               {"-({N}){0}", "-{0}", "-{0}", "minus_{bits}(0, {0}, {p})"}, host_form<op::negate>());
TILIA_OPERATOR(convert, "element_cast", same_type, 1, {"{0}", "{0}", "{0}", "{0}"},
               [](auto a) { return a; });
TILIA_OPERATOR(min, "element_min", same_type, 1,
               {"min(SEALED({0}), SEALED({1}))", "{1} < {0} || {1} != {1} ? {1} : {0}", ""},
               [](auto a, auto b) { return lesser(a, b); });
TILIA_OPERATOR(max, "element_max", same_type, 1,
               {"max(SEALED({0}), SEALED({1}))", "{1} > {0} || {1} != {1} ? {1} : {0}", ""},
               [](auto a, auto b) { return greater(a, b); });
TILIA_OPERATOR(abs, "element_abs", real_type, 1, {"abs({0})", "fabs({0})", "abs_{N}({0})"},
               host_form<op::abs>());
TILIA_OPERATOR(conj, "conj", same_type, 1, {"{0}", "{0}", "conj_{N}({0})", "{0}"},
               [](auto a) { return conjugate(a); });
TILIA_OPERATOR(real, "real", real_type, 1, {"{0}", "{0}", "({0}).x"},
               [](auto a) { return real_part_of(a); });
TILIA_OPERATOR(imag, "imag", real_type, 1, {"0", "0", "({0}).y"},
               [](auto a) { return static_cast<real_t<decltype(a)>>(std::imag(a)); });
TILIA_OPERATOR(sign, "element_sign", same_type, 1,
               {"({0} > 0) - ({0} < 0)", "{0} > 0 ? 1 : {0} < 0 ? -1 : {0}", ""}, [](auto a) {
                 return a == 0 || detail::is_nan(a) ? a : decltype(a)(a > 0 ? 1 : -1);
               });
TILIA_ROUNDING(floor);
TILIA_ROUNDING(ceil);
TILIA_OPERATOR(round, "element_round", same_type, 2, {"{0}", "round({0})", "", "", "round({0})"},
               [](auto a) { return rounded(a); });
TILIA_ROUNDING(trunc);
TILIA_ROUNDING(rint);
TILIA_OPERATOR(fmod, "element_fmod", same_type, 16,
               {"{1} == 0 || ({1} < 0 && {1} == -1) ? 0 : {0} % {1}", "fmod({0}, {1})", ""},
               [](auto a, auto b) { return truncated_remainder(a, b); });
TILIA_OPERATOR(pow, "element_pow", same_type, 16,
               {"whole_power({0}, {1}, {1} < 0)", "pow({0}, {1})", "pow_{N}({0}, {1})", "",
                "pow_lanes_{N}({0}, {1})", "ir/guarded_lanes.cl"},
               [](auto a, auto b) { return raised(a, b); });
TILIA_OPERATOR(sqrt, "element_sqrt", same_type, 8,
               {"", "sqrt({0})", "sqrt_{N}({0})", "", "sqrt({0})"},
               [](auto a) { return std::sqrt(a); });
TILIA_COMPLEX_TOO(exp);
TILIA_COMPLEX_TOO(log);
TILIA_COMPLEX_TOO(log10);
TILIA_CIRCULAR(sin);
TILIA_CIRCULAR(cos);
TILIA_CIRCULAR(tan);
TILIA_COMPLEX_TOO(sinh);
TILIA_COMPLEX_TOO(cosh);
TILIA_COMPLEX_TOO(tanh);
TILIA_REAL_ONLY(asin);
TILIA_REAL_ONLY(acos);
TILIA_REAL_ONLY(atan);
TILIA_REAL_ONLY(cbrt);
TILIA_REAL_ONLY(exp2);
TILIA_REAL_ONLY(expm1);
TILIA_REAL_ONLY(log2);
TILIA_REAL_ONLY(log1p);
TILIA_REAL_ONLY(logb);
TILIA_REAL_ONLY(asinh);
TILIA_REAL_ONLY(acosh);
TILIA_REAL_ONLY(atanh);
TILIA_REAL_ONLY(erf);
TILIA_REAL_ONLY(erfc);
TILIA_REAL_ONLY(tgamma);
TILIA_REAL_ONLY(lgamma);
TILIA_OF_TWO(atan2);
TILIA_OF_TWO(hypot);
TILIA_OF_TWO(copysign);
TILIA_OF_TWO(fdim);
TILIA_OF_TWO(nextafter);
TILIA_OPERATOR(remainder, "element_remainder", same_type, 16,
               {"", "remainder_{N}({0}, {1})", "", "", "", "ir/remainder.cl"},
               [](auto a, auto b) { return std::remainder(a, b); });

// Tests, which give masks.
TILIA_OPERATOR(less, "comparison", boolean_type, 1, {"{0} < {1}", "{0} < {1}", ""}, std::less());
TILIA_OPERATOR(less_equal, "comparison", boolean_type, 1, {"{0} <= {1}", "{0} <= {1}", ""},
               std::less_equal());
TILIA_OPERATOR(equal, "element_equal", boolean_type, 1,
               {"{0} == {1}", "{0} == {1}", "all({0} == {1})"}, std::equal_to());
TILIA_OPERATOR(not_equal, "element_not_equal", boolean_type, 1,
               {"{0} != {1}", "{0} != {1}", "any({0} != {1})"}, std::not_equal_to());
TILIA_OPERATOR(is_nan, "element_is_nan", boolean_type, 1, {"0", "{0} != {0}", "any(isnan({0}))"},
               [](auto a) { return detail::is_nan(a); });
TILIA_OPERATOR(is_inf, "element_is_inf", boolean_type, 1,
               {"0", "{0} == INFINITY || {0} == -INFINITY", "any(isinf({0}))"},
               [](auto a) { return std::isinf(std::real(a)) || std::isinf(std::imag(a)); });
TILIA_OPERATOR(is_finite, "element_is_finite", boolean_type, 1,
               {"1", "{0} < INFINITY && {0} > -INFINITY", "all(isfinite({0}))"},
               [](auto a) { return std::isfinite(std::real(a)) && std::isfinite(std::imag(a)); });
TILIA_OPERATOR(logical_and, "&&", boolean_type, 1, {"{0} & {1}", "", ""}, std::logical_and());
TILIA_OPERATOR(logical_or, "||", boolean_type, 1, {"{0} | {1}", "", ""}, std::logical_or());
TILIA_OPERATOR(is_zero, "!", boolean_type, 1, {"{0} == 0", "", ""}, [](auto a) { return a == 0; });
TILIA_OPERATOR(where, "where", same_type, 1,
               {"{0} ? {1} : {2}", "{0} ? {1} : {2}", "{0} ? {1} : {2}", "{0} ? {1} : {2}"},
               [](bool condition, auto a, auto b) { return condition ? a : b; });

// The rest serve the library's own formulas, and the operands that take no storage.
// A triangle is its operand, under the structure of its own node's view.
TILIA_OPERATOR(triangle, "triangle", same_type, 1, {"{0}", "{0}", "{0}", "{0}"},
               [](auto a) { return a; });
// A power whose exponent is a whole number from 0 to 7.
TILIA_OPERATOR(small_power, "element_pow", same_type, 2,
               {"",
                "((int){1} & 1 ? {0} : 1) * ((int){1} & 2 ? {0} * {0} : 1) * "
                "((int){1} & 4 ? ({0} * {0}) * ({0} * {0}) : 1)",
                ""},
               [](auto a, auto b) {
                 const auto bits = static_cast<int>(b);
                 return ((bits & 1) != 0 ? a : 1) * ((bits & 2) != 0 ? a * a : 1) *
                        ((bits & 4) != 0 ? (a * a) * (a * a) : 1);
               });
TILIA_OPERATOR(shift_right, "shift_right", same_type, 1, {"{0} >> {1}", "", ""},
               [](auto a, auto b) { return a >> b; });
TILIA_OPERATOR(random_below, "random_below", same_type, 8, {"random_below({0}, {1})", "", ""},
               [](auto a, auto b) { return decltype(a)(random_below(wrapping(a), wrapping(b))); });
TILIA_OPERATOR(random_bits, "random_bits", same_type, 4, {"random_bits({0}, {1})", "", ""},
               [](auto a, auto b) { return decltype(a)(random_bits(wrapping(a), wrapping(b))); });
// Unlike hypot, it lets NaN win over Inf.
TILIA_OPERATOR(joined_norms, "norm", same_type, 16,
               {"", "isnan({0}) || isnan({1}) ? NAN : hypot({0}, {1})", ""}, [](auto a, auto b) {
                 return detail::is_nan(a) || detail::is_nan(b) ? a + b : std::hypot(a, b);
               });

#undef TILIA_CIRCULAR
#undef TILIA_ROUNDING
#undef TILIA_OF_TWO
#undef TILIA_COMPLEX_TOO
#undef TILIA_REAL_ONLY
#undef TILIA_BUILT_IN
#undef TILIA_OPERATOR

} // namespace tilia::detail
