#include "runtime/kernel_call.hpp"

#include <utility>

namespace tilia::detail {

kernel_call::kernel_call(std::string name) : name_(std::move(name)) {
  outline_.reserve(2048);
  arguments_.reserve(24);
  define("KERNEL_NAME", name_).include("runtime/prelude.cl");
}

kernel_call& kernel_call::define(std::string_view macro, std::string_view text) {
  return append("#define ").append(macro).append(" ").append(text).append("\n");
}

kernel_call& kernel_call::define(std::string_view macro, index value) {
  return define(macro, std::to_string(value));
}

kernel_call& kernel_call::include(std::string_view path) {
  append("// ").append(path).append("\n");
  inclusions_.push_back({outline_.size(), path});
  return *this;
}

kernel_call& kernel_call::append(std::string_view text) {
  outline_ += text;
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
  std::string text;
  std::size_t copied = 0;
  for (const inclusion& file : inclusions_) {
    text.append(outline_, copied, file.after - copied).append(kernel_file(file.path));
    copied = file.after;
  }
  return text.append(outline_, copied);
}

} // namespace tilia::detail
