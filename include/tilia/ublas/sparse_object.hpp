// What all sparse containers, and the rows, ranges and transposes of them, have in common.
#pragma once

#include <tilia/ublas/sparse_iterator.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

namespace TILIA_UBLAS::detail {

enum class sparse_role { container, part, const_part };

template <class Entries, int Rank, sparse_role Role> class sparse_object;

template <class Entries, int Rank, sparse_role Role>
std::true_type derives_from_sparse(const sparse_object<Entries, Rank, Role>*);
std::false_type derives_from_sparse(const void*);
template <class E>
constexpr bool is_sparse_object = decltype(derives_from_sparse(std::declval<E*>()))::value;

/// Besides sparse objects, uBLAS takes zeros, identities, unit vectors and their multiples as
/// sparse.
template <class E> inline constexpr bool is_sparse_operand = is_sparse_object<E>;
template <class T, int Rank, generated_kind Kind>
inline constexpr bool is_sparse_operand<generated<T, Rank, Kind>> =
    Kind != generated_kind::constant;
template <class L, class R, class T, int Rank>
inline constexpr bool is_sparse_operand<binary<op::multiply, L, R, T, Rank>> =
    L::rank == 0 && is_sparse_operand<R>;
template <class L, class R, class T, int Rank>
inline constexpr bool is_sparse_operand<binary<op::divide, L, R, T, Rank>> =
    is_sparse_operand<L> && R::rank == 0;
template <class E, class T>
inline constexpr bool is_sparse_operand<core::unary<op::negate, E, T>> = is_sparse_operand<E>;

/// Of such a multiple: the operand, and what becomes of each of its entries.
template <class L, class R, class T, int Rank>
auto as_multiple(const binary<op::multiply, L, R, T, Rank>& e) {
  return std::pair(e.right_operand(),
                   [factor = T(e.left_operand().value())](T x) { return factor * x; });
}
template <class L, class R, class T, int Rank>
auto as_multiple(const binary<op::divide, L, R, T, Rank>& e) {
  return std::pair(e.left_operand(), [divisor = T(e.right_operand().value())](T x) {
    return T(core::quotient(x, divisor));
  });
}
template <class E, class T> auto as_multiple(const core::unary<op::negate, E, T>& e) {
  return std::pair(e.operand(), std::negate<T>());
}

/// Calls `visit(place, value)` for the entries that a sparse operand stores, or for those of any
/// other that are not zero.
template <class E, class Visit> void for_each_stored(const E& e, Visit visit) {
  if constexpr (is_sparse_object<E>) {
    e.visit_stored(visit);
  } else if constexpr (!is_sparse_operand<E>) {
    const dense_t<value_t<E>, E::rank>& dense = e;
    for_each_place(dense.shape(), [&](extent place) {
      if (element(dense, place) != value_t<E>())
        visit(place, element(dense, place));
    });
  } else if constexpr (std::is_base_of_v<entry_cache, E>) {
    const auto multiple = as_multiple(e);
    for_each_stored(multiple.first, [&](extent place, const auto& value) {
      visit(place, multiple.second(converted<value_t<E>>(value)));
    });
  } else {
    const extent size = e.shape();
    for (extent place{static_cast<index>(e.index()), 0};
         place.rows < size.rows && place.columns < size.columns && e.at(place) != value_t<E>();
         place = {place.rows + 1, place.columns + 1})
      visit(place, e.at(place));
  }
}

/// The same entries in a list, which stays as it is when they change.
template <class T, class E> std::vector<std::pair<extent, T>> stored_in(const E& e) {
  check_assignment<T, E::rank, E>();
  std::vector<std::pair<extent, T>> all;
  for_each_stored(
      e, [&](extent place, const auto& value) { all.emplace_back(place, converted<T>(value)); });
  return all;
}

/// A new `tilia::sparse_matrix` of those entries, in which a vector is one row.
template <class T, class E> tilia::sparse_matrix<T> native_of_entries(const E& e) {
  const auto in_row = [](extent x) { return E::rank == 1 ? extent{x.columns, x.rows} : x; };
  std::vector<tilia::triplet<T>> all;
  for_each_stored(e, [&](extent place, const auto& value) {
    all.emplace_back(in_row(place).rows, in_row(place).columns, converted<T>(value));
  });
  const extent size = in_row(e.shape());
  return {static_cast<std::size_t>(size.rows), static_cast<std::size_t>(size.columns), all};
}

/// A container has entries of its own. A part shows a container's, and keeps them alive.
template <class Entries, int Rank, sparse_role Role>
class sparse_object
    : public gathered_expression<sparse_object<Entries, Rank, Role>, typename Entries::value_type,
                                 Rank>,
      public iteration<sparse_object<Entries, Rank, Role>>,
      public iterator_names<stored_iterator<Entries, Role == sparse_role::const_part>,
                            stored_iterator<Entries, true>> {
  using T = typename Entries::value_type;
  static constexpr bool is_container = Role == sparse_role::container;
  static constexpr bool is_const = Role == sparse_role::const_part;

public:
  using element = std::conditional_t<is_const, const T, T>;
  using reference = std::conditional_t<is_const, const T&, sparse_reference<Entries>>;
  using const_reference = const T&;
  using storage_category = std::conditional_t<is_container, sparse_tag, sparse_proxy_tag>;
  using orientation_category =
      std::conditional_t<Entries::by_rows, row_major_tag, column_major_tag>;

  explicit sparse_object(extent size) : entries_(std::make_shared<Entries>()) {
    entries_->reset(size);
  }
  sparse_object(std::shared_ptr<Entries> entries, const window& part)
      : entries_(std::move(entries)), part_(part) {}
  template <sparse_role Other, std::enable_if_t<is_const && Other == sparse_role::part, int> = 0>
  sparse_object(const sparse_object<Entries, Rank, Other>& same)
      : sparse_object(same.entries_, same.part_) {}
  sparse_object(const sparse_object& other)
      : sparse_object(is_container ? std::make_shared<Entries>(other.entries()) : other.entries_,
                      other.part_) {}
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): what is left gets new entries
  sparse_object(sparse_object&& other) : sparse_object(other.entries_, other.part_) {
    if constexpr (is_container)
      other.entries_ = sparse_object(extent{0, Rank == 1 ? 1 : 0}).entries_;
  }
  ~sparse_object() = default;

