// Each file here registers one of the other libraries, and is built if that one is installed.
#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace benchmarks {

template <class Peer> std::vector<Peer>& peers() {
  static std::vector<Peer> all;
  return all;
}

template <class Peer> bool register_peer(Peer peer) {
  peers<Peer>().push_back(std::move(peer));
  return true;
}

/// A library that takes jobs of `float` and of `double`.
template <template <class> class Preparer> struct real_peer {
  template <class Prepare>
  real_peer(std::string called, Prepare either)
      : name(std::move(called)), prepare(either, either) {}

  std::string name;
  std::tuple<Preparer<float>, Preparer<double>> prepare;
};

/// The routine for T, out of those for float and for double.
template <class T, class Single, class Double> auto routine(Single* single, Double* twice) {
  return std::get<std::is_same_v<T, double>>(std::tuple(single, twice));
}

} // namespace benchmarks
