#include "codegen/emitter.hpp"

#include "ir/modular.hpp"
#include "ir/overlap.hpp"

#include <tilia/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tilia::detail {
namespace {

/// The class of a modulus, as modular.cl names it.
std::uint16_t bits_of(std::uint64_t p) {
  if (word_for(p) == element_type::uint64)
    return 63;
  return p <= 1 << 16 ? 16 : 31;
}

bool has_double(const instruction& next) {
  return facts(next.type).number == "double" || facts(next.operand_type).number == "double";
}

[[noreturn]] void throw_no_double(const device_profile& device) {
  throw device_error(
      fmt::format("{} has no double precision; use float, or another device", device.name));
}

/// Such views of one storage share a pointer, since each buffer adds to the time of a launch.
bool is_one_number(const view& v) {
  return bytes_spanned(v).count == static_cast<std::size_t>(facts(v.type).bytes);
}

std::string numbers_of(std::string_view key) {
  const auto type = static_cast<element_type>(key.front());
  return fmt::format("#define number {}\n#define element {}\n#define BITS {}\n#define PARTS "
                     "{}\n#define FLOATING {:d}\n",
                     facts(type).number, facts(type).name,
                     facts(real_type(type)).bytes == 8 ? "ulong" : "uint", parts_of(type),
                     !is_integer(type));
}

} // namespace

emitter::emitter(const execution& run, index lanes) : run_(&run) {
  instructions_.push_back({opcode::header, {}, {}, static_cast<std::uint8_t>(lanes), 0});
}

void emitter::operand(const char* name, const node& root, element_type type, const inputs& given,
                      std::uint8_t number) {
  add_output({&root, type}, given);
  end_function(opcode::function, name, number, given);
}

void emitter::operands(const char* name, const value_list& values, const inputs& given,
                       std::uint8_t number) {
  for (const value& next : values)
    add_output(next, given);
  end_function(opcode::function, name, number, given);
}

void emitter::store(const value_list& values, const inputs& given) {
  for (const value& next : values)
    add_output(next, given);
  end_function(opcode::result_function, "result", unnumbered, given);
}

void emitter::store(step work, const inputs& given) {
  value_list values;
  for (const output& next : work)
    values.push_back({next.root, next.root->values.type, &next.destination, next.old});
  store(values, given);
}

void emitter::modulus(std::uint64_t p) {
  instruction next{opcode::modulus};
  set_modulus(next, p);
  instructions_.push_back(next);
}

void emitter::pass_sizes(kernel_call& call, extent whole, extent part) const {
  if (packs_) {
    call.define("SIZE_PARAMETERS", "long4 packed_sizes").define("SIZES", "packed_sizes");
    call.pass(std::array{whole.rows, whole.columns, part.rows, part.columns});
    return;
  }
  call.define("SIZE_PARAMETERS", "long size0, long size1, long size2, long size3")
      .define("SIZES", "(long4)(size0, size1, size2, size3)");
  call.pass(whole.rows).pass(whole.columns).pass(part.rows).pass(part.columns);
}

void emitter::add_to(kernel_call& call) const {
  if (!run_->profile().limits.has_double && std::ranges::any_of(instructions_, has_double))
    throw_no_double(run_->profile());
  call.generate(source_of, {reinterpret_cast<const char*>(instructions_.data()),
                            instructions_.size() * sizeof(instruction)});
  call.count_bytes(bytes_);
  for (const kernel_call::write& part : written_)
    call.writes(part);
  for (std::size_t first = 0; first < coefficients_.size(); first += coefficients_each) {
    std::array<index, coefficients_each> some{};
    std::copy_n(&coefficients_[first], std::min(coefficients_each, coefficients_.size() - first),
                some.begin());
    call.pass(some);
  }
  for (const kernel_call::argument& argument : arguments_)
    call.pass(argument);
}

void emitter::add_output(const value& next, const inputs& given) {
  add_value(*next.root, given);
  instruction made{opcode::output, next.type};
  if (const view* const destination = next.destination) {
    const bound_view bound = bind(*destination, next.old);
    made.operand_type = destination->type;
    made.parameter = bound.pointer;
    made.address = bound.address;
    if (!is_general(*destination))
      made.structure = bind(destination->structure, *destination);
    written_.push_back({destination->memory, bytes_spanned(*destination)});
  }
  instructions_.push_back(made);
  outputs_.push_back(next.destination);
}

void emitter::end_function(opcode code, const char* name, std::uint8_t number,
                           const inputs& given) {
  for (const node* input : given)
    instructions_.push_back({opcode::argument, input->values.type});
  instructions_.push_back({code, {}, {}, number});
  instructions_.back().name = name;
  outputs_.clear();
}

