// Krylov methods. A, or a preconditioner, may be a sparse or a dense matrix, or a function
// `(const vector<T>& in, vector<T>& out)`.
#pragma once

#include <tilia/convergence.hpp>
#include <tilia/preconditioners.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace tilia {
namespace detail {

constexpr std::size_t usual_iterations = 10000;

template <krylov_kind Kind> struct short_recurrence {
  /// On ‖b − A·x‖₂ / ‖b‖₂. Unless it is given, it is 1e-8 in double and 1e-4 in float.
  std::optional<double> tolerance = {};
  std::size_t max_iterations = usual_iterations;
  progress_callback callback = {};

  krylov_request request() const { return {Kind, tolerance, max_iterations, callback}; }
};

} // namespace detail

/// Conjugate gradients, for a positive definite matrix and preconditioner.
using cg = detail::short_recurrence<detail::krylov_kind::cg>;
/// For any symmetric or Hermitian matrix, with a positive definite preconditioner.
using minres = detail::short_recurrence<detail::krylov_kind::minres>;
/// For any square matrix.
using bicgstab = detail::short_recurrence<detail::krylov_kind::bicgstab>;
/// Least squares, for a matrix of any shape. A preconditioner is for AᴴA. A function for A takes a
/// third argument, `bool adjoint`.
using lsqr = detail::short_recurrence<detail::krylov_kind::lsqr>;

/// For any square matrix. The preconditioner may differ from one call to the next.
struct gmres {
  std::optional<double> tolerance = {};
  std::size_t max_iterations = detail::usual_iterations;
  /// The iterations after which it starts afresh. It keeps a vector for each, or two with a
  /// preconditioner.
  std::size_t restart = 30;
  progress_callback callback = {};

  detail::krylov_request request() const {
    return {detail::krylov_kind::gmres, tolerance, max_iterations, callback, restart};
  }
};

/// A method that also shows each iterate to a function, which returns false to cancel:
/// `watched<float>{cg{}, f}`. `gmres` has an iterate only when it restarts.
template <class T> class watched {
public:
  using watcher = std::function<bool(std::size_t iterations, double residual, const vector<T>& x)>;

  template <class Method> watched(const Method& method, watcher show) : request_(method.request()) {
    if (show)
      request_.watcher = [own = std::move(show)](std::size_t steps, double residual,
                                                 detail::node& x) {
        const vector<T> copied(static_cast<std::size_t>(x.values.size.rows));
        assign(copied.owner(), copied.resolve(), x);
        return own(steps, residual, copied);
      };
  }

  detail::krylov_request request() const { return request_; }

private:
  detail::krylov_request request_;
};

namespace detail {

template <class Method>
using if_krylov =
    std::enable_if_t<std::is_same_v<decltype(&Method::request), krylov_request (Method::*)() const>,
                     int>;

/// The type of a matrix's entries. For a function it is that of the right-hand side.
template <class A, class B, class = void> struct entries_of_operator {
  using type = value_t<B>;
};
template <class A, class B> struct entries_of_operator<A, B, std::void_t<typename A::value_type>> {
  using type = typename A::value_type;
};

template <class A>
inline constexpr bool is_preconditioner = std::is_convertible_v<
    const A*, const preconditioner<typename entries_of_operator<A, vector<float>>::type>*>;

/// The result may refer to `a`. `size` is that of a function, which cannot tell its own.
template <class T, class A>
operator_pointer as_operator(const A& a, extent size, bool needs_adjoint = false) {
  static_assert(is_complex<T> || !is_complex<typename entries_of_operator<A, vector<T>>::type>,
                "tilia: a complex matrix or preconditioner needs complex vectors");
  if constexpr (is_sparse<A>) {
    return sparse_operator(a.data());
  } else if constexpr (is_preconditioner<A>) {
    return a.data();
  } else if constexpr (is_expression<A>) {
    static_assert(rank_of<A> == 2, "tilia: to divide by a vector d, pass sparse_diagonal(1 / d)");
    return dense_operator(type_of<T>(), lowered(a).root());
  } else {
    constexpr bool has_adjoint = std::is_invocable_v<const A&, const vector<T>&, vector<T>&, bool>;
    static_assert(has_adjoint || std::is_invocable_v<const A&, const vector<T>&, vector<T>&>,
                  "tilia: this takes a matrix, a preconditioner, or a function, not a mutable one, "
                  "of (const vector<T>& "
                  "in, vector<T>& out)");
    if (needs_adjoint && !has_adjoint)
      throw error("lsqr: a function for A must take (in, out, bool adjoint)");
    return function_operator(size, [&a, size, out = vector<T>()](node& x, bool adjoint) mutable {
      const vector<T> in(static_cast<std::size_t>(x.values.size.rows));
      assign(in.owner(), in.resolve(), x);
      out.resize(static_cast<std::size_t>(adjoint ? size.columns : size.rows), false);
      if constexpr (has_adjoint)
        a(in, out, adjoint);
      else
        a(in, out);
      return out.resolve();
    });
  }
}

/// Calls one of the library's two functions for iterating.
template <class Iterate, class A, class B, class X, class... M>
auto iterate_by(Iterate function, const A& a, const B& b, X& x, const krylov_request& how,
                const M&... m) {
  using T = typename X::value_type;
  static_assert(rank_of<X> == 1 && sizeof...(M) <= 1,
                "tilia: this takes A, b, a vector x, a method and perhaps one preconditioner");
  check_assignment<T, 1, B>();
  const index columns = x.shape().rows;
  const operator_pointer inverse = (operator_pointer(), ..., as_operator<T>(m, {columns, columns}));
  return function(*as_operator<T>(a, {b.shape().rows, columns}, how.kind == krylov_kind::lsqr),
                  lowered(b).root(), target_of(x), how, inverse.get());
}

} // namespace detail

/// Improves x in place, and tells how that ended. A preconditioner may follow the method.
template <class A, class B, class X, class Method, class... M, detail::if_krylov<Method> = 0>
[[nodiscard]] convergence iterate(const A& a, const vector_expression<B>& b, X&& x,
                                  const Method& method, const M&... m) {
  return detail::iterate_by(detail::iterate, a, b(), x(), method.request(), m...);
}

/// The solution of A·x = b. Throws `convergence_error` unless the true residual meets the
/// tolerance.
template <class A, class B, class Method, class... M, detail::if_krylov<Method> = 0>
auto solve(const A& a, const vector_expression<B>& b, const Method& method, const M&... m) {
  std::size_t columns = b().size();
  if constexpr (detail::is_sparse<A> || detail::is_expression<A>)
    columns = a.size2();
  detail::solution_for<typename detail::entries_of_operator<A, B>::type, B> x(columns);
  detail::iterate_by(detail::iterate_to_convergence, a, b(), x, method.request(), m...);
  return x;
}

} // namespace tilia
