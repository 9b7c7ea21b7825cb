#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/device.hpp>

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace tilia {

/// What it took to run some statements.
struct plan {
  /// The kernels that were queued, in order. A statement that ran on the host queues none.
  std::vector<std::string> kernels;
  /// How each matrix product was computed, such as "cpu" or "tensor fp16x3".
  std::vector<std::string> methods;
  /// For work that ran in blocks from the host's memory, the device of each block.
  std::vector<device> tiles;
  /// Intermediate matrices.
  std::size_t temporaries = 0;
  /// The most device memory that kernels used at once for packed operands and partial results.
  std::size_t workspace_bytes = 0;
  /// Programs that had to be compiled, because no cache held them.
  std::size_t builds = 0;
};

/// Prints a plan, a line for each of its parts.
TILIA_API std::ostream& operator<<(std::ostream& out, const plan& recorded);

namespace detail {

/// While it lives, this thread's statements are recorded.
class TILIA_API recording {
public:
  explicit recording(plan& into);
  recording(const recording&) = delete;
  recording& operator=(const recording&) = delete;
  ~recording();

private:
  plan* previous_;
};

} // namespace detail

/// Runs `statements` and tells what they took: `plan_of([&] { C = prod(A, B) + D; })`.
template <class Statements> plan plan_of(Statements&& statements) {
  plan recorded;
  {
    const detail::recording scope(recorded);
    statements();
  }
  return recorded;
}

} // namespace tilia
