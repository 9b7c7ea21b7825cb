#include "ops/exact/planes.hpp"

#include "codegen/emitter.hpp"
#include "ir/modular.hpp"
#include "ops/exact/encoding.hpp"
#include "runtime/rounding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tilia::detail {
namespace {

// 22 fractions times 255 fit 32 bits, and their roundings add up to less than 0.01.
constexpr index fraction_bits = 19;

void pass_bits(kernel_call& call, std::uint64_t bits) { call.pass(constant_of(bits), sizeof bits); }

/// Queues a kernel that is written with sweep.cl, and whose own arguments have been passed.
void launch_sweep(execution& run, const kernel_call& begun, const emitter& functions, extent size,
                  std::string_view file) {
  run.launch_streaming([&](index gpu_threads) {
    constexpr index visits_each = 4; // on a GPU
    const bool cpu = run.on_cpu();
    const index threads = cpu ? 1 : gpu_threads;
    const index entries = cpu ? 1 << 14 : threads * visits_each;
    index width = cpu ? std::min(size.columns, entries) : entries;
    while (!cpu && width > 1 && (width / 2 >= size.columns || (width > 128 && size.rows > 8)))
      width /= 2;
    kernel_call call = begun;
    call.pass(size.rows).pass(size.columns).pass(entries / width).pass(width);
    functions.add_to(call.define("THREADS", threads).define("EACH", visits_each));
    call.include("ops/exact/sweep.cl").include(file);
    call.over({parts_in(size.rows, entries / width) * parts_in(size.columns, width), threads});
    return call;
  });
}

/// `factor` times the first `count` small moduli but one, modulo p, or else modulo 2¹²⁸.
uint128 product_without(std::size_t left_out, std::size_t count, uint128 factor, std::uint64_t p) {
  for (std::size_t t = 0; t < count; ++t) {
    factor *= t == left_out ? 1 : small_moduli.at(t);
    factor = p != 0 ? factor % p : factor;
  }
  return factor;
}

} // namespace

encoded_operand::encoded_operand(execution& run, const node& operand, const plane_format& format)
    : words_(parts_in(operand.values.size.columns, digits_in(format.word))),
      planes_(run, format.right ? element_type::int32 : element_type::uint32,
              {operand.values.size.rows, format.planes * words_}, runs_along_rows(operand)) {
  // Never destroyed: statements may run in static destructors.
  static const auto* const moduli = new std::string(fmt::format(
      "INLINE uint small_modulus(int t) {{ const uint all[] = {{{}}}; return all[t]; }}\n",
      fmt::join(small_moduli, ", ")));
  const extent size = operand.values.size;
  const bool along_depth = runs_along_rows(operand);
  emitter functions(run);
  functions.operand("entry", operand, format.entry);
  kernel_call call("encode");
  define_numbers(call, format.entry);
  call.define("REMAINDERS", format.remainders ? 1 : 0)
      .define("PLANES", format.planes)
      .define("DIGITS", digits_in(format.word))
      .define("RIGHT", format.right ? 1 : 0)
      .define("ALONG_DEPTH", along_depth ? 1 : 0)
      .append(*moduli)
      .count_bytes(bytes_of(planes_.entries()))
      .pass(planes_.memory())
      .pass(size.columns);
  pass_bits(call, format.offset);
  pass_bits(call, format.shift);
  launch_sweep(run, call, functions,
               along_depth ? extent{size.rows, words_} : extent{words_, size.rows},
               "ops/exact/encode.cl");
}

view encoded_operand::columns(index first, index count) const {
  return sliced(planes_.entries(), {{planes_.entries().size.rows, count}, {0, first}});
}

void decode(execution& run, const output& work, const scratch_matrix& planes) {
  const extent size = work.destination.size;
  const auto count = static_cast<std::size_t>(planes.entries().size.rows / size.rows);
  const std::uint64_t p = work.core->modulus;
  kernel_call call("decode");
  call.count_bytes(bytes_of(planes.entries()));
  const std::size_t weight_bytes = is_integer(work.core->values.type) ? 8 : 16;
  call.pass(planes.memory())
      .pass(constant_of(product_without(count, count, uint128{p} - 1, p)), weight_bytes);
  std::string list;
  for (std::size_t t = 0; t < count; ++t) {
    const std::uint64_t m = small_moduli.at(t);
    const std::uint64_t inverse =
        inverse_modulo(static_cast<std::uint64_t>(product_without(t, count, 1, m)), m).value();
    call.pass(constant_of(product_without(t, count, inverse, p)), weight_bytes);
    list += fmt::format("f({}, {}) ", t, ((inverse << fraction_bits) + m / 2) / m);
  }
  emitter functions(run);
  functions.store(work);
  if (p != 0)
    functions.modulus(p);
  define_numbers(call, work.core->values.type);
  call.define("EACH_PLANE(f)", list).define("FRACTION_BITS", fraction_bits);
  launch_sweep(run, call, functions, size, "ops/exact/decode.cl");
}

} // namespace tilia::detail
