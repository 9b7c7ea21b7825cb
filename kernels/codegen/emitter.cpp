#include "codegen/emitter.hpp"

#include "ir/modular.hpp"

#include <tilia/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace tilia::detail {
namespace {

std::string conversion(std::string text, element_type from, element_type to) {
  const type_facts& source = facts(from);
  const type_facts& target = facts(to);
  if (source.name == target.name)
    return text;
  if (target.kind == number_kind::complex && source.kind != number_kind::complex)
    return joined("(", target.name, ")((", target.number, ")", text, ", 0)");
  const bool saturates = target.kind == number_kind::integer && source.kind == number_kind::real;
  return joined("convert_", target.name, saturates ? "_sat" : "", "(", text, ")");
}

/// The class of a modulus, as modular.cl names it.
int bits_of(std::uint64_t p) {
  if (word_for(p) == element_type::uint64)
    return 63;
  return p <= 1 << 16 ? 16 : 31;
}

std::string reduced(std::string_view text, element_type from, std::uint64_t p,
                    std::string_view name) {
  return joined("of_", is_signed(from) ? "" : "u", facts(from).bytes == 8 ? "long" : "int", "_",
                bits_of(p), "(", text, ", ", name, ")");
}

std::string store_statement(element_type from, element_type to, std::string_view pointer,
                            std::string_view element) {
  if (to == element_type::half)
    return joined("vstore_half_rte(FLOAT_FOR_16_BITS(value), ", element, ", ", pointer, ")");
  if (to == element_type::bfloat16)
    return joined(pointer, "[", element, "] = bfloat16_bits(FLOAT_FOR_16_BITS(value))");
  return joined(pointer, "[", element, "] = ", conversion("value", from, to));
}

} // namespace

emitter::emitter(const execution& run, index lanes) : run_(&run), lanes_(lanes) {
  arguments_.reserve(16);
  views_.reserve(4);
}

void emitter::operand(std::string_view name, const node& root, element_type type,
                      const inputs& given) {
  define(name, root, type, {given, false, {}, nullptr});
  if (lanes_ > 1) {
    define(name, root, type, {given, true, {}, nullptr});
    ahead(name, root, given);
  }
}

void emitter::target(const view& destination, element_type type) {
  const std::string condition =
      is_general(destination)
          ? ""
          : joined("if (", index_text(destination.structure, destination), " > 0) ");
  written_ = destination.memory;
  const bound_view& bound = bind(destination, old_values::discard);
  functions_.append("typedef ", facts(type).name, " result_t;\n",
                    "INLINE void put(long i, long j, result_t value PARAMETERS) { ", condition,
                    store_statement(type, destination.type, bound.pointer, bound.element), "; }\n");
}

void emitter::store(const step& work, const inputs& given) {
  const element_type type = work.root->values.type;
  stores_ = true;
  target(work.destination, type);
  std::vector<const node*> reads;
  define("result", *work.root, type, {given, false, {}, &reads});
  if (lanes_ > 1) {
    define("result", *work.root, type, {given, true, {}, nullptr});
    ahead("result", *work.root, given, &work.destination);
  }
}

void emitter::ahead(std::string_view name, const node& root, const inputs& given,
                    const view* written) {
  std::string prefetches = written != nullptr ? prefetch_of(*written) : "";
  walk(root, [&](const node& n) {
    const bool is_given = std::find(given.begin(), given.end(), &n) != given.end();
    if (n.is(op::load) && !is_given && !repeats(n.values))
      prefetches += prefetch_of(n.values);
    return !is_given;
  });
  functions_.append("INLINE void ", name, "_ahead(long i, long j PARAMETERS) { ", prefetches,
                    "}\n");
}

std::string emitter::prefetch_of(const view& source) {
  const bound_view& bound = bind(source, old_values::keep);
  return joined("PREFETCH(", bound.pointer, " + (", bound.element, ")); ");
}

