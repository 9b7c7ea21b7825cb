// Small statements on uBLAS's containers, computed where they are written: lowering one would take
// longer than its arithmetic. All that is not plainly right here is left to the library.
#pragma once

#include <tilia/detail/formulas.hpp>
#include <tilia/detail/numbers.hpp>
#include <tilia/detail/stored.hpp>
#include <tilia/detail/with_vectors.hpp>

#include <algorithm>
#include <array>
#include <type_traits>

namespace tilia::detail {

/// Computes the entries of an expression E, all of whose numbers are T. It has `size_of(e)`, which
/// is empty unless it may be made; `at(i, j)`; `at(k)`, for operands that lie alike; and
/// `all_read(test)`, which tests what those read.
template <class E, class T, class = void> struct tiny_form : std::false_type {};

template <class E, class T>
constexpr bool has_tiny_form =
    std::conjunction_v<std::is_floating_point<T>, std::is_same<value_t<E>, T>, tiny_form<E, T>>;

/// A statement whose operands all lie alike is one plain loop, which beats a launch up to this
/// size.
inline constexpr index most_inline_entries = 256 * most_tiny_entries;

inline index entries_in(extent size) { return size.rows * size.columns; }
inline extent if_within(index most, extent size) {
  return size.rows <= most && size.columns <= most && entries_in(size) <= most ? size : extent{};
}
inline extent if_tiny(extent size) { return if_within(most_tiny_entries, size); }

/// Whether a result belongs on the host: the user may look there, or the library would leave it
/// there.
inline bool stays_on_host(const storage& memory) {
  constexpr std::size_t most_bytes = std::size_t{128} << 10;
  return memory.exposed() || (memory.was_written_on_host() && memory.bytes() <= most_bytes);
}

/// Entries in host memory. A vector has no step across.
template <class T> struct tiny_entries : std::true_type {
  template <int Rank> static tiny_entries in(const view& v, const std::byte* bytes) {
    return {{},
            reinterpret_cast<T*>(const_cast<std::byte*>(bytes)) + v.offset,
            v.size,
            {v.row_stride, Rank == 1 ? 0 : v.column_stride},
            v.memory};
  }

  T& at(index i, index j) const { return first[i * steps.rows + j * steps.columns]; }
  T& at(index k) const { return first[k]; }
  template <class Test> bool all_read(Test test) const { return test(*this); }
  bool is_dense() const {
    return steps == extent{1, 0} || steps == extent{size.columns, 1} ||
           steps == extent{1, size.rows};
  }

  template <class Form> bool lies_like(const Form& form) const {
    return is_dense() && form.all_read([&](const tiny_entries& e) { return e.steps == steps; });
  }

  /// Stores those of a form, which reads none of these but the one that it gives.
  template <class Form> void store(const Form& form) const {
    if (lies_like(form)) {
      store_run(form, 0, entries_in(size));
      return;
    }
    for (index i = 0; i < size.rows; ++i)
      for (index j = 0; j < size.columns; ++j)
        at(i, j) = form.at(i, j);
  }
  /// A few at a time, all read before any is written, so that the compiler needs no test of
  /// overlap.
  template <class Form> void store_run(const Form& form, index from, index count) const {
    constexpr index lanes = 8;
    T* const to = first;
    const index whole = count - count % lanes;
    if (whole != 0)
      with_vectors([&form, to, from, whole] {
        for (index k = 0; k < whole; k += lanes) {
          std::array<T, lanes> few;
#pragma GCC unroll 8
          for (index q = 0; q < lanes; ++q)
            few.data()[q] = form.at(from + k + q);
          std::copy(few.begin(), few.end(), to + k);
        }
      });
    for (index k = whole; k < count; ++k)
      to[k] = form.at(from + k);
  }

  T* first;
  extent size;
  extent steps;
  const storage* memory;
};

/// The same, in dense rows of its own.
template <class T, int Rank> struct formed_entries : tiny_entries<T> {
  explicit formed_entries(extent own_size)
      : tiny_entries<T>{{}, nullptr, own_size, {own_size.columns, Rank == 1 ? 0 : 1}, nullptr} {
    this->first = room.data();
  }
  formed_entries(const formed_entries&) = delete;
  formed_entries& operator=(const formed_entries&) = delete;
  ~formed_entries() = default;

  std::array<T, most_tiny_entries> room;
};

/// Calls `use` with the entries of a tiny form. They are in dense rows if that is asked for.
template <class T, int Rank, class Form, class Use>
auto with_entries(const Form& form, bool as_rows, Use use) {
  formed_entries<T, Rank> rows(form.size);
  const tiny_entries<T>* entries = &rows;
  if constexpr (std::is_base_of_v<tiny_entries<T>, Form>)
    entries = !as_rows || form.steps == rows.steps ? &form : entries;
  if (entries == &rows)
    rows.store(form);
  return use(host_entries{entries->first, entries->size, entries->steps});
}

template <class E, class T>
struct tiny_form<E, T, std::enable_if_t<is_stored<E> && dialect_t<E>::has_references>>
    : tiny_entries<T> {
  static extent size_of(const E& e) {
    const view& v = e.resolve();
    return v.memory->was_written_on_host() ? if_within(most_inline_entries, v.size) : extent{};
  }
  explicit tiny_form(const E& e) : tiny_form(e.resolve()) {}
  explicit tiny_form(const view& v)
      : tiny_entries<T>(tiny_entries<T>::template in<E::rank>(v, v.memory->read_on_host())) {}
};

/// One number, wherever it is asked for.
template <class T> struct tiny_constant : std::true_type {
  T at(index /*i*/, index /*j*/ = 0) const { return number; }
  template <class Test> bool all_read(Test /*test*/) const { return true; }

  T number;
  extent size;
};

template <class T, class Given> struct tiny_form<literal<T, Given>, T> : tiny_constant<T> {
  /// The library knows when a zero factor hides a NaN.
  static extent size_of(const literal<T, Given>& e) {
    return e.stays_double() || e.given() == Given() ? extent{} : extent{1, 1};
  }
  explicit tiny_form(const literal<T, Given>& e)
      : tiny_constant<T>{{}, static_cast<T>(e.given()), {1, 1}} {}
};

template <const operation& Op, class E, class T>
struct tiny_form<unary<Op, E, T>, T,
                 std::enable_if_t<has_tiny_form<E, T> && sizeof(host_form<Op>) != 0>>
    : std::true_type {
  static extent size_of(const unary<Op, E, T>& e) { return tiny_form<E, T>::size_of(e.operand()); }
  explicit tiny_form(const unary<Op, E, T>& e) : operand(e.operand()) {}

  template <class... Place> T at(Place... place) const {
    return host_form<Op>()(operand.at(place...));
  }
  template <class Test> bool all_read(Test test) const { return operand.all_read(test); }

  tiny_form<E, T> operand;
  extent size = operand.size;
};

template <const operation& Op, class L, class R, class T, int Rank>
struct tiny_form<binary<Op, L, R, T, Rank>, T,
                 std::enable_if_t<has_tiny_form<L, T> && has_tiny_form<R, T> &&
                                  Rank == std::max(L::rank, R::rank) && sizeof(host_form<Op>) != 0>>
    : std::true_type {
  static extent size_of(const binary<Op, L, R, T, Rank>& e) {
    const extent a = tiny_form<L, T>::size_of(e.left_operand());
    const extent b = tiny_form<R, T>::size_of(e.right_operand());
    if constexpr (L::rank == R::rank)
      return a == b ? a : extent{};
    else
      return {a.rows * b.rows, a.columns * b.columns};
  }
  explicit tiny_form(const binary<Op, L, R, T, Rank>& e)
      : left(e.left_operand()), right(e.right_operand()) {}

  template <class... Place> T at(Place... place) const {
    return host_form<Op>()(left.at(place...), right.at(place...));
  }
  template <class Test> bool all_read(Test test) const {
    return left.all_read(test) && right.all_read(test);
  }

  tiny_form<L, T> left;
  tiny_form<R, T> right;
  extent size = L::rank == 0 ? right.size : left.size;
};

/// A product is formed at once, and so may read the destination.
template <class L, class R, class T, int Rank>
struct tiny_form<binary<op::product, L, R, T, Rank>, T,
                 std::enable_if_t<has_tiny_form<L, T> && has_tiny_form<R, T>>>
    : formed_entries<T, Rank> {
  static extent size_of(const binary<op::product, L, R, T, Rank>& e) {
    const extent a = if_tiny(tiny_form<L, T>::size_of(e.left_operand()));
    const extent b = if_tiny(tiny_form<R, T>::size_of(e.right_operand()));
    return a.columns == b.rows && b.rows != 0 ? if_tiny({a.rows, b.columns}) : extent{};
  }
  explicit tiny_form(const binary<op::product, L, R, T, Rank>& e)
      : formed_entries<T, Rank>(size_of(e)) {
    const tiny_form<L, T> left(e.left_operand());
    const tiny_form<R, T> right(e.right_operand());
    const auto multiply = [&](bool as_rows) {
      return with_entries<T, L::rank>(left, as_rows, [&](const host_entries& a) {
        return with_entries<T, R::rank>(right, true, [&](const host_entries& b) {
          return multiply_entries(type_of<T>(), a, b, this->first);
        });
      });
    };
    for (const bool as_rows : {false, true})
      if (multiply(as_rows))
        break;
  }
};

/// So is an outer product.
template <class L, class R, class T>
struct tiny_form<binary<op::multiply, L, R, T, 2>, T,
                 std::enable_if_t<has_tiny_form<L, T> && has_tiny_form<R, T> && L::rank == 1>>
    : formed_entries<T, 2> {
  static extent size_of(const binary<op::multiply, L, R, T, 2>& e) {
    return if_tiny({tiny_form<L, T>::size_of(e.left_operand()).rows,
                    tiny_form<R, T>::size_of(e.right_operand()).rows});
  }
  explicit tiny_form(const binary<op::multiply, L, R, T, 2>& e) : formed_entries<T, 2>(size_of(e)) {
    const tiny_form<L, T> column(e.left_operand());
    const tiny_form<R, T> row(e.right_operand());
    for (index i = 0; i < column.size.rows; ++i)
      for (index j = 0; j < row.size.rows; ++j)
        this->at(i, j) = host_form<op::multiply>()(column.at(i, 0), row.at(j, 0));
  }
};

/// The size of an expression that can be computed inline as T, and else no entries.
template <class T, class E> extent tiny_size([[maybe_unused]] const E& e) {
  if constexpr (has_tiny_form<E, T>)
    return tiny_form<E, T>::size_of(e);
  else
    return {};
}

/// Assigns to a matrix or a view, unless the library must.
template <class To, class E> [[gnu::flatten]] bool assigned_inline(const To& to, const E& source) {
  using T = value_t<To>;
  if constexpr (has_tiny_form<E, T>) {
    const view& written = to.resolve();
    const extent size = tiny_size<T>(source);
    if (size != written.size || entries_in(size) == 0 || !stays_on_host(*written.memory) ||
        written.row_stride == 0 || written.column_stride == 0 || !may_run_inline())
      return false;
    const auto destination =
        tiny_entries<T>::template in<To::rank>(written, written.memory->write_on_host());
    const tiny_form<E, T> form(source);
    if (!form.all_read([&](const tiny_entries<T>& read) {
          return read.memory != destination.memory ||
                 (read.first == destination.first && read.steps == destination.steps);
        }) ||
        (entries_in(size) > most_tiny_entries && !destination.lies_like(form)))
      return false;
    destination.store(form);
    return true;
  } else {
    return false;
  }
}

/// For a few entries, the way through a reduction's descriptor would take most of the time.
template <const operation& Op, class Result, class T>
Result reduced_run(const T* first, index count) {
  constexpr index few = 64;
  if constexpr (std::is_same_v<T, Result>) {
    if (&Op == &op::sum && count <= few)
      return sum_of_few(first, static_cast<std::size_t>(count));
    if (&Op == &op::norm && count <= few)
      return norm_of_few(first, static_cast<std::size_t>(count));
  }
  return value_of<Result>(reduce_entries(Op, type_of<T>(), first, count));
}

/// Reduces all the entries of an expression in T, unless the library must. If the result is a T
/// too, those of runs of entries can be reduced again.
template <const operation& Op, class T, class Result, class E>
[[gnu::flatten]] bool reduced_inline(const E& e, Result& result) {
  if constexpr (has_tiny_form<E, T>) {
    const extent size = tiny_size<T>(e);
    const index count = entries_in(size);
    if (count == 0 || !may_run_inline())
      return false;
    const tiny_form<E, T> form(e);
    if (count <= most_tiny_entries) {
      result = with_entries<T, E::rank>(form, true, [&](const host_entries& all) {
        return reduced_run<Op, Result>(static_cast<const T*>(all.first), count);
      });
      return true;
    }
    const formed_entries<T, E::rank> run(size);
    if (!std::is_same_v<T, Result> || !run.lies_like(form))
      return false;
    std::array<T, most_inline_entries / most_tiny_entries> results;
    T* next = results.data();
    for (index first = 0; first < count; first += most_tiny_entries) {
      const index length = std::min(most_tiny_entries, count - first);
      run.store_run(form, first, length);
      *next++ = reduced_run<Op, T>(run.first, length);
    }
    result = reduced_run<Op, Result>(results.data(), next - results.data());
    return true;
  } else {
    return false;
  }
}

} // namespace tilia::detail
