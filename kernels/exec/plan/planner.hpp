#pragma once

#include "ir/node_pool.hpp"
#include "ir/step.hpp"

#include <tilia/detail/storage.hpp>

#include <memory>
#include <vector>

namespace tilia::detail {

/// Cuts a statement into steps, each of which one kind of kernel can do. As a rule only the last
/// step writes to the destination, so that a failure before it changes nothing.
class planner {
public:
  struct planned_step {
    step work;
    /// Whether the destination's storage must hold its old values when the step begins.
    old_values old;
  };

  struct delivery {
    /// Whether a result that was formed aside may stay there, as the destination's new storage.
    bool may_replace = false;
    /// Whether it must be formed aside, as it is anyway where the destination overlaps an input.
    bool aside = false;
    /// Whether one step must write all of it, so that a failure leaves no part of it changed.
    bool in_one_step = false;
  };

  planner(const step& statement, delivery how);

  const std::vector<planned_step>& steps() const { return steps_; }
  std::size_t temporary_count() const { return temporaries_.size(); }

  /// The storage that takes the destination's place, or null.
  const std::shared_ptr<storage>& replacement() const { return replacement_; }

private:
  void add(step work, delivery how);
  void add_gram(const view& destination, node& product);
  void append(step work);
  int limit_leaves(node& root);
  node* isolate_core(const step& work);
  void prepare_core(step& work);
  void prepare_operand(node& operand, bool read_often);
  void materialize(node& n, bool along_rows);
  view temporary(const view& like, bool along_rows);

  std::vector<planned_step> steps_;
  std::vector<std::shared_ptr<storage>> temporaries_;
  std::shared_ptr<storage> replacement_;
  node_pool nodes_;
};

} // namespace tilia::detail
