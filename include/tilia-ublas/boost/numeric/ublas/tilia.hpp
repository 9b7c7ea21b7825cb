// What each of uBLAS's headers includes, once the target tilia::ublas has put them ahead of
// Boost's.
#pragma once

#include <tilia/ublas.hpp>

// Programs come to rely on what uBLAS's headers include.
#include <boost/config.hpp>
#include <boost/core/enable_if.hpp>
#include <boost/mpl/if.hpp>
#include <boost/static_assert.hpp>
#include <boost/type_traits.hpp>

#include <cstdlib>
#include <limits>
#include <sstream>

// For the code that programs add to the namespace.
#define BOOST_UBLAS_INLINE inline
#define BOOST_UBLAS_CHECK(condition, failure)                                                      \
  ((condition) ? void() : throw tilia::shape_error(#failure ": " #condition " does not hold"))

namespace boost::numeric::ublas {

#define TILIA_LEFT_OUT(what) __attribute__((unavailable("tilia: uBLAS's " what " left out")))

// Its constructors keep a use from giving a second error.
template <class... Parameters> struct TILIA_LEFT_OUT("tensors are") tensor {
  tensor(std::initializer_list<std::size_t> /*sizes*/ = {});
};
template <class... Parameters>
struct TILIA_LEFT_OUT("views of other arrays are") compressed_matrix_view {};

template <class... Parameters> struct TILIA_LEFT_OUT("adaptors of arrays are") array_adaptor {};
template <class... Parameters>
struct TILIA_LEFT_OUT("adaptors of arrays are") shallow_array_adaptor {};
template <class M> struct TILIA_LEFT_OUT("vectors of lines are") matrix_row_vector {};
template <class M> struct TILIA_LEFT_OUT("vectors of lines are") matrix_column_vector {};
template <class T, std::size_t Size> struct TILIA_LEFT_OUT("fixed containers are") fixed_vector {};
template <class T, std::size_t Rows, std::size_t Columns, class Layout = row_major>
struct TILIA_LEFT_OUT("fixed containers are") fixed_matrix {};

#define TILIA_NO_ROUTINE(space, name)                                                              \
  namespace space {                                                                                \
  template <class... X> TILIA_LEFT_OUT(#name " is") void name(X&&...);                             \
  }

TILIA_NO_ROUTINE(blas_1, rot)
TILIA_NO_ROUTINE(blas_2, tmv)
TILIA_NO_ROUTINE(blas_2, tsv)
TILIA_NO_ROUTINE(blas_2, sr)
TILIA_NO_ROUTINE(blas_2, hr)
TILIA_NO_ROUTINE(blas_2, sr2)
TILIA_NO_ROUTINE(blas_2, hr2)
TILIA_NO_ROUTINE(blas_3, tmm)
TILIA_NO_ROUTINE(blas_3, tsm)
TILIA_NO_ROUTINE(blas_3, srk)
TILIA_NO_ROUTINE(blas_3, hrk)
TILIA_NO_ROUTINE(blas_3, sr2k)
TILIA_NO_ROUTINE(blas_3, hr2k)

namespace opencl {
struct TILIA_LEFT_OUT("own OpenCL back end is") storage {};
struct TILIA_LEFT_OUT("own OpenCL back end is") library {};
} // namespace opencl

#undef TILIA_NO_ROUTINE
#undef TILIA_LEFT_OUT

} // namespace boost::numeric::ublas
