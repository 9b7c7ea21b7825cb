#include "runtime/kernel_call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tilia::detail {

kernel_call::kernel_call(std::string name) : name_(std::move(name)) {
  outline_.reserve(2048);
  arguments_.reserve(24);
  inclusions_.reserve(8);
  define("KERNEL_NAME", name_).include("runtime/prelude.cl");
}

kernel_call& kernel_call::define(std::string_view macro, std::string_view text) {
  constexpr std::string_view directive = "#define ";
  // In one piece, since a small statement spends most of its time here.
  const std::size_t first = outline_.size();
  outline_.append(directive.size() + macro.size() + text.size() + 2, ' ');
  char* const after_macro = std::copy(
      macro.begin(), macro.end(), std::copy(directive.begin(), directive.end(), &outline_[first]));
  *std::copy(text.begin(), text.end(), after_macro + 1) = '\n';
  return *this;
}

kernel_call& kernel_call::define(std::string_view macro, index value) {
  const fmt::format_int digits(value);
  return define(macro, {digits.data(), digits.size()});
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
