// Text in the format of uBLAS: `[3](1,2,3)` and `[2,2]((1,2),(3,4))`. The stream's precision and
// flags apply. Its locale does not, since a decimal comma could not be read back.
#pragma once

#include <tilia/detail/export.hpp>
#include <tilia/detail/stored.hpp>
#include <tilia/error.hpp>
#include <tilia/wrap.hpp>

#include <cstddef>
#include <istream>
#include <ostream>
#include <vector>

namespace tilia {

namespace detail {

/// Prints at most `limit` rows and columns, and computes no others.
TILIA_API void print(std::ostream& out, node& root, int rank, extent limit);

struct parsed_text {
  extent size;
  std::vector<std::byte> entries; // row by row
};

/// Throws `format_error`.
TILIA_API parsed_text parse(std::istream& in, element_type type, int rank);

/// Sets the stream's failbit, and rethrows the present error if the stream asks for exceptions.
TILIA_API void fail_stream(std::istream& in);

template <class E> struct corner_of {
  E source;
  extent limit;

  friend std::ostream& operator<<(std::ostream& out, const corner_of& shown) {
    print(out, lowered<E>(shown.source).root(), E::rank, shown.limit);
    return out;
  }
};

} // namespace detail

/// Prints a matrix, a vector or a scalar.
template <class E, int Rank>
std::ostream& operator<<(std::ostream& out, const expression<E, Rank>& e) {
  detail::print(out, detail::lowered<E>(e()).root(), Rank, e().shape());
  return out;
}

/// For printing: the size, the first rows and columns, and `...` for the rest.
template <class E, int Rank>
auto corner(const expression<E, Rank>& e, unsigned rows = 4, unsigned columns = 4) {
  return detail::corner_of<detail::captured_t<const E>>{e().capture(), {rows, columns}};
}

/// Reads into a matrix, a vector or a view. Throws `format_error`, which says what is wrong and
/// where, and then the target is unchanged.
template <class To, detail::if_expression<To> = 0> void read(std::istream& in, To&& to) {
  using T = std::conditional_t<detail::is_residue<detail::value_t<To>>, std::int64_t,
                               detail::value_t<To>>;
  const detail::parsed_text text = detail::parse(in, detail::type_of<T>(), detail::rank_of<To>);
  to = detail::wrapped<detail::rank_of<To>>(strided_matrix{
      reinterpret_cast<const T*>(text.entries.data()), static_cast<std::size_t>(text.size.rows),
      static_cast<std::size_t>(text.size.columns), text.size.columns, 1});
}

/// The same as `read`, but bad text sets the stream's failbit, as it does for a number.
template <class E, class T, int Rank, class Dialect>
std::istream& operator>>(std::istream& in, detail::stored<E, T, Rank, Dialect>& to) {
  try {
    read(in, to());
  } catch (const format_error&) {
    detail::fail_stream(in);
  }
  return in;
}

} // namespace tilia
