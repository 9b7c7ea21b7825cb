// uBLAS's triangular, symmetric and banded matrices and adaptors, on dense storage.
#pragma once

#include <tilia/ublas/proxies.hpp>

#include <cstddef>

namespace TILIA_UBLAS {

using lower = lower_tag;
using upper = upper_tag;
using unit_lower = unit_lower_tag;
using unit_upper = unit_upper_tag;
/// The triangles without their diagonal.
struct strict_lower {
  static constexpr detail::triangle part{false, true};
};
struct strict_upper {
  static constexpr detail::triangle part{true, true};
};

enum class structure_kind { band, unit_band, symmetric, hermitian };

/// The diagonals that are stored: from `below` under the main one to `above` over it.
struct stored_band {
  detail::index below;
  detail::index above;

  template <class Tag> static stored_band of() {
    constexpr detail::index all = detail::index{1} << 60;
    constexpr detail::index near = Tag::part.unit ? -1 : 0;
    return Tag::part.upper ? stored_band{near, all} : stored_band{all, near};
  }

  bool has(std::size_t i, std::size_t j) const {
    const auto diagonal = static_cast<detail::index>(j - i);
    return -below <= diagonal && diagonal <= above;
  }

  template <class E> auto inside(const E& a) const {
    return detail::masked(detail::masked(a, true, -below), false, -above);
  }
  template <class E> auto outside(const E& a) const {
    return detail::masked(a, true, above + 1) + detail::masked(a, false, below + 1);
  }

