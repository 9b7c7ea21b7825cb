// A ViennaCL program with its own kernel, context and buffer.
#define VIENNACL_WITH_OPENCL
#include <viennacl/ocl/backend.hpp>
#include <viennacl/tools/random.hpp>
#include <viennacl/tools/timer.hpp>
#include <viennacl/vector.hpp>

#include <iostream>
#include <vector>

namespace {

const char* const source = R"(
kernel void square_plus(global const float* x, global float* y, float shift, uint size) {
  for (uint i = get_global_id(0); i < size; i += get_global_size(0))
    y[i] = x[i] * x[i] + shift;
})";

void own_kernel() {
  viennacl::vector<float> x(3);
  viennacl::vector<float> y(3);
  viennacl::copy(std::vector<float>{1, 2, 3}, x);
  viennacl::ocl::kernel& kernel =
      viennacl::ocl::current_context().add_program(source, "own").get_kernel("square_plus");
  viennacl::ocl::enqueue(kernel(x, y, 0.5F, static_cast<cl_uint>(x.size())));
  viennacl::backend::finish();
  std::cout << y << '\n';
}

void own_context() {
  cl_device_id id = viennacl::ocl::current_device().id();
  cl_context context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, id, 0, nullptr);
  std::vector<float> host{4, 5};
  cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, host.data(), nullptr);
  viennacl::ocl::setup_context(1, context, id, queue);
  viennacl::ocl::switch_context(1);

  viennacl::vector<float> x(memory, 2);
  x *= 2.F;
  x[0] = 1;
  const char* text = source;
  cl_program built = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  VIENNACL_ERR_CHECK(clBuildProgram(built, 1, &id, nullptr, nullptr, nullptr));
  viennacl::ocl::program& adopted = viennacl::ocl::current_context().add_program(built, "adopted");
  viennacl::ocl::enqueue(adopted.add_kernel(clCreateKernel(built, "square_plus", nullptr),
                                            "square_plus")(x, x, 1.F, 2U));
  clEnqueueReadBuffer(queue, x.handle().opencl_handle().get(), CL_TRUE, 0, 8, host.data(), 0,
                      nullptr, nullptr);
  std::cout << host[0] << ' ' << host[1] << ' '
            << (viennacl::ocl::current_context().handle().get() == context) << '\n';
  viennacl::ocl::switch_context(0);
}

} // namespace

int main() try {
  viennacl::tools::timer clock;
  clock.start();
  viennacl::ocl::current_context().switch_device(viennacl::ocl::current_context().devices()[0]);
  own_kernel();
  own_context();
  const float drawn = viennacl::tools::uniform_random_numbers<float>()();
  std::cout << (drawn >= 0 && drawn <= 1) << (clock.get() > 0)
            << viennacl::ocl::get_platforms().empty()
            << viennacl::ocl::current_device().info().empty() << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
