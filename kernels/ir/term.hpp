// Formulas for the library's own algorithms. They are spelt as users spell theirs, but the element
// type is a run-time value, so that one function serves every type.
#pragma once

#include "ir/node_pool.hpp"

#include <utility>

namespace tilia::detail {

/// An expression that owns its nodes. A function of terms computes in the type of its first, unless
/// it says otherwise. In an element-wise one, a single number stands for a matrix that is full of
/// it.
class term {
public:
  /// The entries of a view, which are residues if there is a modulus.
  term(const view& entries, std::uint64_t modulus = 0) : root_(&nodes_.load(entries, modulus)) {}
  /// A copy of a lowered expression.
  explicit term(const node& root) : root_(&nodes_.copy(root)) {}

  template <class... Terms>
  term(const operation& op, arithmetic numbers, Terms... operands)
      : root_(&nodes_.apply(op, numbers, operands.root()...)) {
    (nodes_.absorb(operands.nodes_), ...);
  }

  term(const term& other) : term(other.root()) {}
  term(term&&) noexcept = default;
  term& operator=(const term&) = delete;
  term& operator=(term&&) noexcept = default;
  ~term() = default;

  /// Planning a statement changes these nodes.
  node& root() { return *root_; }
  const node& root() const { return *root_; }

  extent size() const { return root_->values.size; }
  element_type type() const { return root_->values.type; }
  arithmetic numbers() const { return {type(), root_->modulus}; }

private:
  node_pool nodes_;
  node* root_;
};

term operator+(term a, term b);
term operator-(term a, term b);
term element_prod(term a, term b);
term element_div(term a, term b);
term prod(term a, term b);

/// These go entry by entry, in a floating type that holds both operands.
term operator*(term a, term b);
term operator/(term a, term b);
term operator*(double a, term b);
term operator-(term a);

/// Conditions, for `where`.
term operator<(term a, term b);
term is_nonzero(term a);
term element_is_finite(term a);

term element_abs(term a);
term element_sqrt(term a);
term element_hypot(term a, term b);
term real(term a);
term element_cast(element_type type, term a);

term trans(term a);
term conj(term a);
term herm(term a);
term sliced(term a, const window& part);

/// The entries of `a` that a structure counts, and zeros.
term triangular(term a, const affine_form& structure);

/// `a` where the condition holds, and `b` elsewhere.
term where(term condition, term a, term b);
/// The condition that an entry is on the main diagonal.
term on_diagonal(extent size);

/// A matrix in which every entry is that whole number.
term filled(element_type type, extent size, index value);

/// A single number.
term number_term(element_type type, double value);

/// The matrix of that size which has a vector as every column.
term each_column(term column, extent size);

/// The column that has a reduction of each row.
term reduce_rows(const operation& reduction, term a);

/// Reductions of a column. The first conjugates `a`.
term inner_prod(term a, term b);
term norm_2(term a);
term largest(term a);

/// A column of numbers from -1 to 1 that look random, and are the same on every run.
term noise(element_type type, index length);

} // namespace tilia::detail
