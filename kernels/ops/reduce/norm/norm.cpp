#include "ops/reduce/norm/norm.hpp"
#include "ops/reduce/reduce.hpp"

namespace tilia::detail {
namespace {

template <class T> using has_real_parts = std::is_floating_point<real_t<T>>;

class norm_reduction final : public reduction {
public:
  void evaluate(const node& n, const host_operands& in, std::byte* out) const override {
    fold_rows<has_real_parts>(n, in, out,
                              [](const auto* row, index count) { return norm_of(row, count); });
  }
  void add_fold(kernel_call& call, const node& n) const override {
    call.define("NUMBER_BYTES", facts(n.values.type).bytes).include("ops/reduce/norm/norm.cl");
  }
  const operation* join() const override { return &op::joined_norms; }
};

constexpr norm_reduction norm_descriptor;

} // namespace

[[gnu::flatten]] float norm_of_few(const float* first, std::size_t count) {
  return norm_of(first, static_cast<index>(count));
}
[[gnu::flatten]] double norm_of_few(const double* first, std::size_t count) {
  return norm_of(first, static_cast<index>(count));
}

constexpr operation op::norm{"norm", real_type, nullptr, &norm_descriptor};

} // namespace tilia::detail
