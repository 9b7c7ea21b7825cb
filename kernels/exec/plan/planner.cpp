#include "exec/plan/planner.hpp"

#include "exec/plan/fusion.hpp"
#include "exec/plan/gram.hpp"
#include "exec/plan/repetition.hpp"
#include "exec/plan/rewriting.hpp"
#include "exec/plan/scaled_sum.hpp"
#include "ir/overlap.hpp"
#include "ir/residues.hpp"
#include "ir/slicing.hpp"

#include <tilia/detail/handle.hpp>

#include <functional>
#include <numeric>
#include <utility>

namespace tilia::detail {
namespace {

/// Whether a step reads an element of its destination other than the one that it is writing.
bool has_hazard(const output& work) {
  const bool is_in_place = work.core != nullptr && work.core->op->core->works_in_place();
  bool hazard = false;
  for_each_access(*work.root, [&](const view& v, axes along) {
    const bool keeps_pace = along == pointwise || (is_in_place && &v == &work.core->left().values);
    hazard = hazard ||
             (may_overlap(v, work.destination) && !(keeps_pace && same_view(v, work.destination)));
  });
  return hazard;
}

/// A product reads each entry of an operand several times, a tile at a time. That suits a few cheap
/// operations on matrices of one layout; anything else is better computed once.
bool suits_packing(const node& operand) {
  const bool along_rows = runs_along_rows(operand);
  return !any_access(operand, [&](const view& v) {
    return !repeats(v) && runs_along_rows(v) != along_rows;
  }) && !any_node(operand, [](const node& n) {
    return !is_leaf(n) && n.op->elementwise->cost > 1;
  });
}

/// If the core of a step is a stack of products, makes the step a batch, so that the rest of it can
/// be their epilogue.
void unstack(output& work) {
  const node* first = nullptr;
  any_node(*work.root, [&](const node& n) { return is_core(n) && (first = &n) != nullptr; });
  if (first == nullptr || !is_stack(*first))
    return;
  const index count = natural_view(*first).batch.count;
  split_rows(*work.root, count);
  work.destination = split_rows(work.destination, count);
}

/// A matrix like a step's destination, split or transposed as that has been since.
view arranged_as(const view& like, const view& destination) {
  if (like.batch.count != destination.batch.count)
    return split_rows(like, destination.batch.count);
  return like.size == destination.size ? like : transposed(like);
}

/// Turns a node into a load of its result, through any window that it has.
void load_from(node& n, const view& result) {
  view source = n.windowed ? n.values : result;
  source.memory = result.memory;
  source.type = result.type;
  const std::uint64_t modulus = n.modulus;
  n = load_of(source);
  n.modulus = modulus;
}

} // namespace

void planner::add_statement(const output& statement, delivery how) {
  share_repeated_cores(*statement.root, runs_along_rows(statement.destination));
  // A CPU computes a costly function of a broadcast beforehand. A GPU has time for it while it
  // waits for memory.
  if (run_->on_cpu())
    hoist_broadcasts(*statement.root);
  limit_leaves(*statement.root);
  add(statement, how);
}

void planner::add(output work, delivery how) {
  const view destination = work.destination;
  if (is_general(destination) && is_gram(*work.root) &&
      work.root->values.type == destination.type) {
    if (!how.aside && !how.in_one_step && !has_hazard({destination, work.root, work.root})) {
      add_gram(destination, *work.root);
      return;
    }
    const view aside = temporary(destination, runs_along_rows(destination));
    const std::shared_ptr<storage> result = temporaries_.back();
    add_gram(aside, *work.root);
    if (how.may_replace)
      replacement_ = result;
    else
      append({destination, &nodes_.load(aside), nullptr});
    return;
  }
  unstack(work);
  work.core = isolate_core(work);
  if (work.core != nullptr)
    prepare_core(work);
  if (!how.aside && !has_hazard(work)) {
    append(work);
    return;
  }
  const view aside = temporary(destination, runs_along_rows(destination));
  append({arranged_as(aside, work.destination), work.root, work.core});
  if (how.may_replace)
    replacement_ = temporaries_.back();
  else
    append({destination, &nodes_.load(aside), nullptr});
}

/// The lower triangle is computed, and mirrored.
void planner::add_gram(const view& destination, node& product) {
  const element_type type = destination.type;
  node& operand = unconjugated(product.left());
  prepare_operand(operand, true); // once, for both sides of every strip
  if (operand.is(op::load))
    unconjugated(product.right()) = load_of(transposed(operand.values));
  const std::size_t first = outputs_.size();
  for (const window& strip :
       in_blocks_ ? lower_strips(destination.size) : triangle_parts(*run_, destination.size)) {
    node& part = nodes_.copy(product);
    take_slice(part, strip);
    const view lower = sliced(destination, strip);
    output work{strip.size == destination.size && !run_->on_cpu()
                    ? with_structure(lower, triangle_from(false, 0))
                    : lower,
                &part, &part};
    prepare_core(work);
    append(work);
  }
  outputs_[first].old = untouched_by(destination);

  const auto add_copy = [&](const view& to, const view& from, const operation& op) {
    append({to, &nodes_.apply(op, {type}, nodes_.load(from)), nullptr});
  };
  const bool hermitian = is_hermitian_gram(product);
  add_copy(with_structure(destination, triangle_from(true, 1)), transposed(destination),
           hermitian ? op::conj : op::convert);
  if (hermitian)
    add_copy(diagonal_of(destination), diagonal_of(destination), op::real);
}

void planner::append(output work) {
  work.old = old_values_for(work.destination, *work.root);
  share_variant(work, nodes_);
  outputs_.push_back(work);
}

/// Inner cores go first, so that those around them are still seen to be the same.
void planner::share_repeated_cores(node& root, bool along_rows) {
  node_list cores = cores_in(root);
  for (auto first = cores.begin(); first != cores.end();) {
    const node& model = **first;
    const auto others = std::stable_partition(
        first + 1, cores.end(), [&](const node* n) { return have_one_result(model, *n); });
    if (others != first + 1) {
      const view result =
          compute(model, along_rows || std::any_of(first, others, std::mem_fn(&node::windowed)));
      std::for_each(first, others, [&](node* n) { load_from(*n, result); });
    }
    first = others;
  }
}

void planner::hoist_broadcasts(node& root) {
  walk(root, [&](node& n) {
    if (const std::optional<extent> distinct = costly_broadcast(n)) {
      const extent size = n.values.size;
      take_slice(n, {*distinct, {}});
      materialize(n, true);
      n.open = {distinct->rows == 1, distinct->columns == 1};
      stretch(n, size);
    }
    return true;
  });
}

int planner::limit_leaves(node& root) {
  if (is_leaf(root))
    return leaves_for(root);
  std::array<int, operand_list::capacity> leaves{};
  for (std::size_t k = 0; k < root.operands.size(); ++k)
    leaves.at(k) = limit_leaves(root.operands[k]);
  int kept = std::accumulate(leaves.begin(), leaves.end(), leaves_for(root));
  while (kept >= most_leaves) {
    int* const most = std::ranges::max_element(leaves);
    node& operand = root.operands[static_cast<std::size_t>(most - leaves.begin())];
    materialize(operand, runs_along_rows(operand));
    kept -= std::exchange(*most, 1) - 1;
  }
  return kept;
}

/// Keeps one core, around which the rest of the expression is the epilogue.
node* planner::isolate_core(const output& work) {
  node* kept = nullptr;
  walk(*work.root, [&](node& n) {
    if (!is_core(n))
      return true;
    if (kept == nullptr && !n.windowed && (!is_general(work.destination) || !is_gram(n)))
      kept = &n;
    else
      materialize(n, runs_along_rows(work.destination));
    return false;
  });
  return kept;
}

void planner::prepare_core(output& work) {
  node& core = *work.core;
  const extent size = core.values.size;
  const bool is_single = is_product(core) && core.values.batch.count == 1;
  if (is_single && size.rows == 1 && size.columns != 1)
    transpose(work);
  const bool by_vector = is_single && core.values.size.columns == 1;
  for (std::size_t k = 0; k < core.operands.size(); ++k) {
    // An operand is read again for each row or column of the result that it does not run along.
    const axes along = core.op->core->axes_of(k);
    const extent result = core.values.size;
    prepare_operand(core.operands[k],
                    along.has(axis::depth) && ((!along.has(axis::rows) && result.rows != 1) ||
                                               (!along.has(axis::columns) && result.columns != 1)));
  }
  if (by_vector) { // the sum along each row of the matrix times the vector, repeated down
    take_slice(core.right(), {core.left().values.size, {}, {}, {1, 0}});
    core = sums_of_products(core, nodes_);
  }
}

void planner::prepare_operand(node& operand, bool read_often) {
  walk(operand, [&](node& n) {
    if (n.windowed)
      materialize(n, true);
    return !is_core(n);
  });
  if (any_node(operand, is_core) || (read_often && !suits_packing(operand)))
    materialize(operand, runs_along_rows(operand));
}

/// Computes a node into a temporary, and turns it into a load of that.
void planner::materialize(node& n, bool along_rows) {
  load_from(n, compute(n, along_rows || n.windowed));
}

/// Computes all of a node's result into a temporary, whatever window it has.
view planner::compute(const node& n, bool along_rows) {
  node& whole = nodes_.keep(n);
  if (n.windowed)
    close_window(whole);
  view stored = whole.values;
  stored.type = n.modulus != 0 ? storage_for(n.modulus) : n.values.type;
  const view result = temporary(stored, along_rows);
  add({result, &whole, nullptr}, {});
  return result;
}

view planner::temporary(const view& like, bool along_rows) {
  temporaries_.push_back(
      allocate(like.type, {like.batch.count * like.size.rows, like.size.columns}).memory);
  return dense_like(temporaries_.back().get(), like, along_rows);
}

} // namespace tilia::detail
