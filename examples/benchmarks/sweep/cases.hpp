// The operations that the sweep times. To add one, add a line to one of the files here.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace benchmarks {

enum class number_type { float32, float64, complex32, int32 };

/// How the n×n operands lie in their matrices. Eigen's are always whole and column-major.
enum class arrangement { by_rows, by_columns, range, every_other };

struct setting {
  number_type type;
  arrangement placed;
  bool written_on_host;
  std::size_t n;
};

/// The least that an operation must do: so many passes over n² entries, and so many times n³
/// operations.
struct work {
  double passes;
  double cubes = 0;
};

struct operation {
  std::string statement;
  work least;
  std::function<void()> with_tilia;
  std::function<void()> with_eigen;
};

using operation_visitor = std::function<void(const operation&)>;

/// Each makes its operands, which last only for the visits.
void visit_formulas(const setting& chosen, const operation_visitor& visit);
void visit_solvers(const setting& chosen, const operation_visitor& visit);
void visit_sparse(const setting& chosen, const operation_visitor& visit);
void visit_spectral(const setting& chosen, const operation_visitor& visit);

} // namespace benchmarks
