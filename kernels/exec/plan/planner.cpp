#include "exec/plan/planner.hpp"

#include "exec/plan/gram.hpp"
#include "exec/plan/scaled_sum.hpp"
#include "ir/operators.hpp"
#include "ir/overlap.hpp"
#include "ir/residues.hpp"

#include <tilia/detail/handle.hpp>

namespace tilia::detail {
namespace {

// OpenCL promises 1024 bytes of arguments. A leaf takes up to 32, and an exact product up to 420.
constexpr int most_leaves = 20;

/// Whether a step reads an element of its destination other than the one that it is writing.
bool has_hazard(const step& work) {
  bool hazard = false;
  walk(*work.root, [&](const node& n) {
    if (&n == work.core) {
      for_each_load(n, [&](const view& v) { hazard = hazard || may_overlap(v, work.destination); });
      return false;
    }
    hazard = hazard || (n.op == operation::load && !same_view(n.values, work.destination) &&
                        may_overlap(n.values, work.destination));
    return true;
  });
  return hazard;
}

/// The sum along each row of the products of a node's two operands, entry by entry.
node sums_of_products(const node& n, node_pool& pool) {
  const signature types = arithmetic_of(n);
  // A sum of residues takes any 64-bit terms, so those that fit need not be reduced.
  const bool fit = n.operand_type == element_type::uint32 && n.modulus != 0 &&
                   n.left->modulus != 0 && n.right->modulus != 0;
  const signature terms = fit ? signature{element_type::uint64, element_type::uint64} : types;
  return combined(operation::sum, types, pool.apply(operation::multiply, terms, *n.left, *n.right));
}

/// Turns a diagonal of a product into sums along rows, which compute only those entries.
void replace_diagonal(node& n, node_pool& pool) {
  if (n.op != operation::product || !n.windowed)
    return;
  const bool lies = n.values.size.columns != 1;
  const view line = lies ? transposed(n.values) : n.values;
  const index width = std::max<index>(natural_size(n).columns, 1);
  const index step = line.row_stride / (width + 1);
  const extent first{line.offset / width, line.offset % width};
  const index last_column = first.columns + (line.size.rows - 1) * step;
  if (line.size.columns != 1 || step == 0 || line.row_stride % (width + 1) != 0 ||
      last_column < 0 || last_column >= width)
    return;
  const extent size{line.size.rows, n.left->values.size.columns};

  take_slice(*n.left, {size, {first.rows, 0}, {step, 0}, {0, 1}});
  take_slice(*n.right, {size, {0, first.columns}, {0, step}, {1, 0}});
  n = sums_of_products(n, pool);
  if (lies)
    transpose(n);
}

/// A product reads each entry of an operand several times, a tile at a time. That suits a few cheap
/// operations on matrices of one layout; anything else is better computed once.
bool suits_packing(const node& operand) {
  const bool along_rows = runs_along_rows(operand);
  return !any_node(operand, [&](const node& n) {
    if (n.op == operation::load)
      return !repeats(n.values) && runs_along_rows(n.values) != along_rows;
    return !is_leaf(n) && text_of(n.op).cost > 1;
  });
}

} // namespace

planner::planner(const step& statement, delivery how) {
  walk(*statement.root, [&](node& n) {
    replace_diagonal(n, nodes_);
    return true;
  });
  limit_leaves(*statement.root);
  add(statement, how);
}

void planner::add(step work, delivery how) {
  const step asked = work;
  const view& destination = asked.destination;
  if (!work.mask && is_gram(*work.root) && work.root->values.type == destination.type) {
    if (!how.aside && !how.in_one_step && !has_hazard({destination, work.root, work.root})) {
      add_gram(destination, *work.root);
      return;
    }
    const view aside = temporary(destination.type, destination.size, runs_along_rows(destination));
    const std::shared_ptr<storage> result = temporaries_.back();
    add_gram(aside, *work.root);
    if (how.may_replace)
      replacement_ = result;
    else
      append({destination, &nodes_.load(aside), nullptr});
    return;
  }
  work.core = isolate_core(work);
  if (work.core != nullptr)
    prepare_core(work);
  if (!how.aside && !has_hazard(work)) {
    append(work);
    return;
  }
  const view aside = temporary(destination.type, destination.size, runs_along_rows(destination));
  append({work.destination.size == destination.size ? aside : transposed(aside), work.root,
          work.core});
  if (how.may_replace)
    replacement_ = temporaries_.back();
  else
    append({destination, &nodes_.load(aside), nullptr, asked.mask});
}

/// The lower triangle is computed, and mirrored.
void planner::add_gram(const view& destination, node& product) {
  const element_type type = destination.type;
  node& operand = unconjugated(*product.left);
  prepare_operand(operand, true); // once, for both sides of every strip
  if (operand.op == operation::load)
    unconjugated(*product.right) = load_of(transposed(operand.values));
  const std::size_t first = steps_.size();
  for (const window& strip : lower_strips(destination.size)) {
    node& part = nodes_.copy(product);
    take_slice(part, strip);
    step work{sliced(destination, strip), &part, &part};
    prepare_core(work);
    append(work);
  }
  steps_[first].old = untouched_by(destination);

  const auto add_copy = [&](const view& to, const view& from, operation op,
                            const std::optional<view>& mask) {
    const element_type result = op == operation::real ? real_type(type) : type;
    append({to, &nodes_.apply(op, {type, result}, nodes_.load(from)), nullptr, mask});
  };
  const bool hermitian = is_hermitian_gram(product);
  add_copy(destination, transposed(destination), hermitian ? operation::conj : operation::convert,
           position_node(destination.size, 0, {-1, 1}).values);
  if (hermitian)
    add_copy(diagonal_of(destination), diagonal_of(destination), operation::real, {});
}

void planner::append(step work) {
  const bool reads_destination = any_node(*work.root, [&](const node& n) {
    return n.op == operation::load && n.values.memory == work.destination.memory;
  });
  share_variant(work, nodes_);
  steps_.push_back(
      {work, reads_destination || work.mask ? old_values::keep : untouched_by(work.destination)});
}

int planner::limit_leaves(node& root) {
  if (is_leaf(root))
    return 1;
  const int left = limit_leaves(*root.left);
  const int right = root.right != nullptr ? limit_leaves(*root.right) : 0;
  if (left + right < most_leaves)
    return left + right;
  int kept = left + right;
  for (const auto& [operand, leaves] : {std::pair(root.left, left), std::pair(root.right, right)})
    if (leaves >= most_leaves / 2) {
      materialize(*operand, runs_along_rows(*operand));
      kept -= leaves - 1;
    }
  return kept;
}

/// Keeps one core, around which the rest of the expression is the epilogue.
node* planner::isolate_core(const step& work) {
  node* kept = nullptr;
  walk(*work.root, [&](node& n) {
    if (!is_core(n))
      return true;
    if (kept == nullptr && !n.windowed && (work.mask || !is_gram(n)))
      kept = &n;
    else
      materialize(n, runs_along_rows(work.destination));
    return false;
  });
  return kept;
}

void planner::prepare_core(step& work) {
  node& core = *work.core;
  const extent size = core.values.size;
  if (core.op == operation::product && size.rows == 1 && size.columns != 1)
    transpose(work);
  const bool by_vector = core.op == operation::product && core.values.size.columns == 1;
  prepare_operand(*core.left, is_product(core) && !by_vector);
  if (core.right != nullptr)
    prepare_operand(*core.right, core.values.size.rows != 1);
  if (by_vector) { // the sum along each row of the matrix times the vector, repeated down

    take_slice(*core.right, {core.left->values.size, {}, {}, {1, 0}});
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
  node& whole = nodes_.keep(n);
  if (n.windowed) {
    whole.windowed = false;
    whole.values = {nullptr, n.values.type, natural_size(n)};
  }
  const element_type type = n.modulus != 0 ? storage_for(n.modulus) : n.values.type;
  const view result = temporary(type, whole.values.size, along_rows || n.windowed);
  add({result, &whole, nullptr}, {});
  view source = n.windowed ? n.values : result;
  source.memory = result.memory;
  source.type = type;
  n = nodes_.load(source, n.modulus);
}

view planner::temporary(element_type type, extent size, bool along_rows) {
  const handle made = allocate(type, size, along_rows);
  temporaries_.push_back(made.memory);
  return made.whole;
}

} // namespace tilia::detail
