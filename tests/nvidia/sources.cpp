// Writes the source of every kernel that an NVIDIA card would get into the present folder, with no
// such card. It defines some of OpenCL's functions itself, so that nothing is built or launched. It
// fails if a product could store before all of its kernels were built.
#include "runtime/context.hpp"

#include <tilia/opencl.hpp>
#include <tilia/tilia.hpp>

#include <dlfcn.h>
#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <list>
#include <set>

#define NEXT(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace {

/// Of the card that is being played, or 0 while calls go to the real driver.
unsigned compute_capability = 0;
std::string last_source;

template <class T> void multiply(std::size_t m, std::size_t n) {
  const tilia::matrix<T> a(m, 3072);
  const tilia::matrix<T> b(3072, n);
  const tilia::matrix<tilia::detail::promoted_t<T>> c = prod(a, b);
}

/// A context that has built nothing, and has passed every self-check.
tilia::device card(const tilia::device& real) {
  static auto* const never_closed = new std::list<tilia::detail::context>;
  tilia::detail::device_profile profile = real.context().profile();
  profile.type = tilia::device_type::gpu;
  profile.compute_capability = compute_capability;
  profile.shares_host_memory = false;
  profile.limits = {std::size_t{8} << 30, std::size_t{1} << 30, 48 << 10, 1024, 132, true, true};
  tilia::detail::context& made = never_closed->emplace_back(real.context().id(), profile);
  for (const char* family : {"tensor", "mma"})
    for (const char* type : {"f32", "f64", "fp16", "bf16", "int8"})
      made.failure_of(fmt::format("{} {}", family, type), [](tilia::detail::execution&) {});
  made.failure_of("co-residency", [](tilia::detail::execution&) {});
  while (made.count_scan() < 1000) // so that it queues every candidate
    ;
  return tilia::device(made);
}

std::size_t builds = 0;
std::size_t builds_at_first_store = 0;

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  if (compute_capability == 0)
    return NEXT(clCreateProgramWithSource)(context, count, texts, lengths, status);
  last_source.assign(texts[0], lengths[0]);
  const char* stand_in = "kernel void nothing() {} kernel void stores() {}";
  return NEXT(clCreateProgramWithSource)(context, 1, &stand_in, nullptr, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  return NEXT(clBuildProgram)(program, count, devices, compute_capability == 0 ? options : "",
                              notify, data);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  if (compute_capability == 0)
    return NEXT(clCreateKernel)(program, name, status);
  static std::set<std::string> written;
  const auto has = [](const char* file) { return last_source.contains(file); };
  ++builds;
  if ((has("// ops/gemm/nvidia/") || has("// ops/last_group.cl") ||
       has("// solvers/dense/gpu/tiles.cl") || has("// solvers/dense/gpu/lu_panel.cl")) &&
      written.insert(last_source).second)
    std::ofstream(fmt::format("{}-{}-{}.cl", compute_capability, name, written.size()))
        << last_source;
  // Where the depth is cut, only the sum of its parts goes to the destination.
  const bool stores = std::string(name) == "multiply_fp16x3" || std::string(name) == "add_parts";
  return NEXT(clCreateKernel)(program, stores ? "stores" : "nothing", status);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint position, size_t bytes, const void* value) {
  return compute_capability == 0 ? NEXT(clSetKernelArg)(kernel, position, bytes, value)
                                 : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* events, cl_event* event) {
  if (compute_capability == 0)
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                        events, event);
  std::array<char, 16> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  if (std::string(name.data()) == "stores")
    builds_at_first_store = builds;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main() try {
  tilia::set_cache_directory("");
  const tilia::device real = tilia::current_device();
  for (const auto method : {tilia::product_method::tensor, tilia::product_method::mma}) {
    compute_capability = method == tilia::product_method::tensor ? 90 : 80;
    const tilia::scoped_device scope(card(real));
    {
      const tilia::scoped_settings unpacked({tilia::product_method::direct, 0});
      multiply<double>(1024, 1024);
      multiply<float>(20, 20);
    }
    const tilia::scoped_settings forced({method, 0});
    norm_2(tilia::vector<float>(100000));
    tilia::matrix<float> square(200, 200);
    tilia::detail::factor_lu(tilia::detail::target_of(square));
    for (const auto& [m, n] :
         {std::pair(512U, 512U), std::pair(1024U, 1024U), std::pair(8448U, 3072U)}) {
      multiply<float>(m, n);
      if (builds_at_first_store != builds)
        throw std::runtime_error("a kernel was built after the first that may store was launched");
      multiply<tilia::half>(m, n);
      multiply<tilia::bfloat16>(m, n);
      multiply<double>(m, n);
      multiply<std::int8_t>(m, n);
    }
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