void emitter::define(std::string_view name, const node& root, element_type type, body code) {
  note_use(type);
  const std::string last = conversion(value(root, code), root.values.type, type);
  std::string extra;
  if (code.reads != nullptr) {
    std::string fields;
    std::string loads;
    for (std::size_t read = 0; read < code.reads->size(); ++read) {
      const node& load = *(*code.reads)[read];
      fields += joined(facts(load.values.type).name, " r", read, "; ");
      loads += leaf(load) + ", ";
    }
    functions_.append("typedef struct { ", fields, "char end; } reads_t;\n",
                      "INLINE reads_t read(long i, long j PARAMETERS) { return (reads_t){", loads,
                      "0}; }\n");
    extra = ", reads_t reads";
  }
  for (std::size_t input = 0; input < code.given.size(); ++input)
    extra += joined(", const ", facts(code.given[input]->values.type).name,
                    code.in_lanes ? "*" : "", " in", input);
  if (code.in_lanes)
    functions_.append("INLINE void ", name, "_lanes(long i, long first", extra, ", ",
                      facts(type).name, "* out PARAMETERS) {\n", code.statements,
                      "  EACH_LANE(out[q] = ", last, ");\n}\n");
  else
    functions_.append("INLINE ", facts(type).name, " ", name, "(long i, long j", extra,
                      " PARAMETERS) {\n", code.statements, "  return ", last, ";\n}\n");
}

void emitter::modulus(std::uint64_t p) {
  functions_.append("#define MODULUS ", modulus_name(p), "\n#define MODULAR(f) f##_", bits_of(p),
                    "\n");
}

std::string emitter::modulus_name(std::uint64_t p) {
  for (const auto& [known, name] : moduli_)
    if (known == p)
      return name;
  return moduli_
      .emplace_back(p, parameter("modulus_t", {nullptr, modulus_argument(p), sizeof(constant)}))
      .second;
}

void emitter::add_to(kernel_call& call) const {
  if (!moduli_.empty())
    call.include("codegen/modular.cl");
  if (lanes_ > 1)
    call.define("LANES", lanes_).include("codegen/lanes.cl");
  if (stores_)
    call.include("codegen/result.cl");
  if (integer_functions_)
    call.include("codegen/integers.cl");
  if (short_floats_)
    call.include("codegen/short_float.cl");
  if (complex_floats_)
    call.define("REAL", "float").include("codegen/complex.cl");
  if (complex_doubles_)
    call.define("REAL", "double").include("codegen/complex.cl");
  call.define("BATCHED", is_batched_ ? 1 : 0)
      .define("SET_MEMBER(number)", is_batched_ ? "member = (number)" : "");
  call.define("PARAMETERS", parameter_list_.view())
      .define("ARGUMENTS", argument_list_.view())
      .append(functions_.view());
  call.count_bytes(bytes_);
  if (written_ != nullptr)
    call.writes(*written_);
  for (const kernel_call::argument& argument : arguments_) {
    if (argument.memory != nullptr)
      call.pass(argument.memory);
    else
      call.pass(argument.number, argument.bytes);
  }
}

std::string emitter::value(const node& n, body& code) {
  note_use(n.values.type);
  const auto input = std::find(code.given.begin(), code.given.end(), &n);
  if (input != code.given.end())
    return joined("in", input - code.given.begin(), code.in_lanes ? "[q]" : "");
  if (n.is(op::load) && code.reads != nullptr) {
    code.reads->push_back(&n);
    return joined("reads.r", code.reads->size() - 1);
  }
  return is_leaf(n) ? leaf(n) : apply(n, code);
}

std::string emitter::apply(const node& n, body& code) {
  note_use(n.operand_type);
  const type_facts& operands = facts(n.operand_type);
  const elementwise_operator& row = *n.op->elementwise;
  integer_functions_ =
      integer_functions_ || (operands.kind == number_kind::integer && row.cost > 1);
  const bool on_vectors =
      code.in_lanes && row.opencl.on_vectors && operands.kind == number_kind::real;
  const std::string p = n.modulus != 0 ? modulus_name(n.modulus) : "";
  const auto operand = [&](std::size_t k) {
    if (k >= n.operands.size())
      return std::string();
    const node* const child = &n.operands[k];
    if (is_condition(n, k))
      return value(*child, code);
    if (n.modulus != 0 && child->modulus != n.modulus)
      return reduced(value(*child, code), child->values.type, n.modulus, p);
    const std::string text = conversion(value(*child, code), child->values.type, n.operand_type);
    return on_vectors ? joined("LOAD_LANES(", assign(operands, text, code), ")") : text;
  };
  const std::string a = operand(0);
  const std::string b = operand(1);
  const std::string c = operand(2);
  std::string text = fmt::format(
      fmt::runtime(n.modulus != 0 ? row.opencl.modular : row.opencl.of(operands.kind)), a, b, c,
      fmt::arg("N", operands.number), fmt::arg("p", p), fmt::arg("bits", bits_of(n.modulus)));
  if (!is_general(n.values))
    text = joined(index_text(n.values.structure, n.values), " > 0 ? ", text, " : 0");
  if (!on_vectors)
    return assign(facts(n.values.type), text, code) + (code.in_lanes ? "[q]" : "");
  const int name = variables_++;
  code.statements += joined("  ", operands.name, " v", name, "[LANES];\n  STORE_LANES(", text,
                            ", v", name, ");\n");
  return joined("v", name, "[q]");
}

