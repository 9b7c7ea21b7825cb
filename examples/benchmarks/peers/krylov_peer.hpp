// Other libraries' Krylov methods.
#pragma once

#include "sparse_peer.hpp"

#include <string>

namespace benchmarks {

enum class krylov { cg, bicgstab, gmres };

constexpr int gmres_restart = 30;

struct krylov_peer {
  std::string name;
  /// Gives a function that takes so many iterations from zero, for a b of ones, and waits. It gives
  /// none if the peer lacks the method.
  std::function<std::function<void()>(const sparse_job<double>&, krylov, int iterations)> prepare;
};

} // namespace benchmarks
