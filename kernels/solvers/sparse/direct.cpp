#include "solvers/sparse/direct.hpp"

#include "host/evaluate.hpp"
#include "ops/sparse/compressed_rows.hpp"
#include "solvers/sparse/fill.hpp"

#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>
#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <random>

namespace tilia::detail {
namespace {

constexpr fill_budget eigens_limit{std::numeric_limits<int>::max(),
                                   std::numeric_limits<double>::infinity()};

template <class T> using eigen_sparse = Eigen::SparseMatrix<T>;

template <class T> eigen_sparse<T> to_eigen(const char* function, const sparse_data& a) {
  if (a.count() > std::numeric_limits<int>::max())
    throw memory_error(
        fmt::format("{}: a sparse factorization takes fewer than 2^31 entries", function));
  const compressed_rows rows = a.pattern->on_host();
  Eigen::SparseMatrix<T, Eigen::RowMajor> made(rows.size.rows, rows.size.columns);
  made.resizeNonZeros(a.count());
  std::transform(rows.row_starts, rows.row_starts + rows.size.rows + 1, made.outerIndexPtr(),
                 [](index start) { return static_cast<int>(start); });
  std::copy_n(rows.columns, a.count(), made.innerIndexPtr());
  view wide = a.values_view();
  wide.type = type_of<T>();
  copy_on_host({a.values->read_on_host(), a.values_view()},
               {reinterpret_cast<std::byte*>(made.valuePtr()), wide});
  for (index i = 0; i < rows.size.rows; ++i)
    for (const index place : places_in(rows, i))
      if (!std::isfinite(std::abs(made.valuePtr()[place])))
        throw singular_error(fmt::format("{}: row {} has an Inf or a NaN", function, i),
                             static_cast<std::size_t>(i));
  return made;
}

template <class T> void for_each_entry(eigen_sparse<T>& a, const auto& visit) {
  for (index j = 0; j < a.outerSize(); ++j)
    for (typename eigen_sparse<T>::InnerIterator entry(a, j); entry; ++entry)
      visit(entry.row(), j, entry.valueRef());
}

double inverse_power_of_two(double size) {
  return size != 0 ? std::ldexp(1., -std::max(std::ilogb(size), -1022)) : 1;
}

/// Factors of R·A·C, where the diagonal R and C are powers of two that bring its rows and columns
/// to one size.
template <class T> class host_factors final : public linear_operator {
public:
  host_factors(const char* name, const char* function, const sparse_data& a)
      : linear_operator(name, a.pattern->size), function_(function),
        scaled_(to_eigen<T>(function, a)) {}

  /// Whether its triangles agree to a tolerance, once it has been scaled by its diagonal.
  bool scale_symmetrically(double tolerance) {
    row_scales_ = column_scales_ = scaled_.diagonal().unaryExpr(
        [](T entry) { return inverse_power_of_two(std::sqrt(std::abs(entry))); });
    for_each_entry(scaled_, [&](index i, index j, T& entry) {
      entry = entry * row_scales_(i) * column_scales_(j);
    });
    const eigen_sparse<T> difference = scaled_ - eigen_sparse<T>(scaled_.adjoint());
    return (difference.coeffs().abs() <= tolerance).all();
  }

  bool is_lower_triangle() {
    bool is_lower = true;
    for_each_entry(scaled_, [&](index i, index j, const T& entry) {
      is_lower = is_lower && (i >= j || entry == T());
    });
    return is_lower;
  }

  /// Gives the first row that has no positive pivot, if there is one.
  std::optional<index> factor_cholesky(const sparse_order& order) {
    order_ = order;
    eigen_sparse<T> ordered;
    ordered = scaled_.template selfadjointView<Eigen::Lower>().twistedBy(order_);
    const Eigen::VectorX<T> pivots = cholesky_.emplace(ordered).vectorD();
    for (index k = 0; k < pivots.size(); ++k)
      if (!(std::real(pivots(k)) > 0))
        return sparse_order(order_.inverse()).indices()(k);
    return {};
  }

  /// Where the diagonal is nearly full, pivots that stay on it keep the fill that the symmetric
  /// order predicts.
  void factor_lu(const sparse_order& symmetric_order) {
    equilibrate(row_scales_, true);
    equilibrate(column_scales_, false);
    const bool keeps_diagonal = 10 * (scaled_.diagonal().array() != T()).count() >= 9 * size().rows;
    order_ = symmetric_order;
    if (!keeps_diagonal)
      Eigen::COLAMDOrdering<int>()(scaled_, order_);
    eigen_sparse<T> ordered;
    ordered = scaled_.twistedBy(order_);
    lu_.emplace().isSymmetric(keeps_diagonal);
    lu_->setPivotThreshold(keeps_diagonal ? 0.001 : 1);
    lu_->compute(ordered);
    if (lu_->info() != Eigen::Success)
      throw singular_error(
          fmt::format(
              "{}: the matrix is singular. If b is in its range, try cg or gmres, and else lsqr",
              function_),
          0);
  }

  /// Solves for a vector that it knows, and from now on checks each solution.
  void probe() {
    std::minstd_rand random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same on every run
    const Eigen::VectorX<T> known = Eigen::VectorX<T>::NullaryExpr(
        size().rows, [&] { return T(std::uniform_real_distribution(-1., 1.)(random)); });
    index worst = 0;
    if (!((substitute(scaled_ * known) - known).cwiseAbs().maxCoeff(&worst) < 0.01))
      throw singular_error(fmt::format("solve: the matrix is singular to working precision, and "
                                       "unknown {} is not determined. If b is in its range, "
                                       "try cg or gmres, and else lsqr",
                                       worst),
                           static_cast<std::size_t>(worst));
    checks_ = true;
  }

  linear_map on(formula_queue& queue, element_type type) const override {
    return [this, &queue, x = queue.column(type, size().rows)](const view& b) {
      queue.set(x, b);
      queue.flushed().spoil_recording();
      apply(queue.flushed(), x);
      return term(x);
    };
  }

  /// A real matrix takes the parts of complex columns as columns of their own.
  void apply(execution& run, const view& columns) const override {
    const view wide = dense_view(
        nullptr, floating_type(element_type::float64, parts_of(columns.type)), columns.size, true);
    Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> all(
        columns.size.rows, columns.size.columns * parts_of(columns.type) / parts_of(type_of<T>()));
    auto* const bytes = reinterpret_cast<std::byte*>(all.data());
    copy_on_host({columns.memory->read_on_host(), columns}, {bytes, wide});
    for (auto column : all.colwise())
      column = solve(column);
    const double most = real_type(columns.type) == element_type::float32
                            ? std::numeric_limits<float>::max()
                            : std::numeric_limits<double>::max();
    if (checks_ && !(all.array().abs() <= most).all())
      throw convergence_error("solve: the solution overflows", {false, 0, INFINITY});
    copy_on_host({bytes, wide}, {columns.memory->write_on_host(), columns});
    run.options().record_method(name());
  }

private:
  void equilibrate(Eigen::VectorXd& scales, bool by_rows) {
    Eigen::VectorXd sizes = Eigen::VectorXd::Zero(size().rows);
    for_each_entry(scaled_, [&](index i, index j, const T& entry) {
      if (by_rows) // by its sum, so that a full row gives no pivot before its turn
        sizes(i) += std::abs(entry);
      else
        sizes(j) = std::max(sizes(j), std::abs(entry));
    });
    if (index empty = 0; sizes.minCoeff(&empty) == 0)
      throw singular_error(fmt::format("{}: {} {} of the matrix is all zeros", function_,
                                       by_rows ? "row" : "column", empty),
                           static_cast<std::size_t>(empty));
    scales = sizes.unaryExpr(&inverse_power_of_two);
    for_each_entry(scaled_, [&](index i, index j, T& entry) { entry *= scales(by_rows ? i : j); });
  }

  Eigen::VectorX<T> substitute(const Eigen::VectorX<T>& b) const {
    const Eigen::VectorX<T> side = order_ * b;
    const Eigen::VectorX<T> ordered =
        lu_ ? Eigen::VectorX<T>(lu_->solve(side)) : cholesky_.value().solve(side);
    return order_.inverse() * ordered;
  }

  Eigen::VectorX<T> solve(const Eigen::VectorX<T>& given) const {
    constexpr int most_refinements = 3;
    const Eigen::VectorX<T> b = row_scales_.cwiseProduct(given);
    Eigen::VectorX<T> x = substitute(b);
    for (int turn = 0; checks_ || lu_; ++turn) {
      const Eigen::VectorX<T> r = b - scaled_ * x;
      const double error = r.cwiseAbs().maxCoeff();
      const double bound = Eigen::VectorXd(scaled_.cwiseAbs() * x.cwiseAbs()).maxCoeff();
      const bool is_last = turn == most_refinements || !r.allFinite();
      if ((r.allFinite() && error <= (is_last ? 1e-12 : 1e-15) * bound) || (is_last && !checks_))
        break;
      if (const double residual = error / b.cwiseAbs().maxCoeff(); is_last)
        throw convergence_error(
            r.allFinite() ? fmt::format("solve: {} left a relative residual of {:.2g}. Try gmres "
                                        "with lu(A) as its preconditioner",
                                        name(), residual)
                          : "solve: there is an Inf or a NaN in b, or the solution overflows",
            {false, 0, residual});
      x += substitute(r);
    }
    return column_scales_.cwiseProduct(x);
  }

  const char* function_;
  eigen_sparse<T> scaled_;
  Eigen::VectorXd row_scales_, column_scales_;
  sparse_order order_;
  std::optional<Eigen::SimplicialLDLT<eigen_sparse<T>, Eigen::Lower, Eigen::NaturalOrdering<int>>>
      cholesky_;
  std::optional<Eigen::SparseLU<eigen_sparse<T>, Eigen::NaturalOrdering<int>>> lu_;
  bool checks_ = false;
};

/// Calls `make` with a zero of the type that the factors have. Eigen takes no empty matrix.
template <class Make>
operator_pointer with_factor_type(const char* function, const sparse_data& a, const Make& make) {
  check_square(function, a.pattern->size, lsqr_advice);
  if (a.pattern->size.rows == 0)
    return sparse_operator(a.shared_from_this());
  return parts_of(a.type) == 2 ? make(std::complex<double>()) : make(0.);
}

sparse_order order_for(const char* function, const sparse_data& a) {
  std::optional<sparse_order> order = order_within(*a.pattern, eigens_limit);
  if (!order)
    throw memory_error(fmt::format(
        "{}: the factors would have over 2^31 entries. Try an iterative method", function));
  return *std::move(order);
}

template <class T>
std::shared_ptr<host_factors<T>> lu_of(const char* function, const sparse_data& a,
                                       const sparse_order& order) {
  auto made = std::make_shared<host_factors<T>>("sparse lu", function, a);
  made->factor_lu(order);
  return made;
}

} // namespace

operator_pointer sparse_lu(const sparse_data& a) {
  return with_factor_type("lu", a, [&]<class T>(T /*zero*/) -> operator_pointer {
    return lu_of<T>("lu", a, order_for("lu", a));
  });
}

operator_pointer sparse_cholesky(const sparse_data& a) {
  return with_factor_type("cholesky", a, [&]<class T>(T /*zero*/) -> operator_pointer {
    auto made = std::make_shared<host_factors<T>>("sparse cholesky", "cholesky", a);
    if (!made->scale_symmetrically(std::sqrt(epsilon_of(a.type))) && !made->is_lower_triangle())
      throw error("cholesky: the matrix is not symmetric or Hermitian, and is not a lower "
                  "triangle. Use lu");
    if (const std::optional<index> row = made->factor_cholesky(order_for("cholesky", a)))
      throw singular_error(
          fmt::format("cholesky: the matrix is not positive definite, as row {} shows", *row),
          static_cast<std::size_t>(*row));
    return made;
  });
}

operator_pointer checked_factors(const sparse_data& a, fill_budget most) {
  return with_factor_type("solve", a, [&]<class T>(T /*zero*/) -> operator_pointer {
    const std::optional<sparse_order> order = order_within(*a.pattern, most);
    if (!order)
      return nullptr;
    auto made = std::make_shared<host_factors<T>>("sparse cholesky", "solve", a);
    if (!made->scale_symmetrically(4 * std::numeric_limits<double>::epsilon()) ||
        made->factor_cholesky(*order))
      made = lu_of<T>("solve", a, *order);
    made->probe();
    return made;
  });
}

} // namespace tilia::detail
