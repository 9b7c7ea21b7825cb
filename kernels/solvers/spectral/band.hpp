// The two stages that take a Hermitian matrix to a tridiagonal one.
#pragma once

#include "solvers/spectral/matrices.hpp"

namespace tilia::detail {

/// The diagonals on each side of the main one, after the first stage. It is the width of a GPU's
/// panel.
inline index band_width(element_type type) { return facts(type).bytes == 16 ? 16 : 32; }

/// Leaves a band in the lower triangle of a full, column-major matrix. Below that are its
/// reflectors, as QR leaves them in the rows from `band_width` on.
void reduce_to_band(execution& run, const view& a, const milestones& watched);

/// Chases bulges down the band, which leaves it tridiagonal.
class bulge_chase {
public:
  bulge_chase(execution& run, const view& a, wanted parts);

  /// The main diagonal, or that so far below it, as a column.
  view diagonal(index below) const;

  /// Turns the vectors of the tridiagonal matrix into those of the band. They are all of a
  /// row-major matrix.
  void transform_back(const view& vectors, const milestones& watched) const;

private:
  void chase_on_device() const;
  template <class T> void chase_on_host() const;

  execution* run_;
  index order_;
  index width_;
  /// The steps of the longest sweep.
  index steps_;
  /// Column j has twice the width of entries, from (j, j) down. Zeros follow the matrix.
  handle band_;
  /// bulges.cl has their order. It has no storage if they are not wanted.
  handle reflectors_;
};

} // namespace tilia::detail
