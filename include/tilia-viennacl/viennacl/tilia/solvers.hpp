// ViennaCL's iterative solvers, on Tilia's own.
#pragma once

#include <viennacl/tilia/linalg.hpp>
#include <viennacl/tilia/preconditioners.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace viennacl::linalg {

/// When a solver ends. It also records how, even if it is const.
struct krylov_tag {
  krylov_tag(double relative, vcl_size_t most)
      : tolerance(relative), max_iterations(static_cast<unsigned>(std::min<vcl_size_t>(
                                 most, std::numeric_limits<unsigned>::max()))) {}
  setting<double> tolerance, abs_tolerance;
  setting<unsigned> max_iterations;
  mutable setting<unsigned> iters;
  mutable setting<double> error;
};

/// Conjugate gradients.
struct cg_tag : krylov_tag {
  cg_tag(double relative = 1e-8, vcl_size_t most = 300) : krylov_tag(relative, most) {}
  tilia::cg method(double relative) const { return {relative, max_iterations()}; }
};

/// The same, all in the precision of b.
struct mixed_precision_cg_tag : cg_tag {
  mixed_precision_cg_tag(double relative = 1e-8, vcl_size_t most = 300, float inner = 1e-2F)
      : cg_tag(relative, most), inner_tolerance(inner) {}
  setting<float> inner_tolerance;
};

/// BiCGStab, which restarts only when it must.
struct bicgstab_tag : krylov_tag {
  bicgstab_tag(double relative = 1e-8, vcl_size_t most = 400, vcl_size_t restart = 200)
      : krylov_tag(relative, most), max_iterations_before_restart(restart) {}
  tilia::bicgstab method(double relative) const { return {relative, max_iterations()}; }
  setting<vcl_size_t> max_iterations_before_restart;
};

/// Restarted GMRES.
struct gmres_tag : krylov_tag {
  gmres_tag(double relative = 1e-10, vcl_size_t most = 300, unsigned restart = 20)
      : krylov_tag(relative, most), krylov_dim(restart) {}
  tilia::gmres method(double relative) const { return {relative, max_iterations(), krylov_dim()}; }
  unsigned max_restarts() const {
    return (std::max(max_iterations(), 1U) - 1) / std::max(krylov_dim(), 1U);
  }
  setting<unsigned> krylov_dim;
};

/// A solver that may have a first guess and a monitor.
template <class Vector, class Tag> class krylov_solver {
  using T = foreign::entry_t<Vector>;
  using column = tilia::vector<T>;
  template <class A>
  using call_apply = decltype(std::declval<const A&>().apply(std::declval<vector<T>&>(),
                                                             std::declval<vector<T>&>()));

public:
  using numeric_type = T;

  krylov_solver(const Tag& given) : tag_(given) {}

  /// A copy of the given one, with the results of the last solve.
  const Tag& tag() const { return tag_; }
  void set_initial_guess(const Vector& x) { guess_ = foreign::vector_from(x); }

  /// The monitor sees what is to be added to the guess, and returns true to stop.
  void set_monitor(bool (*monitor)(const Vector&, T, void*), void* data) {
    watcher_ = nullptr;
    if (monitor != nullptr)
      watcher_ = [monitor, data](vcl_size_t /*iterations*/, double residual, const column& x) {
        return !monitor(foreign::vector_as<Vector>(x), static_cast<T>(residual), data);
      };
  }

  /// The last iterate, whether or not it has converged.
  template <class A, class B, class P = no_precond>
  Vector operator()(const A& a, const B& b, const P& p = {}) const {
    column rest = foreign::vector_from(b);
    const auto& map = as_operator(a, rest.size());
    if (guess_.size() != 0)
      rest -= image_of(map, guess_);
    column x(rest.size());
    const tilia::convergence end = iterate(map, rest, x, p);
    tag_.iters(static_cast<unsigned>(end.iterations));
    tag_.error(end.residual);
    if (!std::isfinite(end.residual))
      x.fill(std::numeric_limits<T>::quiet_NaN());
    if (guess_.size() != 0)
      x += guess_;
    return foreign::vector_as<Vector>(x);
  }

private:
  template <class A> static decltype(auto) as_operator(const A& a, vcl_size_t size) {
    if constexpr (foreign::allows<call_apply, A>)
      return [&a, size](const column& in, column& out) {
        vector<T> x = in;
        vector<T> y(size);
        a.apply(x, y);
        out = y;
      };
    else
      return foreign::operand<T>(a, size);
  }

  template <class Map> static column image_of(const Map& map, const column& x) {
    column image;
    if constexpr (!foreign::has_size1<Map>)
      map(x, image);
    else
      image = tilia::prod(map, x);
    return image;
  }

  template <class P> static auto as_inverse(const P& p) {
    return [&p](const column& in, column& out) {
      auto x = foreign::vector_as<Vector>(in);
      p.apply(x);
      viennacl::copy(x, out);
    };
  }
  template <class... Types> static auto as_inverse(const preconditioner<Types...>& p) {
    return p.native();
  }

  template <class Map, class P>
  tilia::convergence iterate(const Map& map, const column& b, column& x, const P& p) const {
    double relative = tag_.tolerance();
    if (tag_.abs_tolerance() > 0)
      relative = std::max(relative, tag_.abs_tolerance() / tilia::norm_2(b).value());
    auto method = tag_.method(relative >= 1 ? 0 : relative);
    if (relative >= 1) // which zero meets
      method.max_iterations = 0;
    if constexpr (std::is_same_v<P, no_precond>)
      return tilia::iterate(map, b, x, tilia::watched<T>(method, watcher_));
    else
      return tilia::iterate(map, b, x, tilia::watched<T>(method, watcher_), as_inverse(p));
  }

  Tag tag_;
  column guess_;
  typename tilia::watched<T>::watcher watcher_;
};
template <class Vector> using cg_solver = krylov_solver<Vector, cg_tag>;
template <class Vector> using bicgstab_solver = krylov_solver<Vector, bicgstab_tag>;
template <class Vector> using gmres_solver = krylov_solver<Vector, gmres_tag>;

/// Iterates from zero. To run out of steps is no error: see the tag's `iters()` and `error()`.
template <class A, class B, class Tag, class P = no_precond,
          std::enable_if_t<std::is_base_of_v<krylov_tag, Tag>, int> = 0>
foreign::solution_t<B> solve(const A& a, const B& b, const Tag& tag, const P& p = {}) {
  const krylov_solver<foreign::solution_t<B>, Tag> solver(tag);
  foreign::solution_t<B> x = solver(a, b, p);
  tag.iters(solver.tag().iters());
  tag.error(solver.tag().error());
  return x;
}

} // namespace viennacl::linalg
