// Linear systems: solve once, factor for many solves, and learn when not to trust the answer.
#include <tilia/tilia.hpp>

#include <iostream>

int main() try {
  constexpr std::size_t n = 500;
  const tilia::matrix<float> a = tilia::random_matrix<float>(n, n, 1, tilia::normal{});
  const tilia::vector<float> expected(n, 1);
  const tilia::vector<float> b = prod(a, expected);

  // LU with partial pivoting. The factors are kept for as many solves as you like.
  const auto factors = lu(a);
  const float error = norm_inf(factors.solve(b) - expected);
  std::cout << "error " << error << ", with a condition number of about " << factors.condition()
            << '\n';

  // The determinant of a large matrix overflows, and its logarithm does not.
  const auto [sign, log_magnitude] = factors.log_determinant();
  std::cout << "determinant " << sign << " * exp(" << log_magnitude << ")\n";

  // A symmetric positive definite matrix takes half the work. For one system, solve() is enough.
  const tilia::matrix<float> s = prod(trans(a), a) / n + tilia::identity_matrix<float>(n);
  const float difference = norm_inf(cholesky(s).solve(b) - solve(s, b));
  std::cout << "Cholesky and LU differ by " << difference << '\n';

  try {
    solve(tilia::matrix<float>{{1, 2}, {2, 4}}, tilia::vector<float>{1, 1});
  } catch (const tilia::singular_error& refusal) {
    std::cout << "refused: " << refusal.what() << '\n';
  }
  return error < 1e-6F * factors.condition() && difference < 1e-3F ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
