// Other libraries' factorizations. Each is timed with a copy of the matrix, as Tilia's objects are.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

namespace benchmarks {

enum class factorization { lu, cholesky, qr };

/// An n×n matrix, column by column.
template <class T> struct solver_job {
  factorization kind;
  std::size_t n;
  const T* a;
};

/// Gives a function that copies the matrix, factors it, and waits.
template <class T>
using solver_preparer = std::function<std::function<void()>(const solver_job<T>&)>;

struct solver_peer {
  std::string name;
  std::tuple<solver_preparer<float>, solver_preparer<double>> prepare;
};

inline std::vector<solver_peer>& solver_peers() {
  static std::vector<solver_peer> all;
  return all;
}

template <class Prepare> bool register_solver_peer(const std::string& name, Prepare prepare) {
  solver_peers().push_back({name, {prepare, prepare}});
  return true;
}

/// The routine for T, out of those for float and for double.
template <class T, class Single, class Double> auto routine(Single* single, Double* twice) {
  return std::get<std::is_same_v<T, double>>(std::tuple(single, twice));
}

} // namespace benchmarks
