// Times products of complex and 16-bit entries, and batches of small products.
#include "peers/peer.hpp"
#include "peers/typed_peer.hpp"
#include "timing.hpp"

#include <fmt/core.h>
#include <tilia/tilia.hpp>

#include <exception>
#include <stdexcept>

namespace benchmarks {
namespace {

template <class T>
void time_products(const char* name, entry_type type, std::size_t n, std::size_t count = 1) {
  const std::string title = count == 1 ? fmt::format("{} {}", name, n)
                                       : fmt::format("{} {}, a batch of {}", name, n, count);
  if (!wanted(title))
    return;
  const tilia::matrix<T> a = tilia::random_matrix<T>(count * n, n, 1, tilia::uniform{-1, 1});
  const tilia::matrix<T> b = tilia::random_matrix<T>(count * n, n, 2, tilia::uniform{-1, 1});
  tilia::matrix<T> c;
  const auto multiply = [&] {
    if (count == 1)
      c = prod(a, b);
    else
      c = batch_prod(a, b);
  };
  multiply();
  const std::size_t last = count * n - 1;
  const auto expected = prod(row(a, last), subrange(b, last + 1 - n, last + 1, 0, n));
  if (!(norm_2(row(c, last) - expected) <= (sizeof(T) == 2 ? 1e-2 : 1e-5) * norm_2(expected)))
    throw std::runtime_error(title + " is wrong");

  std::vector<contender> contenders{finished("Tilia", multiply)};
  if (tilia::current_device().platform().contains("NVIDIA") && cublas_typed()) {
    const ordinary_memory<std::byte> entries = uninitialised<std::byte>(count * n * n * sizeof(T));
    copy(a, tilia::strided_matrix{reinterpret_cast<T*>(entries.get()), count * n, n,
                                  static_cast<std::ptrdiff_t>(n), 1});
    contenders.push_back({"cuBLAS", cublas_typed()({type, sizeof(T), n, count, entries.get()})});
  }
  const bool is_complex = type == entry_type::complex || type == entry_type::double_complex;
  report(title, contenders,
         (is_complex ? 8 : 2) * static_cast<double>(count * n * n * n) * (on_gpu() ? 1e-12 : 1e-9),
         on_gpu() ? "TFLOP/s" : "GFLOP/s");
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  const std::size_t n = on_gpu() ? 8192 : 1024;
  time_products<std::complex<float>>("complex float", entry_type::complex, n);
  time_products<std::complex<double>>("complex double", entry_type::double_complex, n / 2);
  time_products<tilia::half>("half", entry_type::half, n);
  time_products<tilia::bfloat16>("bfloat16", entry_type::bfloat16, n);
  for (const std::size_t size : {8U, 32U, 100U})
    time_products<float>("float", entry_type::real, size, size < 100 ? 10000 : 1000);
}
