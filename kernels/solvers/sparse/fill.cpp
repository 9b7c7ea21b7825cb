#include "solvers/sparse/fill.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

namespace tilia::detail {
namespace {

/// Its indices are wide, since the ordering takes several times the room of the pattern.
using pattern_matrix = Eigen::SparseMatrix<float, Eigen::ColMajor, index>;

/// Row k of the factor has the vertices on the ways up the elimination tree from the entries of row
/// k.
bool fill_fits(const pattern_matrix& graph, const Eigen::VectorX<index>& old_places,
               const sparse_order& new_places, fill_budget most) {
  const index order = graph.rows();
  Eigen::VectorX<index> parents = Eigen::VectorX<index>::Constant(order, -1);
  Eigen::VectorX<index> last_rows = parents;
  Eigen::VectorXd counts = Eigen::VectorXd::Zero(order);
  fill_budget used{static_cast<double>(order), 0};
  for (index k = 0; k < order; ++k) {
    last_rows(k) = k;
    for (pattern_matrix::InnerIterator entry(graph, old_places(k)); entry; ++entry)
      for (index i = new_places.indices()(entry.index()); i < k && last_rows(i) != k;
           i = parents(i)) {
        parents(i) = parents(i) < 0 ? k : parents(i);
        last_rows(i) = k;
        used = {used.entries + 1, used.operations + 2 * ++counts(i)};
      }
    if (used.entries > most.entries || used.operations > most.operations)
      return false;
  }
  return true;
}

} // namespace

std::optional<sparse_order> order_within(const sparse_pattern& a, fill_budget most) {
  if (static_cast<double>(a.count) > most.entries)
    return {};
  const compressed_rows rows = a.on_host();
  pattern_matrix graph(rows.size.rows, rows.size.rows);
  graph.resizeNonZeros(a.count);
  std::copy_n(rows.row_starts, rows.size.rows + 1, graph.outerIndexPtr());
  std::copy_n(rows.columns, a.count, graph.innerIndexPtr());
  graph.coeffs().setOnes();
  graph += pattern_matrix(graph.transpose());

  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, index> old_places;
  Eigen::AMDOrdering<index>()(graph.selfadjointView<Eigen::Lower>(), old_places);
  const sparse_order new_places = sparse_order(old_places.indices().cast<int>()).inverse();
  return fill_fits(graph, old_places.indices(), new_places, most) ? std::optional(new_places)
                                                                  : std::nullopt;
}

} // namespace tilia::detail