  /// The whole matrix, as a formula.
  template <structure_kind Kind, class E> auto meaning(const E& a) const {
    if constexpr (Kind == structure_kind::band)
      return inside(a);
    else if constexpr (Kind == structure_kind::unit_band)
      return inside(a) + detail::identity_over(a);
    else if constexpr (Kind == structure_kind::symmetric)
      return inside(a) + trans(stored_band{0, 0}.outside(inside(a)));
    else
      return inside(a) + herm(stored_band{0, 0}.outside(inside(a)));
  }
};

namespace detail {
template <class M> inline constexpr bool is_dense_matrix = false;
template <class T, class Layout> inline constexpr bool is_dense_matrix<matrix<T, Layout>> = true;

/// An element of a complex Hermitian matrix, whose mirror image may be the one that is stored.
template <class T> class hermitian_reference : public T {
public:
  hermitian_reference(T& stored, bool is_mirrored)
      : T(is_mirrored ? std::conj(stored) : stored), stored_(&stored), is_mirrored_(is_mirrored) {}
  hermitian_reference(const hermitian_reference&) = default;
  ~hermitian_reference() = default;

  hermitian_reference& operator=(const T& value) {
    T::operator=(value);
    *stored_ = is_mirrored_ ? std::conj(value) : value;
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns a value
  hermitian_reference& operator=(const hermitian_reference& other) { return *this = T(other); }
  hermitian_reference& operator+=(const T& x) { return *this = *this + x; }
  hermitian_reference& operator-=(const T& x) { return *this = *this - x; }
  hermitian_reference& operator*=(const T& x) { return *this = *this * x; }
  hermitian_reference& operator/=(const T& x) { return *this = *this / x; }
  friend T number_of(const hermitian_reference& entry) { return entry; }

private:
  T* stored_;
  bool is_mirrored_;
};

} // namespace detail

/// Dense is a matrix of its own, or a view of another's.
template <class Dense, structure_kind Kind>
class structured_matrix
    : public tilia::expression<structured_matrix<Dense, Kind>, 2>,
      public detail::common_members<structured_matrix<Dense, Kind>, typename Dense::value_type> {
  using as_formula = decltype(stored_band().meaning<Kind>(std::declval<const Dense&>()));
  static constexpr bool is_adaptor = !detail::is_dense_matrix<Dense>;
  static constexpr bool mirrored =
      Kind == structure_kind::symmetric || Kind == structure_kind::hermitian;

public:
  using value_type = typename Dense::value_type;
  using dialect = ublas_dialect;
  using storage_category = std::conditional_t<is_adaptor, packed_proxy_tag, packed_tag>;
  static constexpr std::size_t node_count = as_formula::node_count;

  structured_matrix(Dense entries, stored_band stored)
      : entries_(std::move(entries)), stored_(stored) {}
  structured_matrix(const structured_matrix&) = default;
  ~structured_matrix() = default;

  using tilia::expression<structured_matrix, 2>::operator();
  value_type operator()(std::size_t i, std::size_t j) const {
    const value_type own = entries_(i, j);
    if (stored_.has(i, j))
      return own;
    if constexpr (Kind == structure_kind::hermitian && detail::is_complex<value_type>)
      return std::conj(entries_(j, i));
    return mirrored ? entries_(j, i)
                    : value_type(Kind == structure_kind::unit_band && i == j ? 1 : 0);
  }

  /// Throws `shape_error` for an entry that is not stored, which could not be written.
  decltype(auto) operator()(std::size_t i, std::size_t j) {
    if constexpr (std::is_const_v<typename Dense::element>) {
      return std::as_const(*this)(i, j);
    } else if constexpr (Kind == structure_kind::hermitian && detail::is_complex<value_type>) {
      const bool is_mirrored = !stored_.has(i, j);
      return detail::hermitian_reference<value_type>(is_mirrored ? entries_(j, i) : entries_(i, j),
                                                     is_mirrored);
    } else {
      if (!is_writable(detail::checked_position(i, j, shape())))
        detail::throw_not_stored(i, j);
      return stored_.has(i, j) ? entries_(i, j) : entries_(j, i);
    }
  }
  decltype(auto) at_element(std::size_t i, std::size_t j) { return (*this)(i, j); }
  void insert_element(std::size_t i, std::size_t j, const value_type& value) {
    (*this)(i, j) = value;
  }
  void erase_element(std::size_t i, std::size_t j) { (*this)(i, j) = value_type(); }
  bool is_writable(detail::extent place) const {
    return mirrored || stored_.has(static_cast<std::size_t>(place.rows),
                                   static_cast<std::size_t>(place.columns));
  }

  /// Its rows, columns and ranges can be written. Its transpose is a formula.
  template <int Rank, class Slicer,
            std::enable_if_t<!std::is_same_v<Slicer, detail::transposition>, int> = 0>
  auto part(Slicer slicer) {
    return detail::element_part<structured_matrix, detail::window, Rank>(*this, slicer(shape()));
  }

  /// Writes only the entries that are stored.
  template <class E> structured_matrix& operator=(const matrix_expression<E>& source) {
    if (source().shape() == shape())
      entries_ = stored_.inside(source()) + stored_.outside(entries_);
    else
      entries_ = stored_.inside(source());
    return *this;
  }
  /// A matrix of its own takes the other's band too, as in uBLAS.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): overlap is handled
  structured_matrix& operator=(const structured_matrix& source) {
    if constexpr (is_adaptor) {
      *this = source.capture();
    } else {
      entries_ = source.entries_;
      stored_ = source.stored_;
    }
    return *this;
  }
  void swap(structured_matrix& other) {
    static_assert(!is_adaptor, "tilia: adaptors cannot be swapped");
    entries_.swap(other.entries_);
    std::swap(stored_, other.stored_);
  }
  std::size_t lower() const { return static_cast<std::size_t>(stored_.below); }
  std::size_t upper() const { return static_cast<std::size_t>(stored_.above); }
  void resize(std::size_t rows, std::size_t columns, std::size_t below, std::size_t above,
              bool preserve = true) {
    entries_ = stored_.inside(entries_);
    entries_.resize(rows, columns, preserve);
    stored_ = {static_cast<detail::index>(below), static_cast<detail::index>(above)};
  }
  template <class R> structured_matrix& operator+=(const R& right) { return *this = *this + right; }
  template <class R> structured_matrix& operator-=(const R& right) { return *this = *this - right; }
  template <class R> structured_matrix& operator*=(const R& factor) {
    return *this = *this * factor;
  }
  template <class R> structured_matrix& operator/=(const R& divisor) {
    return *this = *this / divisor;
  }
  void clear() { entries_ = stored_.outside(entries_); }
  void resize(std::size_t rows, std::size_t columns, bool preserve) {
    entries_.resize(rows, columns, preserve);
  }
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(std::size_t, std::size_t, Value) = delete; // it takes no value for new entries
  template <class Value, std::enable_if_t<std::is_floating_point_v<Value>, int> = 0>
  void resize(std::size_t, std::size_t, std::size_t, std::size_t,
              Value) = delete; // it takes no value for new entries
  void resize(std::size_t size) { entries_.resize(size, size); }
  template <class Second> void resize(std::size_t size, Second second) {
    static_assert(!std::is_floating_point_v<Second>,
                  "tilia: resize takes no value for new entries");
    if constexpr (std::is_same_v<Second, bool>)
      resize(size, size, second);
    else
      resize(size, static_cast<std::size_t>(second), true);
  }

  as_formula capture() const { return stored_.meaning<Kind>(entries_); }
  detail::extent shape() const { return entries_.shape(); }
  void lower(detail::node* slots) const { capture().lower(slots); }

private:
  Dense entries_;
  stored_band stored_;
};

template <class Tag>
constexpr structure_kind triangle_kind =
    std::is_same_v<Tag, unit_lower> || std::is_same_v<Tag, unit_upper> ? structure_kind::unit_band
                                                                       : structure_kind::band;

/// A view of all of M.
template <class M>
using view_of_all = decltype(detail::part_of<2>(std::declval<M&>()(), detail::everything{}));

/// A triangular, symmetric or Hermitian matrix.
template <class T, class Tag, structure_kind Kind, class Layout, class Array>
struct half_matrix : structured_matrix<matrix<T>, Kind> {
  using base = structured_matrix<matrix<T>, Kind>;
  half_matrix(std::size_t rows, std::size_t columns)
      : base(matrix<T>(rows, columns), stored_band::of<Tag>()) {}
  explicit half_matrix(std::size_t size) : half_matrix(size, size) {}
  half_matrix() : half_matrix(0) {}
  template <class E> half_matrix(const matrix_expression<E>& source) : half_matrix() {
    *this = source;
  }
  using base::operator=;
};

/// The same, over another matrix.
template <class M, class Tag, structure_kind Kind>
struct half_adaptor : structured_matrix<view_of_all<M>, Kind> {
  using base = structured_matrix<view_of_all<M>, Kind>;
  half_adaptor(M& source)
      : base(detail::part_of<2>(source(), detail::everything{}), stored_band::of<Tag>()) {}
  using base::operator=;
};

template <class T, class Tag = lower, class Layout = row_major, class Array = unbounded_array<T>>
using triangular_matrix = half_matrix<T, Tag, triangle_kind<Tag>, Layout, Array>;
template <class T, class Tag = lower, class Layout = row_major, class Array = unbounded_array<T>>
using symmetric_matrix = half_matrix<T, Tag, structure_kind::symmetric, Layout, Array>;
template <class T, class Tag = lower, class Layout = row_major, class Array = unbounded_array<T>>
using hermitian_matrix = half_matrix<T, Tag, structure_kind::hermitian, Layout, Array>;
template <class M, class Tag = lower>
using triangular_adaptor = half_adaptor<M, Tag, triangle_kind<Tag>>;
template <class M, class Tag = lower>
using symmetric_adaptor = half_adaptor<M, Tag, structure_kind::symmetric>;
template <class M, class Tag = lower>
using hermitian_adaptor = half_adaptor<M, Tag, structure_kind::hermitian>;

/// A matrix that is zero outside a band.
template <class T, class Layout = row_major, class Array = unbounded_array<T>>
struct banded_matrix : structured_matrix<matrix<T, Layout>, structure_kind::band> {
  using base = structured_matrix<matrix<T, Layout>, structure_kind::band>;
  banded_matrix(std::size_t rows = 0, std::size_t columns = 0, std::size_t below = 0,
                std::size_t above = 0)
      : base(matrix<T, Layout>(rows, columns),
             {static_cast<detail::index>(below), static_cast<detail::index>(above)}) {}
  template <class E>
  banded_matrix(const matrix_expression<E>& source, std::size_t below = 0, std::size_t above = 0)
      : banded_matrix(0, 0, below, above) {
    *this = source;
  }
  using base::operator=;
};

/// A band of one diagonal.
template <class T, class Layout = row_major, class Array = unbounded_array<T>>
struct diagonal_matrix : banded_matrix<T, Layout> {
  using banded_matrix<T, Layout>::banded_matrix;
  using banded_matrix<T, Layout>::operator=;
  diagonal_matrix() = default;
  explicit diagonal_matrix(std::size_t size) : banded_matrix<T, Layout>(size, size) {}
  template <class Entries, detail::if_array<Entries> = 0>
  diagonal_matrix(std::size_t size, const Entries& entries) : diagonal_matrix(size) {
    detail::check_same_length(size, entries.size());
    for (std::size_t i = 0; i < size; ++i)
      (*this)(i, i) = entries[i];
  }
};

/// A band of another matrix.
template <class M> struct banded_adaptor : structured_matrix<view_of_all<M>, structure_kind::band> {
  using base = structured_matrix<view_of_all<M>, structure_kind::band>;
  banded_adaptor(M& source, std::size_t below = 0, std::size_t above = 0)
      : base(detail::part_of<2>(source(), detail::everything{}),
             {static_cast<detail::index>(below), static_cast<detail::index>(above)}) {}
  using base::operator=;
};
template <class M> using diagonal_adaptor = banded_adaptor<M>;

} // namespace TILIA_UBLAS

namespace std {

/// Adaptors cannot be swapped, and the general std::swap would copy one's entries over the other's.
template <class M, class Tag, tilia::ublas::structure_kind Kind>
void swap(tilia::ublas::half_adaptor<M, Tag, Kind>&,
          tilia::ublas::half_adaptor<M, Tag, Kind>&) = delete;
template <class M>
void swap(tilia::ublas::banded_adaptor<M>&, tilia::ublas::banded_adaptor<M>&) = delete;

} // namespace std
