// Each core is evaluated into a dense row-major array. The element-wise operators between them go
// through a pipeline.
#include "host/evaluate.hpp"

#include "host/pipeline.hpp"
#include "ir/overlap.hpp"
#include "ir/tree.hpp"
#include "runtime/process.hpp"

#include <tilia/detail/storage.hpp>

#include <algorithm>
#include <functional>
#include <memory_resource>
#include <utility>

namespace tilia::detail {
namespace {

/// Calls `visit(member, i)` for each row of a view.
template <class Visit> void for_each_row(const view& v, Visit visit) {
  for (index member = 0; member < v.batch.count; ++member)
    for (index i = 0; i < v.size.rows; ++i)
      visit(member, i);
}

/// The first column of a row that a view's structure counts, and the end of those.
std::pair<index, index> counted_columns(const view& v, index member, index i) {
  const affine_form& form = v.structure;
  const index start = form.first + member * form.member + i * form.down;
  const index width = v.size.columns;
  if (form.across > 0)
    return {start > 0 ? 0 : std::min(-start / form.across + 1, width), width};
  if (start <= 0)
    return {0, 0};
  return {0, form.across == 0 ? width : std::min((start - 1) / -form.across + 1, width)};
}

/// Whether a node is only a loop over its operands.
bool is_plain_operator(const node& n) {
  return n.op->elementwise != nullptr && n.modulus == 0 && is_general(n.values);
}

/// Whether an element-wise node would have to copy its operands to get their rows.
bool is_better_turned(const node& n) {
  return std::min(n.values.size.rows, n.values.size.columns) > 1 && !runs_along_rows(n) &&
         !any_node(n, is_core);
}

/// Memory that came from the system each time would cost more in page faults than the work does.
std::pmr::memory_resource* kept_memory() {
  static auto* const only = new std::pmr::synchronized_pool_resource({1, std::size_t{4} << 20});
  // A thread that the child lacks may hold its lock.
  return is_forked_child() ? std::pmr::new_delete_resource() : only;
}

bool is_dense_rows(view v) {
  v.offset = 0;
  return same_mapping(v, dense_like(nullptr, v, true));
}

/// Whether a pipeline can take a view a row at a time. Short rows are better copied together.
bool has_long_rows(const view& v) {
  return v.batch.count == 1 && v.column_stride == 1 && v.size.columns >= 24;
}

/// The user may have wrapped the same memory twice, or that of a matrix.
bool share_bytes(const storage& a, const storage& b) {
  return a.exposed() && b.exposed() &&
         std::less<>()(a.exposed_bytes(), b.exposed_bytes() + b.bytes()) &&
         std::less<>()(b.exposed_bytes(), a.exposed_bytes() + a.bytes());
}

class evaluator {
public:
  explicit evaluator(const run_options& options) : options_(&options) {}

  /// The entries of `n`, in new memory unless `n` is a load.
  host_view<const std::byte> entries(node& n) {
    if (n.is(op::load))
      return read_on_host(n.values);
    if (n.is(op::constant))
      return {n.number.bytes.data(), n.values};
    if (is_better_turned(n)) {
      transpose(n);
      const host_view<const std::byte> turned = entries(n);
      transpose(n);
      return {turned.base, transposed(turned.values)};
    }
    const host_view<std::byte> out =
        allocate(n.values.type, is_core(n) ? natural_view(n) : n.values);
    if (n.is(op::position)) {
      auto* numbers = reinterpret_cast<index*>(out.base);
      const affine_form form = addresses_of(n.values);
      for_each_row(n.values, [&](index member, index i) {
        for (index j = 0; j < n.values.size.columns; ++j)
          *numbers++ = form.first + member * form.member + i * form.down + j * form.across;
      });
    } else if (is_core(n) || n.modulus != 0) {
      compute(n, out.base, count_of(out.values));
    } else {
      apply(n, out.values, [&] { return out; });
    }
    if (!is_general(n.values))
      clear_uncounted(n.values, out.base);
    return {out.base, n.windowed ? n.values : out.values};
  }

