// Evaluates a node at a time, each into a dense row-major array.
#include "host/evaluate.hpp"

#include "ir/operators.hpp"
#include "ir/residues.hpp"
#include "ir/tree.hpp"
#include "ops/gemm/on_host.hpp"

#include <tilia/detail/storage.hpp>

#include <algorithm>
#include <memory_resource>
#include <numeric>
#include <utility>

namespace tilia::detail {
namespace {

template <class T> constexpr bool is_computed = std::is_same_v<T, promoted_t<T>>;

template <class T> constexpr number_kind kind_of() {
  if (std::is_integral_v<T>)
    return number_kind::integer;
  return is_complex<T> ? number_kind::complex : number_kind::real;
}

using operator_loop = void (*)(const std::byte* a, const std::byte* b, std::byte* out, index count);

template <std::size_t Row, class T>
void apply_to_all(const std::byte* a, const std::byte* b, std::byte* out, index count) {
  constexpr auto host = std::get<Row>(operator_table).host;
  const auto* const x = reinterpret_cast<const T*>(a);
  const auto* const y = reinterpret_cast<const T*>(b);
  if constexpr (std::is_invocable_v<decltype(host), T>)
    std::transform(x, x + count, reinterpret_cast<decltype(host(T()))*>(out), host);
  else
    std::transform(x, x + count, y, reinterpret_cast<decltype(host(T(), T()))*>(out), host);
}

template <std::size_t Row, class T> constexpr operator_loop loop_for() {
  constexpr operator_text row = operator_texts[Row];
  if constexpr (is_computed<T> && !(is_residue<T> ? row.modular : row.form(kind_of<T>())).empty())
    return apply_to_all<Row, T>;
  else
    return nullptr;
}

template <class T, std::size_t... Row>
operator_loop loop_for(operation op, std::index_sequence<Row...> /*rows*/) {
  static constexpr std::array<operator_loop, sizeof...(Row)> loops{loop_for<Row, T>()...};
  return loops[row_of(op)];
}

/// Scaled by the largest part, so that no square overflows or underflows.
template <class T> real_t<T> norm_of(const T* row, index count) {
  const auto* const parts = reinterpret_cast<const real_t<T>*>(row);
  const auto* const end = parts + count * (is_complex<T> ? 2 : 1);
  double largest = 0;
  for (const auto* part = parts; part != end; ++part)
    largest = std::get<row_of(operation::max)>(operator_table)
                  .host(largest, std::abs(static_cast<double>(*part)));
  if (largest == 0 || !std::isfinite(largest))
    return static_cast<real_t<T>>(largest);
  const int exponent = std::max(std::ilogb(largest), -1000);
  const double scale = std::ldexp(1., -exponent);
  double sum = 0;
  for (const auto* part = parts; part != end; ++part)
    sum += (static_cast<double>(*part) * scale) * (static_cast<double>(*part) * scale);
  return static_cast<real_t<T>>(std::ldexp(std::sqrt(sum), exponent));
}

/// The first extreme entry of a row that is not empty, or its first NaN.
template <class T> const T* extreme_of(const T* row, index count, bool smallest) {
  if constexpr (is_complex<T>)
    return row;
  else
    return std::max_element(row, row + count, [=](T best, T x) {
      return !is_nan(best) && (is_nan(x) || (smallest ? x < best : x > best));
    });
}

/// The reductions of row i that compare sizes.
template <class T> void measure(operation op, const T* row, index count, std::byte* out, index i) {
  if (op == operation::norm)
    reinterpret_cast<real_t<T>*>(out)[i] = norm_of(row, count);
  else if (op == operation::index_of_largest)
    reinterpret_cast<index*>(out)[i] = extreme_of(row, count, false) - row;
  else
    reinterpret_cast<T*>(out)[i] = *extreme_of(row, count, op == operation::smallest);
}

/// In halves, so that the error grows with the logarithm of the count.
template <class T, class Add> T sum_of_row(const T* row, index count, Add add) {
  if (count <= 128)
    return std::reduce(row, row + count, T(), add);
  return add(sum_of_row(row, count / 2, add), sum_of_row(row + count / 2, count - count / 2, add));
}

/// The scans of a column, and the reductions of each row.
template <class T> void fold(operation op, const T* in, extent size, std::byte* out) {
  const auto add = [](T a, T b) { return static_cast<T>(wrapping(a) + wrapping(b)); };
  auto* const values = reinterpret_cast<T*>(out);
  T running{};
  for (index i = 0; i < size.rows; ++i) {
    const T* const row = in + i * size.columns;
    if (op == operation::inclusive_scan)
      values[i] = running = add(running, *row);
    else if (op == operation::exclusive_scan)
      values[i] = std::exchange(running, add(running, *row));
    else if (op == operation::sum)
      values[i] = sum_of_row(row, size.columns, add);
    else if constexpr (!is_residue<T>)
      measure(op, row, size.columns, out, i);
  }
}

/// Applies a node's operation to dense operands.
template <class T>
void compute_as(const node& n, const std::byte* a, const std::byte* b, std::byte* out,
                index count) {
  if (is_product(n))
    multiply_members(reinterpret_cast<const T*>(a), reinterpret_cast<const T*>(b),
                     reinterpret_cast<T*>(out), n);
  else if (is_core(n))
    fold(n.op, reinterpret_cast<const T*>(a), n.left->values.size, out);
  else
    loop_for<T>(n.op, std::make_index_sequence<operator_texts.size()>())(a, b, out, count);
}

/// Calls `visit(e, x)` for each entry of a view, where e counts them row by row and x is the value
/// of a form there.
template <class Visit> void for_each_value(const view& v, const affine_form& form, Visit visit) {
  index e = 0;
  for (index member = 0; member < v.batch.count; ++member)
    for (index i = 0; i < v.size.rows; ++i)
      for (index j = 0; j < v.size.columns; ++j)
        visit(e++, form.first + member * form.member + i * form.down + j * form.across);
}

class evaluator {
public:
  explicit evaluator(const run_options& options) : options_(&options) {}

