// ViennaCL's preconditioners. Each tag names one of Tilia's, and remembers settings that it lacks.
#pragma once

#include <viennacl/tilia/sparse.hpp>

#include <utility>
#include <vector>

// A setting whose getter and setter have different names.
#define TILIA_PAIR(Type, getter, setter, usual)                                                    \
  Type getter##_value = usual;                                                                     \
  Type getter() const { return getter##_value; }                                                   \
  void setter(const Type& value) { getter##_value = value; }

namespace viennacl::linalg {

/// Divides by the diagonal.
struct jacobi_tag {
  template <class A> static auto make(const A& a) { return tilia::jacobi(a); }
};

/// Divides each row by its 1-norm or its 2-norm.
struct row_scaling_tag {
  row_scaling_tag(unsigned p = 2) : norm(p) {}
  template <class A> auto make(A a) const {
    if (norm() != 1 && norm() != 2)
      throw tilia::error("row_scaling: the norm is " + std::to_string(norm()) +
                         ", and must be 1 or 2");
    a.set_values(element_pow(element_abs(a.values()), norm()));
    return tilia::jacobi(sparse_diagonal(element_pow(row_sum(a), 1. / norm())));
  }
  setting<unsigned> norm;
};

/// LU factors with no fill.
struct ilu0_tag {
  ilu0_tag(bool by_levels = false) : use_level_scheduling(by_levels) {}
  template <class A> static auto make(const A& a) { return tilia::ilu(a); }
  setting<bool> use_level_scheduling;
};

/// LU factors that keep the largest entries.
struct ilut_tag {
  ilut_tag(unsigned entries_per_row = 20, double drop = 1e-4, bool by_levels = false)
      : use_level_scheduling(by_levels) {
    set_entries_per_row(entries_per_row);
    set_drop_tolerance(drop);
  }
  template <class A> auto make(const A& a) const {
    return tilia::ilut(a, get_entries_per_row(), get_drop_tolerance());
  }
  setting<bool> use_level_scheduling;
  TILIA_PAIR(unsigned, get_entries_per_row, set_entries_per_row, 0)
  TILIA_PAIR(double, get_drop_tolerance, set_drop_tolerance, 0)
};

/// Cholesky factors with no fill.
struct ichol0_tag {
  template <class A> static auto make(const A& a) { return tilia::ichol(a); }
};

/// Gives the factors that Chow and Patel's sweeps converge to.
struct chow_patel_tag {
  chow_patel_tag(vcl_size_t sweep_count = 3, vcl_size_t steps = 2)
      : sweeps(sweep_count), jacobi_iters(steps) {}
  setting<vcl_size_t> sweeps, jacobi_iters;
};

/// Gives `tilia::fsai`.
struct fspai_tag {
  fspai_tag(double threshold = 1e-3, unsigned updates = 5, bool is_static = false,
            bool is_right = false) {
    setResidualNormThreshold(threshold);
    setIterationLimit(updates);
    setIsStatic(is_static);
    setIsRight(is_right);
  }
  template <class A> static auto make(const A& a) { return tilia::fsai(a); }
  TILIA_PAIR(double, getResidualNormThreshold, setResidualNormThreshold, 0)
  TILIA_PAIR(unsigned long, getIterationLimit, setIterationLimit, 0)
  TILIA_PAIR(bool, getIsStatic, setIsStatic, false)
  TILIA_PAIR(bool, getIsRight, setIsRight, false)
};

/// Gives `tilia::ilut`.
struct spai_tag : fspai_tag {
  spai_tag(double threshold = 1e-3, unsigned updates = 5, double column_threshold = 1e-2,
           bool is_static = false, bool is_right = false)
      : fspai_tag(threshold, updates, is_static, is_right) {
    setResidualThreshold(column_threshold);
  }
  template <class A> static auto make(const A& a) { return tilia::ilut(a); }
  TILIA_PAIR(double, getResidualThreshold, setResidualThreshold, 0)
};

/// The choices of an `amg_tag`.
enum amg_coarsening_method {
  AMG_COARSENING_METHOD_ONEPASS = 1,
  AMG_COARSENING_METHOD_AGGREGATION,
  AMG_COARSENING_METHOD_MIS2_AGGREGATION
};
enum amg_interpolation_method {
  AMG_INTERPOLATION_METHOD_DIRECT = 1,
  AMG_INTERPOLATION_METHOD_AGGREGATION,
  AMG_INTERPOLATION_METHOD_SMOOTHED_AGGREGATION
};

/// Gives `tilia::amg`, whatever is set.
struct amg_tag {
  template <class A> static auto make(const A& a) { return tilia::amg(a); }
  TILIA_PAIR(amg_coarsening_method, get_coarsening_method, set_coarsening_method,
             AMG_COARSENING_METHOD_MIS2_AGGREGATION)
  TILIA_PAIR(amg_interpolation_method, get_interpolation_method, set_interpolation_method,
             AMG_INTERPOLATION_METHOD_AGGREGATION)
  TILIA_PAIR(double, get_strong_connection_threshold, set_strong_connection_threshold, 0.1)
  TILIA_PAIR(double, get_jacobi_weight, set_jacobi_weight, 1)
  TILIA_PAIR(vcl_size_t, get_presmooth_steps, set_presmooth_steps, 2)
  TILIA_PAIR(vcl_size_t, get_postsmooth_steps, set_postsmooth_steps, 2)
  TILIA_PAIR(vcl_size_t, get_coarse_levels, set_coarse_levels, 0)
  TILIA_PAIR(vcl_size_t, get_coarsening_cutoff, set_coarsening_cutoff, 50)
  TILIA_PAIR(context, get_setup_context, set_setup_context, {})
  TILIA_PAIR(context, get_target_context, set_target_context, {})
};

/// Leaves a vector as it is.
struct no_precond {
  template <class Vector> void apply(Vector& /*x*/) const {}
};

/// A preconditioner for a matrix of any library. `Method` makes it.
template <class M, class Tag, class Method = Tag> class preconditioner {
  using T = foreign::entry_t<M>;
  using sparse = tilia::sparse_matrix<T>;

public:
  preconditioner(const M& a, const Tag& given)
      : tag_(given), native_(method(given).make(sparse(foreign::square_operand(a)))) {}
  /// The number of blocks, or their bounds. The factors are those of the whole matrix.
  preconditioner(const M& a, const Tag& given, vcl_size_t /*blocks*/) : preconditioner(a, given) {}
  preconditioner(const M& a, const Tag& given,
                 const std::vector<std::pair<vcl_size_t, vcl_size_t>>& /*blocks*/)
      : preconditioner(a, given) {}

  /// Takes another matrix.
  void init(const M& a, const Tag& given = Tag()) { *this = preconditioner(a, given); }

  /// Applies it in place, to a vector of any library.
  template <class Vector> void apply(Vector& x) const {
    tilia::vector<foreign::entry_t<Vector>> own;
    viennacl::copy(x, own);
    viennacl::copy(native_.solve(own), x);
  }

  const Tag& tag() const { return tag_; }
  const auto& native() const { return native_; }

  /// For multigrid, whose levels are ready from the start.
  void setup() {}
  vcl_size_t levels() const { return native_.sizes().size(); }
  vcl_size_t size(vcl_size_t level) const {
    const std::vector<vcl_size_t> sizes = native_.sizes();
    return subscript(sizes, level);
  }

private:
  static Method method([[maybe_unused]] const Tag& given) {
    if constexpr (std::is_same_v<Method, Tag>)
      return given;
    else
      return {};
  }

  Tag tag_;
  decltype(std::declval<Method>().make(sparse())) native_;
};
template <class M> using jacobi_precond = preconditioner<M, jacobi_tag>;
template <class M> using row_scaling = preconditioner<M, row_scaling_tag>;
template <class M> using ilu0_precond = preconditioner<M, ilu0_tag>;
template <class M> using ilut_precond = preconditioner<M, ilut_tag>;
template <class M> using ichol0_precond = preconditioner<M, ichol0_tag>;
template <class M> using chow_patel_ilu_precond = preconditioner<M, chow_patel_tag, ilu0_tag>;
template <class M> using chow_patel_icc_precond = preconditioner<M, chow_patel_tag, ichol0_tag>;
template <class M> using spai_precond = preconditioner<M, spai_tag>;
template <class M> using fspai_precond = preconditioner<M, fspai_tag>;
template <class M> using amg_precond = preconditioner<M, amg_tag>;
template <class M, class Tag> using block_ilu_precond = preconditioner<M, Tag>;

} // namespace viennacl::linalg

#undef TILIA_PAIR