  /// Stores an element-wise node, whatever its structure. `target()` is called once all that may
  /// fail has been done. It gives dense or long rows of the node's type.
  template <class Target> void apply(const node& n, const view& shape, Target target) {
    const bool is_one_line =
        is_dense_rows(shape) && (!has_long_rows(shape) || !any_access(n, [&](const view& v) {
          return v.size == shape.size && has_long_rows(v) && !is_dense_rows(v);
        }));
    pipeline_builder built{*this, shape, is_one_line};
    const host_pipeline::streams in = built.operands_of(n);
    const host_view<std::byte> out = target();
    built.stages.add(loop_of(n), in, pipeline_builder::stream_of({out.base, out.values}));
    built.stages.run(is_one_line ? extent{1, count_of(shape)} : shape.size);
  }

  host_view<const std::byte> copy_of(const host_view<const std::byte>& source, element_type type) {
    const host_view<std::byte> out = allocate(type, source.values);
    copy_on_host(source, out);
    return {out.base, out.values};
  }

private:
  struct pipeline_builder {
    host_pipeline::streams operands_of(const node& n) {
      host_pipeline::streams in;
      for (std::size_t k = 0; k < n.operands.size(); ++k)
        in[k] = add(n.operands[k], selector_type(n, k).value_or(n.operand_type));
      return in;
    }

    host_pipeline::stream add(node& n, element_type type) {
      const index count = std::min(count_of(shape), host_pipeline::most_entries);
      if (n.is(op::constant))
        return {
            host.copy_of({n.number.bytes.data(), {nullptr, n.values.type, {1, count}}}, type).base};
      if (is_plain_operator(n) && n.values.type == type) {
        const host_pipeline::stream between{host.allocate(count * facts(type).bytes)};
        stages.add(loop_of(n), operands_of(n), between);
        return between;
      }
      const host_view<const std::byte> source = host.entries(n);
      const bool fits = source.values.type == type &&
                        (is_one_line ? is_dense_rows(source.values) : has_long_rows(source.values));
      return stream_of(fits ? source : host.copy_of(source, type));
    }

    static host_pipeline::stream stream_of(const host_view<const std::byte>& v) {
      const index bytes = facts(v.values.type).bytes;
      return {v.base + v.values.offset * bytes, v.values.row_stride * bytes, bytes};
    }

    evaluator& host;
    const view& shape;
    bool is_one_line;
    host_pipeline stages = {};
  };

  static elementwise_operator::host_loop loop_of(const node& n) {
    return n.op->elementwise->host[std::to_underlying(n.operand_type)];
  }

  static void clear_uncounted(const view& v, std::byte* row) {
    const index bytes = facts(v.type).bytes;
    for_each_row(v, [&](index member, index i) {
      const auto [first, end] = counted_columns(v, member, i);
      std::fill(row, row + first * bytes, std::byte());
      std::fill(row + end * bytes, row + v.size.columns * bytes, std::byte());
      row += v.size.columns * bytes;
    });
  }

  std::byte* allocate(index bytes) {
    return static_cast<std::byte*>(arena_.allocate(static_cast<std::size_t>(bytes + 1), 64));
  }

  host_view<std::byte> allocate(element_type type, const view& like) {
    return {allocate(count_of(like) * facts(type).bytes),
            dense_view(nullptr, type, like.size, true, like.batch.count)};
  }

  const std::byte* dense_entries(const host_view<const std::byte>& source, element_type type) {
    return source.values.type == type && is_dense_rows(source.values)
               ? source.base + source.values.offset * facts(type).bytes
               : copy_of(source, type).base;
  }

  const std::byte* dense_residues(const host_view<const std::byte>& source, std::uint64_t p) {
    const index count = count_of(source.values);
    std::byte* const values = allocate(8 * count);
    reduce_on_host(source, p, values, element_type::uint64);
    std::byte* const residues = allocate(count * residue_bytes);
    for (index e = 0; e < count; ++e)
      reinterpret_cast<residue*>(residues)[e] =
          reduced_residue(reinterpret_cast<std::uint64_t*>(values)[e], p);
    return residues;
  }

  host_operands dense_operands(const node& n, const host_views& found) {
    host_operands in{};
    for (std::size_t k = 0; k < n.operands.size(); ++k) {
      if (const std::optional<element_type> own = selector_type(n, k))
        in[k] = dense_entries(found[k], *own);
      else if (n.modulus != 0)
        in[k] = dense_residues(found[k], n.modulus);
      else
        in[k] = dense_entries(found[k], n.operand_type);
    }
    return in;
  }

