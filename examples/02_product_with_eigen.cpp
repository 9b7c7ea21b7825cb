// The same product with Eigen: by copying, and then in Eigen's own memory.
#include "stopwatch.hpp"

#include <tilia/adapters/eigen.hpp>
#include <tilia/tilia.hpp>

#include <iostream>

int main() try {
  using row_major = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const row_major eigen_a = row_major::Random(400, 400);
  const Eigen::MatrixXf eigen_b = Eigen::MatrixXf::Random(400, 400);
  Eigen::MatrixXf expected;
  std::cout << "Eigen: " << milliseconds_for([&] { expected = eigen_a * eigen_b; }) << " ms\n";

  bool right = true;
  for (const tilia::device& device : tilia::devices()) {
    const tilia::scoped_device scope(device); // until the end of this pass of the loop

    tilia::matrix<float> a;
    tilia::matrix<float, tilia::column_major> b;
    tilia::copy(eigen_a, a);
    tilia::copy(eigen_b, b);
    tilia::matrix<float> c = prod(a, b); // builds the kernels
    tilia::finish();
    const double time = milliseconds_for([&] {
      c = prod(a, b);
      tilia::finish();
    });
    Eigen::MatrixXf copied;
    tilia::copy(c, copied);

    // wrap() needs no copies on a CPU. The statement is finished when it returns.
    Eigen::MatrixXf in_place(400, 400);
    tilia::wrap(in_place) = prod(tilia::wrap(eigen_a), tilia::wrap(eigen_b));

    const bool agrees = copied.isApprox(expected) && in_place.isApprox(expected);
    std::cout << device.name() << ": " << time << (agrees ? " ms, right\n" : " ms, WRONG\n");
    right = right && agrees;
  }
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
