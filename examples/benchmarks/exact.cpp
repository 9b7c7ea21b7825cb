// Times exact products and eliminations. On a CPU the peers do the same job. A GPU has none that
// can, so there the peer is a floating-point product of the same size.
#include "peers/exact_peer.hpp"
#include "peers/peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <algorithm>
#include <array>
#include <exception>
#include <random>
#include <stdexcept>

namespace benchmarks {
namespace {

using residues = tilia::matrix<tilia::residue>;

struct prime {
  const char* name;
  std::uint64_t value;
};

constexpr std::array<prime, 5> primes{{{"251", 251},
                                       {"16 bits", 65521},
                                       {"26 bits", 67108859},
                                       {"31 bits", 2147483647},
                                       {"61 bits", 2305843009213693951}}};

/// The vendor's product of T, on random data.
template <class T> void add_floating_peer(std::vector<contender>& contenders, std::size_t n) {
  std::vector<T> entries;
  copy(tilia::random_vector<T>(n * n, 1, tilia::uniform{-1, 1}), entries);
  for (const peer& rival : peers<peer>())
    contenders.push_back({rival.name + (sizeof(T) == 4 ? " SGEMM" : " DGEMM"),
                          std::get<preparer<T>>(rival.prepare)(
                              {n, n, n, entries.data(), entries.data(), true, false, false})
                              .run});
}

/// Adds the peers that can do a job, and checks that they agree with Tilia.
void add_exact_peers(std::vector<contender>& contenders, exact_task task, const residues& a,
                     const residues& b, std::uint64_t expected) {
  const std::size_t n = a.size1();
  std::vector<std::uint64_t> entries(2 * n * n);
  copy(a, tilia::strided_matrix{entries.data(), n, n, static_cast<std::ptrdiff_t>(n), 1});
  copy(b, tilia::strided_matrix{&entries[n * n], n, n, static_cast<std::ptrdiff_t>(n), 1});
  for (const exact_peer& rival : peers<exact_peer>()) {
    const prepared_exact run =
        wanted_peer(rival.name)
            ? rival.prepare({task, n, a.modulus().value(), entries.data(), &entries[n * n]})
            : nullptr;
    if (run && run() != expected)
      throw std::runtime_error(rival.name + " and Tilia disagree");
    if (run)
      contenders.push_back({rival.name, run});
  }
}

residues random_residues(std::size_t n, const prime& p) {
  const tilia::uniform<std::uint64_t> spread{0, p.value - 1};
  return {tilia::random_matrix<std::uint64_t>(n, n, std::random_device()(), spread),
          tilia::modulus(p.value)};
}

void time_product(const prime& p, std::size_t n) {
  const std::string title = fmt::format("product {}, modulo {}", n, p.name);
  if (!wanted(title))
    return;
  const residues a = random_residues(n, p);
  const residues b = random_residues(n, p);
  residues c = prod(a, b);
  if (c(n - 1, n - 1) != inner_prod(row(a, n - 1), column(b, n - 1)).value())
    throw std::runtime_error(title + " is wrong");
  std::vector<contender> contenders{finished("Tilia", [&] { c = prod(a, b); })};
  if (on_gpu())
    add_floating_peer<double>(contenders, n);
  else
    add_exact_peers(contenders, exact_task::product, a, b, c(n - 1, n - 1));
  report_rate(title, contenders, n, "OP");
}

template <class T> void time_integers(std::size_t n) {
  const std::string title = fmt::format("product {}, int{}", n, 8 * sizeof(T));
  if (!wanted(title))
    return;
  const tilia::matrix<T> a =
      tilia::random_matrix<std::uint64_t>(n, n, 1, tilia::uniform{0UL, ~0UL});
  const tilia::matrix<T> b = trans(a);
  tilia::matrix<typename decltype(prod(a, b))::value_type> c = prod(a, b);
  if (c(n - 1, 3) != inner_prod(row(a, n - 1), column(b, 3)).value())
    throw std::runtime_error(title + " is wrong");
  std::vector<contender> contenders{finished("Tilia", [&] { c = prod(a, b); })};
  if (on_gpu())
    add_floating_peer<float>(contenders, n);
  report_rate(title, contenders, n, "OP");
}

void time_elimination(exact_task task, const prime& p, std::size_t n) {
  const bool ranks = task == exact_task::rank;
  const std::string title =
      fmt::format("{} {}, modulo {}", ranks ? "rank" : "determinant", n, p.name);
  if (!wanted(title))
    return;
  const residues a = random_residues(n, p);
  const auto run = [&] { return ranks ? rank(a) : determinant(a).value(); };
  std::vector<contender> contenders{{"Tilia", run}};
  if (!on_gpu())
    add_exact_peers(contenders, task, a, a, run());
  report(title, contenders, 0, "ms");
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  const std::size_t n = on_gpu() ? 8192 : 2048;
  std::random_device random;
  for (const std::size_t size : {n, n / 8 + random() % (n / 2)}) {
    for (const prime& p : primes)
      time_product(p, size);
    time_integers<std::int8_t>(size);
    time_integers<std::int16_t>(size);
    time_integers<std::int32_t>(size);
    time_integers<std::int64_t>(size);
  }
  for (const exact_task task : {exact_task::rank, exact_task::determinant})
    for (const prime& p : primes)
      time_elimination(task, p, 4096);
}
