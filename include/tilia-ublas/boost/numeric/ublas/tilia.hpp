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

namespace opencl {
struct TILIA_LEFT_OUT("own OpenCL back end is") storage {};
struct TILIA_LEFT_OUT("own OpenCL back end is") library {};
} // namespace opencl

#undef TILIA_LEFT_OUT

} // namespace boost::numeric::ublas
