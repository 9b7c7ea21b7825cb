// Kernels that give each of many small tasks, such as the rows of a matrix, to one work-item.
#pragma once

#include "ops/sparse/arrays.hpp"
#include "runtime/execution.hpp"

#include <tilia/detail/sparse.hpp>

#include <string>
#include <vector>

namespace tilia::detail {

/// An array of which a kernel writes all that matters.
struct overwritten {
  const array& memory;
};
/// An array that a kernel reads and writes, or writes in part.
struct updated {
  const array& memory;
};

/// The functions of some `.cl` files, any of which can be launched. That for `name` is `name_task`,
/// and takes the number of its task and then the launch's arguments: a `csr` for a matrix or a
/// pattern, a pointer for an array, a `long` for an `index` and a `number` for a `double`. They
/// have the macros of arithmetic.cl and csr.cl.
class task_kernels {
public:
  task_kernels(execution& run, std::vector<std::string_view> files,
               element_type type = element_type::int32)
      : run_(&run), files_(std::move(files)), type_(type) {}

  template <class... Arguments>
  void launch(const char* name, index tasks, const Arguments&... arguments) const {
    if (tasks == 0)
      return;
    call made{kernel_call(name), {}, {}};
    (add(made, arguments), ...);
    launch(made, tasks);
  }

  /// The work-items that share a task in `EACH_OWN_LANE`.
  index lanes() const;

private:
  struct call {
    kernel_call kernel;
    std::string parameters;
    std::string arguments;

    /// Gives the parameter's name.
    std::string pass(std::string_view type, kernel_call::argument argument);
  };

  std::string pass_array(call& to, const array& memory, old_values old = old_values::keep) const;
  void add(call& to, const sparse_data& matrix) const;
  void add(call& to, const sparse_pattern& pattern, const array& values = nullptr) const;
  void add(call& to, const array& memory) const;
  static void add(call& to, const buffer& workspace);
  void add(call& to, overwritten target) const;
  void add(call& to, updated target) const;
  static void add(call& to, index whole);
  void add(call& to, double real) const;
  void launch(call& made, index tasks) const;

  execution* run_;
  std::vector<std::string_view> files_;
  element_type type_;
};

/// Replaces so many entries of type `index` by the sums of those before them.
void sum_exclusively(execution& run, const array& counts, index count);

/// Turns the lengths of rows into their starts, and gives the pattern, whose columns are still to
/// be written. `lengths` has one more entry, whose value does not matter.
std::shared_ptr<sparse_pattern> pattern_with_lengths(execution& run, extent size, array lengths);

} // namespace tilia::detail
