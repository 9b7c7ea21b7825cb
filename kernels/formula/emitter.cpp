#include "formula/emitter.hpp"

#include "formula/operators.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {
namespace {

std::string converted(std::string text, element_type from, element_type to) {
  const type_facts& source = facts(from);
  const type_facts& target = facts(to);
  if (source.name == target.name)
    return text;
  if (target.kind == number_kind::complex && source.kind != number_kind::complex)
    return fmt::format("({})(({}){}, 0)", target.name, target.number, text);
  const bool saturates = target.kind == number_kind::integer && source.kind == number_kind::real;
  return fmt::format("convert_{}{}({})", target.name, saturates ? "_sat" : "", text);
}

std::string store_statement(element_type from, element_type to, std::string_view pointer,
                            std::string_view element) {
  if (to == element_type::half)
    return fmt::format("vstore_half_rte(FLOAT_FOR_16_BITS(value), {}, {})", element, pointer);
  if (to == element_type::bfloat16)
    return fmt::format("{}[{}] = bfloat16_bits(FLOAT_FOR_16_BITS(value))", pointer, element);
  return fmt::format("{}[{}] = {}", pointer, element, converted("value", from, to));
}

} // namespace

void emitter::operand(std::string_view name, const node& root, element_type type) {
  note_use(type);
  functions_ += fmt::format("INLINE {} {}(long i, long j PARAMETERS) {{\n{}}}\n", facts(type).name,
                            name, body(root, type, nullptr));
}

void emitter::store(const step& work) {
  const element_type type = work.root->values.type;
  const bound_view target = bind(work.destination, true, old_values::discard);
  const std::string core =
      work.core != nullptr ? fmt::format(", {} core", facts(work.core->values.type).name) : "";
  functions_ +=
      fmt::format("typedef {} result_t;\n"
                  "INLINE result_t result(long i, long j{} PARAMETERS) {{\n{}}}\n"
                  "INLINE void put(long i, long j, result_t value PARAMETERS) {{ {}; }}\n",
                  facts(type).name, core, body(*work.root, type, work.core),
                  store_statement(type, work.destination.type, target.pointer, target.element));
}

void emitter::add_to(kernel_call& call) const {
  if (short_floats_)
    call.include("formula/short_float.cl");
  if (complex_floats_)
    call.define("REAL", "float").include("formula/complex.cl");
  if (complex_doubles_)
    call.define("REAL", "double").include("formula/complex.cl");
  call.define("PARAMETERS", parameter_list_).define("ARGUMENTS", argument_list_).append(functions_);
  for (const kernel_call::argument& argument : arguments_) {
    if (argument.memory != nullptr)
      call.pass(*argument.memory);
    else
      call.pass(argument.number, argument.bytes);
  }
}

std::string emitter::body(const node& root, element_type type, const node* core) {
  std::string statements;
  const std::string last = value(root, core, statements);
  return fmt::format("{}  return {};\n", statements, converted(last, root.values.type, type));
}

std::string emitter::value(const node& n, const node* core, std::string& statements) {
  const type_facts& type = facts(n.values.type);
  note_use(n.values.type);
  if (&n == core)
    return "core";
  if (n.op == operation::load)
    return load(n.values);
  if (n.op == operation::constant)
    return parameter(type.name, {nullptr, n.number, static_cast<std::size_t>(type.bytes)});
  if (n.op == operation::position)
    return fmt::format("({})", bind(n.values, false, old_values::keep).element);

  note_use(n.operand_type);
  const auto operand = [&](const node* child) {
    return child == nullptr
               ? std::string()
               : converted(value(*child, core, statements), child->values.type, n.operand_type);
  };
  const std::string a = operand(n.left);
  const std::string b = operand(n.right);
  const type_facts& operands = facts(n.operand_type);
  std::string name = fmt::format("v{}", variables_++);
  statements +=
      fmt::format("  const {} {} = {};\n", type.name, name,
                  fmt::format(fmt::runtime(text_of(n.op).form(operands.kind)), fmt::arg("a", a),
                              fmt::arg("b", b), fmt::arg("N", operands.number)));
  return name;
}

std::string emitter::load(const view& source) {
  const bound_view& bound = bind(source, false, old_values::keep);
  if (source.type == element_type::half)
    return fmt::format("vload_half({}, {})", bound.element, bound.pointer);
  if (source.type == element_type::bfloat16)
    return fmt::format("bfloat16_value({}[{}])", bound.pointer, bound.element);
  return fmt::format("{}[{}]", bound.pointer, bound.element);
}

/// A view that appears twice is bound once, which lets the compiler load it once.
const emitter::bound_view& emitter::bind(const view& source, bool writable, old_values old) {
  const auto known = std::find_if(views_.begin(), views_.end(),
                                  [&](const bound_view& v) { return same_view(v.source, source); });
  if (known != views_.end())
    return *known;
  note_use(source.type);
  bound_view bound{source, parameter(source.offset), {}};
  const auto add_term = [&](char coordinate, index stride, index count, bool may_be_unit) {
    if (stride == 1 && may_be_unit)
      bound.element += fmt::format(" + {}", coordinate);
    else if (stride != 0 || count <= 1)
      bound.element += fmt::format(" + {} * {}", coordinate, parameter(stride));
  };
  add_term('i', source.row_stride, source.size.rows, source.column_stride != 1);
  add_term('j', source.column_stride, source.size.columns, true);
  if (source.memory != nullptr)
    bound.pointer =
        parameter(fmt::format("global {}{}*", writable ? "" : "const ", facts(source.type).stored),
                  {&source.memory->bring_to(*device_, old), {}, 0});
  return views_.emplace_back(std::move(bound));
}

std::string emitter::parameter(std::string_view type, const kernel_call::argument& argument) {
  std::string name = fmt::format("p{}", arguments_.size());
  parameter_list_.append(", ").append(type).append(" ").append(name);
  argument_list_.append(", ").append(name);
  arguments_.push_back(argument);
  return name;
}

std::string emitter::parameter(index number) {
  return parameter("long", {nullptr, constant_of(number), sizeof number});
}

void emitter::note_use(element_type type) {
  if (facts(type).number == "double" && !device_->profile().limits.has_double)
    throw device_error(fmt::format("{} has no double precision; use float, or another device",
                                   device_->profile().name));
  complex_floats_ = complex_floats_ || type == element_type::complex32;
  complex_doubles_ = complex_doubles_ || type == element_type::complex64;
  short_floats_ = short_floats_ || type == element_type::half || type == element_type::bfloat16;
}

} // namespace tilia::detail
