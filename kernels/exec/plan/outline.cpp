#include "exec/plan/outline.hpp"

#include "ir/tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tilia::detail {
namespace {

/// Storages are numbered from 1 as they come, so that the structure says which views share one.
bool add_view(const view& v, statement_outline& into) {
  const auto known = std::ranges::find(into.storages, v.memory);
  const index number = v.memory != nullptr ? known - into.storages.begin() + 1 : 0;
  if (v.memory != nullptr && known == into.storages.end())
    into.storages.push_back(v.memory);
  into.structure.insert(into.structure.end(), {number << 8 | static_cast<index>(v.type), v.offset,
                                               v.row_stride, v.column_stride});
  return is_general(v) && v.batch.count == 1 && (v.memory == nullptr || !v.memory->exposed());
}

void add_number(const constant& number, statement_outline& into) {
  const auto words = std::bit_cast<std::array<index, sizeof(constant) / sizeof(index)>>(number);
  into.structure.insert(into.structure.end(), words.begin(), words.end());
}

bool add_core(const node& n, statement_outline& into) {
  const std::optional<index> key = n.op->core->replay_key(n);
  into.structure.push_back(key.value_or(0));
  add_number(n.number, into);
  for (const node* operand : n.operands)
    into.structure.insert(into.structure.end(),
                          {operand->values.size.rows, operand->values.size.columns});
  return key && !n.windowed && n.values.batch.count == 1;
}

bool add_node(const node& n, statement_outline& into) {
  const index types = static_cast<index>(n.operand_type) << 8 | static_cast<index>(n.values.type);
  into.structure.insert(into.structure.end(), {reinterpret_cast<std::intptr_t>(n.op), types,
                                               static_cast<index>(n.modulus)});
  if (n.is(op::constant)) {
    into.constants.push_back(&n.number);
    return true;
  }
  if (is_leaf(n))
    return add_view(n.values, into);
  return (!is_core(n) || add_core(n, into)) && is_general(n.values) &&
         std::ranges::all_of(n.operands,
                             [&](const node* operand) { return add_node(*operand, into); });
}

} // namespace

bool outline_statement(const run_options& options, const view& destination, const node& root,
                       statement_outline& into) {
  into.structure = {destination.size.rows, destination.size.columns};
  if (!add_view(destination, into) || !add_node(root, into))
    return false;
  into.old = old_values_for(destination, root);
  if (!any_node(root, is_core))
    return true;
  // A core launches copies of the nodes, whose constants cannot be traced back to these.
  for (const constant* number : std::exchange(into.constants, {}))
    add_number(*number, into);
  into.structure.insert(into.structure.end(),
                        {static_cast<index>(options.settings.preferred_method),
                         static_cast<index>(options.settings.host_limit)});
  return options.sharing.empty() && options.recorded == nullptr;
}

} // namespace tilia::detail
