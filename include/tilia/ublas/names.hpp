// The namespace of the uBLAS layer, and the names in it that are Tilia's own.
#pragma once

#include <tilia/tilia.hpp>

// With the target tilia::ublas the layer is uBLAS itself, which programs may reopen.
#if __has_include(<boost/numeric/ublas/tilia.hpp>)
#define TILIA_UBLAS boost::numeric::ublas
namespace TILIA_UBLAS {}
namespace tilia {
namespace ublas = TILIA_UBLAS; // NOLINT(misc-unused-alias-decls)
}
#else
#define TILIA_UBLAS tilia::ublas
#endif

namespace TILIA_UBLAS {

// NOLINTBEGIN(misc-unused-using-decls)
// Under a using-directive, these would clash with the global names of a program.
namespace detail {
namespace core = tilia::detail;
namespace op = core::op; // NOLINT(misc-unused-alias-decls)
using core::assigned_inline, core::binary, core::check_assignment, core::check_room,
    core::check_rows, core::check_same_length, core::check_same_size, core::checked_position,
    core::checked_size, core::compressed_rows, core::constant_entries, core::container,
    core::converted, core::could_expose, core::diagonal_values, core::element_type,
    core::entry_cache, core::entry_t, core::everything, core::exchange_rows, core::extent,
    core::factor_lu, core::factor_lu_unpivoted, core::gathered_tag, core::handle,
    core::identity_over, core::if_expression, core::index, core::indicator, core::indicator_of,
    core::is_complex, core::is_expression, core::is_stored, core::lowered, core::magnitude,
    core::masked, core::node, core::number_beside_t, core::number_t, core::one_column,
    core::one_row, core::part_of, core::positions, core::promoted_t, core::random_access,
    core::rank_of, core::real_t, core::slices, core::storage_policy, core::summed_t,
    core::target_of, core::throw_empty, core::throw_not_stored, core::tiny_size, core::transposing,
    core::transposition, core::triangle, core::type_of, core::value_t, core::view, core::window;
} // namespace detail

using tilia::column;
using tilia::column_major;
using tilia::conj;
using tilia::element_div;
using tilia::element_prod;
using tilia::herm;
using tilia::imag;
using tilia::index_norm_inf;
using tilia::inner_prod;
using tilia::inplace_solve;
using tilia::lower_tag;
using tilia::matrix_expression;
using tilia::noalias;
using tilia::norm_1;
using tilia::norm_2;
using tilia::norm_frobenius;
using tilia::norm_inf;
using tilia::outer_prod;
using tilia::prod;
using tilia::project;
using tilia::range;
using tilia::real;
using tilia::row;
using tilia::row_major;
using tilia::scalar_expression;
using tilia::slice;
using tilia::solve;
using tilia::subrange;
using tilia::subslice;
using tilia::sum;
using tilia::trans;
using tilia::unit_lower_tag;
using tilia::unit_upper_tag;
using tilia::upper_tag;
using tilia::vector_expression;
// NOLINTEND(misc-unused-using-decls)

template <class C> using vector_container = vector_expression<C>;
template <class C> using matrix_container = matrix_expression<C>;
template <class Index = std::size_t, class Step = std::ptrdiff_t> using basic_range = range;
template <class Index = std::size_t, class Step = std::ptrdiff_t> using basic_slice = slice;

using bad_argument = tilia::shape_error;
using bad_index = tilia::shape_error;
using bad_size = tilia::shape_error;
using singular = tilia::singular_error;
using external_logic = tilia::error;
using internal_logic = tilia::error;

/// A matrix's `orientation_category`.
struct row_major_tag {};
struct column_major_tag {};

/// A container's `storage_category`.
struct unknown_storage_tag {};
struct sparse_proxy_tag : unknown_storage_tag {};
struct sparse_tag : sparse_proxy_tag {};
struct packed_proxy_tag : sparse_proxy_tag {};
struct packed_tag : packed_proxy_tag {};
struct dense_proxy_tag : packed_proxy_tag {};
struct dense_tag : dense_proxy_tag {};

/// As a base, it leads argument lookup here.
struct ublas_object {};

namespace detail {

template <class Layout> constexpr bool is_row_major = Layout::order == tilia::row_major::order;
template <class Layout>
using orientation_t = std::conditional_t<is_row_major<Layout>, row_major_tag, column_major_tag>;

/// As a template argument it leads argument lookup to `std`, on which uBLAS programs rely. It also
/// keeps the linker from taking these containers for those of a library built on real uBLAS.
template <class T> struct allocator : std::allocator<T> {
  template <class U> struct rebind {
    using other = allocator<U>;
  };
};

} // namespace detail

} // namespace TILIA_UBLAS
