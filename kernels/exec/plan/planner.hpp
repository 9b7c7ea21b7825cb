#pragma once

#include "ir/node_pool.hpp"
#include "ir/step.hpp"
#include "runtime/execution.hpp"

#include <tilia/detail/storage.hpp>

#include <memory>
#include <vector>

namespace tilia::detail {

/// Cuts statements into outputs, each of which one kind of kernel can compute. As a rule only the
/// last of a statement writes to the destination, so that a failure before it changes nothing.
class planner {
public:
  struct delivery {
    /// Whether a result that was formed aside may stay there, as the destination's new storage.
    bool may_replace = false;
    /// Whether the result must be formed aside, as it is anyway where the destination overlaps an
    /// input.
    bool aside = false;
    /// Whether one step must write all of it, so that a failure leaves no part of it changed.
    bool in_one_step = false;
  };

  explicit planner(const execution& run, bool in_blocks = false)
      : run_(&run), in_blocks_(in_blocks) {}

  /// Plans one more statement, whose nodes it changes and keeps pointers to.
  void add_statement(const output& statement, delivery how);

  /// The outputs in order, from which `fused_step` takes those of one kernel.
  step outputs() { return outputs_; }
  std::size_t temporary_count() const { return temporaries_.size(); }

  /// The storage that takes the destination's place, or null.
  const std::shared_ptr<storage>& replacement() const { return replacement_; }

private:
  void add(output work, delivery how);
  void add_gram(const view& destination, node& product);
  void append(output work);
  void share_repeated_cores(node& root, bool along_rows);
  void hoist_broadcasts(node& root);
  int limit_leaves(node& root);
  node* isolate_core(const output& work);
  void prepare_core(output& work);
  void prepare_operand(node& operand, bool read_often);
  void materialize(node& n, bool along_rows);
  view compute(const node& n, bool along_rows);
  view temporary(const view& like, bool along_rows);

  const execution* run_;
  bool in_blocks_;
  step::list outputs_;
  std::vector<std::shared_ptr<storage>> temporaries_;
  std::shared_ptr<storage> replacement_;
  node_pool nodes_;
};

} // namespace tilia::detail
