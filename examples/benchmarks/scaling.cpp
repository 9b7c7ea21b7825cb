// Times work beyond one device: products under a memory limit, large copies, and shared products.
#include "peers/peer.hpp"
#include "timing.hpp"

#include <CL/opencl.hpp>
#include <fmt/core.h>
#include <tilia/opencl.hpp>
#include <tilia/tilia.hpp>

#include <exception>
#include <random>
#include <stdexcept>

namespace benchmarks {
namespace {

auto square(const ordinary_memory<float>& entries, std::size_t n) {
  return wrap(tilia::strided_matrix{entries.get(), n, n, static_cast<std::ptrdiff_t>(n), 1});
}

ordinary_memory<float> random_entries(std::size_t n, std::uint64_t seed) {
  ordinary_memory<float> entries = uninitialised<float>(n * n);
  square(entries, n) = tilia::random_matrix<float>(n, n, seed, tilia::uniform{-1, 1});
  return entries;
}

template <class A, class B, class C> void check_product(const A& a, const B& b, const C& c) {
  const tilia::vector<double> x = tilia::random_vector<double>(c.size2(), 3);
  const tilia::vector<double> expected = prod(a, prod(b, x));
  if (!(norm_2(prod(c, x) - expected) < 1e-5 * norm_2(expected)))
    throw std::runtime_error("the product is wrong");
}

/// Calls `run` under a limit, and checks that it was kept.
template <class Run> void limited(std::size_t limit, Run run) {
  tilia::set_memory_limit(limit);
  run();
  if (memory_used(tilia::current_device()).most > limit)
    throw std::runtime_error("the limit was exceeded");
  tilia::set_memory_limit(tilia::no_memory_limit);
}

void time_limited(std::size_t n, std::size_t limit) {
  const std::string title =
      fmt::format("float {} in the user's memory, limit {} MiB", n, limit >> 20);
  if (!wanted(title))
    return;
  const ordinary_memory<float> a = random_entries(n, 1);
  const ordinary_memory<float> b = random_entries(n, 2);
  const ordinary_memory<float> c = uninitialised<float>(n * n);
  const auto multiply = [&] { square(c, n) = prod(square(a, n), square(b, n)); };
  limited(limit, multiply);
  check_product(square(a, n), square(b, n), square(c, n));
  std::vector<contender> contenders{{"Tilia", [&] { limited(limit, multiply); }}};
  if (!on_gpu())
    contenders.push_back({"with no limit", multiply});
  for (const peer& rival : peers<peer>())
    if (on_gpu() && wanted_peer(rival.name))
      contenders.push_back(
          {rival.name == "cuBLAS" ? "cuBLAS with all on the GPU" : rival.name,
           std::get<preparer<float>>(rival.prepare)({n, n, n, a.get(), b.get(), true, true, false})
               .run});
  report_rate(title, contenders, n, "FLOP");
}

void time_copies(std::size_t mebibytes) {
  const std::string title = fmt::format("copy of {} MiB", mebibytes);
  if (!wanted(title))
    return;
  const std::size_t bytes = mebibytes << 20;
  std::vector<float> entries(bytes / sizeof(float), 1);
  tilia::vector<float> x;
  const cl::CommandQueue queue(native_queue(tilia::current_device()), true);
  const cl::Buffer plain(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
  report(title + " to the device",
         {finished("Tilia", [&] { copy(entries, x); }),
          {"the driver",
           [&] {
             queue.enqueueWriteBuffer(plain, CL_TRUE, 0, bytes, entries.data());
             queue.finish();
           }}},
         static_cast<double>(bytes) * 1e-9, "GB/s");
  report(
      title + " from the device",
      {finished("Tilia", [&] { copy(x, entries); }),
       {"the driver", [&] { queue.enqueueReadBuffer(plain, CL_TRUE, 0, bytes, entries.data()); }}},
      static_cast<double>(bytes) * 1e-9, "GB/s");
}

void time_sharing(std::size_t n, std::size_t limit) {
  const std::string title = fmt::format(
      "float {} shared among {} devices{}", n, tilia::devices().size(),
      limit != tilia::no_memory_limit ? fmt::format(", limit {} MiB", limit >> 20) : "");
  if (tilia::devices().size() < 2 || !wanted(title))
    return;
  const tilia::matrix<float> a = tilia::random_matrix<float>(n, n, 1, tilia::uniform{-1, 1});
  const tilia::matrix<float> b = tilia::random_matrix<float>(n, n, 2, tilia::uniform{-1, 1});
  tilia::matrix<float> c;
  const auto among = [&](const std::vector<tilia::device>& devices) {
    tilia::share_products(devices);
    limited(limit, [&] { c = prod(a, b); });
    tilia::share_products({});
  };
  among(tilia::devices());
  check_product(a, b, c);
  report_rate(title,
              {finished("Tilia", [&] { among(tilia::devices()); }),
               finished("the best alone", [&] { among({}); })},
              n, "FLOP");
}

} // namespace
} // namespace benchmarks

void benchmarks::time_cases() {
  const std::size_t n = on_gpu() ? 32768 : 4096;
  std::random_device random;
  // On a GPU the limit is one matrix, and on a CPU a quarter of the two operands.
  for (const std::size_t size : {n, n / 4 + random() % (n / 2)})
    time_limited(size, size * size * (on_gpu() ? 4 : 2));
  if (on_gpu())
    for (const std::size_t mebibytes : {1024U, 64U, 8U})
      time_copies(mebibytes);
  const std::size_t shared = on_gpu() ? 12000 : 4000;
  time_sharing(shared / 4, tilia::no_memory_limit);
  time_sharing(shared, tilia::no_memory_limit);
  time_sharing(shared, shared * shared * 2);
}
