// The reverse Cuthill-McKee order: a breadth-first search of each connected part, from a vertex
// that is far from the others, which takes the neighbours of low degree first.
#include "ir/core.hpp"
#include "ops/sparse/compressed_rows.hpp"

#include <tilia/error.hpp>

namespace tilia::detail {
namespace {

class breadth_first_search {
public:
  explicit breadth_first_search(const compressed_rows& graph)
      : graph_(graph), levels_(static_cast<std::size_t>(graph.size.rows), -1) {}

  bool has_reached(index vertex) const { return levels_[static_cast<std::size_t>(vertex)] >= 0; }
  std::vector<index>& order() { return order_; }

  /// George and Liu's way to the root: start again from the last level, while that adds a level.
  void add_part(index root) {
    const std::size_t first = order_.size();
    for (index depth = -1; search(root) > depth;) {
      depth = level(order_.back());
      const auto part = std::span(order_).subspan(first);
      root = std::ranges::min(part | std::views::filter([&](index v) { return level(v) == depth; }),
                              {}, [&](index v) { return degree(v); });
      for (const index vertex : part)
        level(vertex) = -1;
      order_.resize(first);
    }
  }

private:
  index& level(index vertex) { return levels_[static_cast<std::size_t>(vertex)]; }
  std::size_t degree(index vertex) const { return columns_in(graph_, vertex).size(); }

  /// Gives the last level.
  index search(index root) {
    level(root) = 0;
    order_.push_back(root);
    for (std::size_t next = order_.size() - 1; next < order_.size(); ++next) {
      const index vertex = order_[next];
      const index before = std::ssize(order_);
      for (const index neighbour : columns_in(graph_, vertex))
        if (!has_reached(neighbour)) {
          level(neighbour) = level(vertex) + 1;
          order_.push_back(neighbour);
        }
      std::ranges::sort(order_.begin() + before, order_.end(), {},
                        [&](index v) { return std::pair(degree(v), v); });
    }
    return level(order_.back());
  }

  compressed_rows graph_;
  std::vector<index> levels_;
  std::vector<index> order_;
};

} // namespace

std::vector<index> reverse_cuthill_mckee(const sparse_data& a) {
  const extent size = a.pattern->size;
  check_square("reverse_cuthill_mckee", size);
  const sparse_pointer symmetric = sparse_sum(a, *transposed_on_host(a));
  breadth_first_search search(symmetric->pattern->on_host());
  for (index vertex = 0; vertex < size.rows; ++vertex)
    if (!search.has_reached(vertex))
      search.add_part(vertex);
  std::ranges::reverse(search.order());
  return std::move(search.order());
}

} // namespace tilia::detail
