// A panel's reflectors are I − Y·Vᴴ, and change A by −(V·Wᴴ + W·Vᴴ). The changes of several panels
// are gathered, and then made by one deep product. Until then, what is read of A is corrected as it
// is needed.
#include "solvers/spectral/band.hpp"

#include "solvers/dense/factorizations.hpp"
#include "solvers/dense/substitute.hpp"

namespace tilia::detail {
namespace {

class band_reduction {
public:
  band_reduction(execution& run, const view& a)
      : run_(&run), a_(a), order_(a.size.rows), width_(band_width(a.type)),
        gathered_(
            std::clamp<index>(rounded_up(order_ / 16, width_), width_, run.on_cpu() ? 96 : 512)),
        panels_(run, a), left_(allocate(a.type, {order_, 2 * gathered_}, false)),
        right_(allocate(a.type, {order_, 2 * gathered_}, false)),
        y_(allocate(a.type, {order_, width_}, false)),
        small_(allocate(a.type, {2 * gathered_, width_}, false)) {}

  void run(const milestones& watched) {
    for (index first = 0; first < order_ - width_; first += width_) {
      watched.reach_step(first, order_);
      subtract_changes({first, order_}, {first, first + width_});
      add_panel(first);
      if (const interval rest{first + width_, order_};
          used_ == 2 * gathered_ || rest.size() <= width_) {
        subtract_changes(rest, rest);
        used_ = 0;
      }
    }
    panels_.check_waits();
  }

private:
  view so_far(const handle& side, interval rows) const {
    return part(side.whole, rows, {0, used_});
  }

  void subtract_changes(interval rows, interval columns) const {
    const view block = part(a_, rows, columns);
    if (used_ != 0)
      assign(*run_, block, block - prod(so_far(left_, rows), herm(so_far(right_, columns))));
  }

  void add_panel(index first) {
    const interval below{first + width_, order_};
    panels_.factor(part(a_, below, {first, first + width_}));
    const index count = std::min(width_, below.size());
    const interval own{used_, used_ + count};
    const interval next{own.end, own.end + count};
    const view v = part(right_.whole, below, own);
    const view w = part(right_.whole, below, next);
    const view x = part(left_.whole, below, own);
    const view y = part(y_.whole, below, {0, count});
    const view square = part(small_.whole, {0, count}, {0, count});

    // As in QR, Y is V over the upper triangle of VᴴV with its diagonal halved.
    assign(*run_, {{v, reflector_vectors(part(a_, below, {first, first + count}))},
                   {part(left_.whole, below, next), v},
                   {y, v}});
    assign(
        *run_, square,
        element_div(prod(herm(v), y), filled(a_.type, square.size, 1) + on_diagonal(square.size)));
    substitute(*run_, {transposed(square)}, {false, false}, transposed(y));

    assign(*run_, x, prod(part(a_, below, below), y));
    if (used_ != 0) {
      const view overlaps = part(small_.whole, {0, used_}, {0, count});
      assign(*run_, overlaps, prod(herm(so_far(right_, below)), y));
      assign(*run_, x, x - prod(so_far(left_, below), overlaps));
    }
    assign(*run_, square, 0.5 * prod(herm(y), x));
    assign(*run_, w, x - prod(v, square));
    assign(*run_, x, w);
    used_ = next.end;
  }

  execution* run_;
  view a_;
  index order_;
  index width_;
  /// The columns whose changes are made at once.
  index gathered_;
  qr_runner panels_;
  /// The changes so far are left·rightᴴ. For each panel they have [W V] and [V W].
  handle left_, right_;
  index used_ = 0;
  handle y_, small_;
};

} // namespace

void reduce_to_band(execution& run, const view& a, const milestones& watched) {
  band_reduction(run, a).run(watched);
}

} // namespace tilia::detail
