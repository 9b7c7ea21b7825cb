#pragma once

#include "formula/step.hpp"
#include "runtime/context.hpp"

#include <tilia/lowering/storage.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tilia::detail {

/// Turns element-wise expressions into OpenCL functions of (i, j). Sizes, strides and scalars are
/// arguments, so the text depends only on structure, types, and which strides are 0 or 1.
///
/// A kernel ends its parameter list with PARAMETERS, and passes ARGUMENTS on to these functions.
class emitter {
public:
  explicit emitter(context& device) : device_(&device) {}

  /// Defines `name(i, j)`, the value of `root` as `type`.
  void operand(std::string_view name, const node& root, element_type type);

  /// Defines `result_t`; `result(i, j, core)`, the value of the step given that of its core; and
  /// `put(i, j, value)`, which stores one. Without a core, `result` takes (i, j) alone.
  void store(const step& work);

  /// Adds the functions and their arguments to a call, after the kernel's own arguments.
  void add_to(kernel_call& call) const;

private:
  struct bound_view {
    view source;
    std::string element; // the index of entry (i, j)
    std::string pointer;
  };

  std::string body(const node& root, element_type type, const node* core);
  std::string value(const node& n, const node* core, std::string& statements);
  std::string load(const view& source);
  const bound_view& bind(const view& source, bool writable, old_values old);
  std::string parameter(std::string_view type, const kernel_call::argument& argument);
  std::string parameter(index number);
  void note_use(element_type type);

  context* device_;
  std::string functions_;
  std::string parameter_list_;
  std::string argument_list_;
  std::vector<kernel_call::argument> arguments_;
  std::vector<bound_view> views_;
  int variables_ = 0;
  bool complex_floats_ = false;
  bool complex_doubles_ = false;
  bool short_floats_ = false;
};

} // namespace tilia::detail