  void compute(const node& n, std::byte* out, index count) {
    host_views found;
    bool has_own_types = n.modulus == 0;
    for (std::size_t k = 0; k < n.operands.size(); ++k) {
      found[k] = entries(n.operands[k]);
      has_own_types = has_own_types && found[k].values.type == n.operand_type;
    }
    if (is_product(n))
      options_->record_method("host");
    if (has_own_types && n.op->core->evaluate_strided(n, found, out))
      return;
    const host_operands in = dense_operands(n, found);
    std::byte* const results = n.modulus != 0 ? allocate(count * residue_bytes) : out;
    const element_type type = n.modulus != 0 ? element_type::residue : n.operand_type;
    if (is_core(n))
      n.op->core->evaluate(n, in, results);
    else
      n.op->elementwise->host[std::to_underlying(type)](in, results, count);
    if (n.modulus != 0)
      copy_on_host({results, {nullptr, element_type::uint64, {1, count}, 0, 0, residue_bytes / 8}},
                   {out, dense_view(nullptr, n.values.type, {1, count}, true)});
  }

  static constexpr index residue_bytes = sizeof(residue);

  const run_options* options_;
  std::array<std::byte, 16384> stack_;
  std::pmr::monotonic_buffer_resource arena_{stack_.data(), stack_.size(), kept_memory()};
};

} // namespace

host_view<const std::byte> read_on_host(const view& entries) {
  storage& memory = *entries.memory;
  return {memory.is_current_on_host() ? memory.read_on_host()
                                      : memory.read_on_host(bytes_spanned(entries)),
          entries};
}

double work_of(const node& root) {
  double work = 0;
  walk(root, [&](const node& n) {
    const view& whole = n.windowed ? natural_view(n) : n.values;
    const type_facts& type = facts(n.operand_type);
    double each = static_cast<double>(type.bytes) / 16;
    if (is_core(n))
      each = n.op->core->cost(n);
    else if (const index cost = is_leaf(n) ? 1 : n.op->elementwise->cost; cost >= least_call_cost)
      each = static_cast<double>(2 * cost * parts_of(n.operand_type));
    else
      each *= static_cast<double>(cost * (type.kind == number_kind::real ? 1 : cost));
    if (n.modulus != 0) // each operation is a call, and may divide
      each = 4 * std::max(each, 1.);
    work += static_cast<double>(whole.batch.count * whole.size.rows) *
            static_cast<double>(whole.size.columns) * each;
    work += 32 * static_cast<double>(
                     std::max<index>(whole.batch.count - 1, 0)); // each has loops of its own
    return true;
  });
  return work;
}

void assign_on_host(const run_options& options, view destination, node& root) {
  if (std::min(destination.size.rows, destination.size.columns) > 1 &&
      !runs_along_rows(destination)) {
    destination = transposed(destination);
    transpose(root);
  }
  const auto target = [&]() -> host_view<std::byte> {
    storage& written = *destination.memory;
    return {old_values_for(destination, root) == old_values::discard
                ? written.write_on_host(old_values::discard)
                : written.write_on_host(bytes_spanned(destination)),
            destination};
  };
  const bool has_hazard = any_access(root, [&](const view& v) {
    return v.memory == destination.memory
               ? !same_view(v, destination) && may_overlap(v, destination)
               : share_bytes(*v.memory, *destination.memory);
  });
  evaluator host(options);
  if (is_plain_operator(root) && root.values.type == destination.type && !has_hazard &&
      is_general(destination) && (is_dense_rows(destination) || has_long_rows(destination))) {
    host.apply(root, destination, target);
    return;
  }
  host_view<const std::byte> result = host.entries(root);
  if (root.is(op::load) && (has_hazard || same_view(root.values, destination)))
    result = host.copy_of(result, root.values.type);
  const host_view<std::byte> to = target();
  if (is_general(destination)) {
    copy_on_host(result, to);
    return;
  }
  for_each_row(destination, [&](index member, index i) {
    const auto [first, end] = counted_columns(destination, member, i);
    const auto counted = [&](const view& v) {
      return sliced(members_of(v, member, 1), {{1, end - first}, {i, first}});
    };
    copy_on_host({result.base, counted(result.values)}, {to.base, counted(destination)});
  });
}

} // namespace tilia::detail
