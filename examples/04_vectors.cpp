// Vectors, reductions and scalars: conjugate gradients, with one wait in each ten steps.
#include <tilia/tilia.hpp>

#include <iostream>

int main() try {
  // A symmetric positive definite system, made on the device.
  constexpr std::size_t n = 1000;
  const tilia::matrix<float> r = tilia::random_matrix<float>(n, n, 1, tilia::uniform{-1, 1});
  const tilia::matrix<float> a = prod(trans(r), r) / n + tilia::identity_matrix<float>(n);
  const tilia::vector<float> b(n, 1);

  tilia::vector<float> x(n);
  tilia::vector<float> residual = b;
  tilia::vector<float> direction = b;
  tilia::vector<float> image;

  // A reduction gives a tilia::scalar. It stays on the device until it is used as a number.
  tilia::scalar<float> squared = inner_prod(residual, residual);
  for (int step = 1; step <= 100; ++step) {
    image = prod(a, direction);
    const auto length = squared / inner_prod(direction, image);
    x += length * direction;
    residual -= length * image;
    const tilia::scalar<float> next = inner_prod(residual, residual);
    direction = residual + next / squared * direction;
    squared = next;
    if (step % 10 == 0 && squared < 1e-8F) // the comparison waits for the device
      break;
  }

  const float error = norm_inf(prod(a, x) - b);
  std::cout << "x = " << corner(x) << "\nlargest residual: " << error << '\n';
  return error < 1e-4F ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
