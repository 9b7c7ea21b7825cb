// What the factorizations share: where they run, their operands, and their products.
#pragma once

#include "formula/emitter.hpp"

#include <tilia/lowering/factor.hpp>

#include <optional>

namespace tilia::detail {

/// A matrix that is only read.
struct operand {
  view entries;
  bool conjugated = false;
};

inline operand adjoint(const operand& a) { return {transposed(a.entries), !a.conjugated}; }

/// An operand as an expression.
class operand_nodes {
public:
  explicit operand_nodes(const operand& a);
  operand_nodes(const operand_nodes&) = delete;
  operand_nodes& operator=(const operand_nodes&) = delete;
  ~operand_nodes() = default;

  node& root() { return *root_; }

private:
  node load_;
  node conjugate_;
  node* root_;
};

/// One call of a factorization or a solve. It picks the host or the target's device, and copies
/// what kernels cannot use as it is: the user's own memory, and operands that are formulas.
class working_target {
public:
  /// `work` is about the number of multiplications. `source` is what `read` will be given.
  working_target(const target& written, double work, const node* source = nullptr);

  bool on_host() const { return on_host_; }
  const view& entries() const { return entries_; }

  /// The value of an expression, in the target's type and apart from it.
  operand read(node& source);

  /// Brings the result to the target, if it was copied.
  void deliver();

private:
  void check_room(const node* source) const;

  target written_;
  bool on_host_;
  std::optional<scoped_device> device_;
  view entries_;
  handle copy_;
  handle operand_copy_;
};

/// c -= a·b, on the device.
void subtract_product(const view& c, const operand& a, const operand& b,
                      const std::optional<view>& mask = {});

/// to = from, on the device.
void copy_entries(const view& to, const view& from);

/// A matrix of the library's own, laid out like another.
handle allocate_like(const view& like, extent size);

/// A kernel that works in place on a matrix, which it reads by `entry(i, j)` and writes by `put`.
class in_place_kernel {
public:
  in_place_kernel(const char* name, const view& matrix);

  context& device() const { return *device_; }
  bool on_cpu() const { return device_->profile().type == device_type::cpu; }
  kernel_call& call() { return call_; }
  emitter& functions() { return functions_; }

  /// The files follow arithmetic.cl. The kernel's own arguments have been passed.
  void launch(std::initializer_list<std::string_view> files, launch_size size);

private:
  context* device_;
  view matrix_;
  emitter functions_;
  kernel_call call_;
};

/// The side of a square block that fits in a work-group's registers or local memory.
index block_side(const device_profile& device, element_type type);

} // namespace tilia::detail
