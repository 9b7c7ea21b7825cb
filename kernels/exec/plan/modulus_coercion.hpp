#pragma once

#include "runtime/options.hpp"

#include <tilia/detail/handle.hpp>

namespace tilia::detail {

/// A value, made fit for a matrix where either of them holds residues. Throws `modulus_error` for
/// mixed or missing moduli, a fraction, or a type that cannot hold every residue.
class modulus_coercion {
public:
  modulus_coercion(const run_options& options, const handle& destination, node& value);
  modulus_coercion(const modulus_coercion&) = delete;
  modulus_coercion& operator=(const modulus_coercion&) = delete;
  ~modulus_coercion() = default;

  node& root() const { return *root_; }
  /// The destination's modulus after the assignment, or 0 if it has none.
  std::uint64_t modulus() const { return modulus_; }

private:
  void reduce_reals(const run_options& options, node& value);

  node* root_;
  std::uint64_t modulus_ = 0;
  node converted_;
  handle reduced_;
};

} // namespace tilia::detail
