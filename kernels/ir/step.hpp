#pragma once

#include "ir/tree.hpp"
#include "runtime/small_list.hpp"

namespace tilia::detail {

/// `destination = root`, where `root` is element-wise but for its core, if it has one. The core's
/// operands are element-wise, and do not overlap the destination.
struct output {
  view destination;
  node* root;
  node* core;
  /// Whether the destination's storage must hold its old values beforehand.
  old_values old = old_values::keep;
  /// Whether it is a single number, which is computed once the step's reductions have ended.
  bool trails = false;
};

/// The outputs of one kernel, in order: each sees what those before it store. It does not own them.
/// exec/plan/fusion.hpp says which can be together.
class step {
public:
  using list = small_list<output, 2>;

  step(output* first, std::size_t count) : first_(first), count_(count) {}
  step(output& only) : step(&only, 1) {}
  step(list& all) : step(all.data(), all.size()) {}

  std::size_t size() const { return count_; }
  output& front() const { return *first_; }
  output* begin() const { return first_; }
  output* end() const { return first_ + count_; }

private:
  output* first_;
  std::size_t count_;
};

inline bool is_product(const output& work) {
  return work.core != nullptr && is_product(*work.core);
}

/// Turns an output into the one that does the same to the transposes.
inline void transpose(output& work) {
  work.destination = transposed(work.destination);
  transpose(*work.root);
}

} // namespace tilia::detail
