// A part of an expression, which a slicer picks.
#pragma once

#include <tilia/detail/slicers.hpp>
#include <tilia/detail/stored.hpp>
#include <tilia/detail/tiny.hpp>
#include <tilia/generated.hpp>

#include <type_traits>
#include <utility>

namespace tilia::detail {

/// The members of an empty batch have no known height, so no bounds can be checked.
template <int Rank, class Slicer> window part_picked(const Slicer& slicer, const view& whole) {
  return whole.batch.count != 0 ? slicer(whole.size) : window{{0, Rank == 1 ? 1 : 0}, {}};
}

/// A part of a formula: only that part is computed.
template <class E, class Slicer, int Rank>
class formula_part : public formula<formula_part<E, Slicer, Rank>, value_t<E>, Rank> {
public:
  using dialect = dialect_t<E>;
  static constexpr std::size_t node_count = E::node_count;

  formula_part(E operand, Slicer slicer) : operand_(std::move(operand)), slicer_(slicer) {}

  void lower(node* slots) const {
    operand_.lower(slots);
    if constexpr (std::is_same_v<Slicer, transposition>)
      std::swap(slots->open.rows, slots->open.columns);
    else
      check_sized(*slots);
    take_slice(*slots, part_picked<Rank>(slicer_, slots->values));
  }

private:
  E operand_;
  Slicer slicer_;
};

/// A part of a matrix. A copy refers to the same entries; assignment writes to them.
template <class E, class Slicer, int Rank>
class stored_part
    : public stored<stored_part<E, Slicer, Rank>, typename E::element, Rank, dialect_t<E>> {
public:
  stored_part(E operand, Slicer slicer) : operand_(std::move(operand)), slicer_(slicer) {}
  /// The same part, as const.
  template <class Same, std::enable_if_t<std::is_convertible_v<Same, E>, int> = 0>
  stored_part(const stored_part<Same, Slicer, Rank>& other)
      : stored_part(other.operand(), other.slicer()) {}
  stored_part(const stored_part&) = default;
  ~stored_part() = default;

  stored_part& operator=(const stored_part& source) {
    take(source);
    return *this;
  }
  template <class Source, int SourceRank>
  stored_part& operator=(const expression<Source, SourceRank>& source) {
    take(source());
    return *this;
  }

  /// Sets every entry to zero.
  void clear() { take(constant_entries<value_t<E>, Rank>(this->size1(), this->size2(), {})); }

  /// Exchanges the entries of two views of one size.
  template <class Other> void swap(Other&& other) {
    static_assert(!std::is_const_v<typename std::decay_t<Other>::element>,
                  "tilia: a view of something const cannot be assigned to");
    check_assignment<value_t<Other>, Rank, stored_part>();
    check_assignment<value_t<E>, Rank, std::decay_t<Other>>();
    static_assert(!std::is_const_v<typename E::element>,
                  "tilia: a view of something const cannot be assigned to");
    check_unbatched<E, Other>();
    swap_entries(owner(), resolve(), other.owner(), other.resolve());
  }
  friend void swap(stored_part& a, stored_part& b) { a.swap(b); }

  view resolve() const {
    const view& outer = operand_.resolve();
    return sliced(outer, part_picked<Rank>(slicer_, outer));
  }
  const handle& owner() const { return operand_.owner(); }
  const E& operand() const { return operand_; }
  const Slicer& slicer() const { return slicer_; }

private:
  template <class Source> void take(const Source& source) {
    static_assert(!std::is_const_v<typename E::element>,
                  "tilia: a view of something const cannot be assigned to");
    check_assignment<value_t<E>, Rank, Source>();
    if constexpr (dialect_t<E>::has_references)
      if (assigned_inline(*this, source))
        return;
    assign(owner(), resolve(), lowered_batch<Source>(source).root());
  }

  E operand_;
  Slicer slicer_;
};

/// Whether an expression makes its parts itself, by a member `part<Rank>(slicer)`.
template <class E, class Slicer, class = void> inline constexpr bool makes_parts = false;
template <class E, class Slicer>
inline constexpr bool makes_parts<
    E, Slicer, std::void_t<decltype(std::declval<E&>().template part<1>(std::declval<Slicer>()))>> =
    true;

template <int Rank, class E, class Slicer> auto part_of(E& operand, Slicer slicer) {
  using kept = captured_t<E>;
  if constexpr (makes_parts<E, Slicer>)
    return operand.template part<Rank>(slicer);
  else if constexpr (is_stored<kept>)
    return stored_part<kept, Slicer, Rank>(operand.capture(), slicer);
  else
    return formula_part<kept, Slicer, Rank>(operand.capture(), slicer);
}

} // namespace tilia::detail

namespace std {

/// The general std::swap would copy one view's entries over the other's. Making it fail to compile
/// would mean that no view could be moved or returned.
template <class E, class Slicer, int Rank>
void swap(tilia::detail::stored_part<E, Slicer, Rank>& a,
          tilia::detail::stored_part<E, Slicer, Rank>& b) {
  a.swap(b);
}

} // namespace std