  const T& at(extent place) const { return entries().value_at(in_whole(place)); }
  reference at(extent place) {
    if constexpr (is_const)
      return std::as_const(*this).at(place);
    else
      return {entries(), in_whole(place)};
  }

  auto begin1() { return iterator_at<is_const>({}, true); }
  auto begin2() { return iterator_at<is_const>({}, false); }
  auto begin1() const { return iterator_at<true>({}, true); }
  auto begin2() const { return iterator_at<true>({}, false); }
  auto end1() { return iterator_at<is_const>({shape().rows, 0}, true); }
  auto end2() { return iterator_at<is_const>({0, shape().columns}, false); }
  auto end1() const { return iterator_at<true>({shape().rows, 0}, true); }
  auto end2() const { return iterator_at<true>({0, shape().columns}, false); }

  sparse_object&
  operator=(const sparse_object& source) { // NOLINT(bugprone-unhandled-self-assignment)
    if constexpr (is_container)
      entries() = source.entries();
    else
      take(source);
    return *this;
  }
  template <class E> sparse_object& operator=(const tilia::expression<E, Rank>& source) {
    take(source());
    return *this;
  }

  template <class E> sparse_object& operator+=(const tilia::expression<E, Rank>& right) {
    return add(right(), std::plus<T>());
  }
  template <class E> sparse_object& operator-=(const tilia::expression<E, Rank>& right) {
    return add(right(), std::minus<T>());
  }
  template <class Number> sparse_object& operator*=(const Number& factor) {
    return update([by = operand_for<T>(factor)](T& entry) { entry = converted<T>(entry * by); });
  }
  template <class Number> sparse_object& operator/=(const Number& divisor) {
    return update([by = operand_for<T>(divisor)](T& entry) { entry = divided(entry, by); });
  }

  template <class Other> void swap(Other&& other) {
    if constexpr (is_container)
      std::swap(entries(), other.entries());
    else
      swap_by_value(*this, other);
  }

  /// For the library.
  extent shape() const { return shown().size; }
  auto capture() const {
    return gathered<T, Rank>(shape(), [&](auto& copy) {
      visit_stored([&](extent place, const T& value) { detail::element(copy, place) = value; });
    });
  }
  template <int PartRank, class Slicer> auto part(Slicer slicer) {
    return part_as<PartRank, is_const ? Role : sparse_role::part>(slicer);
  }
  template <int PartRank, class Slicer> auto part(Slicer slicer) const {
    return part_as<PartRank, sparse_role::const_part>(slicer);
  }
  // Even a search may sort them.
  Entries& entries() const { return *entries_; }
  window shown() const { return is_container ? window{entries_->size, {}} : part_; }

