// The decompositions of each member of a batch.
#include "ir/batches.hpp"
#include "ops/sparse/task_kernels.hpp"
#include "solvers/spectral/eigh.hpp"
#include "solvers/spectral/svd.hpp"

#include <fmt/core.h>

namespace tilia::detail {
namespace {

/// For members that are not wide. The right vectors of Hermitian ones are their eigenvectors.
class member_decompositions {
public:
  member_decompositions(execution& run, element_type type, term a, bool is_hermitian)
      : run_(&run), is_hermitian_(is_hermitian), count_(a.root().values.batch.count),
        size_(a.size()), stack_(allocate(type, extent{})),
        parts_{allocate(real_type(type), {count_ * size_.columns, 1}),
               allocate(type, {is_hermitian ? 1 : count_ * size_.rows, size_.columns}),
               allocate(type, {count_ * size_.columns, size_.columns})} {
    assign(run.options(), stack_, a.root());
  }

  decomposition all() {
    const bool are_small = size_.columns <= 32 && size_.rows <= 256;
    const bool are_few =
        std::cmp_less(100 * count_ * (10 + count_of(size_)), run_->options().settings.host_limit);
    if (count_ * count_of(size_) == 0)
      return parts_;
    for (index k = are_small && !are_few ? first_left_by_kernel() : 0; k < count_; ++k)
      decompose_alone(k);
    return parts_;
  }

private:
  /// A member that the kernel refuses gets its error alone.
  index first_left_by_kernel() const {
    const array work =
        allocate(stack_.whole.type, {count_ * size_.columns, size_.rows + size_.columns}).memory;
    const array fault = new_array<std::int32_t>(1);
    task_kernels(*run_, {"solvers/spectral/jacobi.cl"}, stack_.whole.type)
        .launch("decompose_member", count_, stack_.memory, count_, size_.rows, size_.columns,
                index{is_hermitian_}, run_->on_cpu() ? 1 : count_, overwritten{work},
                overwritten{parts_.values.memory}, overwritten{parts_.left.memory},
                overwritten{parts_.right.memory}, updated{fault});
    return count_ - fault->element<std::int32_t>(0);
  }

  void decompose_alone(index k) const {
    const auto own = [&](const handle& stack) {
      return member_of(split_rows(stack.whole, count_), k);
    };
    const std::string function = fmt::format("{}, member {}", is_hermitian_ ? "eigh" : "svd", k);
    node member = load_of(own(stack_));
    const element_type type = member.values.type;
    const decomposition found =
        is_hermitian_
            ? decompose_hermitian(*run_, hermitian_operand(function.c_str(), *run_, type, member),
                                  wanted::vectors)
            : decompose_general(*run_, finite_operand(function.c_str(), *run_, type, member),
                                wanted::vectors);
    set_part(*run_, parts_.values, own(parts_.values), found.values.whole);
    set_part(*run_, parts_.right, own(parts_.right),
             (is_hermitian_ ? found.left : found.right).whole);
    if (!is_hermitian_)
      set_part(*run_, parts_.left, own(parts_.left), found.left.whole);
  }

  execution* run_;
  bool is_hermitian_;
  index count_;
  extent size_;
  handle stack_;
  decomposition parts_;
};

} // namespace

decomposition members_eigenpairs(element_type type, node& a) {
  if (a.values.batch.count != 0)
    check_square("eigh", a.values.size);
  spectral_call call;
  const decomposition found = member_decompositions(call.run(), type, term(a), true).all();
  return {found.values, found.right};
}

decomposition members_triplets(element_type type, node& a) {
  spectral_call call;
  const bool is_wide = a.values.size.rows < a.values.size.columns;
  decomposition found =
      member_decompositions(call.run(), type, is_wide ? herm(term(a)) : term(a), false).all();
  if (is_wide)
    std::swap(found.left, found.right);
  return found;
}

} // namespace tilia::detail
