#pragma once

#include <tilia/arithmetic.hpp>

#include <type_traits>
#include <utility>

namespace tilia {

/// One number, which may still be on its way on a device. A later statement can use it with no
/// wait; converting it to T waits. It is a value: a formula keeps what it was when the formula was
/// written, and copies cost nothing.
template <class T> class scalar : public detail::formula<scalar<T>, T, 0> {
  static_assert(std::is_same_v<T, detail::promoted_t<T>>, "tilia: a scalar has at least 32 bits");

public:
  static constexpr std::size_t node_count = 1;

  /// A number that the host knows.
  scalar(const T& number = T()) : value_{nullptr, detail::constant_of(number)} {}
  template <class U,
            std::enable_if_t<std::is_integral_v<T> && std::is_floating_point_v<U>, int> = 0>
  scalar(U number) : scalar(detail::converted<T>(number)) {}

  template <class U>
  scalar(const element_reference<U>& element)
      : scalar(detail::converted<T>(detail::number_of(element))) {}

  /// Starts to compute a formula.
  template <class E> scalar(const scalar_expression<E>& source) {
    detail::check_assignment<T, 0, E>();
    const auto converted = detail::apply_in<detail::op::convert, T>(source());
    value_ = detail::compute_scalar(detail::lowered(converted).root());
  }

  explicit scalar(detail::scalar_value value) : value_(std::move(value)) {}

  scalar(const scalar&) = default;
  ~scalar() = default;
  scalar& operator=(scalar other) {
    value_ = std::move(other.value_);
    return *this;
  }

  /// Updates the value.
  template <class R> scalar& operator+=(const R& right) { return *this = scalar(*this + right); }
  template <class R> scalar& operator-=(const R& right) { return *this = scalar(*this - right); }
  template <class R> scalar& operator*=(const R& right) { return *this = scalar(*this * right); }
  template <class R> scalar& operator/=(const R& right) { return *this = scalar(*this / right); }

  void lower(detail::node* slots) const { *slots = detail::node_of(value_, detail::type_of<T>()); }

private:
  detail::scalar_value value_;
};

} // namespace tilia