void emitter::add_value(const node& n, const inputs& given) {
  instruction next{opcode::apply, n.values.type};
  set_modulus(next, n.modulus);
  const auto input = std::ranges::find(given, &n);
  const auto stored = std::ranges::find_last_if(outputs_, [&](const view* destination) {
    return destination != nullptr && same_view(*destination, n.values);
  });
  if (input != given.end()) {
    next.code = opcode::given;
    next.number = static_cast<std::uint8_t>(input - given.begin());
  } else if (&n == read_by_macro_.first) {
    next.code = opcode::load;
    next.name = read_by_macro_.second;
  } else if (!stored.empty()) {
    next.code = opcode::earlier;
    next.number = static_cast<std::uint8_t>(stored.begin() - outputs_.begin());
  } else if (n.is(op::constant)) {
    next.code = opcode::constant;
    next.parameter =
        parameter(opcode::number_parameter, next.type,
                  {n.number.bytes.data(), static_cast<std::size_t>(facts(next.type).bytes)});
    arguments_.back().origin = &n.number;
  } else if (is_leaf(n)) {
    const bound_view bound = bind(n.values, old_values::keep);
    next.code = n.is(op::load) ? opcode::load : opcode::position;
    next.number = repeats(n.values) ? 1 : 0;
    next.parameter = bound.pointer;
    next.address = bound.address;
  } else {
    for (const node* operand : n.operands)
      add_value(*operand, given);
    next.op = n.op;
    next.operand_type = n.operand_type;
    next.number = static_cast<std::uint8_t>(n.operands.size());
    if (!is_general(n.values))
      next.structure = bind(n.values.structure, n.values);
  }
  instructions_.push_back(next);
}

void emitter::set_modulus(instruction& of, std::uint64_t p) {
  if (p == 0)
    return;
  auto known = std::ranges::find_if(moduli_, [&](const auto& bound) { return bound.first == p; });
  if (known == moduli_.end())
    known =
        moduli_.insert(known, {p, parameter(opcode::modulus_parameter, {},
                                            {modulus_argument(p).bytes.data(), sizeof(constant)})});
  of.modulus = known->second;
  of.modulus_bits = bits_of(p);
}

/// A view that appears twice is bound once, which lets the compiler load it once.
emitter::bound_view emitter::bind(const view& source, old_values old) {
  const auto known = std::ranges::find_if(
      views_, [&](const bound_view& v) { return same_view(v.source, source); });
  if (known != views_.end())
    return *known;
  bound_view bound{source, bind(addresses_of(source), source), no_parameter};
  if (source.memory != nullptr) {
    bytes_ += std::min(bytes_of(source), source.memory->bytes());
    const auto neighbour = std::ranges::find_if(views_, [&](const bound_view& v) {
      return v.source.memory == source.memory && v.source.type == source.type &&
             is_one_number(v.source) && is_one_number(source);
    });
    bound.pointer = neighbour != views_.end() ? neighbour->pointer
                                              : parameter(opcode::pointer_parameter, source.type,
                                                          {*source.memory, *run_, old});
  }
  return views_.emplace_back(bound);
}

form_parameters emitter::bind(const affine_form& form, const view& over) {
  const auto of_step = [&](index step, index count, bool may_be_unit) {
    if (step == 1 && may_be_unit)
      return unit_coefficient;
    return step != 0 || count <= 1 ? coefficient(step) : no_parameter;
  };
  if (over.batch.count > 1 && !std::exchange(is_batched_, true))
    parameter(opcode::member_parameter, element_type::int64,
              {constant().bytes.data(), sizeof(index)});
  return {coefficient(form.first), of_step(form.down, over.size.rows, form.across != 1),
          of_step(form.across, over.size.columns, true),
          over.batch.count > 1 ? coefficient(form.member) : no_parameter};
}

parameter_id emitter::parameter(opcode kind, element_type type, kernel_call::argument argument) {
  instructions_.push_back({kind, type});
  arguments_.push_back(std::move(argument));
  return static_cast<parameter_id>(arguments_.size() - 1);
}

parameter_id emitter::coefficient(index number) {
  if (!packs_)
    return parameter(opcode::number_parameter, element_type::int64, {&number, sizeof number});
  coefficients_.push_back(number);
  return static_cast<parameter_id>(first_packed + instructions_.front().parameter++);
}

void define_numbers(kernel_call& call, element_type type) {
  const auto key = static_cast<char>(type);
  call.generate(numbers_of, {&key, 1});
}

void define_arithmetic(kernel_call& call, const device_profile& device, element_type type) {
  if (!device.limits.has_double && facts(type).number == "double")
    throw_no_double(device);
  if (parts_of(type) == 2)
    call.define("REAL", facts(type).number).include("codegen/complex.cl");
  define_numbers(call, type);
}

} // namespace tilia::detail
