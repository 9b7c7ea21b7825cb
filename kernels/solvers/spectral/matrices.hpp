// Whole matrices of the library's own, for algorithms that are written as terms.
#pragma once

#include "exec/plan/assign.hpp"
#include "host/evaluate.hpp"
#include "solvers/dense/halving.hpp"
#include "solvers/dense/milestones.hpp"

#include <tilia/detail/spectral.hpp>

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

namespace tilia::detail {

/// One call from a user. Its statements report no progress of their own.
class spectral_call {
public:
  spectral_call()
      : callback_(std::exchange(options_.progress, nullptr)),
        run_(options_, options_.usual_device()) {}

  execution& run() { return run_; }
  /// Those of so many multiplications.
  milestones watched(double work) const { return {run_, callback_, work}; }

private:
  run_options options_ = thread_options();
  const std::function<bool(double)>* callback_;
  execution run_;
};

/// A new matrix with that value. As for a user's statement, the host computes it if it is tiny.
handle computed(const execution& run, term value, layout order = layout::column_major);
/// The same for an expression of the user's, as a type.
handle copy_as(const execution& run, element_type type, node& given);

/// Assigns to a part of a matrix likewise.
void set_part(const execution& run, const handle& whole, const view& part, term value);

/// These wait for the device.
double number_of(const execution& run, term single);
double largest_entry(const execution& run, term a);
std::vector<double> real_entries(const execution& run, term column);

/// As many threads as some work has shares, but no more than the host has cores.
inline std::size_t threads_for(std::size_t shares) {
  return std::clamp<std::size_t>(shares, 1, std::max(1U, std::thread::hardware_concurrency()));
}

/// A column with such entries.
template <class T> handle stored_column(element_type type, const std::vector<T>& entries) {
  handle made = allocate(type, {std::ssize(entries), 1}, false);
  if (!entries.empty())
    copy_on_host({reinterpret_cast<const std::byte*>(entries.data()),
                  dense_view(nullptr, type_of<T>(), made.whole.size, false)},
                 {made.memory->write_on_host(old_values::discard), made.whole});
  return made;
}

inline term identity_term(element_type type, extent size) {
  return element_cast(type, on_diagonal(size));
}
term frobenius_norm(term a);
term column_norms(term a);
/// Multiplies column j by entry j of `factors`.
term scaled_columns(term a, term factors);

inline view columns_of(const view& a, interval columns) {
  return part(a, {0, a.size.rows}, columns);
}
inline view rows_of(const view& a, interval rows) { return part(a, rows, {0, a.size.columns}); }

/// A copy of a matrix divided by `scale`, a power of two that brings its largest entry near 1.
struct scaled_matrix {
  handle entries;
  double scale;
};

/// The user's own entries, only to be read, if they are few, on the host and of moderate size. To
/// check and scale those by statements would take longer than to decompose them.
std::optional<scaled_matrix> tiny_operand(const execution& run, element_type type, const node& a,
                                          bool must_be_hermitian = false);

/// Throws `error` for an Inf or a NaN.
scaled_matrix finite_operand(const char* function, const execution& run, element_type type,
                             node& a);
/// It also throws unless the matrix is Hermitian or a lower triangle. The copy has that lower
/// triangle and its mirror image.
scaled_matrix hermitian_operand(const char* function, const execution& run, element_type type,
                                node& a);

} // namespace tilia::detail
