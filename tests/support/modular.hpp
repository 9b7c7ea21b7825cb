// Arithmetic modulo p by plain loops in 128 bits, which share no code with the library.
#pragma once

#include "support/rows.hpp"

#include <cstdint>
#include <random>

namespace tests {

using word = std::uint64_t;
__extension__ using wide = unsigned __int128;
using residues = tilia::matrix<tilia::residue>;

inline word times(word a, word b, word p) { return static_cast<word>(wide{a} * b % p); }

inline rows<word> random_below(word p, std::size_t m, std::size_t n, unsigned seed) {
  std::mt19937_64 random(seed);
  return tabulate<word>(m, n, [&](std::size_t, std::size_t) { return random() % p; });
}

inline rows<word> product_modulo(const rows<word>& a, const rows<word>& b, word p) {
  rows<word> c = filled<word>(a.size(), b[0].size(), 0);
  for (std::size_t i = 0; i < a.size(); ++i)
    for (std::size_t l = 0; l < b.size(); ++l)
      for (std::size_t j = 0; j < b[0].size(); ++j)
        c[i][j] = static_cast<word>((wide{a[i][l]} * b[l][j] + c[i][j]) % p);
  return c;
}

template <class Layout = tilia::row_major>
tilia::matrix<tilia::residue, Layout> modulo(word p, const rows<word>& entries) {
  tilia::matrix<tilia::residue, Layout> made(entries.size(), entries[0].size(), tilia::modulus(p));
  for (std::size_t i = 0; i < made.size1(); ++i)
    for (std::size_t j = 0; j < made.size2(); ++j)
      made(i, j) = entries[i][j];
  return made;
}

/// The entries of an expression of residues.
template <class E> rows<word> values_of(const tilia::matrix_expression<E>& e) {
  const residues all = e;
  return tabulate<word>(all.size1(), all.size2(),
                        [&](std::size_t i, std::size_t j) { return all(i, j).value(); });
}

} // namespace tests
