// A reduction is a core that folds each row of its operand into one entry.
#pragma once

#include "host/arithmetic.hpp"
#include "ir/step.hpp"
#include "ir/vectors.hpp"
#include "runtime/execution.hpp"

namespace tilia::detail {

class reduction : public core {
public:
  extent size_of(const operand_list& operands) const final {
    return {operands[0].values.size.rows, 1};
  }
  axes axes_of(std::size_t /*operand*/) const final { return {axis::rows, axis::depth}; }

  /// One kernel, or two if the rows are too few to fill the device and must be cut into parts.
  void launch(execution& run, step work) const final;
  std::optional<index> replay_key(const node& /*n*/) const final { return 0; }
  bool is_reduction() const final { return true; }

  double cost(const node& n) const override { return 4 + static_cast<double>(depth_of(n)) / 4; }

  /// Adds the OpenCL form of the fold to a kernel. fold.cl says what that must define.
  virtual void add_fold(kernel_call& call, const node& n) const = 0;

protected:
  /// For `evaluate_strided`, if an entry is its own result: joins whole columns that run along
  /// memory.
  bool join_columns(const node& n, const host_view<const std::byte>& entries, std::byte* out) const;

  /// For `evaluate`: stores `fold(row, length)` for each row, in the types of which `Takes` holds.
  template <template <class> class Takes, class Fold>
  static void fold_rows(const node& n, const host_operands& in, std::byte* out, Fold fold) {
    with_arithmetic(n, [&](auto tag) {
      using T = decltype(tag)::type;
      if constexpr (Takes<T>::value) {
        const extent size = n.left().values.size;
        const auto* const entries = reinterpret_cast<const T*>(in[0]);
        const auto all_rows = [&] {
          for (index i = 0; i < size.rows; ++i)
            reinterpret_cast<decltype(fold(entries, i))*>(out)[i] =
                fold(entries + i * size.columns, size.columns);
        };
        if constexpr (std::is_floating_point_v<real_t<T>>)
          with_vectors(all_rows);
        else
          all_rows();
      }
    });
  }
};

} // namespace tilia::detail