/// Declares a variable, or an array with an entry for each lane, and gives its name.
std::string emitter::assign(const type_facts& type, std::string_view text, body& code) {
  std::string name = joined("v", variables_++);
  code.statements += code.in_lanes ? joined("  ", type.name, " ", name, "[LANES];\n  EACH_LANE(",
                                            name, "[q] = ", text, ");\n")
                                   : joined("  const ", type.name, " ", name, " = ", text, ";\n");
  return name;
}

std::string emitter::leaf(const node& n) {
  if (n.is(op::constant)) {
    for (const auto& [known, name] : constants_)
      if (known == &n)
        return name;
    const type_facts& type = facts(n.values.type);
    return constants_
        .emplace_back(
            &n, parameter(type.name, {nullptr, n.number, static_cast<std::size_t>(type.bytes)}))
        .second;
  }
  const bound_view& bound = bind(n.values, old_values::keep);
  if (n.is(op::position))
    return joined("(", bound.element, ")");
  if (n.values.type == element_type::half)
    return joined("vload_half(", bound.element, ", ", bound.pointer, ")");
  if (n.values.type == element_type::bfloat16)
    return joined("bfloat16_value(", bound.pointer, "[", bound.element, "])");
  return joined(bound.pointer, "[", bound.element, "]");
}

/// A view that appears twice is bound once, which lets the compiler load it once.
const emitter::bound_view& emitter::bind(const view& source, old_values old) {
  const auto known = std::find_if(views_.begin(), views_.end(),
                                  [&](const bound_view& v) { return same_view(v.source, source); });
  if (known != views_.end())
    return *known;
  if (source.memory != nullptr)
    bytes_ += std::min(bytes_of(source), source.memory->bytes());
  note_use(source.type);
  bound_view bound{source, index_text(addresses_of(source), source), {}};
  if (source.memory != nullptr)
    bound.pointer = parameter(joined("global ", facts(source.type).stored, "*"),
                              {source.memory->bring_to(*run_, old), {}, 0});
  return views_.emplace_back(std::move(bound));
}

std::string emitter::index_text(const affine_form& form, const view& over) {
  std::string sum = parameter(form.first);
  const auto add_term = [&](std::string_view coordinate, index stride, index count,
                            bool may_be_unit) {
    if (stride == 1 && may_be_unit)
      sum += joined(" + ", coordinate);
    else if (stride != 0 || count <= 1)
      sum += joined(" + ", coordinate, " * ", parameter(stride));
  };
  if (over.batch.count > 1) {
    if (!std::exchange(is_batched_, true))
      functions_.append("#define member ", parameter(index{0}), "\n");
    sum += joined(" + member * ", parameter(form.member));
  }
  add_term("i", form.down, over.size.rows, form.across != 1);
  add_term("j", form.across, over.size.columns, true);
  return sum;
}

std::string emitter::parameter(std::string_view type, const kernel_call::argument& argument) {
  std::string name = joined("p", arguments_.size());
  parameter_list_.append(", ", type, " ", name);
  argument_list_.append(", ", name);
  arguments_.push_back(argument);
  return name;
}

std::string emitter::parameter(index number) {
  return parameter("long", {nullptr, constant_of(number), sizeof number});
}

void emitter::note_use(element_type type) {
  if (facts(type).number == "double" && !run_->profile().limits.has_double)
    throw device_error(fmt::format("{} has no double precision; use float, or another device",
                                   run_->profile().name));
  complex_floats_ = complex_floats_ || type == element_type::complex32;
  complex_doubles_ = complex_doubles_ || type == element_type::complex64;
  short_floats_ = short_floats_ || type == element_type::half || type == element_type::bfloat16;
}

void define_numbers(kernel_call& call, element_type type) {
  call.define("number", facts(type).number)
      .define("element", facts(type).name)
      .define("BITS", facts(real_type(type)).bytes == 8 ? "ulong" : "uint")
      .define("PARTS", parts_of(type))
      .define("FLOATING", facts(type).kind != number_kind::integer ? 1 : 0);
}

} // namespace tilia::detail
