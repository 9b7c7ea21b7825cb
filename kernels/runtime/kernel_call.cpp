#include "runtime/kernel_call.hpp"

#include <utility>

namespace tilia::detail {

kernel_call::kernel_call(std::string name) : name_(std::move(name)) {
  arguments_.reserve(20);
  inclusions_.reserve(8);
  define("KERNEL_NAME", name_).include("runtime/prelude.cl");
}

kernel_call& kernel_call::include(std::string_view path) {
  outline_.append("// ", path, "\n");
  inclusions_.push_back({outline().size(), path});
  return *this;
}

kernel_call& kernel_call::append(std::string_view code) {
  outline_.append(code);
  return *this;
}

kernel_call& kernel_call::build_with(std::string_view options) {
  options_ = options;
  return append("// ").append(options).append("\n");
}

kernel_call& kernel_call::pass(std::shared_ptr<const buffer> memory) {
  arguments_.push_back({std::move(memory), {}, 0});
  return *this;
}

kernel_call& kernel_call::pass(const constant& number, std::size_t bytes) {
  arguments_.push_back({nullptr, number, bytes});
  return *this;
}

std::string kernel_call::source() const {
  std::string whole;
  std::size_t copied = 0;
  for (const inclusion& file : inclusions_) {
    whole.append(outline(), copied, file.after - copied).append(kernel_file(file.path));
    copied = file.after;
  }
  return whole.append(outline(), copied);
}

} // namespace tilia::detail
