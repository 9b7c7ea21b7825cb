#include "exec/plan/indices.hpp"

#include "exec/plan/assign.hpp"
#include "ir/overlap.hpp"
#include "ir/term.hpp"
#include "ir/tree.hpp"

#include <fmt/format.h>
#include <tilia/error.hpp>

#include <utility>

namespace tilia::detail {
namespace {

void check_below(const run_options& options, const node& indices, index limit) {
  if (count_of(indices.values.size) == 0)
    return;
  if (const region span = region_of(indices.values);
      indices.is(op::position) && span.first >= 0 && span.last < limit)
    return;
  // As unsigned numbers, the negative ones are the largest.
  const term line = indices.values.size.rows == 1 ? term(indices) : trans(term(indices));
  term largest(op::largest, {element_type::uint64}, line);
  const handle found = host_readable(options, largest.root());
  const auto worst = found.memory->element<std::uint64_t>(0);
  if (std::cmp_greater_equal(worst, limit))
    throw shape_error(fmt::format("project: there is no index {} among {}; they count from 0",
                                  is_signed(indices.values.type)
                                      ? fmt::to_string(static_cast<index>(worst))
                                      : fmt::to_string(worst),
                                  limit));
}

} // namespace

std::vector<handle> check_indices(const run_options& options, node& root) {
  std::vector<handle> computed;
  walk(root, [&](node& n) {
    for (std::size_t k = 0; is_core(n) && k < n.operands.size(); ++k) {
      if (const std::optional<index> limit = n.op->core->index_limit(n, k)) {
        if (!is_leaf(n.operands[k]))
          computed.push_back(replace_by_value(options, n.operands[k]));
        check_below(options, n.operands[k], *limit);
      }
    }
    return true;
  });
  return computed;
}

void scatter(const scatter_target& to, node& indices, node& value) {
  node old = load_of(*to.owner, to.entries);
  if (to.by_columns) {
    transpose(old);
    std::swap(value.open.rows, value.open.columns);
    transpose(value);
  }
  const view destination = old.values;
  stretch(value, {indices.values.size.rows, destination.size.columns});
  node updated =
      combined(to.adds ? op::scatter_add : op::scatter, {to.type}, {old, value, indices});
  if (count_of(value.values.size) != 0 && count_of(destination.size) != 0)
    assign(*to.owner, destination, updated);
  else
    check_indices(thread_options(), updated);
}

} // namespace tilia::detail
