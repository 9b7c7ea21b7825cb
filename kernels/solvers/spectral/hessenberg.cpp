// A panel's reflectors are Q = I − W·Vᴴ, and A·Q is A − Y·Vᴴ. Each of its columns meets the earlier
// reflectors just before it is cleared, and the rest of A meets them all at once, in products.
#include "solvers/spectral/hessenberg.hpp"

#include "solvers/dense/factorizations.hpp"

namespace tilia::detail {
namespace {

class hessenberg_reduction {
public:
  hessenberg_reduction(execution& run, const view& a)
      : run_(&run), a_(a), order_(a.size.rows), reflectors_(run, part(a, {1, order_}, {0, 1})) {}

  void run(const milestones& watched) {
    for (index first = 0; first < order_ - 1; first += width) {
      watched.reach_step(first, order_);
      below_ = {first + 1, order_};
      const index count = std::min(width, below_.size());
      assign(*run_, v_.whole, filled(a_.type, v_.whole.size, 0));
      for (index k = 0; k < count; ++k)
        clear_column(first + k, k);
      const view above = part(a_, {0, below_.first}, below_);
      const view image = part(y_.whole, {0, below_.first}, {0, count});
      assign(*run_, image, prod(above, first_of(w_, count)));
      assign(*run_, above, above - prod(image, herm(first_of(v_, count))));
      update({first + count, order_}, count);
    }
    reflectors_.check_waits();
  }

private:
  static constexpr index width = 32;

  view first_of(const handle& side, index count) const {
    return part(side.whole, below_, {0, count});
  }

  /// Applies the panel's first reflectors, from both sides, to the lower part of some columns.
  void update(interval columns, index count) const {
    const view block = part(a_, below_, columns);
    const view overlaps = part(overlaps_.whole, {0, count}, {0, columns.size()});
    assign(*run_, block,
           block - prod(first_of(y_, count), herm(part(v_.whole, columns, {0, count}))));
    assign(*run_, overlaps, prod(herm(first_of(w_, count)), block));
    assign(*run_, block, block - prod(first_of(v_, count), overlaps));
  }

  /// Column j is number k of the panel.
  void clear_column(index j, index k) {
    if (k != 0)
      update({j, j + 1}, k);
    const interval tail{j + 1, order_};
    const view column = part(a_, tail, {j, j + 1});
    reflectors_.factor(column);
    assign(*run_, part(v_.whole, tail, {k, k + 1}), reflector_vectors(column));

    // The last of these is vᴴ·v, and the reflector's factor is 2 over that.
    const view v = part(v_.whole, below_, {k, k + 1});
    const view overlaps = part(overlaps_.whole, {0, k + 1}, {0, 1});
    assign(*run_, overlaps, prod(herm(first_of(v_, k + 1)), v));
    const auto finish = [&](const handle& side, const term& start) {
      const view own = part(side.whole, below_, {k, k + 1});
      assign(*run_, own,
             2 * (start - prod(first_of(side, k), rows_of(overlaps, {0, k}))) /
                 rows_of(overlaps, {k, k + 1}));
    };
    finish(w_, v);
    finish(y_, prod(part(a_, below_, tail), part(v_.whole, tail, {k, k + 1})));
  }

  handle panel() const { return allocate(a_.type, {order_, width}, false); }

  execution* run_;
  view a_;
  index order_;
  qr_runner reflectors_;
  /// The rows that the panel's reflectors touch.
  interval below_{};
  handle v_ = panel(), w_ = panel(), y_ = panel();
  handle overlaps_ = allocate(a_.type, {width, order_}, false);
};

} // namespace

void reduce_to_hessenberg(execution& run, const view& a, const milestones& watched) {
  hessenberg_reduction(run, a).run(watched);
}

} // namespace tilia::detail