  /// The entries of `n`, in new memory unless `n` is a load.
  host_view<const std::byte> entries(const node& n) {
    if (n.op == operation::load)
      return {n.values.memory->read_on_host(), n.values};
    if (n.op == operation::constant)
      return {n.number.bytes.data(), n.values};
    const host_view<std::byte> out =
        allocate(n.values.type, is_core(n) ? natural_view(n) : n.values);
    if (n.op == operation::position) {
      auto* const numbers = reinterpret_cast<index*>(out.base);
      for_each_value(n.values, addresses_of(n.values), [&](index e, index x) { numbers[e] = x; });
    } else {
      compute(n, out.base, count_of(out.values));
    }
    if (!is_general(n.values)) {
      const index bytes = facts(n.values.type).bytes;
      for_each_value(n.values, n.values.structure, [&](index e, index x) {
        if (x <= 0)
          std::fill_n(out.base + e * bytes, bytes, std::byte());
      });
    }
    return {out.base, n.windowed ? n.values : out.values};
  }

  host_view<const std::byte> copy_of(const host_view<const std::byte>& source, element_type type) {
    const host_view<std::byte> out = allocate(type, source.values);
    copy_on_host(source, out);
    return {out.base, out.values};
  }

private:
  std::byte* allocate(index bytes) {
    return static_cast<std::byte*>(arena_.allocate(static_cast<std::size_t>(bytes + 1), 16));
  }

  host_view<std::byte> allocate(element_type type, const view& like) {
    return {allocate(count_of(like) * facts(type).bytes),
            dense_view(nullptr, type, like.size, true, like.batch.count)};
  }

  const std::byte* dense_entries(const node* n, element_type type) {
    if (n == nullptr)
      return nullptr;
    const host_view<const std::byte> source = entries(*n);
    const bool ready = same_mapping(
        source.values, dense_view(nullptr, type, n->values.size, true, n->values.batch.count));
    return ready ? source.base : copy_of(source, type).base;
  }

  const std::byte* dense_residues(const node* n, std::uint64_t p) {
    if (n == nullptr)
      return nullptr;
    const index count = count_of(n->values);
    std::byte* const values = allocate(8 * count);
    reduce_on_host(entries(*n), p, values, element_type::uint64);
    std::byte* const residues = allocate(count * residue_bytes);
    for (index e = 0; e < count; ++e)
      reinterpret_cast<residue*>(residues)[e] =
          reduced_residue(reinterpret_cast<std::uint64_t*>(values)[e], p);
    return residues;
  }

  void compute_residues(const node& n, std::byte* out, index count) {
    std::byte* const results = allocate(count * residue_bytes);
    compute_as<residue>(n, dense_residues(n.left, n.modulus), dense_residues(n.right, n.modulus),
                        results, count);
    copy_on_host({results, {nullptr, element_type::uint64, {1, count}, 0, 0, residue_bytes / 8}},
                 {out, dense_view(nullptr, n.values.type, {1, count}, true)});
  }

  void compute(const node& n, std::byte* out, index count) {
    if (n.modulus != 0) {
      compute_residues(n, out, count);
    } else {
      const std::byte* const a = dense_entries(n.left, n.operand_type);
      const std::byte* const b = dense_entries(n.right, n.operand_type);
      with_type(n.operand_type, [&](auto tag) {
        if constexpr (is_computed<typename decltype(tag)::type>)
          compute_as<typename decltype(tag)::type>(n, a, b, out, count);
      });
    }
    if (is_product(n))
      options_->record_method("host");
  }

  static constexpr index residue_bytes = sizeof(residue);

  const run_options* options_;
  std::array<std::byte, 16384> stack_;
  std::pmr::monotonic_buffer_resource arena_{stack_.data(), stack_.size()};
};

} // namespace

double work_of(const node& root) {
  double work = 0;
  walk(root, [&](const node& n) {
    const extent size = is_core(n) ? natural_view(n).size : n.values.size;
    const index count = (is_core(n) ? n.left : &n)->values.batch.count;
    double each = 1;
    const type_facts& type = facts(n.values.type);
    if (is_product(n)) // this many terms take the time of one addition
      each += static_cast<double>(n.left->values.size.columns) /
              static_cast<double>(std::clamp<index>(
                  size.columns, 2, type.kind == number_kind::real ? 32 / type.bytes : 2));
    else if (!is_leaf(n) && !is_core(n))
      each = static_cast<double>(text_of(n.op).cost);
    if (n.modulus != 0) // each operation is a call, and may divide
      each *= 4;
    work += static_cast<double>(count * size.rows) * static_cast<double>(size.columns) * each;
    return true;
  });
  return work;
}

void assign_on_host(const run_options& options, const view& destination, const node& root) {
  evaluator host(options);
  host_view<const std::byte> result = host.entries(root);
  if (root.op == operation::load) // it may overlap the destination
    result = host.copy_of(result, root.values.type);
  copy_on_host(result, {destination.memory->write_on_host(untouched_by(destination)), destination});
}

} // namespace tilia::detail
