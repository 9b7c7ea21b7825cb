// Other libraries' arithmetic modulo p.
#pragma once

#include "registry.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace benchmarks {

enum class exact_task { product, rank, determinant };

/// A task on row-major n×n matrices with entries in [0, p).
struct exact_job {
  exact_task task;
  std::size_t n;
  std::uint64_t p;
  const std::uint64_t* a;
  const std::uint64_t* b;
};

/// Does a job whose operands are where the library wants them, and leaves them unchanged. Gives the
/// rank, the determinant, or the product's last entry. It is empty if the library cannot do the
/// job.
using prepared_exact = std::function<std::uint64_t()>;

struct exact_peer {
  std::string name;
  std::function<prepared_exact(const exact_job&)> prepare;
};

} // namespace benchmarks