  template <class Visit> void visit_stored(Visit visit) const {
    const window part = shown();
    const bool inner_is_down = Entries::in_lines(part.down).second != 0;
    matrix_cursor outer{{}, !inner_is_down};
    for (; outer.along(outer.place) < outer.along(part.size); outer.advance(1))
      for (stored_iterator<Entries, true> at(entries(), part, outer.turned(0), true);
           at.along(at.place) < at.along(part.size); ++at)
        visit(at.place, *at);
  }

  /// The same as a `tilia::sparse_matrix`, in which a vector is one row.
  tilia::sparse_matrix<promoted_t<T>> native() const {
    const window part = shown();
    const bool is_turned = part.down == extent{0, 1} && part.across == extent{1, 0};
    if (is_container || (Rank == 2 && is_turned && part.size == transposing(entries().size).size))
      return Rank == 1 || Entries::by_rows != is_turned ? entries().lines()
                                                        : trans(entries().lines());
    return native_of_entries<promoted_t<T>>(*this);
  }

protected:
  extent in_whole(extent place) const {
    if constexpr (is_container)
      return place;
    const extent there = seen_through(part_, place); // and the container may have shrunk
    return checked_position(static_cast<std::size_t>(there.rows),
                            static_cast<std::size_t>(there.columns), entries_->size);
  }

  template <bool IsConst>
  stored_iterator<Entries, IsConst> iterator_at(extent place, bool is_down,
                                                bool is_inner = Rank == 1) const {
    return {entries(), shown(), {place, is_down}, is_inner};
  }

  /// Replaces a container's size and entries.
  void refill(extent size, std::vector<std::pair<extent, T>> all) {
    const auto in_order = [](const auto& a, const auto& b) {
      return Entries::in_lines(a.first) < Entries::in_lines(b.first);
    };
    if (!std::is_sorted(all.begin(), all.end(), in_order))
      std::stable_sort(all.begin(), all.end(), in_order);
    entries().store.reserve(all.size());
    entries().reset(size);
    for (const auto& [place, value] : all)
      entries().slot(place) = value;
  }

private:
  template <class, int, sparse_role> friend class sparse_object;

  template <int PartRank, sparse_role PartRole, class Slicer> auto part_as(Slicer slicer) const {
    return sparse_object<Entries, PartRank, PartRole>(entries_,
                                                      seen_through(shown(), slicer(shape())));
  }

  static constexpr void check_writable() {
    static_assert(!is_const, "tilia: a view of something const cannot be assigned to");
  }

  template <class E> void take(const E& source) {
    check_writable();
    if constexpr (is_container) {
      refill(source.shape(), stored_in<T>(source));
    } else {
      check_same_size("=", shape(), source.shape());
      const auto fresh = stored_in<T>(source);
      update([](T& entry) { entry = T(); }); // as in uBLAS, they stay stored
      for (const auto& [place, value] : fresh)
        entries().slot(in_whole(place)) = value;
    }
  }

  template <class E, class Operator> sparse_object& add(const E& right, Operator apply) {
    check_writable();
    check_same_size("+=", shape(), right.shape());
    std::vector<std::pair<extent, T>> absent;
    for (const auto& [place, value] : stored_in<T>(right)) {
      if (T* const entry = entries().find(in_whole(place)))
        *entry = apply(*entry, value);
      else
        absent.emplace_back(place, apply(T(), value));
    }
    entries().kept.outdate();
    // Each insertion may move all the later entries.
    if constexpr (is_container) {
      if (constexpr std::size_t few = 64; absent.size() > few) {
        visit_stored([&](extent place, const T& value) { absent.emplace_back(place, value); });
        refill(shape(), std::move(absent));
        return *this;
      }
    }
    for (const auto& [place, value] : absent)
      entries().slot(in_whole(place)) = value;
    return *this;
  }

  template <class Change> sparse_object& update(Change change) {
    check_writable();
    entries().kept.outdate();
    visit_stored([&](extent /*place*/, const T& entry) { change(const_cast<T&>(entry)); });
    return *this;
  }

  std::shared_ptr<Entries> entries_;
  window part_;
};

} // namespace TILIA_UBLAS::detail

namespace std {

/// Exchanges the entries. The general std::swap would copy one part's over the other's.
template <class Entries, int Rank, tilia::ublas::detail::sparse_role Role>
void swap(tilia::ublas::detail::sparse_object<Entries, Rank, Role>& a,
          tilia::ublas::detail::sparse_object<Entries, Rank, Role>& b) {
  a.swap(b);
}

} // namespace std
